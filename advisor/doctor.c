#include "advisor/collecting.h"
#include "advisor/dependencies.h"
#include "advisor/installation.h"
#include "advisor/options.h"
#include "advisor/output.h"
#include "advisor/question.h"
#include "advisor/workload.h"
#include "lib/collect/collector.h"
#include "lib/collect/spool.h"
#include "lib/diagnose/checks.h"
#include "lib/report/annotations.h"
#include "lib/report/page.h"

#include <errno.h>
#include <glib/gstdio.h>

typedef struct {
    TcPage page;
    char *recorder, *scratch;
    char *command[2]; /* the workload's */
    gboolean broken;
} Visit;

/* `remedy` is NULL if it works. */
G_GNUC_PRINTF(4, 5)
static void say(Visit *visit, const char *subject, const char *remedy, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *finding = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    visit->broken |= remedy != NULL;
    tc_page_write(&visit->page, remedy ? TC_BAD : TC_GOOD, "%-8s", remedy ? "broken" : "ok");
    tc_page_write(&visit->page, TC_STRONG, "%-15s", subject);
    visit->page.indent = visit->page.column;
    tc_page_write(&visit->page, TC_PLAIN, "%s%s%s", finding, remedy ? "; " : "",
                  remedy ? remedy : "");
    tc_page_end_line(&visit->page);
}

static gboolean check_installation(Visit *visit)
{
    g_autoptr(GError) error = NULL;
    visit->recorder = tc_installed_file(TC_RECORDER_FILE, &error);
    visit->command[0] = visit->recorder ? tc_installed_file(TC_WORKLOAD_FILE, &error) : NULL;
    if (error)
        say(visit, "installation", "'make install' puts it there", "%s", error->message);
    else
        say(visit, "installation", NULL, "the recorder is %s", visit->recorder);
    return !error;
}

/* The workload's results go in a scratch project inside the user's own, to try the same disk. */
static gboolean check_project(Visit *visit, const char *project)
{
    visit->scratch = g_build_filename(project, "doctor.XXXXXX", NULL);
    if (g_mkdir_with_parents(project, 0777) == 0 && g_mkdtemp(visit->scratch)) {
        say(visit, "project", NULL, "%s can be written", project);
        return TRUE;
    }
    say(visit, "project", tc_catalog_find("result-not-writable")->help,
        "%s: %s [result-not-writable]", project, g_strerror(errno));
    g_free(visit->scratch);
    visit->scratch = g_dir_make_tmp("threadcast-XXXXXX", NULL);
    return visit->scratch != NULL;
}

static void check_calibration(Visit *visit)
{
    g_autoptr(TcMachine) machine = tc_collecting_machine();
    if (machine->caveat)
        say(visit, "calibration", NULL,
            "just now %s; predictions use the %s profile until 'threadcast calibrate' succeeds",
            machine->caveat, machine->name);
    else
        say(visit, "calibration", NULL, "%s, on %s; libomp was %s, and memory bandwidth was %s",
            machine->name, machine->date,
            machine->runtime_measured[TC_LIBOMP] ? "measured" : "not found",
            machine->bandwidth_measured ? "measured" : "not");
}

static void check_annotations(Visit *visit)
{
    g_autoptr(json_t) report = tc_annotations_report(visit->command, NULL, NULL);
    gsize found = json_array_size(json_object_get(report, "annotations"));
    say(visit, "annotations",
        found == 3 ? NULL : "install threadcast again, without removing its ELF notes",
        "%zu of the workload's 3 annotations were read from its binary", found);
}

static TcCollection workload_collection(Visit *visit, const char *kind)
{
    return (TcCollection){.project = visit->scratch,
                          .kind = kind,
                          .arguments = visit->command,
                          .recorder = visit->recorder,
                          .notify = tc_output_notice};
}

static TcResult *run_workload(Visit *visit, const TcCollection *collection)
{
    g_autoptr(GError) error = NULL;
    TcManifest *manifest = NULL;
    g_autofree char *path = tc_collect(collection, &manifest, &error);
    TcResult *result = path ? tc_result_open(path, NULL, manifest, &error) : NULL;
    if (!result)
        say(visit, collection->kind, tc_catalog_find("disk-full")->help, "%s", error->message);
    return result;
}

