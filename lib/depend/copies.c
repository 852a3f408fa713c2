#include "lib/depend/copies.h"

#include "lib/depend/attribution.h"
#include "lib/depend/bars.h"
#include "lib/depend/guards.h"
#include "lib/depend/parts.h"
#include "lib/depend/paths.h"
#include "lib/depend/sections.h"
#include "lib/depend/spelling.h"
#include "lib/depend/update.h"
#include "lib/source/declarations.h"
#include "lib/source/statement_edits.h"

static void set_text(char **text, char *value)
{
    g_free(*text);
    *text = value;
}

gboolean tc_clause_reduces(const TcRoutine *routine, TcType type)
{
    if (tc_dialect_is_fortran(routine->dialect))
        return TRUE;
    return type.kind != TC_KIND_RECORD &&
           (type.kind != TC_KIND_COMPLEX || routine->dialect == TC_DIALECT_C) &&
           (type.bytes <= sizeof(double) || !routine->unit->is_for_clang);
}

/* Only 16 bytes can be either of two kinds. */
static char *fortran_type_of(TcType type, const char *name)
{
    static const char *const keywords[TC_KIND_RECORD + 1] = {[TC_KIND_INTEGER] = "integer",
                                                             [TC_KIND_REAL] = "real",
                                                             [TC_KIND_COMPLEX] = "complex",
                                                             [TC_KIND_LOGICAL] = "logical"};
    guint kind = type.kind == TC_KIND_COMPLEX ? type.bytes / 2U : type.bytes;
    return !keywords[type.kind] ? NULL
           : kind && kind <= sizeof(double)
               ? g_strdup_printf("%s(%u)", keywords[type.kind], kind)
               : g_strdup_printf("%s(kind(%s))", keywords[type.kind], name);
}

/* Whether it is there whatever the loop's switches, as a null pointer or a bad subscript is not. */
static gboolean can_be_read_before(const TcSiteContext *context, const TcSubject *subject,
                                   const TcNode *place)
{
    gboolean is_plain = TRUE;
    TC_NODE_EACH (node, place)
        is_plain &= node->kind == TC_NAME     ? !(node->symbol->flags & TC_SYMBOL_ALLOCATABLE)
                    : node->kind == TC_MEMBER ? !tc_context_is_fortran(context) || !node->type.rank
                                              : node->kind == TC_POINTEE &&
                                                    g_strcmp0(node->children[0]->text, "this") == 0;
    TC_EACH (const TcUse, use, subject->uses)
        is_plain = is_plain || !tc_is_switched(context, use->at);
    return is_plain;
}

static void respell(const TcSiteContext *context, TcSubject *subject, const GPtrArray *mentions)
{
    TcVariableVerdict *verdict = subject->verdict;
    set_text(&verdict->spelling, NULL);
    set_text(&verdict->spelling, tc_fresh_name(context, verdict->name));
    verdict->is_part = TRUE;
    TC_EACH (const TcNode, mention, mentions)
        tc_respell(verdict->edits, context->routine, mention->extent, verdict->spelling);
}

