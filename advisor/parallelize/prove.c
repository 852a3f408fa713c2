#include "advisor/parallelize/prove.h"

#include "advisor/installation.h"
#include "advisor/parallelize/examine.h"
#include "advisor/parallelize/tune.h"
#include "lib/base/quantile.h"
#include "lib/base/words.h"
#include "lib/machine/busy.h"
#include "lib/plan/edits.h"

#include <math.h>

/* Half the digits of each precision, or nearly: a sum of n terms may lose those of the root of n.
 */
static const double double_tolerance = 1e-6, single_tolerance = 1e-3;

/* The absolute floor, as a share of the relative tolerance. */
static const double floor_share = 1e-4;

/* In plain runs' times, and some seconds: a threaded run that takes longer has hung. */
static const double patience = 20, spare_seconds = 20;

/* A gain must be at least this to be told from noise. */
static const double least_speedup = 1.05;

enum { LEAST_PAIRS = 2, MOST_PAIRS = 7, MEASURING_SECONDS = 10 };

typedef struct {
    const TcProving *proving;
    TcChoice choice;
    TcProof *proof;
    char *failure; /* what the last wrong run did */
    gboolean has_tried_losers, was_busy;
} Trying;

static gboolean run_serially(char **settings, const char *outputs, gpointer data, GError **error)
{
    const TcInput *input = data;
    g_auto(TcTrialOutcome) outcome = {0};
    return tc_workspace_run(input->workspace,
                            &(TcTrial){input->arguments, .settings = settings,
                                       .most_seconds = patience * input->seconds + spare_seconds,
                                       .outputs = outputs},
                            &outcome, error);
}

static char *describe(const TcDifference *difference)
{
    const char *where = difference->file ? difference->file : "standard output";
    return difference->line
               ? g_strdup_printf("%s in line %u of %s", difference->what, difference->line, where)
           : difference->file ? g_strdup_printf("%s: %s", where, difference->what)
                              : g_strdup(difference->what);
}

TcReference *tc_prove_reference(TcJob *job, GError **error)
{
    tc_job_say("finding which of its outputs come from the clock");
    g_autofree char *shifter = tc_installed_file(TC_SHIFTER_FILE, error),
                    *scratch = g_strconcat(job->real.outputs, "-again", NULL);
    g_autoptr(TcReference) reference =
        shifter
            ? tc_reference_new(job->real.outputs, scratch, shifter, run_serially, &job->real, error)
            : NULL;
    if (!reference)
        return NULL;
    g_autofree char *unstable =
        tc_reference_instability(reference) ? describe(tc_reference_instability(reference)) : NULL;
    if (unstable)
        tc_diagnose(job->diagnoses, "output-unstable", NULL,
                    "two serial runs give different results: %s", unstable);
    else if (tc_reference_is_empty(reference))
        tc_diagnose(job->diagnoses, "output-unstable", NULL,
                    "the program leaves no result to compare")
            ->help = g_strdup("have it print its results, or a checksum of them");
    else
        return g_steal_pointer(&reference);
    return NULL;
}

/* 0 if it reorders no sum of reals. */
static double rounding_of(const TcVerdict *verdict)
{
    double relative = 0;
    TC_EACH (const TcVariableVerdict, variable, verdict->variables)
        if (variable->real_bytes)
            relative = fmax(relative, variable->real_bytes < sizeof(double) ? single_tolerance
                                                                            : double_tolerance);
    return relative;
}

static TcTolerance tolerance_for(const TcProving *proving, const TcPlan *plan)
{
    double relative = 0;
    TC_EACH (const TcPlannedSite, site, plan->sites)
        if (!site->decision)
            relative = fmax(relative, rounding_of(site->verdict));
    relative = relative > 0 && !isnan(proving->tolerance) ? proving->tolerance : relative;
    return (TcTolerance){relative, floor_share * relative};
}

static TcPlan *plan_of(const TcJob *job, const Trying *trying, const GPtrArray *loops)
{
    TcChoice choice = trying->choice;
    choice.only = loops;
    return tc_choose(job, &choice);
}

/* NULL with no error if it does not compile. */
static GHashTable *build(TcJob *job, const TcPlan *plan, GError **error)
{
    g_autoptr(GPtrArray) edits = tc_plan_all_edits(plan);
    if (!edits->len)
        tc_records_add_copies(edits, plan->array_edits);
    g_autoptr(TcRevision) revision = tc_revision_new(tc_program_texts(job->program), edits);
    GHashTable *built = revision ? tc_job_build(job, TC_VARIANT_THREADED, revision, error) : NULL;
    if (g_error_matches(*error, TC_BUILD_ERROR, TC_BUILD_FAILED))
        g_clear_error(error);
    return built;
}

