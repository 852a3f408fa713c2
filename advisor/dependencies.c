#include "advisor/dependencies.h"

#include "advisor/collecting.h"
#include "advisor/installation.h"
#include "advisor/options.h"
#include "advisor/output.h"
#include "advisor/question.h"
#include "lib/base/error.h"
#include "lib/report/dependencies.h"
#include "lib/result/checks.h"
#include "lib/source/compile_flags.h"

#include <unistd.h>

#ifndef VALGRIND_LAUNCHER
#define VALGRIND_LAUNCHER ""
#endif

static gboolean all_instances, samples_instances, quiet;
static char *compile_flags;

static const GOptionEntry options[] = {
    TC_FLAG_OPTION("all-instances", &all_instances, "check every instance of each site (default)"),
    TC_FLAG_OPTION("sample-instances", &samples_instances,
                   "check only a few, spread over the run: that can find a dependence sooner, but "
                   "gives no directive"),
    TC_TEXT_OPTION("compile-flags", &compile_flags, "FLAGS",
                   "parse the source with these too, such as '-DDENSE -Iinclude' (default: those "
                   "of a compile_commands.json)"),
    TC_FLAG_OPTION("quiet", &quiet, "write no lines of progress"),
    {0}};

char *tc_dependencies_tool(GError **error)
{
    if (!VALGRIND_LAUNCHER[0])
        g_set_error(
            error, TC_ERROR, TC_ERROR_FAILED,
            "this threadcast was built without Valgrind, which the dependence check needs. On "
            "x86-64, install the package valgrind (Debian, Ubuntu, conda-forge) or "
            "valgrind-tools-devel (Fedora), and build threadcast again");
    else if (!g_file_test(VALGRIND_LAUNCHER, G_FILE_TEST_IS_EXECUTABLE))
        g_set_error(
            error, TC_ERROR, TC_ERROR_FAILED,
            "%s is missing, and the dependence check needs it; install the package valgrind",
            VALGRIND_LAUNCHER);
    else
        return tc_installed_file(TC_CHECK_TOOL_FILE, error);
    return NULL;
}

static TcReport *answer(TcResult *result)
{
    g_autoptr(TcCheck) check = tc_project_check(tc_option_project(), result);
    g_autoptr(TcPlan) plan = tc_plan_new(check);
    tc_question_predict(plan, FALSE);
    tc_plan_settle(plan, FALSE);
    return tc_dependencies_report(result, plan);
}

TcReport *tc_dependencies_answer(const char *path, GError **error)
{
    g_autoptr(TcResult) result = tc_result_open(path, tc_option_search_dirs(), NULL, error);
    return result ? answer(result) : NULL;
}

static TcExit run(char **operands, GError **error)
{
    TcCollection collection;
    if (!tc_collecting_prepare(&collection, "dependencies", operands, error) ||
        !tc_question_check(error))
        return TC_EXIT_USAGE;
    if (all_instances && samples_instances) {
        tc_usage_error(error, "give --all-instances or --sample-instances, not both");
        return TC_EXIT_USAGE;
    }
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    g_autoptr(GError) unparsed = NULL;
    if (compile_flags && !tc_compilations_apply_flags(none, compile_flags, NULL, &unparsed))
        return tc_usage_error(error, "--compile-flags: %s", unparsed->message);
    g_autofree char *tool = tc_dependencies_tool(error),
                    *recorder = tool ? tc_installed_file(TC_RECORDER_FILE, error) : NULL;
    if (!recorder)
        return TC_EXIT_FAILED;
    collection.recorder = recorder;
    collection.no_sampling = TRUE;
    collection.checking = &(TcChecking){VALGRIND_LAUNCHER, tool, samples_instances, compile_flags};
    if (!quiet && !(collection.rank && collection.rank->number)) /* one rank speaks for all */
        collection.tells_progress = isatty(STDERR_FILENO) ? TC_PROGRESS_TERMINAL : TC_PROGRESS_LOG;

    TcExit status;
    g_autoptr(TcResult) result = tc_collecting_run(&collection, &status, error);
    if (!result)
        return status;
    g_autoptr(TcReport) report = answer(result);
    tc_output_summary(report);
    return tc_collecting_conclude(result, tc_report_has_data(report));
}

const TcCommand tc_dependencies_command = {
    .name = "dependencies",
    .operands = "-- PROGRAM [ARG...]",
    .summary =
        "run an annotated program built with -O0 -g, and check that its tasks are independent",
    .example = "-- ./app-debug small.dat",
    .runs_program = TRUE,
    .options = (const GOptionEntry *const[]){tc_project_options, tc_collecting_options, options,
                                             tc_storing_options, tc_search_options, NULL},
    .run = run,
};