/* A sum through a pointer starts from 0, so that a loop that adds nothing touches nothing. */
static gboolean stand_in_for_number(const TcSiteContext *context, TcSubject *subject,
                                    TcOperator operation)
{
    g_autoptr(GPtrArray) mentions = tc_mentions_of(context, subject, subject->path, TRUE);
    const TcNode *place = mentions ? mentions->pdata[0] : NULL;
    g_autofree char *text = place ? tc_spell_place(context, place) : NULL;
    gboolean is_fortran = tc_context_is_fortran(context),
             adds = operation == TC_OP_ADD &&
                    (strchr(subject->path, '*') || (place && place->kind == TC_ELEMENT));
    g_autofree char *type = !text        ? NULL
                            : is_fortran ? fortran_type_of(place->type, text)
                                         : g_strdup_printf("__typeof__(%s)", text);
    if (!type || place->type.rank || place->flags & TC_NODE_BIT_FIELD ||
        (is_fortran && subject->symbol->scope) ||
        (!adds && !can_be_read_before(context, subject, place)))
        return FALSE;
    TcVariableVerdict *verdict = subject->verdict;
    respell(context, subject, mentions);
    const char *name = verdict->spelling;
    if (is_fortran) {
        g_autofree char *declaration = g_strdup_printf("%s :: %s", type, name);
        tc_declare(verdict->edits, context->routine, declaration, FALSE);
        verdict->before_it = g_strdup_printf("%s = %s", name, adds ? "0" : text);
        verdict->after_it =
            adds ? g_strdup_printf("if (%s .ne. 0) %s = %s + %s", name, text, text, name)
                 : g_strdup_printf("%s = %s", text, name);
    } else {
        verdict->before_it = g_strdup_printf("%s %s = %s;", type, name, adds ? "0" : text);
        verdict->after_it =
            adds ? g_strdup_printf("if (%s != (__typeof__(%s))0) %s += %s;", name, name, text, name)
                 : g_strdup_printf("%s = %s;", text, name);
    }
    set_text(&verdict->type, g_steal_pointer(&type));
    verdict->rank = 0;
    verdict->copy = operation && (!tc_clause_reduces(context->routine, place->type) ||
                                  context->routine->flags & TC_ROUTINE_INSTANCE)
                        ? TC_COPY_OF_OBJECT
                        : TC_COPY_BY_CLAUSE;
    return TRUE;
}

/* For a sum that a callee makes, as operator+= does, in the members of a structure. */
static gboolean copy_structure(const TcSiteContext *context, TcSubject *subject,
                               TcOperator operation)
{
    const TcSubject *whole = subject->whole;
    if (!operation || tc_context_is_fortran(context) || !tc_subject_is_named(whole) ||
        !(whole->symbol->flags & TC_SYMBOL_COPYABLE) || whole->symbol->type.rank ||
        !tc_reduction_operator(context, whole, TRUE))
        return FALSE;
    TC_EACH (const TcUse, use, whole->uses)
        if (use->writes && use->path.rank)
            return FALSE;
    TcSubject named = *whole;
    named.verdict = subject->verdict;
    set_text(&subject->verdict->spelling, g_strdup(tc_name_at_site(context, whole->symbol)));
    subject->verdict->copy = TC_COPY_OF_OBJECT;
    subject->verdict->member = g_strdup(subject->path);
    return !tc_clause_bar(context, &named);
}

static gboolean is_subscripted(const TcNode *mention)
{
    const char *rest = mention->extent.text->bytes + mention->extent.end;
    return rest[strspn(rest, " \t\r\n")] == '[';
}

/* Whether the pointer is cast, or stored where it would outlive the copy. */
static gboolean is_passed_on(const TcNode *mention)
{
    const TcNode *user = mention->parent;
    while (user->kind == TC_BINARY && user->type.kind == TC_KIND_POINTER)
        user = user->parent;
    return user->kind == TC_CONVERT ||
           (user->kind == TC_ASSIGN && user->children[0]->kind != TC_NAME);
}

/* Makes the verdict's spelling a name for the array, pointer or container that they mention. */
static gboolean name_base(const TcSiteContext *context, TcSubject *subject,
                          const GPtrArray *mentions)
{
    const TcNode *base = mentions->pdata[0];
    TcVariableVerdict *verdict = subject->verdict;
    g_autofree char *text = tc_spell_place(context, base);
    TcPath path = tc_path_of(context->uses, (TcTerm){base, context->uses->home});
    if (!text || !can_be_read_before(context, subject, base) ||
        (base->type.kind == TC_KIND_POINTER && !base->type.rank &&
         tc_context_writes(context, &path)))
        return FALSE;
    if (base->kind == TC_NAME && !(base->symbol->flags & TC_SYMBOL_QUALIFIED)) {
        set_text(&verdict->spelling, g_strdup(base->text));
        return base->symbol->duration != TC_THREAD_DURATION;
    }
    respell(context, subject, mentions);
    const char *name = verdict->spelling;
    if (tc_context_is_fortran(context)) {
        verdict->before_it = g_strdup_printf("associate (%s => %s)", name, text);
        verdict->after_it = g_strdup("end associate");
    } else {
        verdict->before_it =
            base->type.is_container
                ? g_strdup_printf("__typeof__(%s) &%s = %s;", text, name, text)
                : g_strdup_printf("__typeof__((%s)[0]) *%s = &(%s)[0];", text, name, text);
    }
    return TRUE;
}