static gboolean compiles(TcJob *job, const GPtrArray *loops, gpointer trying, GError **error)
{
    g_autoptr(TcPlan) plan = plan_of(job, trying, loops);
    g_autoptr(GHashTable) built = build(job, plan, error);
    return built != NULL;
}

/* Its time, or NAN if it was wrong. */
static double run_threaded(TcJob *job, Trying *trying, GHashTable *built, guint threads,
                           GError **error)
{
    g_autofree char *count = g_strdup_printf("OMP_NUM_THREADS=%u", threads),
                    *outputs = tc_job_path(job, "threaded");
    char *settings[] = {count, threads > job->cores ? "OMP_WAIT_POLICY=passive" : NULL, NULL};
    g_auto(TcTrialOutcome) outcome = {0};
    if (!tc_workspace_run(job->real.workspace,
                          &(TcTrial){job->real.arguments, NULL, built, settings,
                                     patience * job->real.seconds + spare_seconds,
                                     .outputs = outputs},
                          &outcome, error))
        return NAN;
    TcProof *proof = trying->proof;
    g_auto(TcComparison) comparison =
        tc_reference_compare(trying->proving->reference, outputs, threads, proof->tolerance);
    if (outcome.was_ended || comparison.difference) {
        g_free(trying->failure);
        trying->failure = outcome.was_ended ? g_strdup("it hung")
                          : outcome.signal  ? g_strdup("it crashed")
                                            : describe(comparison.difference);
        return NAN;
    }
    proof->largest_relative = fmax(proof->largest_relative, comparison.largest_relative);
    proof->largest_absolute = fmax(proof->largest_absolute, comparison.largest_absolute);
    return outcome.seconds;
}

/* Two threads, all the cores, and an odd number above that. */
static void choose_thread_counts(const TcJob *job, GArray *counts)
{
    guint all[] = {2, job->cores, (MAX(job->cores, 2) + 1) | 1};
    for (gsize i = 0; i < G_N_ELEMENTS(all); i++)
        if (!i || all[i] > 2)
            g_array_append_val(counts, all[i]);
}

static gboolean gives_same_output(TcJob *job, const GPtrArray *loops, Trying *trying,
                                  GError **error)
{
    TcProof *proof = trying->proof;
    g_autoptr(TcPlan) plan = plan_of(job, trying, loops);
    g_autoptr(GHashTable) built = build(job, plan, error);
    proof->tolerance = tolerance_for(trying->proving, plan);
    proof->largest_relative = proof->largest_absolute = 0;
    for (guint i = 0; built && i < proof->thread_counts->len; i++)
        if (isnan(run_threaded(job, trying, built, g_array_index(proof->thread_counts, guint, i),
                               error)))
            return FALSE;
    return built != NULL;
}

/* One loop's tolerance must not hide another's fault, so the stricter loops are compared first. */
static gboolean is_right(TcJob *job, const GPtrArray *loops, gpointer trying, GError **error)
{
    const double levels[] = {0, double_tolerance};
    guint compared = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(levels); i++) {
        g_autoptr(GPtrArray) stricter = g_ptr_array_new();
        TC_EACH (TcHotLoop, loop, loops)
            if (rounding_of(tc_job_verdict(job, loop)) <= levels[i])
                g_ptr_array_add(stricter, loop);
        if (stricter->len > compared && stricter->len < loops->len &&
            !gives_same_output(job, stricter, trying, error))
            return FALSE;
        compared = stricter->len;
    }
    return gives_same_output(job, loops, trying, error);
}

/* The runs are taken in turn with the user's own build, so that both meet the same noise. NAN if
 * one was wrong. */
static double measure_speedup(TcJob *job, Trying *trying, GHashTable *built, guint threads,
                              GError **error)
{
    g_autoptr(GArray) ratios = g_array_new(FALSE, FALSE, sizeof(double));
    double serial = INFINITY, threaded = INFINITY, spent = 0;
    while (ratios->len < LEAST_PAIRS || (ratios->len < MOST_PAIRS && spent < MEASURING_SECONDS)) {
        g_auto(TcTrialOutcome) plain = {0};
        double seconds = run_threaded(job, trying, built, threads, error);
        if (isnan(seconds) ||
            !tc_workspace_run(job->real.workspace, &(TcTrial){.arguments = job->real.arguments},
                              &plain, error))
            return NAN;
        g_array_append_val(ratios, (double){plain.seconds / seconds});
        serial = fmin(serial, plain.seconds);
        threaded = fmin(threaded, seconds);
        spent += plain.seconds + seconds;
    }
    return fmin(serial / threaded, tc_quantile(ratios, 0.5));
}

typedef enum { FAILED, CHANGED, PROVED } Attempt;

