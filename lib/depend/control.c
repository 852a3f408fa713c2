#include "lib/depend/control.h"

#include "lib/depend/paths.h"
#include "lib/depend/subscripts.h"

/* They set what each thread has its own of. */
static const char *const mode_setters[] = {"fesetround",
                                           "fesetenv",
                                           "fesetmode",
                                           "feupdateenv",
                                           "feholdexcept",
                                           "feenableexcept",
                                           "fedisableexcept",
                                           "_mm_setcsr",
                                           "__builtin_ia32_ldmxcsr",
                                           "ieee_set_rounding_mode",
                                           "ieee_set_underflow_mode",
                                           "ieee_set_halting_mode",
                                           NULL};

static void add_carried(const TcSiteContext *context, const char *name, TcCarry how,
                        const TcNode *culprit)
{
    tc_mention_set_at(&tc_context_add_carried(context, name, how)->culprit, NULL, culprit->extent);
}

static const TcNode *exit_of(const TcSiteContext *context)
{
    const TcConstruct *construct = context->construct;
    const TcNode *exit =
        tc_context_has_tasks(context) ? tc_statements_exit(construct->whole, NULL) : NULL;
    for (guint i = 0; !exit && i < construct->bodies->len; i++) {
        TcStatements body = g_array_index(construct->bodies, TcStatements, i);
        exit = tc_statements_exit(body, tc_context_has_tasks(context) ? NULL : body.first->parent);
    }
    return exit;
}

static const TcNode *try_around(const TcNode *node)
{
    for (; node->parent; node = node->parent)
        if (node->parent->kind == TC_TRY && node->position == 0)
            return node->parent;
    return NULL;
}

static gboolean may_throw(const TcNode *node)
{
    static const char *const throwers[] = {"at",    "value",  "substr", "stoi", "stol",  "stoll",
                                           "stoul", "stoull", "stof",   "stod", "stold", NULL};
    return node->kind == TC_ELEMENT ? (node->flags & TC_NODE_CHECKED) != 0
                                    : node->kind == TC_CALL && node->flags & TC_NODE_LIBRARY &&
                                          node->text && g_strv_contains(throwers, node->text);
}

/* A try round the loop shows that the program expects the library to throw. */
static const TcNode *library_throw(const TcSiteContext *context)
{
    const TcNode *outer = try_around(context->construct->whole.last);
    for (guint i = 0; outer && i < context->uses->frames->len; i++) {
        const TcFrame *frame = context->uses->frames->pdata[i];
        TC_NODE_EACH (node, frame->routine->body)
            if (may_throw(node) && try_around(tc_term_origin((TcTerm){node, frame})) == outer &&
                (frame->caller ? !try_around(node)
                               : tc_statements_hold(context->construct->whole, node)))
                return node;
    }
    return NULL;
}

static const TcNode *throw_of(const TcSiteContext *context)
{
    for (guint i = 0; i < context->uses->escaping->len; i++)
        if (g_array_index(context->uses->escaping, TcTerm, i).node->kind == TC_THROW)
            return g_array_index(context->uses->escaping, TcTerm, i).node;
    return library_throw(context);
}

/* The head is then evaluated once, where the serial loop did so for each iteration. */
static gboolean has_fixed_head(const TcSiteContext *context, const TcLoopForm *form)
{
    if (form->loop->loop->style >= TC_LOOP_DO)
        return tc_loop_form_counts(form);
    const TcFrame *home = context->uses->home;
    if (!tc_loop_form_counts(form) || tc_variance_of(context, (TcTerm){form->bound, home}) ||
        (form->stride && tc_variance_of(context, (TcTerm){form->stride, home})))
        return FALSE;
    TC_EACH (const TcUse, use, context->uses->uses)
        if (tc_node_holds(form->bound, tc_term_origin(use->at)) && !use->is_inquiry &&
            ((use->writes && !use->is_lent) ||
             (!use->writes && tc_context_writes(context, &use->path))))
            return FALSE;
    return TRUE;
}

static gboolean calls_sites(TcAnalysis *analysis, const TcNode *node, GHashTable *seen)
{
    const TcRoutine *callee =
        node->kind == TC_CALL ? tc_program_callee(tc_analysis_program(analysis), node) : NULL;
    if (callee && g_hash_table_add(seen, (gpointer)callee))
        TC_NODE_EACH (inner, callee->body)
            if (calls_sites(analysis, inner, seen))
                return TRUE;
    return tc_node_is_annotation(node, "site_begin");
}

/* Threads take the mode that holds when they are made, at the first site. */
static gboolean may_follow_a_site(TcAnalysis *analysis, TcOccurrence at, GHashTable *seen)
{
    guint last = at.node->number;
    for (const TcNode *outer = at.node; outer; outer = outer->parent)
        last = outer->kind == TC_LOOP ? outer->last : last;
    TC_NODE_EACH (node, at.routine->body)
        if ((node->number <= last && node != at.node && calls_sites(analysis, node, seen)) ||
            (node->kind == TC_GOTO && node->number > last &&
             (!node->target || node->target->number < last)))
            return TRUE;
    const GArray *calls = tc_analysis_calls(analysis, at.routine->key);
    for (guint i = 0; i < calls->len &&
                      g_hash_table_add(seen, (gpointer)g_array_index(calls, TcOccurrence, i).node);
         i++)
        if (may_follow_a_site(analysis, g_array_index(calls, TcOccurrence, i), seen))
            return TRUE;
    return FALSE;
}

