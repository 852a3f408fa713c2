#include "advisor/parallelize/examine.h"

#include "advisor/parallelize/choose.h"
#include "advisor/question.h"
#include "lib/base/words.h"
#include "lib/diagnose/checks.h"
#include "lib/plan/annotating.h"
#include "lib/result/check_limits.h"
#include "lib/result/verdicts.h"

#include <math.h>

enum { WANTED_SAMPLES = 4000, LEAST_RATE = 1000, MOST_RATE = 10000 };

/* A loop of time steps shows its dependence within a few of them, so a check is first given this
 * long, in case the loops inside are to be checked instead. */
enum { FIRST_LOOK_SECONDS = 12 };

/* How many times longer than a plain run a check takes, for most programs. */
enum { LEAST_SLOWDOWN = 30, MOST_SLOWDOWN = 200 };

/* Loops with less of the time between them are not worth another check. */
static const double least_share = 0.01;

/* Of its threads' time; with less, a loop inside may do better. */
static const double good_efficiency = 0.7;

typedef struct {
    TcJob *job;
    GHashTable *opened; /* the safe loops whose inner ones are examined too */
} Examining;

static gboolean survey(TcJob *job, GError **error)
{
    g_autofree char *rate = g_strdup_printf(
        "--rate=%d", 4 * job->real.seconds * LEAST_RATE < WANTED_SAMPLES ? MOST_RATE
                     : job->real.seconds * LEAST_RATE < WANTED_SAMPLES   ? 4 * LEAST_RATE
                                                                         : LEAST_RATE);
    tc_job_say("finding the hot loops");
    g_autofree char *path =
        tc_job_collect(job,
                       &(TcCollecting){"survey", (const char *const[]){rate, NULL}, &job->real,
                                       .kind = TC_VARIANT_SURVEYED},
                       error);
    g_autoptr(TcResult) result = path ? tc_result_open(path, NULL, NULL, error) : NULL;
    if (!result)
        return FALSE;
    job->loops = tc_hot_loops(result->samples, job->program, tc_job_users_path, job);
    job->surveyed_seconds = result->samples->seconds;
    job->sample_seconds = 1.0 / MAX(result->manifest->sample_rate, 1);
    if (!job->loops->len) {
        g_autoptr(GPtrArray) causes = tc_check_survey(result);
        TC_EACH (const TcDiagnosis, cause, causes)
            tc_diagnose(job->diagnoses, cause->entry->id, NULL, "%s", cause->message);
    }
    return TRUE;
}

static TcVerdict *add_verdict(TcJob *job, const TcHotLoop *loop)
{
    TcVerdict *verdict = tc_verdict_new(loop->name, tc_hot_loop_file(loop),
                                        tc_extent_first_line(loop->node->extent));
    g_ptr_array_add(job->check->verdicts, verdict);
    return verdict;
}

static gboolean is_safe(const TcJob *job, const TcHotLoop *loop)
{
    const TcVerdict *verdict = tc_job_verdict(job, loop);
    return verdict && tc_verdict_outcome(verdict) < TC_OUTCOME_NOT_CHECKED && !verdict->obstacle &&
           verdict->loops->len && !g_hash_table_contains(job->left, loop);
}

/* A verdict that the source alone gives, or NULL. */
static const TcVerdict *rule_out(TcJob *job, const TcHotLoop *loop)
{
    TcObstacle obstacle = tc_build_role(job->build, tc_hot_loop_file(loop)) == TC_FILE_GENERATED
                              ? TC_OBSTACLE_GENERATED
                              : tc_hot_loop_obstacle(loop);
    TcVerdict *verdict = obstacle ? add_verdict(job, loop) : NULL;
    if (verdict) {
        verdict->obstacle = obstacle;
        tc_mention_set_at(&verdict->obstructed, NULL, loop->node->extent);
    }
    return verdict;
}

static void find_open(const Examining *examining, TcHotLoop *loop, GHashTable *seen,
                      GPtrArray *open)
{
    TcJob *job = examining->job;
    if (!g_hash_table_add(seen, loop))
        return;
    const TcVerdict *verdict = tc_job_verdict(job, loop);
    if (!verdict && !(verdict = rule_out(job, loop))) {
        g_ptr_array_add(open, loop);
        return;
    }
    TcDecision left = GPOINTER_TO_UINT(g_hash_table_lookup(job->left, loop));
    if (verdict->obstacle == TC_OBSTACLE_ALREADY_THREADED || left == TC_LEFT_UNREACHED ||
        left == TC_LEFT_NO_GAIN ||
        (is_safe(job, loop) && verdict->tasks >= TC_FEW_TASKS * verdict->instances &&
         !g_hash_table_contains(examining->opened, loop)))
        return;
    TC_EACH (TcHotLoop, inner, loop->inner)
        find_open(examining, inner, seen, open);
}