static Attempt sift(TcJob *job, Trying *trying, const GPtrArray *loops, gboolean was_built,
                    GError **error)
{
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    TcLoopTest *test = was_built ? is_right : compiles;
    if (*error)
        return FAILED;
    tc_job_say("%s%s; finding the loop at fault",
               was_built ? "the threaded program is wrong: "
                         : "the threaded program does not compile",
               was_built ? trying->failure : "");
    if (test(job, none, trying, error))
        return tc_job_sift(job, loops, test, trying, was_built ? TC_LEFT_WRONG : TC_LEFT_UNBUILT,
                           error)
                   ? CHANGED
                   : FAILED;
    tc_job_forget(job); /* a new data file may have outdated the serial outputs */
    if (!*error && was_built)
        tc_diagnose(job->diagnoses, "output-differs", NULL,
                    "-fopenmp changes the program's output with no loop threaded: %s",
                    trying->failure);
    else if (!*error)
        tc_diagnose(job->diagnoses, "build-failed", NULL,
                    "the program does not build with -fopenmp, with no loop threaded");
    return FAILED;
}

static Attempt try_correctness(TcJob *job, Trying *trying, const GPtrArray *loops, GError **error)
{
    g_autofree char *count = tc_words_count(loops->len, "loop");
    tc_job_say("threading %s, and comparing the outputs", count);
    if (!compiles(job, loops, trying, error))
        return sift(job, trying, loops, FALSE, error);
    return is_right(job, loops, trying, error) ? PROVED : sift(job, trying, loops, TRUE, error);
}

static void leave_all(TcJob *job, const GPtrArray *loops, TcDecision decision)
{
    TC_EACH (TcHotLoop, loop, loops)
        g_hash_table_insert(job->left, loop, GUINT_TO_POINTER(decision));
}

static GPtrArray *by_advice(const TcJob *job, const GPtrArray *loops, gboolean is_advised)
{
    g_autoptr(TcPlan) advised = tc_choose(job, &(TcChoice){0});
    g_autoptr(GPtrArray) sure = tc_chosen_loops(job, advised);
    GPtrArray *picked = g_ptr_array_new();
    TC_EACH (TcHotLoop, loop, loops)
        if (g_ptr_array_find(sure, loop, NULL) == is_advised)
            g_ptr_array_add(picked, loop);
    return picked;
}

static double speedup_of(TcJob *job, Trying *trying, const GPtrArray *loops, guint threads,
                         GError **error)
{
    g_autoptr(TcPlan) plan = plan_of(job, trying, loops);
    g_autoptr(GHashTable) built = build(job, plan, error);
    TcProof aside = {.tolerance = tolerance_for(trying->proving, plan)}, *proof = trying->proof;
    trying->proof = &aside;
    double speedup = built ? measure_speedup(job, trying, built, threads, error) : NAN;
    trying->proof = proof;
    return speedup;
}

/* A loop may lose by itself, and yet keep the data with the threads for the loops around it. Or its
 * own runs met noise, as they were not taken in turn with serial ones. */
static gboolean take_back_losers(TcJob *job, Trying *trying, TcMeasuredSpeedup without,
                                 GError **error)
{
    g_autoptr(GPtrArray) losers = g_ptr_array_new();
    TC_EACH (TcHotLoop, loop, job->loops)
        if (!trying->has_tried_losers &&
            GPOINTER_TO_UINT(g_hash_table_lookup(job->left, loop)) == TC_LEFT_SLOWER) {
            g_hash_table_remove(job->left, loop);
            g_ptr_array_add(losers, loop);
        }
    trying->has_tried_losers = TRUE;
    if (losers->len && speedup_of(job, trying, NULL, without.threads, error) >=
                           least_speedup * fmax(without.speedup, 1))
        return TRUE;
    leave_all(job, losers, TC_LEFT_SLOWER);
    return FALSE;
}

/* A loop may gain by itself, and yet slow the code around it, whose data it takes away. */
static gboolean is_as_fast_without_doubted(TcJob *job, Trying *trying, const GPtrArray *loops,
                                           TcMeasuredSpeedup with, GError **error)
{
    g_autoptr(GPtrArray) sure = by_advice(job, loops, TRUE);
    return sure->len && sure->len < loops->len &&
           speedup_of(job, trying, sure, with.threads, error) >= with.speedup;
}

/* What the model doubted goes first. */
static void retreat(TcJob *job, Trying *trying, const GPtrArray *loops)
{
    g_autoptr(GPtrArray) doubted = by_advice(job, loops, FALSE);
    leave_all(job, doubted->len ? doubted : loops, TC_LEFT_SLOWER);
    trying->choice.is_bold = FALSE;
}