/* As by an assignment of another shape, or in a callee whose dummy is allocatable. */
static gboolean may_reallocate(const TcSiteContext *context, const TcNode *mention)
{
    const TcNode *user = mention->parent;
    gboolean keeps_shape =
        user->kind != TC_ASSIGN || mention->position || !user->children[1]->type.rank;
    for (const TcNode *node = user->children[user->count - 1]; !keeps_shape && node;
         node = tc_node_next(node, user))
        keeps_shape = tc_expressions_equal(node, mention) && node->parent->kind == TC_BINARY;
    const TcRoutine *callee =
        user->kind == TC_ADDRESS && user->parent->kind == TC_CALL
            ? tc_program_callee(tc_analysis_program(context->analysis), user->parent)
            : NULL;
    const TcSymbol *dummy = callee && user->position < callee->parameters->len
                                ? callee->parameters->pdata[user->position]
                                : NULL;
    return !keeps_shape ||
           (user->kind == TC_ASSIGN &&
            user->children[1]->flags & (TC_NODE_ALLOCATES | TC_NODE_FREES)) ||
           (dummy && dummy->flags & TC_SYMBOL_ALLOCATABLE);
}

/* A pointer's target, or a member, knows its own shape. */
static TcBar copy_fortran_array(const TcSiteContext *context, TcSubject *subject)
{
    g_autoptr(GPtrArray) mentions = tc_mentions_of(context, subject, subject->path, FALSE);
    const TcNode *base = mentions ? mentions->pdata[0] : NULL;
    TcVariableVerdict *verdict = subject->verdict;
    gboolean is_pointer = base && base->kind == TC_POINTEE && base->children[0]->kind == TC_NAME;
    if (!base || !base->type.rank || (base->kind != TC_MEMBER && base->kind != TC_POINTEE))
        return TC_BAR_POINTER;
    TC_EACH (const TcNode, mention, mentions)
        if (mention->kind == TC_MEMBER && may_reallocate(context, mention))
            return TC_BAR_POINTER;
    TC_STATEMENTS_EACH (node, context->construct->whole)
        if (is_pointer && tc_node_names(node, subject->symbol) && node->parent->kind != TC_POINTEE)
            return TC_BAR_POINTER;
    if (is_pointer && can_be_read_before(context, subject, base))
        set_text(&verdict->spelling, g_strdup(base->children[0]->text));
    else if (is_pointer || !name_base(context, subject, mentions))
        return TC_BAR_POINTER;
    g_autofree char *shared = g_strconcat(verdict->spelling, "_tc_shared", NULL),
                    *type = fortran_type_of(base->type, shared);
    set_text(&verdict->type, type ? g_strconcat(type, ", target", NULL) : NULL);
    verdict->rank = base->type.rank;
    verdict->copy = TC_COPY_OF_ARRAY;
    return type ? TC_BAR_NONE : TC_BAR_POINTER;
}

/* The subscripts that lead from a C array or pointer to a number, or 0 if no use shows that. */
static guint c_rank_of(const GPtrArray *mentions, const TcSubject *subject)
{
    TC_EACH (const TcNode, mention, mentions) {
        const TcNode *node = mention->type.rank ? mention : mention->parent;
        if (node->kind == TC_POINTEE || mention->type.rank)
            return node->parent->kind == TC_ELEMENT && !node->position
                       ? node->parent->type.rank + 1U
                       : MAX(node->type.rank, 1);
    }
    const char *type = subject->symbol->spelling;
    gboolean is_plain =
        ((const TcNode *)mentions->pdata[0])->kind == TC_NAME && type && !strstr(type, "void");
    TC_EACH (const TcUse, use, subject->uses)
        for (guint i = 0; i < use->path.rank; i++)
            is_plain &= !use->path.subscripts[i].node->parent->type.rank;
    return is_plain;
}

static void set_c_type(TcVariableVerdict *verdict)
{
    GString *type = g_string_new("__typeof__(");
    g_string_append(type, verdict->spelling);
    for (guint i = 0; i < verdict->rank; i++)
        g_string_append(type, "[0]");
    set_text(&verdict->type, g_string_free(g_string_append_c(type, ')'), FALSE));
}

