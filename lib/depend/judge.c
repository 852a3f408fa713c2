#include "lib/depend/judge.h"

#include "lib/depend/classify.h"
#include "lib/depend/control.h"
#include "lib/depend/findings.h"
#include "lib/depend/inner_loops.h"
#include "lib/depend/large_arrays.h"
#include "lib/depend/liveness.h"
#include "lib/depend/nest.h"
#include "lib/depend/output.h"
#include "lib/depend/parse_check.h"
#include "lib/depend/places.h"
#include "lib/depend/remedies.h"
#include "lib/depend/safe_state.h"
#include "lib/depend/shared_lines.h"
#include "lib/depend/unexplained.h"
#include "lib/depend/unreached.h"

#define THREADCAST_TYPES_ONLY
#include "annotate/advisor-annotate.h"

typedef struct {
    TcAnalysis *analysis;
    TcSourceTexts *quotable; /* NULL if source is withheld */
} Judge;

static TcHome home_of(const TcCheckedSite *site)
{
    TcHome home = {.site = site, .task = site->begin, .grows_stack = TRUE};
    for (guint i = site->marks->len; i-- > 0;) {
        const TcMark *mark = &g_array_index(site->marks, TcMark, i);
        if ((mark->kind == threadcast_task_begin || mark->kind == threadcast_iteration_task) &&
            mark->anchor.module)
            home.task = mark->anchor;
    }
    home.function = tc_code_function(home.task);
    return home;
}

static gboolean has_tasks_elsewhere(const TcHome *home)
{
    gboolean is_elsewhere = tc_code_function(home->site->begin) != home->function;
    for (guint i = 0; i < home->site->marks->len; i++) {
        const TcMark *mark = &g_array_index(home->site->marks, TcMark, i);
        is_elsewhere |=
            (mark->kind == threadcast_task_begin || mark->kind == threadcast_iteration_task) &&
            tc_code_function(mark->code) != home->function;
    }
    return is_elsewhere;
}

/* The compiler moves the code of a directive into a function of its own. */
static gboolean has_directive(const TcSiteShape *shape)
{
    TC_NODE_EACH (node, shape->routine->body)
        if (node->kind == TC_DIRECTIVE)
            return TRUE;
    return FALSE;
}

static TcDoubt doubt_of_build(const TcHome *home)
{
    static const TcDoubt doubts[] = {[TC_BUILD_NO_DEBUG_INFO] = TC_DOUBT_NO_DEBUG_INFO,
                                     [TC_BUILD_UNREADABLE] = TC_DOUBT_UNREADABLE_DEBUG_INFO,
                                     [TC_BUILD_OPTIMIZED] = TC_DOUBT_OPTIMIZED,
                                     [TC_BUILD_NO_FRAME_POINTER] = TC_DOUBT_NO_FRAME_POINTER,
                                     [TC_BUILD_UNRECORDED] = TC_DOUBT_UNRECORDED_LEVEL,
                                     [TC_BUILD_FORTRAN_LTO] = TC_DOUBT_FORTRAN_LTO,
                                     [TC_BUILD_ZSTD] = TC_DOUBT_ZSTD,
                                     [TC_BUILD_OTHER_COMPILER] = TC_DOUBT_OTHER_COMPILER};
    if (!home->task.module || !home->task.module->binary)
        return TC_DOUBT_BINARY_CHANGED;
    if (!home->function || (home->function->has_debug_info && !home->function->describes_types))
        return TC_DOUBT_NO_DEBUG_INFO;
    return doubts[home->function->build];
}

static TcDoubt doubt_of_run(const TcCheckedSite *site, gboolean has_tasks)
{
    guint doubts = site->doubts;
    return site->has_broken_log                   ? TC_DOUBT_BROKEN_LOG
           : doubts & CHECK_SAMPLED               ? TC_DOUBT_SAMPLED
           : doubts & CHECK_PAUSED                ? TC_DOUBT_PAUSED
           : site->unfinished || !site->has_ended ? TC_DOUBT_CUT_SHORT
           : doubts & CHECK_TOO_DEEP              ? TC_DOUBT_TOO_DEEP
           : doubts & CHECK_TOO_MANY_TASKS        ? TC_DOUBT_TOO_MANY_TASKS
           : doubts & CHECK_OTHER_THREADS         ? TC_DOUBT_OTHER_THREADS
           : !site->most_tasks                    ? TC_DOUBT_NO_TASK
           : site->most_tasks < 2 && !has_tasks   ? TC_DOUBT_ONE_TASK
                                                  : TC_DOUBT_NONE;
}