/* The loops to check next. */
static GPtrArray *open_loops(const Examining *examining)
{
    const TcJob *job = examining->job;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *open = g_ptr_array_new();
    TC_EACH (TcHotLoop, loop, job->loops)
        if (loop->outermost_seconds > 0)
            find_open(examining, loop, seen, open);
    double seconds = 0;
    TC_EACH (const TcHotLoop, loop, open)
        seconds += loop->seconds;
    if (seconds < least_share * job->surveyed_seconds)
        g_ptr_array_set_size(open, 0);
    return open;
}

static TcRevision *annotated(const TcJob *job, const GPtrArray *loops, TcMarking marking)
{
    g_autoptr(GPtrArray) edits = tc_annotate_all(loops, marking);
    return tc_revision_new(tc_program_texts(job->program), edits);
}

static TcVariantKind kind_for(TcMarking marking)
{
    return marking == TC_MARK_EACH_TASK ? TC_VARIANT_CHECKED : TC_VARIANT_TIMED;
}

static gboolean builds_annotated(TcJob *job, const GPtrArray *loops, gpointer marking,
                                 GError **error)
{
    g_autoptr(TcRevision) revision = annotated(job, loops, GPOINTER_TO_UINT(marking));
    g_autoptr(GError) failure = NULL;
    g_autoptr(GHashTable) built =
        revision ? tc_job_build(job, kind_for(GPOINTER_TO_UINT(marking)), revision, &failure)
                 : NULL;
    if (failure && (!loops->len || !g_error_matches(failure, TC_BUILD_ERROR, TC_BUILD_FAILED)))
        g_propagate_error(error, g_steal_pointer(&failure));
    return built != NULL;
}

/* NULL with no error if some of the loops had to be left, as they do not compile with annotations.
 */
static TcResult *collect(TcJob *job, const GPtrArray *loops, TcMarking marking,
                         TcCollecting collecting, GError **error)
{
    g_autoptr(GError) failure = NULL;
    collecting.kind = kind_for(marking);
    g_autofree char *path = collecting.revision ? tc_job_collect(job, &collecting, &failure) : NULL;
    if (path)
        return tc_result_open(path, NULL, NULL, error);
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    if (failure && !g_error_matches(failure, TC_BUILD_ERROR, TC_BUILD_FAILED))
        g_propagate_error(error, g_steal_pointer(&failure));
    else if (builds_annotated(job, none, GUINT_TO_POINTER(marking), error))
        tc_job_sift(job, loops, builds_annotated, GUINT_TO_POINTER(marking), TC_LEFT_UNANNOTATED,
                    error);
    TC_EACH (TcHotLoop, loop, loops)
        if (g_hash_table_contains(job->left, loop) && !tc_job_verdict(job, loop))
            add_verdict(job, loop);
    return NULL;
}

static TcResult *time_loops(TcJob *job, const GPtrArray *loops, gboolean is_private, GError **error)
{
    g_autoptr(TcRevision) revision = annotated(job, loops, TC_MARK_FOR_TIMING);
    return collect(job, loops, TC_MARK_FOR_TIMING,
                   (TcCollecting){"suitability", (const char *const[]){NULL}, &job->real,
                                  .revision = revision, .is_private = is_private},
                   error);
}

static gboolean adds_to_body(const TcVerdict *verdict)
{
    TC_EACH (const TcVariableVerdict, variable, verdict->variables)
        if (variable->class == TC_CLASS_SELECTED || variable->class == TC_CLASS_LINEAR ||
            variable->class == TC_CLASS_ORDERED || variable->class == TC_CLASS_ATOMIC)
            return TRUE;
    return FALSE;
}

typedef enum { CHECK_FAILED, CHECK_NOT_BUILT, CHECK_PARTLY_DONE, CHECK_DONE } CheckEnd;

