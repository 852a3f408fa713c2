#include "advisor/collecting.h"
#include "advisor/dependencies.h"
#include "advisor/installation.h"
#include "advisor/options.h"
#include "advisor/output.h"
#include "advisor/question.h"
#include "advisor/workload.h"
#include "lib/diagnose/checks.h"
#include "lib/report/annotations.h"
#include "lib/report/page.h"
#include "lib/result/spool.h"
#include "lib/run/collector.h"

#include <errno.h>
#include <glib/gstdio.h>

typedef struct {
    TcPage page;
    char *recorder, *scratch;
    char *command[2]; /* the workload's */
    gboolean broken;
} Doctor;

/* `remedy` is NULL if it works. */
G_GNUC_PRINTF(4, 5)
static void say(Doctor *doctor, const char *subject, const char *remedy, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *finding = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    doctor->broken |= remedy != NULL;
    tc_page_write(&doctor->page, remedy ? TC_BAD : TC_GOOD, "%-8s", remedy ? "broken" : "ok");
    tc_page_write(&doctor->page, TC_STRONG, "%-15s", subject);
    doctor->page.indent = doctor->page.column;
    tc_page_write(&doctor->page, TC_PLAIN, "%s%s%s", finding, remedy ? "; " : "",
                  remedy ? remedy : "");
    tc_page_end_line(&doctor->page);
}

static gboolean check_installation(Doctor *doctor)
{
    g_autoptr(GError) error = NULL;
    doctor->recorder = tc_installed_file(TC_RECORDER_FILE, &error);
    doctor->command[0] = doctor->recorder ? tc_installed_file(TC_WORKLOAD_FILE, &error) : NULL;
    if (error)
        say(doctor, "installation", "'make install' puts it there", "%s", error->message);
    else
        say(doctor, "installation", NULL, "the recorder is %s", doctor->recorder);
    return !error;
}

/* The workload's results go in a scratch project inside the user's own, to try the same disk. */
static gboolean check_project(Doctor *doctor, const char *project)
{
    doctor->scratch = g_build_filename(project, "doctor.XXXXXX", NULL);
    if (g_mkdir_with_parents(project, 0777) == 0 && g_mkdtemp(doctor->scratch)) {
        say(doctor, "project", NULL, "%s can be written", project);
        return TRUE;
    }
    say(doctor, "project", tc_catalog_find("result-not-writable")->help,
        "%s: %s [result-not-writable]", project, g_strerror(errno));
    g_free(doctor->scratch);
    doctor->scratch = g_dir_make_tmp("threadcast-XXXXXX", NULL);
    return doctor->scratch != NULL;
}

static void check_calibration(Doctor *doctor)
{
    g_autoptr(TcMachine) machine = tc_collecting_machine();
    if (machine->caveat)
        say(doctor, "calibration", NULL,
            "just now %s; predictions use the %s profile until 'threadcast calibrate' succeeds",
            machine->caveat, machine->name);
    else
        say(doctor, "calibration", NULL, "%s, on %s; libomp was %s, and memory bandwidth was %s",
            machine->name, machine->date,
            machine->runtime_measured[TC_LIBOMP] ? "measured" : "not found",
            machine->bandwidth_measured ? "measured" : "not");
}

static void check_annotations(Doctor *doctor)
{
    g_autoptr(TcReport) report = tc_annotations_report(doctor->command, NULL, NULL);
    gsize found = tc_annotations_report_count(report);
    say(doctor, "annotations",
        found == 3 ? NULL : "install threadcast again, without removing its ELF notes",
        "%zu of the workload's 3 annotations were read from its binary", found);
}

static TcCollection workload_collection(Doctor *doctor, const char *kind)
{
    return (TcCollection){.project = doctor->scratch,
                          .kind = kind,
                          .arguments = doctor->command,
                          .recorder = doctor->recorder,
                          .notify = tc_output_notice};
}

static TcResult *run_workload(Doctor *doctor, const TcCollection *collection)
{
    g_autoptr(GError) error = NULL;
    TcManifest *manifest = NULL;
    g_autofree char *path = tc_collect(collection, &manifest, &error);
    TcResult *result = path ? tc_result_open(path, NULL, manifest, &error) : NULL;
    if (!result)
        say(doctor, collection->kind, tc_catalog_find("disk-full")->help, "%s", error->message);
    return result;
}