/* Only a sum leaves alone the elements that it does not reach. */
static TcBar find_section(const TcSiteContext *context, TcSubject *subject, TcTerm base,
                          TcOperator operation)
{
    TcVariableVerdict *verdict = subject->verdict;
    guint64 count;
    guint skipped = base.node ? tc_path_of(context->uses, base).rank : 0;
    gboolean is_known = tc_section_by_subscripts(context, subject, skipped, &count),
             adds = operation == TC_OP_ADD;
    verdict->copy = TC_COPY_OF_SECTION;
    if (is_known && !adds && !verdict->is_loose && tc_has_neighbours(context, subject, FALSE))
        verdict->is_loose = TRUE;
    if ((!is_known || (verdict->is_loose && !adds)) && base.node && base.node->kind == TC_NAME &&
        (adds || !tc_has_neighbours(context, subject, TRUE)) &&
        tc_section_by_allocation(context, subject))
        return TC_BAR_NONE;
    if (!is_known || (verdict->is_loose && operation && !adds))
        return TC_BAR_NO_EXTENT;
    TcType element = ((const TcUse *)subject->uses->pdata[0])->at.node->type;
    verdict->has_fixed_size = count && verdict->rank == 1;
    verdict->bytes = count * element.bytes;
    if (operation && verdict->has_fixed_size && !verdict->is_loose &&
        tc_clause_reduces(context->routine, element) && verdict->bytes < TC_LARGE_ON_STACK_BYTES)
        verdict->copy = TC_COPY_BY_CLAUSE;
    return TC_BAR_NONE;
}

static TcBar copy_c_array(const TcSiteContext *context, TcSubject *subject, TcOperator operation)
{
    TcVariableVerdict *verdict = subject->verdict;
    gboolean is_inside = !g_str_has_suffix(subject->path, "*");
    g_autofree char *path = g_strndup(subject->path, strlen(subject->path) - !is_inside);
    g_autoptr(GPtrArray) mentions = tc_mentions_of(context, subject, path, !is_inside);
    const TcNode *base = mentions ? mentions->pdata[0] : NULL;
    if (!base ||
        (is_inside ? !base->type.rank
                   : base->type.kind != TC_KIND_POINTER && !(base->type.is_container && operation)))
        return TC_BAR_POINTER;
    TC_EACH (const TcNode, mention, mentions)
        if (is_passed_on(mention) ||
            (g_str_has_suffix(path, ".elements") && !is_subscripted(mention)))
            return TC_BAR_POINTER;
    TC_EACH (const TcUse, use, subject->uses)
        if (use->path.path != subject->path &&
            (operation || context->routine->dialect != TC_DIALECT_C))
            return TC_BAR_POINTER;
    verdict->rank = c_rank_of(mentions, subject);
    if (!verdict->rank || !name_base(context, subject, mentions))
        return TC_BAR_POINTER;
    set_c_type(verdict);
    if (!is_inside && !base->type.is_container)
        return find_section(context, subject, (TcTerm){base, context->uses->home}, operation);
    verdict->copy = is_inside ? TC_COPY_OF_SECTION : TC_COPY_OF_VECTOR;
    g_autofree char *text = tc_spell_place(context, base);
    verdict->first = g_strdup("0");
    verdict->length =
        is_inside ? g_strdup_printf("sizeof(%s) / sizeof(%s[0])", text, verdict->spelling) : NULL;
    /* A structure's last array may be longer than it is declared. */
    if (is_inside && strchr(path, '*') && context->routine->dialect == TC_DIALECT_C)
        return find_section(context, subject, (TcTerm){base, context->uses->home}, operation);
    return is_inside || verdict->rank == 1 ? TC_BAR_NONE : TC_BAR_POINTER;
}