static Attempt try_speed(TcJob *job, Trying *trying, const TcPlan *plan, const GPtrArray *loops,
                         GError **error)
{
    GArray *measured = g_array_set_size(trying->proof->measured, 0);
    g_autoptr(GHashTable) built = build(job, plan, error);
    TcMeasuredSpeedup last = {0};
    tc_job_say("measuring it beside your own build");
    for (guint i = 0; built && i < trying->proof->thread_counts->len; i++) {
        guint threads = g_array_index(trying->proof->thread_counts, guint, i);
        if (threads > job->cores)
            break;
        last = (TcMeasuredSpeedup){threads, measure_speedup(job, trying, built, threads, error)};
        /* Another tenant can have a core for seconds, which is all that a short program gets. */
        if (last.speedup < least_speedup && plan->low >= least_speedup)
            last.speedup = measure_speedup(job, trying, built, threads, error);
        if (isnan(last.speedup))
            return sift(job, trying, loops, TRUE, error);
        g_array_append_val(measured, last);
    }
    if (!*error && take_back_losers(job, trying, last, error))
        return CHANGED;
    gboolean is_best = !*error && last.speedup >= least_speedup &&
                       !is_as_fast_without_doubted(job, trying, loops, last, error);
    if (*error)
        return FAILED;
    if (is_best)
        return PROVED;
    retreat(job, trying, loops);
    return CHANGED;
}

/* What the model misses on these cores is taken to be lost on more of them too. */
static void predict_further(const TcJob *job, TcPlan *plan, const TcProof *proof, guint threads)
{
    g_autoptr(TcPlan) far = tc_choose(job, &(TcChoice){.threads = threads}),
                      near = tc_choose(job, &(TcChoice){.threads = job->cores});
    double missed = 0, least = 0;
    if (proof->measured->len) {
        least = g_array_index(proof->measured, TcMeasuredSpeedup, proof->measured->len - 1).speedup;
        missed = fmax(1 / least - 1 / near->speedup, 0);
    }
    plan->threads = threads;
    plan->speedup = 1 / (1 / far->speedup + missed);
    plan->low = 1 / (1 / far->low + missed);
    plan->high = 1 / (1 / far->high + missed);
    if (threads == job->cores && least > 0)
        plan->speedup = least;
    plan->low = fmin(plan->low, plan->speedup);
    plan->high = fmax(plan->high, plan->speedup);
}

static void take_measured(const TcJob *job, TcPlan *plan, GHashTable *speedups)
{
    TC_EACH (TcPlannedSite, site, plan->sites) {
        const double *speedup =
            g_hash_table_lookup(speedups, tc_job_loop(job, site->verdict->name));
        site->is_measured = speedup != NULL;
        site->speedup = speedup ? *speedup : site->speedup;
    }
}

/* Whatever changes the plan sends it through every step again. */
TcPlan *tc_prove(TcJob *job, const TcProving *proving, TcProof *proof, GError **error)
{
    g_autoptr(GHashTable) schedules = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                          speedups = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                          examined = g_hash_table_new(NULL, NULL);
    Trying trying = {proving, {job->cores > 1, .schedules = schedules}, .proof = proof};
    choose_thread_counts(job, proof->thread_counts);
    g_autoptr(TcPlan) plan = NULL;
    Attempt attempt = CHANGED;
    for (gboolean is_tuned = job->cores == 1; attempt == CHANGED;) {
        g_clear_pointer(&plan, tc_plan_free);
        plan = plan_of(job, &trying, NULL);
        g_autoptr(GPtrArray) loops = tc_chosen_loops(job, plan), fresh = g_ptr_array_new();
        TC_EACH (TcHotLoop, loop, loops)
            if (g_hash_table_add(examined, loop))
                g_ptr_array_add(fresh, loop);
        if (!loops->len &&
            take_back_losers(job, &trying, (TcMeasuredSpeedup){job->cores, 1}, error))
            continue;
        if (!loops->len) {
            attempt = *error ? FAILED : attempt;
            break;
        }
        trying.was_busy = trying.was_busy || (job->cores > 1 && tc_machine_is_busy());
        if (fresh->len)
            attempt = tc_examine_on_real_input(job, fresh, error) ? CHANGED : FAILED;
        else if (!is_tuned && compiles(job, loops, &trying, error))
            attempt = (is_tuned = tc_tune(job, &trying.choice, speedups, error)) ? CHANGED : FAILED;
        else if (*error)
            attempt = FAILED;
        else if ((attempt = try_correctness(job, &trying, loops, error)) == PROVED &&
                 job->cores > 1)
            attempt = try_speed(job, &trying, plan, loops, error);
    }
    g_free(trying.failure);
    if (attempt != FAILED && trying.was_busy) {
        tc_diagnose(job->diagnoses, "machine-busy", NULL,
                    "other programs were using the cores while threads were timed");
        tc_job_forget_step(job, "verify");
    }
    if (attempt != FAILED)
        take_measured(job, plan, speedups);
    if (attempt == PROVED)
        predict_further(job, plan, proof, proof->predicted_threads);
    return attempt == FAILED ? NULL : g_steal_pointer(&plan);
}