static void check_suitability(Doctor *doctor)
{
    TcCollection collection = workload_collection(doctor, "suitability");
    g_autoptr(TcResult) result = run_workload(doctor, &collection);
    if (!result)
        return;
    g_autoptr(TcReport) report = tc_question_answer(result, NULL);
    TcReportedDiagnosis cause = tc_report_gravest_diagnosis(report);
    guint64 tasks = tc_suitability_report_tasks(report),
            expected = (guint64)TC_WORKLOAD_INSTANCES * TC_WORKLOAD_TASKS;
    if (tasks == expected)
        say(doctor, "suitability", NULL,
            "all %u tasks were recorded, and predicted to run %.1fx faster on 2 threads",
            (guint)tasks, tc_suitability_report_speedup(report));
    else if (g_strcmp0(cause.id, "recorder-not-loaded") == 0)
        say(doctor, "suitability",
            "install threadcast again, on a file system that allows executables",
            "the workload could not load %s [recorder-not-loaded]", doctor->recorder);
    else if (cause.id)
        say(doctor, "suitability", cause.help, "%s [%s]", cause.message, cause.id);
    else
        say(doctor, "suitability", "please report this as a bug", "%u of %u tasks were recorded",
            (guint)tasks, (guint)expected);
    tc_spool_remove(result->path);
}

static void check_survey(Doctor *doctor)
{
    TcCollection collection = workload_collection(doctor, "survey");
    collection.sampling.rate = 1000;
    g_autoptr(TcResult) result = run_workload(doctor, &collection);
    if (!result)
        return;
    const TcManifest *manifest = result->manifest;
    if (tc_survey_has_data(result))
        say(doctor, "survey", NULL, "%u samples were taken with %s", (guint)result->samples->count,
            manifest->by_perf ? "perf events" : "ptrace, as perf events are not allowed");
    else if (manifest->refusal)
        say(doctor, "survey", manifest->refusal_remedy, "%s [sampling-not-permitted]",
            manifest->refusal);
    else
        say(doctor, "survey", "try again when the machine is less busy",
            "only %u samples were taken", (guint)result->samples->count);
    tc_spool_remove(result->path);
}

static void check_dependence_tool(Doctor *doctor)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *tool = tc_dependencies_tool(&error);
    say(doctor, "dependencies", NULL, "%s%s", tool ? "the Valgrind tool is " : "",
        tool ? tool : error->message);
}

static TcExit run(char **operands, GError **error)
{
    if (operands[0])
        return tc_usage_error(error, "doctor runs its own program, and takes no '%s'", operands[0]);
    g_autoptr(GString) text = g_string_new(NULL);
    Doctor doctor = {.page = {.text = text, .colour = tc_output_wants_colour(stdout)}};
    gboolean had_project = g_file_test(tc_option_project(), G_FILE_TEST_EXISTS);
    if (tc_question_check(error) && check_installation(&doctor) &&
        check_project(&doctor, tc_option_project())) {
        check_calibration(&doctor);
        check_annotations(&doctor);
        check_survey(&doctor);
        check_dependence_tool(&doctor);
        check_suitability(&doctor);
        g_rmdir(doctor.scratch);
    }
    if (!had_project)
        g_rmdir(tc_option_project());
    tc_page_skip(&doctor.page);
    tc_page_write(
        &doctor.page, TC_STRONG, "%s",
        doctor.broken
            ? "The set-up is broken, whatever program it is given. Mend the lines above first."
            : "The set-up works. If your own program gives no prediction, the cause is in that "
              "program or how "
              "it is started, and its report names it.");
    puts(text->str);
    g_free(doctor.recorder);
    g_free(doctor.command[0]);
    g_free(doctor.scratch);
    return doctor.broken ? TC_EXIT_FAILED : TC_EXIT_DATA;
}

const TcCommand tc_doctor_command = {
    .name = "doctor",
    .operands = "",
    .summary = "try each analysis on a built-in program, to check this machine's set-up",
    .example = "--project-dir /scratch/runs",
    .options = (const GOptionEntry *const[]){tc_project_options, NULL},
    .run = run,
};