static void check_suitability(Visit *visit)
{
    TcCollection collection = workload_collection(visit, "suitability");
    g_autoptr(TcResult) result = run_workload(visit, &collection);
    if (!result)
        return;
    g_autoptr(json_t) report = tc_question_answer(result, NULL);
    const json_t *site = json_array_get(json_object_get(report, "sites"), 0);
    const json_t *cause = json_array_get(json_object_get(report, "diagnoses"), 0);
    guint64 tasks = tc_json_count(site, "tasks"),
            expected = (guint64)TC_WORKLOAD_INSTANCES * TC_WORKLOAD_TASKS;
    if (tasks == expected)
        say(visit, "suitability", NULL,
            "all %u tasks were recorded, and predicted to run %.1fx faster on 2 threads",
            (guint)tasks,
            tc_json_real(json_array_get(json_object_get(site, "predictions"), 0), "speedup"));
    else if (g_strcmp0(tc_json_string(cause, "id"), "recorder-not-loaded") == 0)
        say(visit, "suitability",
            "install threadcast again, on a file system that allows executables",
            "the workload could not load %s [recorder-not-loaded]", visit->recorder);
    else if (cause)
        say(visit, "suitability", tc_json_string(cause, "help"), "%s [%s]",
            tc_json_string(cause, "message"), tc_json_string(cause, "id"));
    else
        say(visit, "suitability", "please report this as a bug", "%u of %u tasks were recorded",
            (guint)tasks, (guint)expected);
    tc_spool_remove(result->path);
}

static void check_survey(Visit *visit)
{
    TcCollection collection = workload_collection(visit, "survey");
    collection.sampling.rate = 1000;
    g_autoptr(TcResult) result = run_workload(visit, &collection);
    if (!result)
        return;
    const TcManifest *manifest = result->manifest;
    if (tc_survey_has_data(result))
        say(visit, "survey", NULL, "%u samples were taken with %s", (guint)result->samples->count,
            manifest->by_perf ? "perf events" : "ptrace, as perf events are not allowed");
    else if (manifest->refusal)
        say(visit, "survey", manifest->refusal_remedy, "%s [sampling-not-permitted]",
            manifest->refusal);
    else
        say(visit, "survey", "try again when the machine is less busy",
            "only %u samples were taken", (guint)result->samples->count);
    tc_spool_remove(result->path);
}

static void check_dependence_tool(Visit *visit)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *tool = tc_dependencies_tool(&error);
    say(visit, "dependencies", NULL, "%s%s", tool ? "the Valgrind tool is " : "",
        tool ? tool : error->message);
}

static TcExit run(char **operands, GError **error)
{
    if (operands[0])
        return tc_usage_error(error, "doctor runs its own program, and takes no '%s'", operands[0]);
    g_autoptr(GString) text = g_string_new(NULL);
    Visit visit = {.page = {.text = text, .colour = tc_output_wants_colour(stdout)}};
    gboolean had_project = g_file_test(tc_option_project(), G_FILE_TEST_EXISTS);
    if (tc_question_check(error) && check_installation(&visit) &&
        check_project(&visit, tc_option_project())) {
        check_calibration(&visit);
        check_annotations(&visit);
        check_survey(&visit);
        check_dependence_tool(&visit);
        check_suitability(&visit);
        g_rmdir(visit.scratch);
    }
    if (!had_project)
        g_rmdir(tc_option_project());
    tc_page_skip(&visit.page);
    tc_page_write(
        &visit.page, TC_STRONG, "%s",
        visit.broken
            ? "The set-up is broken, whatever program it is given. Mend the lines above first."
            : "The set-up works. If your own program gives no prediction, the cause is in that "
              "program or how "
              "it is started, and its report names it.");
    puts(text->str);
    g_free(visit.recorder);
    g_free(visit.command[0]);
    g_free(visit.scratch);
    return visit.broken ? TC_EXIT_FAILED : TC_EXIT_DATA;
}

const TcCommand tc_doctor_command = {
    .name = "doctor",
    .operands = "",
    .summary = "try each analysis on a built-in program, to check this machine's set-up",
    .example = "--project-dir /scratch/runs",
    .options = (const GOptionEntry *const[]){tc_project_options, NULL},
    .run = run,
};