/* Whether anything that outlives an iteration lies in the frame, with no fixed place there. */
static gboolean grows_stack(TcAnalysis *analysis, const TcRoutine *routine)
{
    static const char kind;
    const char *known = tc_analysis_recall(analysis, routine, &kind);
    if (known)
        return *known;
    gboolean grows = FALSE;
    TC_EACH (const TcSymbol, symbol, routine->symbols)
        grows |= symbol->type.rank && !symbol->bytes &&
                 !(symbol->flags & (TC_SYMBOL_PARAMETER | TC_SYMBOL_ALLOCATABLE)) &&
                 !tc_dialect_is_fortran(routine->dialect);
    TC_NODE_EACH (node, routine->body)
        grows |= node->flags & TC_NODE_ON_STACK && node->kind != TC_LOOP;
    tc_analysis_remember(analysis, routine, &kind, grows ? "y" : "", NULL);
    return grows;
}

/* clang describes a library's class only by its name. */
static void size_opaque_variables(const TcFunction *function, const TcRoutine *routine)
{
    TC_EACH (TcVariable, variable, function->variables)
        for (guint i = 0; !variable->slot_size && i < routine->symbols->len; i++)
            if (tc_variable_is_symbol(variable, routine->symbols->pdata[i]))
                variable->slot_size = variable->size =
                    ((const TcSymbol *)routine->symbols->pdata[i])->bytes;
}

static void judge_construct(const Judge *judge, TcSiteContext *context)
{
    tc_site_context_gather(context);
    tc_check_parse(context);
    tc_classify(context);
    tc_explain_conflicts(context);
    tc_explain_safe_state(context);
    tc_order_output(context);
    TC_EACH (const TcSubject, subject, context->subjects)
        for (guint i = 0; subject->verdict && subject->verdict->class >= TC_CLASS_PRIVATE &&
                          i < subject->observed->len;
             i++)
            tc_findings_add(subject->verdict->findings, subject->observed->pdata[i],
                            judge->quotable);
    tc_review_unreached(context);
    tc_note_own_arrays(context, context->observed);
    tc_find_places(context);
}

static void judge_shape(const Judge *judge, TcVerdict *verdict, TcHome home,
                        const TcSiteShape *shape, gboolean only_exact)
{
    const GArray *constructs = shape->constructs;
    home.first_line =
        tc_extent_first_line(g_array_index(constructs, TcConstruct, 0).whole.first->extent);
    home.last_line = tc_extent_last_line(
        g_array_index(constructs, TcConstruct, constructs->len - 1).whole.last->extent);
    home.grows_stack = grows_stack(judge->analysis, shape->routine);
    size_opaque_variables(home.function, shape->routine);
    g_autoptr(GPtrArray) observed = tc_observed_in(&home, only_exact);
    g_autoptr(TcCoverage) coverage = tc_coverage_new(home.site, judge->analysis);
    g_autoptr(GHashTable) explained = g_hash_table_new(NULL, NULL);
    g_autofree TcSiteContext *contexts = g_new(TcSiteContext, constructs->len);
    verdict->has_analysis = TRUE;
    for (guint i = 0; i < constructs->len; i++) {
        contexts[i] = (TcSiteContext){
            judge->analysis, shape->routine, &g_array_index(constructs, TcConstruct, i),
            home.site,       &home,          coverage,
            observed,        explained,      .verdict = verdict,
            .loop = i};
        judge_construct(judge, &contexts[i]);
    }
    verdict->exchange = home.site->exchange;
    tc_note_shared_lines(contexts, constructs->len);
    tc_carry_unexplained(contexts, constructs->len, judge->quotable);
    for (guint i = 0; i < constructs->len; i++) {
        tc_review_control(&contexts[i]);
        tc_suggest_remedies(&contexts[i]);
        if (constructs->len == 1)
            tc_find_deeper_nest(&contexts[i]);
        tc_list_inner_loops(&contexts[i]);
        tc_site_context_clear(&contexts[i]);
    }
}

