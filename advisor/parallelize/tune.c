#include "advisor/parallelize/tune.h"

#include "lib/base/words.h"
#include "lib/plan/annotating.h"
#include "lib/plan/edits.h"
#include "lib/report/verify.h"

#include <math.h>

enum { REPEATS = 2, ENOUGH_SAMPLES = 100 };

/* Two runs of one program may differ by this factor. */
static const double noise = 1.05;

/* A loop with this much of the time, that keeps its threads busy for less than that, may do better
 * with another schedule. */
static const double notable_share = 0.03, good_efficiency = 0.85;

/* In plain runs' times, and a few seconds: a schedule that takes longer is not the best. */
static const double patience = 3, spare_seconds = 5;

/* The least time of each loop under one schedule. */
typedef struct {
    char *schedule;
    double *seconds;
} Timing;

typedef struct {
    TcJob *job;
    TcPlan *plan;
    GPtrArray *loops, *timings;
    TcRevision *revision;
} Tuning;

static void free_timing(gpointer data)
{
    g_free(((Timing *)data)->schedule);
    g_free(((Timing *)data)->seconds);
    g_free(data);
}

static void clear_tuning(Tuning *tuning)
{
    g_clear_pointer(&tuning->revision, tc_revision_free);
    g_ptr_array_unref(tuning->timings);
    g_ptr_array_unref(tuning->loops);
    tc_plan_free(tuning->plan);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tuning, clear_tuning)

static TcPlannedSite *site_at(const Tuning *tuning, guint index)
{
    return tc_plan_site(tuning->plan, tc_job_verdict(tuning->job, tuning->loops->pdata[index]));
}

static const char *models_schedule(const Tuning *tuning, guint index)
{
    return site_at(tuning, index)->schedule ? site_at(tuning, index)->schedule : "static";
}

/* One build serves for every schedule. */
static TcRevision *revision_for_trials(const TcJob *job, const TcChoice *choice,
                                       const GPtrArray *loops)
{
    g_autoptr(GHashTable) schedules = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) edits = tc_records_new();
    TC_EACH (TcHotLoop, loop, loops) {
        g_hash_table_insert(schedules, loop, "runtime");
        tc_annotate(loop, TC_MARK_SITE_ONLY, edits);
    }
    g_autoptr(TcPlan) plan = tc_choose(job, &(TcChoice){choice->is_bold, .schedules = schedules});
    g_ptr_array_extend_and_steal(edits, tc_plan_all_edits(plan));
    return tc_revision_new(tc_program_texts(job->program), edits);
}

static const Timing *timing_under(Tuning *tuning, const char *schedule, GError **error)
{
    TC_EACH (const Timing, known, tuning->timings)
        if (g_str_equal(known->schedule, schedule))
            return known;
    TcJob *job = tuning->job;
    Timing *timing = g_new(Timing, 1);
    *timing = (Timing){g_strdup(schedule), g_new(double, tuning->loops->len)};
    g_ptr_array_add(tuning->timings, timing);
    for (guint i = 0; i < tuning->loops->len; i++)
        timing->seconds[i] = INFINITY;
    g_autofree char *threads = g_strdup_printf("--threads=%u", job->cores),
                    *option = g_strconcat("--schedule=", schedule, NULL);
    TcCollecting collecting = {
        "verify",
        (const char *const[]){threads, option, "--repeat=1", "--no-serial", NULL},
        &job->real,
        TC_VARIANT_TRIAL,
        tuning->revision,
        patience * job->real.seconds + spare_seconds,
        .is_private = TRUE};
    for (; collecting.repeat < REPEATS; collecting.repeat++) {
        g_autofree char *path = tc_job_collect(job, &collecting, error);
        g_autoptr(GPtrArray) runs = path ? tc_verify_runs(path, NULL, error) : NULL;
        if (!runs)
            return NULL;
        const TcResult *run = runs->len ? runs->pdata[0] : NULL;
        if (!run || run->manifest->ending != TC_ENDING_EXITED)
            break;
        for (guint i = 0; i < tuning->loops->len; i++) {
            const TcSite *site = tc_timed_site(run->recording, tuning->loops->pdata[i]);
            timing->seconds[i] = fmin(timing->seconds[i], site ? site->seconds : INFINITY);
        }
    }
    return timing;
}

/* The survey saw the user's own code, but is exact only for a long loop. */
static double serial_seconds(const TcJob *job, const TcHotLoop *loop)
{
    const TcSite *timed = tc_timed_site(job->timed->recording, loop);
    return !timed ? loop->seconds
           : loop->seconds >= ENOUGH_SAMPLES * job->sample_seconds
               ? fmin(loop->seconds, timed->seconds)
               : timed->seconds;
}

static gboolean time_schedules(Tuning *tuning, GError **error)
{
    const TcJob *job = tuning->job;
    gboolean is_in_doubt = FALSE;
    for (guint i = 0; i < tuning->loops->len; i++) {
        const TcPlannedSite *site = site_at(tuning, i);
        const Timing *timing = timing_under(
            tuning, site->share >= notable_share ? models_schedule(tuning, i) : "static", error);
        if (!timing)
            return FALSE;
        is_in_doubt |=
            site->share >= notable_share && serial_seconds(job, tuning->loops->pdata[i]) <
                                                good_efficiency * job->cores * timing->seconds[i];
    }
    return !is_in_doubt ||
           (timing_under(tuning, "static", error) && timing_under(tuning, "guided", error));
}

