#include "advisor/verify.h"

#include "advisor/collecting.h"
#include "advisor/installation.h"
#include "advisor/options.h"
#include "advisor/output.h"
#include "advisor/question.h"
#include "lib/base/words.h"
#include "lib/machine/busy.h"
#include "lib/report/verify.h"
#include "lib/store/project.h"

#include <unistd.h>

enum { MOST_ROUNDS = 100, USUAL_ROUNDS = 3, EVERY_COUNT_UP_TO = 4 };

/* With no --repeat, no new round is begun after this many seconds. */
static const double patience = 20;

static int repeat;
static gboolean no_serial;

static const GOptionEntry options[] = {
    {"repeat", 0, 0, G_OPTION_ARG_INT, &repeat,
     "runs at each thread count (default 3, or fewer if they are long)", "N"},
    TC_FLAG_OPTION("no-serial", &no_serial, "leave out the runs on 1 thread, and so the speedups"),
    {0}};

static GArray *thread_counts(void)
{
    GArray *counts = g_array_new(FALSE, FALSE, sizeof(guint));
    const GArray *asked = tc_question_threads_given();
    g_auto(TcTopology) topology = {0};
    tc_topology_read(&topology, NULL);
    guint cores = topology.allowed_cores;
    for (guint count = 1; count == 1 || (!asked && count <= cores);) {
        g_array_append_val(counts, count);
        count = count < EVERY_COUNT_UP_TO ? count + 1
                : count < cores           ? MIN(2 * count, cores)
                                          : cores + 1;
    }
    for (guint i = 0; asked && i < asked->len; i++)
        if (g_array_index(asked, guint, i) > 1)
            g_array_append_val(counts, g_array_index(asked, guint, i));
    return counts;
}

typedef struct {
    TcResult *serial;  /* NULL if the project has no prediction */
    const char *asked; /* the schedule for a site whose directive does not tell, or NULL */
} Predicting;

static TcReport *predict(const GArray *threads, const char *schedule, gpointer data)
{
    const Predicting *predicting = data;
    return predicting->serial ? tc_question_answer_for(predicting->serial, threads,
                                                       schedule ? schedule : predicting->asked)
                              : NULL;
}

TcReport *tc_verify_answer(const char *path, GError **error)
{
    g_autoptr(GPtrArray) runs = tc_verify_runs(path, tc_option_search_dirs(), error);
    if (!runs)
        return NULL;
    g_autoptr(TcResult) serial = tc_question_newest_prediction();
    g_autoptr(TcThreading) threading = tc_threading_load(path);
    Predicting predicting = {serial, tc_question_schedule_given()};
    if (!predicting.asked && runs->len)
        predicting.asked = ((TcResult *)runs->pdata[0])->manifest->schedule;
    return tc_verify_report(runs, threading, serial, predict, &predicting);
}

/* False if the run gives no reason to go on. The first sets `threading`. */
static gboolean run_once(const TcCollection *collection, off_t input_start, TcThreading **threading,
                         GError **error)
{
    g_autofree char *threads = tc_words_count(collection->threads, "thread"),
                    *notice = g_strconcat("running on ", threads, NULL);
    tc_output_notice(notice);
    if (input_start >= 0)
        lseek(STDIN_FILENO, input_start, SEEK_SET);
    TcManifest *manifest = NULL;
    g_autofree char *path = tc_collect(collection, &manifest, error);
    g_autoptr(TcResult) result =
        path ? tc_result_open(path, tc_option_search_dirs(), manifest, error) : NULL;
    if (result && !*threading)
        tc_threading_save(*threading = tc_threading_examine(result), collection->project, NULL);
    return result && result->manifest->ending == TC_ENDING_EXITED && !result->manifest->status &&
           tc_recording_has_data(result->recording);
}

/* Only the quickest runs count, so one round with the cores free before and after it is enough. */
static gboolean run_all(TcCollection *collection, GError **error)
{
    g_autoptr(GArray) counts = thread_counts();
    g_autoptr(TcThreading) threading = NULL;
    off_t input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    gboolean needs_quiet_round = !no_serial && counts->len > 1,
             is_busy = needs_quiet_round && tc_machine_is_busy();
    g_autoptr(GTimer) timer = g_timer_new();
    for (int round = 0;
         repeat ? round < repeat : round < USUAL_ROUNDS && g_timer_elapsed(timer, NULL) < patience;
         round++) {
        for (guint i = no_serial && counts->len > 1; i < counts->len; i++) {
            collection->threads = g_array_index(counts, guint, i);
            if (!run_once(collection, input_start, &threading, error))
                return FALSE;
        }
        if (!needs_quiet_round)
            continue;
        gboolean was_busy = is_busy;
        is_busy = tc_machine_is_busy();
        threading->was_busy = needs_quiet_round = was_busy || is_busy;
        tc_threading_save(threading, collection->project, NULL);
    }
    return TRUE;
}

static TcExit run(char **operands, GError **error)
{
    TcCollection collection;
    if (!tc_collecting_prepare(&collection, "verify", operands, error) || !tc_question_check(error))
        return TC_EXIT_USAGE;
    if (collection.rank) /* MPI lets a rank start only once */
        return tc_usage_error(error, "verify runs the program several times, so it goes before the "
                                     "launcher: threadcast verify -- mpirun --bind-to none ./app");
    if (repeat < 0 || repeat > MOST_ROUNDS)
        return tc_usage_error(error, "--repeat takes a number from 1 to %d", MOST_ROUNDS);
    g_autofree char *recorder = tc_installed_file(TC_RECORDER_FILE, error);
    if (!recorder)
        return TC_EXIT_FAILED;
    g_autoptr(GError) unwritable = NULL;
    g_autofree char *path = tc_project_new_result(collection.project, collection.kind, &unwritable);
    collection.recorder = recorder;
    collection.project = path;
    collection.kind = TC_VERIFY_RUN;
    collection.schedule =
        tc_question_schedule_given() ? tc_question_schedule_given() : g_getenv("OMP_SCHEDULE");
    gboolean whole = path && run_all(&collection, &unwritable);
    if (unwritable)
        return tc_collecting_refuse(unwritable);

    g_autoptr(TcReport) report = tc_verify_answer(path, error);
    if (!report)
        return TC_EXIT_FAILED;
    tc_output_summary(report);
    return !tc_report_has_data(report) ? TC_EXIT_NO_DATA
           : whole                     ? TC_EXIT_DATA
                                       : TC_EXIT_PROGRAM_FAILED;
}

const TcCommand tc_verify_command = {
    .name = "verify",
    .operands = "-- OPENMP_PROGRAM [ARG...]",
    .summary = "time a threaded program on 1, 2, ... threads, beside what was predicted",
    .example = "--threads 2,4 -- ./app-openmp input.dat",
    .runs_program = TRUE,
    .options = (const GOptionEntry *const[]){tc_project_options, options, tc_question_options,
                                             tc_storing_options, tc_search_options, NULL},
    .run = run,
};
