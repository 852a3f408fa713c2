#include "lib/depend/context.h"

#include "lib/depend/paths.h"

static const char *up_to_last_pointer(const char *path)
{
    const char *star = strrchr(path, '*');
    g_autofree char *start = g_strndup(path, star ? star + 1 - path : 0);
    return g_intern_string(start);
}

static void free_subject(gpointer data)
{
    TcSubject *subject = data;
    g_ptr_array_unref(subject->uses);
    g_ptr_array_unref(subject->observed);
    g_ptr_array_unref(subject->writes);
    g_ptr_array_unref(subject->owned);
    g_clear_pointer(&subject->attributed, tc_observed_free);
    g_free(subject);
}

TcSubject *tc_subject_new(TcSiteContext *context, const TcSymbol *symbol, const char *path)
{
    TcSubject *subject = g_new(TcSubject, 1);
    *subject = (TcSubject){symbol,
                           path,
                           g_ptr_array_new(),
                           g_ptr_array_new(),
                           g_ptr_array_new(),
                           .owned = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(context->subjects, subject);
    return subject;
}

TcUse *tc_subject_adopt(TcSubject *subject, const TcUse *use)
{
    TcUse *copy = g_memdup2(use, sizeof *use);
    g_ptr_array_add(subject->owned, copy);
    g_ptr_array_add(subject->uses, copy);
    subject->is_written |= use->writes;
    return copy;
}

void tc_subject_observe(TcSubject *subject, TcObserved *observed)
{
    g_ptr_array_add(subject->observed, observed);
    subject->seen |= observed->use;
    subject->seen_in_conflict |= observed->conflict_use;
    subject->hint = observed->hint ? observed->hint : subject->hint;
}

char *tc_subject_name(const TcSubject *subject)
{
    const TcUse *first = subject->uses->len ? subject->uses->pdata[0] : NULL;
    const TcSymbol *root =
        subject->symbol || !first ? subject->symbol : tc_place_root(first->at.node);
    if (!root)
        return g_strdup("a pointer");
    gboolean is_fortran = root->owner && tc_dialect_is_fortran(root->owner->dialect);
    GString *name = g_string_new(subject->symbol ? subject->path : "");
    g_string_replace(name, ".elements", "", 0);
    g_string_replace(name, "*.", is_fortran ? "." : "->", 0);
    g_string_replace(name, "*", "", 0);
    g_string_replace(name, ".", is_fortran ? "%" : ".", 0);
    g_string_prepend(name, root->name);
    if (g_str_has_prefix(name->str, "this->"))
        g_string_erase(name, 0, strlen("this->"));
    return g_string_free(name, FALSE);
}

static GPtrArray *relatives_of(const TcSiteContext *context, const TcSymbol *symbol)
{
    GPtrArray *relatives =
        g_hash_table_lookup(context->subjects_by_symbol, tc_symbol_identity(symbol));
    if (!relatives)
        g_hash_table_insert(context->subjects_by_symbol, (gpointer)tc_symbol_identity(symbol),
                            relatives = g_ptr_array_new());
    return relatives;
}

static TcSubject *subject_for(TcSiteContext *context, const TcSymbol *symbol, const char *path)
{
    GPtrArray *relatives = relatives_of(context, symbol);
    TC_EACH (TcSubject, subject, relatives)
        if (subject->path == path && (!symbol || subject->symbol == symbol || !symbol->common))
            return subject;
    TcSubject *subject = tc_subject_new(context, symbol, path);
    g_ptr_array_add(relatives, subject);
    return subject;
}

/* The routine whose names for a COMMON block are used: the site's, or the first that uses it. */
static const TcRoutine *layout_of(const TcSiteContext *context, const TcSymbol *member)
{
    const GPtrArray *relatives = relatives_of(context, member);
    if (relatives->len)
        return ((const TcSubject *)relatives->pdata[0])->symbol->owner;
    TC_EACH (const TcSymbol, own, context->routine->symbols)
        if (own->key == member->key)
            return context->routine;
    return member->owner;
}

static void add_use(TcSiteContext *context, TcUse *use)
{
    const TcSymbol *symbol = use->path.symbol;
    const char *path = up_to_last_pointer(use->path.path);
    const TcRoutine *layout = symbol && symbol->common ? layout_of(context, symbol) : NULL;
    gboolean is_placed = FALSE;
    for (guint i = 0; layout && layout != symbol->owner && i < layout->symbols->len; i++) {
        const TcSymbol *member = layout->symbols->pdata[i];
        if (!tc_symbols_overlap(member, symbol))
            continue;
        TcSubject *subject = subject_for(context, member, path);
        subject->is_recast |= member->offset != symbol->offset || member->offset < 0 ||
                              member->bytes != symbol->bytes ||
                              member->type.rank != symbol->type.rank;
        g_ptr_array_add(subject->uses, use);
        is_placed = TRUE;
    }
    if (!is_placed)
        g_ptr_array_add(subject_for(context, symbol, path)->uses, use);
}

gboolean tc_variable_is_symbol(const TcVariable *variable, const TcSymbol *symbol)
{
    if (!variable || !symbol || !g_str_equal(variable->name, symbol->name))
        return FALSE;
    if (variable->is_fortran)
        return g_strcmp0(variable->common, symbol->common) == 0;
    return variable->owner
               ? symbol->owner && (!variable->line || !symbol->name_at.text ||
                                   variable->line == tc_extent_first_line(symbol->name_at))
               : !symbol->owner;
}

/* Fortran routines may each have a variable of one name. */
static gboolean has_same_owner(const TcSiteContext *context, const TcVariable *variable,
                               const TcSymbol *symbol)
{
    if (!variable->is_fortran || variable->common || !symbol->owner)
        return TRUE;
    const TcFunction *owner =
        variable->owner ? tc_binary_function(context->home->function->binary, variable->owner)
                        : NULL;
    const TcRoutine *routine = tc_routine_of(context->analysis, owner);
    return !routine || routine == symbol->owner || routine->flags & TC_ROUTINE_HAS_ENTRY;
}

static gboolean is_about(const TcSiteContext *context, const TcObserved *observed,
                         const TcSubject *subject)
{
    const TcVariable *variable = observed->match.variable;
    if (subject->path[0] || !subject->symbol)
        return FALSE;
    /* A Fortran pointer's target goes by the pointer's name. */
    if (subject->symbol->type.kind == TC_KIND_POINTER && variable->has_descriptor &&
        !observed->match.is_handle)
        return FALSE;
    if (tc_variable_is_symbol(variable, subject->symbol))
        return has_same_owner(context, variable, subject->symbol);
    for (guint i = 0; variable->common && i < subject->uses->len; i++)
        if (tc_variable_is_symbol(variable,
                                  ((const TcUse *)subject->uses->pdata[i])->path.symbol) &&
            subject->symbol->owner != context->routine)
            return TRUE;
    return FALSE;
}

static void add_observed(TcSiteContext *context, TcObserved *observed)
{
    TC_EACH (TcSubject, subject, context->subjects)
        if (is_about(context, observed, subject))
            tc_subject_observe(subject, observed);
}

/* What a routine without source does with a variable is judged by what the run saw. */
static void drop_unseen_writes(const TcSiteContext *context, TcSubject *subject)
{
    gboolean is_index = tc_context_loop_of(context, subject->symbol) != NULL;
    guint kept = 0;
    for (guint i = 0; i < subject->uses->len; i++) {
        TcUse *use = subject->uses->pdata[i];
        if (use->writes && use->is_lent && !subject->path[0] &&
            (is_index || !tc_subject_is_unlocated(subject)) &&
            (is_index ||
             (!(subject->seen & CHECK_WRITTEN) && tc_coverage_has(context->coverage, use->at))))
            continue;
        subject->is_written |= use->writes;
        subject->uses->pdata[kept++] = use;
        if (use->writes)
            g_ptr_array_add(subject->writes, use);
    }
    g_ptr_array_set_size(subject->uses, (int)kept);
}

/* The first part of a head runs once, before the threads start. */
static gboolean is_set_up(const TcSiteContext *context, const TcUse *use)
{
    return use->writes && !tc_context_has_tasks(context) &&
           tc_node_holds(context->construct->whole.first->children[0], tc_term_origin(use->at));
}

void tc_site_context_gather(TcSiteContext *context)
{
    const TcConstruct *construct = context->construct;
    TcUseQuery query = {.routine = context->routine,
                        .statements = construct->whole,
                        .bodies = construct->bodies,
                        .find_targets = tc_coverage_targets,
                        .data = context->coverage};
    context->uses = tc_uses_new(context->analysis, &query);
    context->subjects = g_ptr_array_new_with_free_func(free_subject);
    context->subjects_by_symbol =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    TC_EACH (TcUse, use, context->uses->uses)
        if (!is_set_up(context, use) || tc_context_loop_of(context, use->path.symbol))
            add_use(context, use);
    TC_EACH (TcObserved, one, context->observed)
        if (one->match.variable)
            add_observed(context, one);
    TC_EACH (TcSubject, subject, context->subjects)
        drop_unseen_writes(context, subject);
}

void tc_site_context_clear(TcSiteContext *context)
{
    g_clear_pointer(&context->subjects_by_symbol, g_hash_table_unref);
    g_clear_pointer(&context->subjects, g_ptr_array_unref);
    g_clear_pointer(&context->uses, tc_uses_free);
    g_clear_pointer(&context->second_indexes, g_array_unref);
}

gboolean tc_context_writes(const TcSiteContext *context, const TcPath *path)
{
    const char *start = up_to_last_pointer(path->path);
    TC_EACH (const TcSubject, subject, relatives_of(context, path->symbol)) {
        if (subject->path != start || !tc_symbols_overlap(subject->symbol, path->symbol))
            continue;
        TC_EACH (const TcUse, use, subject->writes)
            if (tc_paths_may_meet(&use->path, path))
                return TRUE;
    }
    return FALSE;
}

const TcLoopForm *tc_context_loop_of(const TcSiteContext *context, const TcSymbol *symbol)
{
    const GArray *forms = context->construct->forms;
    for (guint i = 0; symbol && i < forms->len; i++)
        if (tc_symbols_overlap(g_array_index(forms, TcLoopForm, i).index, symbol))
            return &g_array_index(forms, TcLoopForm, i);
    return NULL;
}

const TcStatements *tc_context_body_of(const TcSiteContext *context, TcTerm term)
{
    const GArray *bodies = context->construct->bodies;
    const TcNode *origin = tc_term_origin(term);
    for (guint i = bodies->len; i-- > 0;)
        if (tc_statements_hold(g_array_index(bodies, TcStatements, i), origin))
            return &g_array_index(bodies, TcStatements, i);
    return NULL;
}

gboolean tc_context_has_effects(const TcSiteContext *context, TcTerm expression)
{
    gboolean has_call = FALSE;
    TC_NODE_EACH (node, expression.node) {
        if (node->kind == TC_ASSIGN)
            return TRUE;
        has_call |= node->kind == TC_CALL && !(node->flags & TC_NODE_STATELESS);
    }
    for (guint i = 0; has_call && i < context->uses->calls->len; i++) {
        const TcCall *call = context->uses->calls->pdata[i];
        if (call->at.frame == expression.frame && tc_node_holds(expression.node, call->at.node) &&
            (call->callee ? call->callee->has_effects
                          : !(call->at.node->flags & TC_NODE_STATELESS)))
            return TRUE;
    }
    return FALSE;
}

gboolean tc_subject_is_unlocated(const TcSubject *subject)
{
    return tc_subject_is_named(subject) && !subject->observed->len &&
           subject->symbol->duration == TC_AUTOMATIC &&
           !(subject->symbol->flags & (TC_SYMBOL_REFERENCE | TC_SYMBOL_ALLOCATABLE)) &&
           subject->symbol->bytes;
}

gboolean tc_subject_is_scalar(const TcSubject *subject)
{
    if (subject->whole || subject->path[0] || subject->is_recast || subject->symbol->type.rank)
        return subject->is_element;
    TC_EACH (const TcUse, use, subject->uses)
        if (!use->path.is_whole)
            return FALSE;
    return TRUE;
}

TcVariableVerdict *tc_context_add_carried(const TcSiteContext *context, const char *name,
                                          TcCarry how)
{
    TcVariableVerdict *variable = tc_record_new(&tc_variable_verdict_type);
    variable->name = g_strdup(name);
    variable->loop = context->loop;
    variable->class = TC_CLASS_CARRIED;
    variable->carry = how;
    g_ptr_array_add(context->verdict->variables, variable);
    return variable;
}