static const TcNode *find_late_mode_change(TcAnalysis *analysis)
{
    TcProgram *program = tc_analysis_program(analysis);
    static const char *const words[] = {"fenv.h", "cfenv", "_MM_SET_", "_mm_setcsr"};
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
        tc_program_parse_mentioning(program, words[i]);
    for (guint i = 0; i < tc_program_units(program)->len; i++) {
        const TcUnit *unit = tc_program_units(program)->pdata[i];
        TC_EACH (const TcRoutine, routine, unit->routines)
            TC_NODE_EACH (node, routine->body) {
                if (node->kind != TC_CALL || !node->text ||
                    !g_strv_contains(mode_setters, node->text))
                    continue;
                g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
                if (may_follow_a_site(analysis, (TcOccurrence){routine, node}, seen))
                    return node;
            }
    }
    return NULL;
}

static const TcNode *late_mode_change(TcAnalysis *analysis)
{
    const TcNode **known = tc_analysis_recall(analysis, mode_setters, NULL);
    if (!known) {
        known = g_new(const TcNode *, 1);
        *known = find_late_mode_change(analysis);
        tc_analysis_remember(analysis, mode_setters, NULL, known, g_free);
    }
    return *known;
}

/* Only the first site of all, run once and before the change, escapes it. */
static gboolean comes_first(const TcSiteContext *context, const TcNode *change)
{
    TcExtent site = context->construct->whole.last->extent;
    return context->routine->flags & TC_ROUTINE_MAIN && context->site->finished == 1 &&
           change->extent.text == site.text && change->extent.start > site.end &&
           change->extent.end < context->routine->extent.end;
}

/* As in `errno = 0; for (...) ...; if (errno)`. */
static const TcNode *later_read_of_errno(const TcSiteContext *context)
{
    TcStatements whole = context->construct->whole;
    const GArray *uses =
        tc_analysis_calls(context->analysis, g_intern_static_string("__errno_location"));
    gboolean is_cleared = FALSE;
    for (guint i = 0; i < uses->len; i++) {
        TcOccurrence use = g_array_index(uses, TcOccurrence, i);
        if (use.routine != context->routine || tc_statements_hold(whole, use.node))
            continue;
        gboolean writes = tc_place_may_change(use.node->parent);
        if (use.node->number > whole.last->number)
            return is_cleared && !writes && context->uses->calls->len ? use.node : NULL;
        is_cleared = writes;
    }
    return NULL;
}

static const TcNode *later_test_of_flags(const TcSiteContext *context)
{
    const GArray *tests =
        tc_analysis_calls(context->analysis, g_intern_static_string("fetestexcept"));
    for (guint i = 0; i < tests->len; i++) {
        TcOccurrence test = g_array_index(tests, TcOccurrence, i);
        if (test.routine != context->routine ||
            test.node->number > context->construct->whole.last->last)
            return test.node;
    }
    return NULL;
}

/* The run shows no write while every key is there. */
static void review_insertions(const TcSiteContext *context)
{
    TC_EACH (const TcCall, call, context->uses->calls) {
        const TcNode *node = call->at.node;
        if (call->callee || call->is_locked || g_strcmp0(node->text, "operator[]") != 0 ||
            !node->name || !strstr(node->name, "mapI") || !tc_context_body_of(context, call->at))
            continue;
        TcPath map = tc_path_behind(context->uses, (TcTerm){node->children[0], call->at.frame});
        gboolean is_own = map.is_local;
        TC_EACH (const TcSubject, subject, context->subjects)
            is_own |= subject->is_container && subject->verdict && subject->symbol == map.symbol &&
                      tc_path_is_within(map.path, subject->path);
        if (!is_own && !tc_path_variance(context, &map) &&
            tc_verdict_outcome(context->verdict) != TC_OUTCOME_DEPENDENT)
            add_carried(context, map.symbol && !map.path[0] ? map.symbol->name : "a map",
                        TC_CARRY_INSERTION, node);
    }
}

void tc_review_control(const TcSiteContext *context)
{
    static const char end[] = "the loop's end";
    const TcNode *exit = exit_of(context), *throw = throw_of(context),
                 *change = late_mode_change(context->analysis);
    if (exit || throw)
        add_carried(context, end, exit ? TC_CARRY_EARLY_EXIT : TC_CARRY_THROW, exit ? exit : throw);
    for (guint i = 0; i < context->construct->forms->len &&
                      tc_verdict_outcome(context->verdict) != TC_OUTCOME_DEPENDENT;
         i++) {
        const TcLoopForm *form = &g_array_index(context->construct->forms, TcLoopForm, i);
        if (!has_fixed_head(context, form))
            add_carried(context, end, TC_CARRY_IRREGULAR_TEST, form->loop);
    }
    review_insertions(context);
    const TcNode *errno_read = later_read_of_errno(context);
    if (errno_read)
        add_carried(context, "errno", TC_CARRY_ERRNO, errno_read);
    const TcNode *flags_test = later_test_of_flags(context);
    if (flags_test)
        add_carried(context, "the floating-point status", TC_CARRY_ERRNO, flags_test);
    if (change && !comes_first(context, change))
        add_carried(context, "the floating-point mode", TC_CARRY_FLOATING_POINT_MODE, change);
}