/* Sets `check` to the verdicts of these loops, as for the user's text. */
static CheckEnd run_check(TcJob *job, const GPtrArray *loops, const TcInput *input, guint seconds,
                          TcCheck **check, GError **error)
{
    g_autoptr(TcRevision) revision = annotated(job, loops, TC_MARK_EACH_TASK);
    g_autofree char *duration = seconds ? g_strdup_printf("--duration=%u", seconds) : NULL;
    g_autoptr(TcResult) result =
        collect(job, loops, TC_MARK_EACH_TASK,
                (TcCollecting){"dependencies", (const char *const[]){"--quiet", duration, NULL},
                               input, .revision = revision},
                error);
    if (!result)
        return *error ? CHECK_FAILED : CHECK_NOT_BUILT;
    const TcManifest *manifest = result->manifest;
    if (manifest->ending != TC_ENDING_TIMED &&
        (manifest->ending != TC_ENDING_EXITED || (int)manifest->status != input->status)) {
        g_autoptr(GPtrArray) causes = tc_check_dependencies(result);
        tc_diagnoses_rank(causes, FALSE);
        const TcDiagnosis *cause = causes->len ? causes->pdata[0] : NULL;
        tc_diagnose(job->diagnoses, cause ? cause->entry->id : "program-failed", NULL,
                    "in the dependence check, built with -O0: %s",
                    cause ? cause->message : "the program ended with another status")
            ->help = g_strdup(cause ? cause->help : NULL);
        return CHECK_FAILED;
    }
    *check = tc_verdicts_of(result);
    tc_revision_undo(revision, *check, tc_job_users_path, job);
    for (guint i = (*check)->verdicts->len; i-- > 0;) {
        TcVerdict *verdict = (*check)->verdicts->pdata[i];
        const TcHotLoop *loop = tc_job_loop(job, verdict->name);
        if (!loop) /* the user's own annotation */
            g_ptr_array_remove_index((*check)->verdicts, i);
        else if (verdict->loops->len)
            tc_annotation_bequeath(loop, adds_to_body(verdict), verdict->loops->pdata[0]);
    }
    return manifest->ending == TC_ENDING_TIMED ? CHECK_PARTLY_DONE : CHECK_DONE;
}

static gboolean take_verdicts(TcJob *job, const TcCheck *check, gboolean only_dependent)
{
    g_autoptr(TcVerdictIndex) index = tc_verdict_index_new(job->check);
    gboolean opens_more = FALSE;
    TC_EACH (const TcVerdict, verdict, check->verdicts) {
        if (only_dependent && tc_verdict_outcome(verdict) != TC_OUTCOME_DEPENDENT)
            continue;
        TC_EACH (TcVariableVerdict, variable, verdict->variables)
            if (variable->remedy == TC_REMEDY_INNER_LOOP) /* that is done next */
                variable->remedy = TC_REMEDY_NONE;
        tc_check_add(job->check, index, verdict, FALSE);
        opens_more |= tc_job_loop(job, verdict->name)->inner->len > 0;
    }
    tc_check_add_sources(job->check, check);
    return opens_more;
}

static void say_how_long(const TcJob *job, const TcInput *input)
{
    g_autofree char *least = tc_words_duration(LEAST_SLOWDOWN * input->seconds),
                    *most = tc_words_duration(MOST_SLOWDOWN * input->seconds);
    tc_job_say("checking them to the end of the run, which takes between %s and %s%s", least, most,
               input == &job->real ? "; a small input in --check-args would be quicker" : "");
}

/* A loop whose instances are too brief to gain is also the dearest to check. `begun` has the
 * verdicts of the first look. Those that are left are taken out of `loops`. */
static gboolean leave_hopeless(TcJob *job, GPtrArray *loops, const TcCheck *begun, GError **error)
{
    tc_job_say("timing them, to see which are worth a longer check");
    g_autoptr(TcResult) timed = time_loops(job, loops, TRUE, error);
    if (!timed)
        return FALSE;
    g_autoptr(TcPlan) plan = tc_plan_new(begun);
    plan->has_unique_names = TRUE;
    tc_question_predict_from(plan, timed, job->project, job->threads);
    TC_EACH (const TcPlannedSite, site, plan->sites) {
        TcHotLoop *loop = tc_job_loop(job, site->verdict->name);
        if (site->speedup < TC_NEAR_MISS && !site->may_gain_inside &&
            g_ptr_array_remove(loops, loop)) {
            add_verdict(job, loop);
            g_hash_table_insert(job->left, loop, GUINT_TO_POINTER(TC_LEFT_NO_GAIN));
        }
    }
    return TRUE;
}

static gboolean check_round(TcJob *job, const GPtrArray *loops, GError **error)
{
    const TcInput *input = job->small.workspace ? &job->small : &job->real;
    g_autofree char *count = tc_words_count(loops->len, "loop");
    tc_job_say("checking %s for dependences", count);
    g_autoptr(TcCheck) first = NULL, whole = NULL;
    CheckEnd end = run_check(job, loops, input, FIRST_LOOK_SECONDS, &first, error);
    if (end == CHECK_PARTLY_DONE) {
        if (take_verdicts(job, first, TRUE))
            return TRUE;
        g_autoptr(GPtrArray) rest = g_ptr_array_new();
        TC_EACH (TcHotLoop, loop, loops)
            if (!tc_job_verdict(job, loop))
                g_ptr_array_add(rest, loop);
        if (rest->len && !leave_hopeless(job, rest, first, error))
            return !*error;
        if (!rest->len)
            return TRUE;
        say_how_long(job, input);
        end = run_check(job, rest, input, 0, &whole, error);
    }
    if (end != CHECK_DONE)
        return end == CHECK_NOT_BUILT;
    take_verdicts(job, whole ? whole : first, FALSE);
    TC_EACH (TcHotLoop, loop, loops) {
        const TcVerdict *verdict = tc_job_verdict(job, loop);
        if (verdict && verdict->doubt == TC_DOUBT_ONE_TASK &&
            tc_verdict_outcome(verdict) == TC_OUTCOME_NOT_CHECKED)
            g_hash_table_insert(job->left, loop, GUINT_TO_POINTER(TC_LEFT_ONE_ITERATION));
        if (verdict)
            continue;
        add_verdict(job, loop);
        g_hash_table_insert(job->left, loop, GUINT_TO_POINTER(TC_LEFT_UNREACHED));
    }
    return TRUE;
}

