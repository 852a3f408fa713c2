#include "lib/depend/verdict.h"

#include "lib/depend/advice.h"
#include "lib/depend/classify.h"
#include "lib/depend/findings.h"
#include "lib/depend/reach.h"
#include "lib/depend/roles.h"

#include <string.h>

static void set_verdict(json_t *verdict, const char *name)
{
    json_object_set_new(verdict, "verdict", json_string(name));
}

void tc_verdict_withhold(json_t *verdict, const char *cause, const char *reason)
{
    set_verdict(verdict, "not-checked");
    json_object_set_new(verdict, "cause", json_string(cause));
    json_object_set_new(verdict, "reason", tc_json_text(reason));
}

static json_t *new_verdict(const TcPlace *place, guint64 instances, guint64 tasks)
{
    g_autofree char *label = tc_place_label(place);
    json_t *verdict = json_pack("{so}", "name", tc_json_text(label));
    tc_json_set_location(verdict, place->file, place->line);
    json_object_update_new(verdict,
                           json_pack("{ss si sI sI s[] s[] s[] s[] s[]}", "verdict", "",
                                     "instances", 0, "checked_instances", (json_int_t)instances,
                                     "checked_tasks", (json_int_t)tasks, "variables", "findings",
                                     "changes", "edits", "shared"));
    return verdict;
}

json_t *tc_verdict_unchecked(const TcPlace *place, const char *cause, const char *reason)
{
    json_t *verdict = new_verdict(place, 0, 0);
    tc_verdict_withhold(verdict, cause, reason);
    return verdict;
}

static int gravest_first(gconstpointer first, gconstpointer second)
{
    const TcStorage *a = *(const TcStorage *const *)first, *b = *(const TcStorage *const *)second;
    return a->class != b->class ? (int)b->class - (int)a->class : strcmp(a->name, b->name);
}

/* Whether a clause that another input calls for would change this input's result. */
static gboolean needs_sharing(const TcOutline *outline, const TcStorage *storage)
{
    return storage->class == TC_CLASS_SHARED && storage->occupant.variable &&
           outline->home->is_unoptimized && tc_reduction_of(storage) == TC_TANGLED &&
           (storage->use & CHECK_EXPOSED || tc_liveness_after(outline, storage) == TC_LIVE);
}

static void add_variable(json_t *verdict, const TcOutline *outline, const TcStorage *storage,
                         GHashTable *sources)
{
    static const char *const classes[] = {[TC_CLASS_PRIVATE] = "private",
                                          [TC_CLASS_LASTPRIVATE] = "lastprivate",
                                          [TC_CLASS_THREADPRIVATE] = "threadprivate",
                                          [TC_CLASS_REDUCTION] = "reduction",
                                          [TC_CLASS_CARRIED] = "carried"};
    if (needs_sharing(outline, storage))
        json_array_append_new(json_object_get(verdict, "shared"), tc_json_text(storage->name));
    if (!classes[storage->class])
        return;
    json_array_append_new(
        json_object_get(verdict, "variables"),
        json_pack("{ss ss ss* ss*}", "name", storage->name, "class", classes[storage->class],
                  "operator",
                  storage->class == TC_CLASS_REDUCTION ? tc_operator_of(outline, storage) : NULL,
                  "reason", storage->reason));
    tc_findings_add(json_object_get(verdict, "findings"), storage, sources);
}

/* Whether an iteration runs at all may depend on the earlier ones, with no memory between them. */
static gboolean add_loop_ending(json_t *verdict, const TcOutline *outline, gboolean is_dependent)
{
    for (guint i = 0; i < outline->innermost->len; i++) {
        const TcSiteLoop *loop = tc_outline_loop(outline, i);
        if (loop->test ? !loop->early_exit : is_dependent)
            continue;
        guint line =
            tc_function_line(outline->home, loop->early_exit ? loop->early_exit : loop->last);
        g_autofree char *reason = g_strdup_printf(
            loop->test
                ? "line %u can leave the loop early, so whether a task runs depends on those "
                  "before it"
                : "the test on line %u is not that of an index with a fixed step and bound",
            line);
        json_array_append_new(json_object_get(verdict, "variables"),
                              json_pack("{ss ss ss}", "name", "the loop's end", "class", "carried",
                                        "reason", reason));
        return TRUE;
    }
    return FALSE;
}

