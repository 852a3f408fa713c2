#include "advisor/collecting.h"
#include "advisor/installation.h"
#include "advisor/options.h"
#include "advisor/output.h"
#include "advisor/question.h"

static gboolean no_memory_probe;

static const GOptionEntry options[] = {
    TC_FLAG_OPTION("no-memory-probe", &no_memory_probe,
                   "do not use spare cores to estimate memory traffic"),
    {0}};

static TcExit run(char **operands, GError **error)
{
    TcCollection collection;
    if (!tc_collecting_prepare(&collection, "suitability", operands, error) ||
        !tc_question_check(error))
        return TC_EXIT_USAGE;
    g_autofree char *recorder = tc_installed_file(TC_RECORDER_FILE, error);
    if (!recorder)
        return TC_EXIT_FAILED;
    g_autoptr(TcMachine) machine = tc_collecting_machine();
    collection.probe_memory = !no_memory_probe;
    collection.recorder = recorder;
    collection.machine = machine;

    TcExit status;
    g_autoptr(TcResult) result = tc_collecting_run(&collection, &status, error);
    if (!result)
        return status;
    g_autoptr(TcReport) report = tc_question_answer(result, NULL);
    tc_output_summary(report);
    return tc_collecting_conclude(result, tc_recording_has_data(result->recording));
}

const TcCommand tc_suitability_command = {
    .name = "suitability",
    .operands = "-- PROGRAM [ARG...]",
    .summary = "run an annotated program once, and predict its speedup",
    .example = "--project-dir runs -- ./app input.dat",
    .runs_program = TRUE,
    .options = (const GOptionEntry *const[]){tc_project_options, tc_collecting_options, options,
                                             tc_question_options, tc_storing_options,
                                             tc_search_options, NULL},
    .run = run,
};