/* The model's schedule stays unless another is clearly better. */
static const Timing *best_timing(const Tuning *tuning, guint index)
{
    const Timing *best = NULL;
    double least = INFINITY;
    TC_EACH (const Timing, timing, tuning->timings) {
        double seconds =
            timing->seconds[index] *
            (g_str_equal(timing->schedule, models_schedule(tuning, index)) ? 1 : noise * noise);
        if (!best || seconds < least)
            best = timing, least = seconds;
    }
    return best;
}

/* What one choice of loops comes to. */
typedef struct {
    GHashTable *schedules, *speedups;
    double saved;
} Tuned;

static Tuned tuned_new(void)
{
    return (Tuned){g_hash_table_new_full(NULL, NULL, NULL, g_free),
                   g_hash_table_new_full(NULL, NULL, NULL, g_free), 0};
}

static void clear_tuned(Tuned *tuned)
{
    g_hash_table_unref(tuned->schedules);
    g_hash_table_unref(tuned->speedups);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tuned, clear_tuned)

static gboolean measure(TcJob *job, const TcChoice *choice, Tuned *tuned, GError **error)
{
    TcPlan *plan = tc_choose(job, &(TcChoice){choice->is_bold, .threads = 0});
    g_auto(Tuning) tuning = {job, plan, tc_chosen_loops(job, plan),
                             g_ptr_array_new_with_free_func(free_timing), NULL};
    if (!tuning.loops->len || !(tuning.revision = revision_for_trials(job, choice, tuning.loops)))
        return TRUE;
    g_autofree char *count = tc_words_count(tuning.loops->len, "loop");
    tc_job_say("measuring %s on %u threads", count, job->cores);
    if (!time_schedules(&tuning, error)) {
        /* The plan is measured as a whole all the same. */
        if (g_error_matches(*error, TC_BUILD_ERROR, TC_BUILD_FAILED))
            g_clear_error(error);
        return !*error;
    }
    for (guint i = 0; i < tuning.loops->len; i++) {
        TcHotLoop *loop = tuning.loops->pdata[i];
        const Timing *best = best_timing(&tuning, i);
        double serial = serial_seconds(job, loop), speedup = serial / best->seconds[i];
        if (!isfinite(best->seconds[i]))
            continue;
        if (site_at(&tuning, i)->share >= notable_share)
            g_hash_table_insert(tuned->schedules, loop, g_strdup(best->schedule));
        g_hash_table_insert(tuned->speedups, loop, g_memdup2(&speedup, sizeof speedup));
        tuned->saved += fmax(serial - best->seconds[i], 0);
    }
    return TRUE;
}

/* The threaded loops that were measured to do no better than another level is predicted to. */
static GPtrArray *with_rival_levels(const TcJob *job, const TcChoice *choice, const Tuned *tuned)
{
    g_autoptr(TcPlan) plan = tc_choose(job, choice);
    GPtrArray *loops = g_ptr_array_new();
    TC_EACH (TcHotLoop, loop, job->loops) {
        const double *speedup = g_hash_table_lookup(tuned->speedups, loop);
        gboolean has_rival = FALSE;
        for (guint i = 0; speedup && loop->seconds >= notable_share * job->surveyed_seconds &&
                          i < plan->sites->len;
             i++) {
            const TcPlannedSite *site = plan->sites->pdata[i];
            const TcHotLoop *other = tc_job_loop(job, site->verdict->name);
            has_rival |= site->decision == TC_LEFT_FOR_LEVEL && site->speedup > *speedup * noise &&
                         (tc_hot_loop_holds(loop, other) || tc_hot_loop_holds(other, loop));
        }
        if (has_rival)
            g_ptr_array_add(loops, loop);
    }
    return loops;
}

static void adopt(TcJob *job, const Tuned *tuned, const TcChoice *choice, GHashTable *speedups)
{
    TC_EACH (TcHotLoop, loop, job->loops) {
        const double *speedup = g_hash_table_lookup(tuned->speedups, loop);
        const char *schedule = g_hash_table_lookup(tuned->schedules, loop);
        if (schedule)
            g_hash_table_insert(choice->schedules, loop, g_strdup(schedule));
        if (speedup)
            g_hash_table_insert(speedups, loop, g_memdup2(speedup, sizeof *speedup));
        if (speedup && *speedup < noise)
            g_hash_table_insert(job->left, loop, GUINT_TO_POINTER(TC_LEFT_SLOWER));
    }
}

gboolean tc_tune(TcJob *job, const TcChoice *choice, GHashTable *speedups, GError **error)
{
    g_auto(Tuned) first = tuned_new(), second = tuned_new();
    if (!measure(job, choice, &first, error))
        return FALSE;
    g_autoptr(GPtrArray) rivalled = with_rival_levels(job, choice, &first);
    TC_EACH (TcHotLoop, loop, rivalled)
        g_hash_table_insert(job->left, loop, GUINT_TO_POINTER(TC_LEFT_FOR_LEVEL));
    if (rivalled->len && !measure(job, choice, &second, error))
        return FALSE;
    gboolean is_second_better = second.saved > first.saved * noise;
    TC_EACH (TcHotLoop, loop, rivalled)
        if (!is_second_better)
            g_hash_table_remove(job->left, loop);
    adopt(job, is_second_better ? &second : &first, choice, speedups);
    return TRUE;
}
