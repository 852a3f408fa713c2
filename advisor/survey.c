#include "advisor/survey.h"

#include "advisor/collecting.h"
#include "advisor/installation.h"
#include "advisor/options.h"
#include "advisor/output.h"
#include "lib/base/error.h"
#include "lib/base/processes.h"
#include "lib/report/html_links.h"
#include "lib/report/survey.h"

enum { USUAL_RATE = 1000, LEAST_RATE = 10, MOST_RATE = 10000 };

#define VIEW_NAMES "hot|tree|callers|threads|folded"

static char *view, *function, *module;
static int process, rate = USUAL_RATE;

const GOptionEntry tc_view_options[] = {
    TC_TEXT_OPTION("view", &view, VIEW_NAMES,
                   "of a survey (default hot); folded stacks are for a flame graph"),
    TC_TEXT_OPTION("function", &function, "PATTERN",
                   "only the functions that match this Perl-style pattern, and their stacks"),
    TC_TEXT_OPTION("module", &module, "PATTERN",
                   "only those in the executables and libraries whose path matches"),
    {0},
};

static const GOptionEntry options[] = {
    {"pid", 0, 0, G_OPTION_ARG_INT, &process, "sample this running process, and leave it running",
     "PID"},
    {"rate", 0, 0, G_OPTION_ARG_INT, &rate, "samples a second for each thread (default 1000)", "N"},
    {0},
};

TcReport *tc_survey_answer(const char *path, GError **error)
{
    TcSurveyQuestion question = {.view = view ? tc_option_choice(VIEW_NAMES, view) : TC_VIEW_HOT,
                                 .function = function,
                                 .module = module,
                                 .project = tc_option_project()};
    if (tc_output_is_page())
        question.view = TC_VIEW_TREE;
    g_autoptr(TcResult) result = tc_result_open(path, tc_option_search_dirs(), NULL, error);
    TcReport *report = result ? tc_survey_report(result, &question, error) : NULL;
    if (report && tc_output_is_page())
        tc_report_note_plain_modules(report, result);
    return report;
}

static TcExit run(char **operands, GError **error)
{
    if (rate < LEAST_RATE || rate > MOST_RATE)
        return tc_usage_error(error, "--rate takes a number from %d to %d", LEAST_RATE, MOST_RATE);
    if (process && operands[0])
        return tc_usage_error(error, "give either --pid or a program to run, not both");
    if (process && !tc_process_birth(process)) {
        g_set_error(error, TC_ERROR, TC_ERROR_FAILED, "there is no process %d", process);
        return TC_EXIT_FAILED;
    }
    g_autofree char *attached = g_strdup_printf("process %d", process);
    char *description[] = {attached, NULL};
    TcCollection collection;
    if (!tc_collecting_prepare(&collection, "survey", process ? description : operands, error))
        return TC_EXIT_USAGE;
    if (collection.no_sampling)
        return tc_usage_error(error, "a survey needs a sampler");
    g_autofree char *recorder = tc_installed_file(TC_RECORDER_FILE, error);
    if (!recorder)
        return TC_EXIT_FAILED;
    collection.recorder = recorder;
    collection.attach = process;
    collection.sampling.rate = (guint)rate;

    TcExit status;
    g_autoptr(TcResult) result = tc_collecting_run(&collection, &status, error);
    if (!result)
        return status;
    g_autoptr(TcReport) report =
        tc_survey_report(result, &(TcSurveyQuestion){.project = tc_option_project()}, error);
    if (!report)
        return TC_EXIT_FAILED;
    tc_output_summary(report);
    return tc_collecting_conclude(result, tc_report_has_data(report));
}

const TcCommand tc_survey_command = {
    .name = "survey",
    .operands = "(-- PROGRAM [ARG...] | --pid PID)",
    .summary = "find the hot functions and loops of an unmodified program",
    .example = "--duration 30 -- ./app input.dat",
    .runs_program = TRUE,
    .options = (const GOptionEntry *const[]){tc_project_options, options, tc_collecting_options,
                                             tc_storing_options, tc_search_options, NULL},
    .run = run,
};