/* Checks of different rounds have not seen each other's loops. */
static void note_nesting(TcJob *job)
{
    TC_EACH (TcVerdict, verdict, job->check->verdicts) {
        g_ptr_array_set_size(verdict->inside, 0);
        TC_EACH (const TcVerdict, outer, job->check->verdicts)
            if (outer != verdict &&
                tc_hot_loop_holds(tc_job_loop(job, outer->name), tc_job_loop(job, verdict->name)))
                g_ptr_array_add(verdict->inside,
                                tc_mention_new(outer->name, outer->file, outer->line));
    }
}

static GPtrArray *safe_loops(const TcJob *job)
{
    GPtrArray *safe = g_ptr_array_new();
    TC_EACH (TcHotLoop, loop, job->loops) {
        gboolean fits = is_safe(job, loop);
        TC_EACH (const TcHotLoop, outer, job->loops)
            fits = fits && !(outer != loop && tc_hot_loop_holds(outer, loop) &&
                             tc_hot_loops_share_end(outer, loop) && is_safe(job, outer));
        if (fits)
            g_ptr_array_add(safe, loop);
    }
    return safe;
}

static gboolean time_safe_loops(TcJob *job, GError **error)
{
    g_clear_pointer(&job->timed, tc_result_free);
    while (!job->timed && !*error) {
        g_autoptr(GPtrArray) safe = safe_loops(job);
        if (!safe->len)
            break;
        g_autofree char *count = tc_words_count(safe->len, "safe loop");
        tc_job_say("timing %s", count);
        job->timed = time_loops(job, safe, FALSE, error);
    }
    return !*error;
}

static void open_poor_loops(const Examining *examining)
{
    const TcJob *job = examining->job;
    g_autoptr(TcPlan) plan = tc_choose(job, &(TcChoice){0});
    TC_EACH (const TcPlannedSite, site, plan->sites)
        if (site->may_gain_inside && site->speedup < good_efficiency * job->threads)
            g_hash_table_add(examining->opened, tc_job_loop(job, site->verdict->name));
}

gboolean tc_examine(TcJob *job, GError **error)
{
    if (!survey(job, error))
        return FALSE;
    g_autoptr(GHashTable) opened = g_hash_table_new(NULL, NULL);
    const Examining examining = {job, opened};
    for (gboolean is_timed = FALSE;;) {
        g_autoptr(GPtrArray) open = open_loops(&examining);
        note_nesting(job);
        if (!open->len && is_timed)
            return TRUE;
        is_timed = !open->len;
        if (!(is_timed ? time_safe_loops(job, error) : check_round(job, open, error)))
            return FALSE;
        if (is_timed)
            open_poor_loops(&examining);
    }
}

gboolean tc_examine_on_real_input(TcJob *job, const GPtrArray *loops, GError **error)
{
    g_autoptr(GPtrArray) unseen = g_ptr_array_new();
    if (job->small.workspace)
        g_ptr_array_extend(unseen, (GPtrArray *)loops, NULL, NULL);
    for (guint seconds = FIRST_LOOK_SECONDS; unseen->len; seconds *= 4) {
        g_autofree char *count = tc_words_count(unseen->len, "loop"),
                        *limit = tc_words_duration(seconds);
        tc_job_say("checking the first instances of %s on the real input, for %s at most", count,
                   limit);
        g_autoptr(TcCheck) check = NULL;
        CheckEnd end = run_check(job, unseen, &job->real, seconds, &check, error);
        if (end <= CHECK_NOT_BUILT)
            return end == CHECK_NOT_BUILT;
        take_verdicts(job, check, FALSE);
        TC_EACH (const TcVerdict, verdict, check->verdicts)
            if (verdict->tasks > 1)
                g_ptr_array_remove(unseen, tc_job_loop(job, verdict->name));
        /* Only a loop that rests on its data is worth a longer wait. */
        TC_EACH (TcHotLoop, loop, loops)
            if (!tc_job_verdict(job, loop)->assumptions->len)
                g_ptr_array_remove(unseen, loop);
        if (end == CHECK_DONE)
            break;
    }
    note_nesting(job);
    return TRUE;
}