/* Why finding nothing proves nothing, or NULL. The caller frees it. */
static char *why_unproven(const TcOutline *outline, TcClass gravest)
{
    const TcCheckedSite *site = outline->site;
    if (site->has_broken_log)
        return g_strdup("part of its log is lost");
    if (site->doubts & CHECK_OTHER_THREADS)
        return g_strdup("other threads ran during it, and only one is followed");
    if (site->most_tasks < (outline->has_explicit_tasks ? 1 : 2))
        return g_strdup(site->most_tasks ? "no checked instance had a second task"
                                         : "no checked instance had a task");
    if (gravest == TC_CLASS_UNDECIDED)
        return g_strdup(
            "the run ended before it showed whether the tasks' scratch values are read later");
    if (!outline->has_explicit_tasks && !outline->innermost->len)
        return g_strdup("the loop around its iteration task is not in the function that opens it");
    if (outline->prelude && !outline->has_explicit_tasks)
        return g_strdup_printf(
            "line %u comes before the task's annotation, so it counts as part of the "
            "iteration before; move the annotation to the top of the loop's body",
            tc_function_line(outline->home, outline->prelude));
    return NULL;
}

static const char *why_partly_checked(const TcCheckedSite *site)
{
    return site->doubts & CHECK_SAMPLED  ? TC_REASON_SAMPLED
           : site->doubts & CHECK_PAUSED ? "some of its instances ran while collection was paused"
           : site->unfinished || !site->has_ended ? TC_REASON_CUT_SHORT
                                                  : NULL;
}

static const char *limit_reached(const TcCheckedSite *site)
{
    return site->doubts & CHECK_TOO_DEEP         ? "it ran inside 64 other site instances"
           : site->doubts & CHECK_TOO_MANY_TASKS ? "an instance has more than 4,294,967,295 tasks"
                                                 : NULL;
}

static json_t *conclude(const TcOutline *outline, gboolean only_exact, GHashTable *sources)
{
    const TcCheckedSite *site = outline->site;
    json_t *verdict = new_verdict(site->place, site->finished + site->unfinished, site->tasks);
    g_autoptr(GPtrArray) storages = tc_storages_of(outline, only_exact);
    gboolean is_optimized = !outline->home->is_unoptimized, as_tasks = FALSE;
    if (is_optimized)
        tc_classify_optimized(storages);
    else
        as_tasks = tc_classify(outline, storages);
    g_ptr_array_sort(storages, gravest_first);
    TcClass gravest = storages->len ? ((TcStorage *)storages->pdata[0])->class : TC_CLASS_SHARED;
    for (guint i = 0; i < storages->len; i++)
        add_variable(verdict, outline, storages->pdata[i], sources);
    gboolean is_dependent = gravest == TC_CLASS_CARRIED;
    const TcVariable *hidden = is_optimized ? NULL : tc_register_variable(outline);
    if (!is_optimized && !as_tasks && !hidden)
        is_dependent |= add_loop_ending(verdict, outline, is_dependent);
    g_autofree char *unproven = why_unproven(outline, gravest);
    if (is_dependent) {
        set_verdict(verdict, "dependent");
        if (outline->prelude && !outline->has_explicit_tasks && !is_optimized)
            json_array_append_new(
                json_object_get(verdict, "changes"),
                json_string("Move the task's annotation to the top of the loop's body: "
                            "what comes before it counts as part of the iteration before."));
    } else if (is_optimized) {
        tc_verdict_withhold(verdict, "optimized-build",
                            "it was built with optimisation, which hides variables in registers");
    } else if (hidden) {
        g_autofree char *reason = g_strdup_printf(
            "%s is declared `register`, which hides it; build with -Dregister= for the check",
            hidden->name);
        tc_verdict_withhold(verdict, "site-not-checked", reason);
    } else if (limit_reached(site)) {
        tc_verdict_withhold(verdict, "check-limit", limit_reached(site));
    } else if (unproven) {
        tc_verdict_withhold(verdict, "site-not-checked", unproven);
    } else {
        set_verdict(verdict, gravest >= TC_CLASS_PRIVATE || outline->has_locks ? "needs-clauses"
                                                                               : "independent");
        tc_advise(verdict, outline, storages, as_tasks);
    }
    if (!is_dependent && !is_optimized && !site->has_broken_log && why_partly_checked(site))
        tc_verdict_withhold(verdict, "partly-checked", why_partly_checked(site));
    return verdict;
}