/* For scratch behind a global pointer, which a callee uses by name. */
static gboolean turn_pointer(const TcSiteContext *context, TcSubject *subject)
{
    const TcSymbol *symbol = subject->symbol;
    TcSubject *pointer = NULL;
    TC_EACH (TcSubject, other, context->subjects)
        pointer = other->symbol == symbol && tc_subject_is_named(other) ? other : pointer;
    const TcUse *first = subject->uses->pdata[0];
    g_autoptr(GPtrArray) mentions = g_ptr_array_new();
    TC_EACH (const TcUse, use, subject->uses) {
        if (use->path.path != subject->path || is_passed_on(use->path.named.node))
            return FALSE;
        g_ptr_array_add(mentions, (gpointer)use->path.named.node);
    }
    if (!g_str_equal(subject->path, "*") || symbol->duration != TC_STATIC_DURATION ||
        symbol->type.rank || symbol->type.kind != TC_KIND_POINTER || !pointer ||
        pointer->is_written || !pointer->verdict || !pointer->verdict->spelling ||
        tc_threadprivate_bar(context, pointer))
        return FALSE;
    TcVariableVerdict *verdict = subject->verdict;
    tc_variable_forget_copy(verdict);
    set_text(&verdict->spelling, g_strdup(pointer->verdict->spelling));
    verdict->rank = c_rank_of(mentions, subject);
    if (!verdict->rank || find_section(context, subject, first->path.named, TC_OP_NONE))
        return FALSE;
    verdict->copy = TC_COPY_BY_POINTER;
    return TRUE;
}

static TcBar copy_container(const TcSiteContext *context, TcSubject *subject)
{
    g_autoptr(GPtrArray) mentions = tc_mentions_of(context, subject, subject->path, TRUE);
    subject->verdict->copy = TC_COPY_BY_CLAUSE;
    return mentions && ((const TcNode *)mentions->pdata[0])->type.is_container &&
                   name_base(context, subject, mentions)
               ? TC_BAR_NONE
               : TC_BAR_POINTER;
}

/* A work array may be far longer than the loop needs, and its end may be another argument. */
static void shorten(const TcSiteContext *context, TcSubject *subject, TcOperator operation)
{
    TcVariableVerdict *verdict = subject->verdict;
    gboolean is_measured = subject->is_recast || subject->symbol->type.kind > TC_KIND_LOGICAL;
    TC_EACH (const TcUse, use, subject->uses)
        is_measured |= use->is_inquiry;
    if (!is_measured && tc_section_by_subscripts(context, subject, 0, &(guint64){0}) &&
        (!verdict->is_loose || operation == TC_OP_ADD) &&
        verdict->length[strspn(verdict->length, "0123456789")]) {
        verdict->copy = TC_COPY_OF_SECTION;
        verdict->has_fixed_size = FALSE;
        verdict->bytes = 0;
    } else {
        tc_variable_forget_copy(verdict);
    }
}

static TcBar copy_variable(const TcSiteContext *context, TcSubject *subject, TcOperator operation)
{
    const TcSymbol *symbol = subject->symbol;
    TcBar bar = tc_clause_bar(context, subject);
    if (tc_context_has_tasks(context))
        return bar;
    if (!bar && tc_needs_heap(symbol))
        shorten(context, subject, operation);
    if ((bar == TC_BAR_QUALIFIED || bar == TC_BAR_NAMELIST) && tc_subject_is_scalar(subject) &&
        !tc_alias_bar(context, subject) && stand_in_for_number(context, subject, operation))
        return TC_BAR_NONE;
    if (bar != TC_BAR_NO_SIZE || !(symbol->flags & TC_SYMBOL_ASSUMED_SIZE) ||
        symbol->flags & TC_SYMBOL_OPTIONAL || symbol->type.kind == TC_KIND_CHARACTER)
        return bar;
    bar = tc_alias_bar(context, subject);
    return bar ? bar : find_section(context, subject, (TcTerm){0}, operation);
}

/* Whether a line that never ran takes in more than the subject, by the same variable. */
static gboolean may_be_seen_whole(const TcSiteContext *context, const TcSubject *subject)
{
    TC_EACH (const TcUse, use, context->uses->uses) {
        const TcNode *node = use->at.node;
        if (use->path.symbol == subject->symbol && use->path.path != subject->path &&
            !use->is_inquiry && tc_path_is_within(subject->path, use->path.path) &&
            node->parent->kind != TC_POINTEE && node->parent->kind != TC_INQUIRY &&
            (node->kind == TC_ADDRESS || use->is_lent || node->type.kind == TC_KIND_RECORD) &&
            !tc_coverage_has(context->coverage, use->at))
            return TRUE;
    }
    return FALSE;
}