static TcVerdict *judge_evidence(const Judge *judge, const TcCheckedSite *site, gboolean only_exact)
{
    TcVerdict *verdict = tc_verdict_new(site->name, site->file, site->line);
    verdict->instances = site->finished + site->unfinished;
    verdict->tasks = site->tasks;
    TcHome home = home_of(site);
    verdict->doubt = doubt_of_build(&home);
    if (verdict->doubt && verdict->doubt != TC_DOUBT_OPTIMIZED)
        return verdict;
    TcOccurrence begin =
        verdict->doubt ? (TcOccurrence){0} : tc_find_site(judge->analysis, &home, verdict);
    g_auto(TcSiteShape) shape = begin.node ? tc_site_shape(begin) : (TcSiteShape){0};
    if (begin.node && site->most_tasks &&
        (has_tasks_elsewhere(&home) || !shape.constructs->len || shape.unpaired))
        verdict->doubt = shape.unpaired && !has_tasks_elsewhere(&home) ? TC_DOUBT_NO_LOOP
                         : shape.constructs->len && has_directive(&shape)
                             ? TC_DOUBT_THREADED
                             : TC_DOUBT_TASKS_ELSEWHERE;
    if (!verdict->doubt && begin.node && shape.constructs->len && !shape.unpaired)
        judge_shape(judge, verdict, home, &shape, only_exact);
    if (!verdict->has_analysis) {
        g_ptr_array_set_size(verdict->variables, 0);
        g_ptr_array_set_size(verdict->gaps, 0);
        tc_carry_without_source(verdict, &home, begin.node ? judge->analysis : NULL, only_exact,
                                judge->quotable);
    }
    if (!verdict->doubt && shape.prelude) {
        verdict->doubt = TC_DOUBT_LATE_ANNOTATION;
        tc_mention_set_at(&verdict->doubted, NULL, shape.prelude->extent);
    }
    if (!verdict->doubt)
        verdict->doubt = doubt_of_run(site, verdict->task_blocks->len > 0);
    return verdict;
}

/* A dependence counts only if it shows in what the tool recorded exactly. */
static TcVerdict *judge_site(const Judge *judge, const TcCheckedSite *site)
{
    guint inexact = 0;
    for (guint i = 0; i < site->runs->len; i++)
        inexact |= g_array_index(site->runs, TcRun, i).use & CHECK_BLURRED;
    TcVerdict *verdict = judge_evidence(judge, site, FALSE);
    if (!inexact || tc_verdict_outcome(verdict) != TC_OUTCOME_DEPENDENT)
        return verdict;
    tc_record_free(verdict);
    verdict = judge_evidence(judge, site, TRUE);
    if (verdict->has_analysis && tc_verdict_outcome(verdict) != TC_OUTCOME_DEPENDENT)
        verdict->doubt = TC_DOUBT_TOO_MANY_PIECES;
    return verdict;
}

/* Conditions, rewritten heads and extents are the user's source. */
static void withhold_source(TcVerdict *verdict)
{
    gboolean quotes = FALSE;
    TC_EACH (TcGap, gap, verdict->gaps)
        g_clear_pointer(&gap->guard, g_free);
    TC_EACH (TcPlacement, loop, verdict->loops) {
        quotes |= loop->rewrites->len || loop->before_it;
        g_ptr_array_set_size(loop->rewrites, 0);
        g_clear_pointer(&loop->before_it, g_free);
        g_clear_pointer(&loop->has_iterations, g_free);
    }
    TC_EACH (TcVariableVerdict, variable, verdict->variables) {
        quotes |= variable->edits->len || variable->length || variable->before_it ||
                  (variable->step && strpbrk(variable->step, "(*[.")) ||
                  variable->class == TC_CLASS_ATOMIC;
        char *step = quotes ? NULL : g_steal_pointer(&variable->step);
        tc_variable_forget_copy(variable);
        variable->step = step;
        g_ptr_array_set_size(variable->atomics, 0);
        if (variable->is_part)
            g_clear_pointer(&variable->type, g_free);
    }
    verdict->nest_depth = 0;
    g_ptr_array_set_size(verdict->to_collapse, 0);
    verdict->obstacle = quotes ? TC_OBSTACLE_NO_SOURCE : verdict->obstacle;
}

static void list_files(TcCheck *check, TcProgram *program)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    TC_EACH (const TcUnit, unit, tc_program_units(program))
        TC_EACH (const TcSourceText, text, unit->texts) {
            g_autofree char *digest =
                g_hash_table_add(seen, (gpointer)text) ? tc_source_text_digest(text) : NULL;
            if (digest)
                g_ptr_array_add(check->files, tc_mention_new(digest, text->path, 0));
        }
}

TcCheck *tc_judge(const GPtrArray *sites, TcProgram *program, gboolean withholds_source)
{
    g_autoptr(TcAnalysis) analysis = tc_analysis_new(program);
    Judge judge = {analysis, withholds_source ? NULL : tc_program_texts(program)};
    g_autoptr(TcVerdictIndex) index = tc_verdict_index_new(NULL);
    TcCheck *check = tc_record_new(&tc_check_type);
    TC_EACH (const TcCheckedSite, site, sites) {
        g_autoptr(TcVerdict) verdict = judge_site(&judge, site);
        if (withholds_source)
            withhold_source(verdict);
        tc_check_add(check, index, verdict, TRUE);
    }
    tc_find_large_arrays(check, program);
    list_files(check, program);
    return check;
}