/* A dependence counts only if it shows in what the tool recorded exactly. */
static json_t *conclude_within_limits(const TcOutline *outline, GHashTable *sources)
{
    guint inexact = 0;
    for (guint i = 0; i < outline->site->runs->len; i++)
        inexact |=
            g_array_index(outline->site->runs, TcRun, i).use & (CHECK_INCOMPLETE | CHECK_BLURRED);
    json_t *verdict = conclude(outline, FALSE, sources);
    if (!inexact || !tc_verdict_is(verdict, "dependent"))
        return verdict;
    json_decref(verdict);
    verdict = conclude(outline, TRUE, sources);
    if (!tc_verdict_is(verdict, "dependent")) {
        json_object_del(verdict, "plan");
        tc_verdict_withhold(verdict, "check-limit",
                            inexact & CHECK_INCOMPLETE
                                ? "more than 500 statements use one of its variables"
                                : "its tasks touch too many separate pieces of memory");
    }
    return verdict;
}

/* Why neither the analysis of -O0 code nor that of optimised code applies, or NULL. */
static const char *why_unsupported(TcBuild build)
{
    switch (build) {
    case TC_BUILD_NO_FRAME_POINTER:
        return "it was built with -fomit-frame-pointer, so its variables cannot be found";
    case TC_BUILD_UNRECORDED:
        return "its debug information does not show whether it was optimised";
    case TC_BUILD_FORTRAN_LTO:
        return "it was built with -flto, under which gfortran does not describe every variable";
    case TC_BUILD_ZSTD:
        return "its debug information is compressed with zstd, which the check does not support";
    case TC_BUILD_OTHER_COMPILER:
        return "the check does not support the compiler that built it";
    default:
        return NULL;
    }
}

json_t *tc_verdict_of(const TcCheckedSite *site, GHashTable *sources)
{
    g_auto(TcOutline) outline = tc_outline(site);
    json_t *verdict = new_verdict(site->place, site->finished + site->unfinished, site->tasks);
    if (!outline.module || !outline.module->binary) {
        tc_verdict_withhold(verdict, "binary-changed", "the build that ran cannot be found");
    } else if (outline.home && outline.home->build == TC_BUILD_UNREADABLE) {
        tc_verdict_withhold(verdict, "debug-info-unreadable",
                            "its debug information cannot be read");
    } else if (outline.home && why_unsupported(outline.home->build)) {
        tc_verdict_withhold(verdict, "unsupported-build", why_unsupported(outline.home->build));
    } else if (!outline.home || !outline.home->has_debug_info) {
        tc_verdict_withhold(verdict, "no-debug-info",
                            "it was built without -g, so its variables are not known");
    } else if (!outline.home->count && outline.home->is_unoptimized) {
        tc_verdict_withhold(verdict, "site-not-checked",
                            "its function's machine code cannot be decoded");
    } else {
        json_decref(verdict);
        verdict = conclude_within_limits(&outline, sources);
    }
    return verdict;
}

gboolean tc_verdict_is(const json_t *verdict, const char *name)
{
    return g_strcmp0(tc_json_string(verdict, "verdict"), name) == 0;
}
