#include "advisor/collecting.h"

#include "advisor/installation.h"
#include "advisor/options.h"
#include "advisor/output.h"
#include "advisor/progress.h"
#include "advisor/ranks.h"
#include "lib/base/words.h"
#include "lib/diagnose/checks.h"
#include "lib/machine/cache.h"
#include "lib/report/page.h"
#include "lib/result/parts.h"
#include "lib/run/signals.h"
#include "lib/store/project.h"

#include <math.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#define SAMPLER_NAMES "auto|perf|ptrace|none"

static gboolean start_paused;
static char *resume_after, *duration, *spool_parent, *sampler;

const GOptionEntry tc_collecting_options[] = {
    TC_FLAG_OPTION("start-paused", &start_paused, "count nothing until collection is resumed"),
    TC_TEXT_OPTION("resume-after", &resume_after, "TIME",
                   "start paused and resume after 500ms, 2s or 1m; a bare integer is milliseconds "
                   "and a bare decimal is seconds"),
    TC_TEXT_OPTION(
        "duration", &duration, "TIME",
        "end the program after this long, not counting --resume-after; a bare number is seconds"),
    TC_TEXT_OPTION("sampler", &sampler, SAMPLER_NAMES, "how to sample (default auto)"),
    TC_TEXT_OPTION("spool-dir", &spool_parent, "DIR",
                   "record on this local disk and copy to the result every second, as is done by "
                   "itself for a network file system"),
    {0},
};

static gboolean parse_time(const char *option, const char *text, double bare_unit, double *seconds,
                           GError **error)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"ms", 1e-3}, {"s", 1}, {"m", 60}, {"h", 3600}};
    char *rest;
    double number = g_ascii_strtod(text, &rest), unit = *rest ? NAN : bare_unit;
    for (gsize i = 0; i < G_N_ELEMENTS(units); i++)
        if (strcmp(rest, units[i].name) == 0)
            unit = units[i].seconds;
    *seconds = number * unit;
    if (rest != text && isfinite(*seconds) && *seconds >= 0)
        return TRUE;
    tc_usage_error(error, "--%s takes a time such as 500ms, 2.5s or 1m, not '%s'", option, text);
    return FALSE;
}

static const char *collected_kind;

gboolean tc_collecting_prepare(TcCollection *collection, const char *kind, char **arguments,
                               GError **error)
{
    collected_kind = kind;
    *collection = (TcCollection){.project = tc_option_project(),
                                 .kind = kind,
                                 .arguments = arguments,
                                 .spool_parent = spool_parent,
                                 .search_dirs = tc_option_search_dirs(),
                                 .no_source = tc_option_no_source(),
                                 .rank = tc_ranks_own(),
                                 .sampling.between_sites = tc_ranks_own() != NULL,
                                 .start_paused = start_paused,
                                 .notify = tc_output_notice,
                                 .progress = tc_progress};
    if (!arguments[0]) {
        tc_usage_error(error, "name the program to run, as in: threadcast %s -- ./app", kind);
        return FALSE;
    }
    collection->no_sampling = g_strcmp0(sampler, "none") == 0;
    if (sampler && !collection->no_sampling)
        collection->sampling.method = tc_option_choice(SAMPLER_NAMES, sampler);
    return (!resume_after ||
            parse_time("resume-after", resume_after, strchr(resume_after, '.') ? 1 : 1e-3,
                       &collection->resume_after, error)) &&
           (!duration || parse_time("duration", duration, 1, &collection->duration, error));
}

void tc_collecting_progress(const char *step)
{
    static gboolean started;
    if (step)
        fprintf(stderr, "%s%s",
                started ? ", " : "threadcast: calibrating this machine, once: ", step);
    else
        fputs("\n", stderr);
    started = step != NULL;
}

TcMachine *tc_collecting_machine(void)
{
    if (tc_ranks_own())
        return tc_machine_cached("MPI ranks had the cores, so the machine could not be calibrated");
    g_autofree char *probe = tc_installed_file(TC_PROBE_FILE, NULL);
    return tc_machine_obtain(&(TcCalibration){probe, tc_collecting_progress});
}

TcExit tc_collecting_refuse(const GError *cause)
{
    g_autoptr(GPtrArray) diagnoses = tc_diagnoses_new();
    tc_check_unwritable(diagnoses, cause);
    g_autoptr(TcReport) report = tc_report_without_result("suitability", diagnoses);
    tc_output_summary(report);
    return TC_EXIT_NO_DATA;
}

/* The caller frees it. */
static char *pointer_to_report(const char *lead)
{
    gboolean usual = strcmp(tc_option_project(), TC_DEFAULT_PROJECT) == 0;
    g_autofree char *quoted = tc_words_shell(tc_option_project()),
                    *project = tc_text_printable(quoted);
    gboolean is_in_plan =
        g_str_equal(collected_kind, "suitability") || g_str_equal(collected_kind, "dependencies");
    return g_strdup_printf("\n%s: threadcast report%s%s%s%s\n", lead, is_in_plan ? "" : " ",
                           is_in_plan ? "" : collected_kind, usual ? "" : " --project-dir ",
                           usual ? "" : project);
}

static char *farewell;

/* The first process of a container is not killed by its own signal, and so reaches the _exit. */
static void leave_analysis(int number)
{
    enum { SIGNALLED_STATUS = 128 };
    G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, farewell, strlen(farewell));
    raise(number);
    _exit(SIGNALLED_STATUS + number);
}

static void allow_interruption(void)
{
    farewell = pointer_to_report("threadcast: interrupted, and the data is kept. To analyse it");
    struct sigaction inherited,
        leaving = {.sa_handler = leave_analysis, .sa_flags = SA_RESETHAND | SA_NODEFER};
    for (int number = 1; number < NSIG; number++)
        if (tc_signal_interrupts(number) && sigaction(number, NULL, &inherited) == 0 &&
            inherited.sa_handler == SIG_DFL)
            sigaction(number, &leaving, NULL);
}

TcExit tc_collecting_conclude(const TcResult *result, gboolean has_data)
{
    g_autofree char *pointer = pointer_to_report("For the details");
    if (has_data)
        fputs(pointer, stderr);
    if (result->parts)
        tc_parts_announce_summary(result->path, has_data);
    if (!has_data)
        return TC_EXIT_NO_DATA;
    const TcManifest *manifest = result->manifest;
    return manifest->ending == TC_ENDING_SIGNALLED || manifest->status ? TC_EXIT_PROGRAM_FAILED
                                                                       : TC_EXIT_DATA;
}

TcResult *tc_collecting_run(const TcCollection *collection, TcExit *status, GError **error)
{
    TcManifest *manifest = NULL;
    g_autoptr(GError) unwritable = NULL;
    TcCollection interruptible = *collection;
    interruptible.secured =
        collection->rank ? NULL : allow_interruption; /* no line for each rank */
    g_autofree char *path = tc_collect(&interruptible, &manifest, &unwritable);
    *status = path ? TC_EXIT_FAILED : tc_collecting_refuse(unwritable);
    if (!path || !tc_ranks_gather(&path, &manifest, status))
        return NULL;
    *status = TC_EXIT_FAILED;
    return tc_result_open(path, collection->search_dirs, manifest, error);
}