/* A copy has another address, which shows if the pointer is held against an unrelated one. */
static gboolean is_compared(const TcSiteContext *context, const TcSubject *subject)
{
    TC_EACH (const TcUse, use, context->uses->uses) {
        const TcNode *node = use->at.node;
        if (use->path.symbol != subject->symbol || node->type.kind != TC_KIND_POINTER)
            continue;
        while (node->parent->kind == TC_BINARY && node->parent->type.kind == TC_KIND_POINTER)
            node = node->parent;
        const TcNode *user = node->parent,
                     *other = user->kind == TC_BINARY ? user->children[!node->position] : NULL;
        if (!other || other->type.kind != TC_KIND_POINTER || user->operation == TC_OP_AND ||
            user->operation == TC_OP_OR)
            continue;
        const TcSymbol *behind =
            tc_path_behind(context->uses, (TcTerm){other, use->at.frame}).symbol;
        if (behind && behind != subject->symbol)
            return TRUE;
    }
    return FALSE;
}

TcBar tc_arrange_copy(const TcSiteContext *context, TcSubject *subject, TcOperator operation)
{
    tc_variable_forget_copy(subject->verdict);
    if (tc_subject_is_named(subject) && !subject->is_container)
        return copy_variable(context, subject, operation);
    if (subject->is_aliased)
        return TC_BAR_ALIASED;
    gboolean is_indirect = strchr(subject->path, '*') != NULL;
    if (!subject->symbol || tc_context_has_tasks(context) || may_be_seen_whole(context, subject) ||
        (is_indirect
             ? !subject->seen_in_conflict || (!subject->is_element && is_compared(context, subject))

             : !subject->is_container && tc_alias_bar(context, subject)))
        return TC_BAR_POINTER;
    TcBar bar = subject->is_container ? copy_container(context, subject)
                : subject->is_element ? (stand_in_for_number(context, subject, operation) ||
                                                 copy_structure(context, subject, operation)
                                             ? TC_BAR_NONE
                                             : TC_BAR_POINTER)
                : tc_context_is_fortran(context) ? copy_fortran_array(context, subject)
                                                 : copy_c_array(context, subject, operation);
    TcBar callee = bar == TC_BAR_POINTER ? tc_callee_bar(context, subject) : TC_BAR_NONE;
    if (callee && !operation && !subject->is_element && !tc_context_is_fortran(context) &&
        turn_pointer(context, subject))
        return TC_BAR_NONE;
    return callee ? callee : bar == TC_BAR_POINTER && !is_indirect ? TC_BAR_NO_EDIT : bar;
}

static guint64 size_of_block(const TcCheckedSite *site, const TcObserved *observed,
                             const TcRegion *region)
{
    guint64 size = observed->match.underlying ? observed->match.underlying->size : 0;
    for (guint i = 0; i < site->blocks->len; i++)
        if (g_array_index(site->blocks, TcRun, i).region == region)
            size = MAX(size, (guint64)g_array_index(site->blocks, TcRun, i).high);
    return size;
}

void tc_measure_copy(const TcSiteContext *context, const TcSubject *subject)
{
    TcVariableVerdict *verdict = subject->verdict;
    g_autoptr(GHashTable) regions = g_hash_table_new(NULL, NULL);
    gint64 low = G_MAXINT64, high = G_MININT64;
    guint64 block = 0;
    TC_EACH (const TcObserved, observed, subject->observed)
        TC_EACH (const TcRun, piece, observed->pieces) {
            if (!(piece->use & CHECK_WRITTEN) || observed->match.is_handle ||
                (subject->is_container && piece->region->kind != CHECK_HEAP))
                continue;
            low = MIN(low, piece->low);
            high = MAX(high, piece->high);
            if (g_hash_table_add(regions, (gpointer)piece->region))
                block = MAX(block, size_of_block(context->site, observed, piece->region));
        }
    verdict->spread = low < high ? (guint64)(high - low) : 0;
    gboolean is_whole = !verdict->length || strstr(verdict->length, "sizeof");
    if (!verdict->has_fixed_size)
        verdict->bytes = MAX(verdict->spread, is_whole && !subject->is_element ? block : 0);
}
