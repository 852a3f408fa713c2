#include "advisor/dependencies.h"
#include "advisor/options.h"
#include "advisor/output.h"
#include "advisor/parallelize/examine.h"
#include "advisor/parallelize/prepare.h"
#include "advisor/parallelize/prove.h"
#include "advisor/patch.h"
#include "lib/base/error.h"
#include "lib/model/forecast.h"
#include "lib/plan/edits.h"
#include "lib/report/plan.h"
#include "lib/store/project.h"

#include <math.h>
#include <stdlib.h>

enum { USUAL_THREADS = 8 };

static char *build, *check_words, *check_input, *check_directory, *tolerance, *output;
static int threads;
static gboolean no_source, redact;

static const GOptionEntry options[] = {
    TC_TEXT_OPTION("build", &build, "COMMAND", "how you build the program, such as 'make'"),
    TC_TEXT_OPTION("check-args", &check_words, "'ARG...'",
                   "arguments that give the dependence check a small input"),
    TC_TEXT_OPTION("check-input", &check_input, "FILE", "standard input for the check"),
    TC_TEXT_OPTION("check-dir", &check_directory, "DIR",
                   "the check's working directory, for inputs with fixed names"),
    TC_TEXT_OPTION("tolerance", &tolerance, "RELATIVE",
                   "for printed reals, if the patch reorders their sums (default 1e-6, or 1e-3 in "
                   "single precision)"),
    {"threads", 0, 0, G_OPTION_ARG_INT, &threads,
     "choose the loops for this many (default the cores)", "N"},
    TC_TEXT_OPTION("output", &output, "FILE", "where the patch goes (default threadcast.patch)"),
    TC_FLAG_OPTION("no-source", &no_source, "show no source, and keep none but the patch"),
    TC_FLAG_OPTION("redact", &redact, "that, and also replace names and paths in the summary"),
    {0}};

static gboolean read_options(TcRequest *request, TcProving *proving, GError **error)
{
    char *rest = "";
    g_autoptr(GError) unparsed = NULL;
    proving->tolerance = tolerance ? g_ascii_strtod(tolerance, &rest) : NAN;
    if (!build)
        tc_usage_error(
            error,
            "say how the program is built, as in: threadcast parallelize --build make -- ./app");
    else if (!request->arguments[0])
        tc_usage_error(
            error, "name the program to run, as in: threadcast parallelize --build make -- ./app");
    else if (tolerance &&
             (*rest || rest == tolerance || !(proving->tolerance >= 0 && proving->tolerance < 1)))
        tc_usage_error(error,
                       "--tolerance takes a number from 0 to below 1, such as 1e-9, not '%s'",
                       tolerance);
    else if (threads && (threads < 2 || threads > TC_MAX_THREADS))
        tc_usage_error(error, "--threads takes a number from 2 to %d", TC_MAX_THREADS);
    else if (check_input && !g_file_test(check_input, G_FILE_TEST_IS_REGULAR))
        tc_usage_error(error, "--check-input takes a file, and '%s' is none", check_input);
    else if (check_directory && !g_file_test(check_directory, G_FILE_TEST_IS_DIR))
        tc_usage_error(error, "--check-dir takes a directory, and '%s' is none", check_directory);
    else if (check_words &&
             !g_shell_parse_argv(check_words, NULL, &request->check_arguments, &unparsed) &&
             unparsed->code != G_SHELL_ERROR_EMPTY_STRING)
        tc_usage_error(error, "--check-args: %s", unparsed->message);
    else if (unparsed)
        request->check_arguments = g_new0(char *, 1);
    return !*error;
}

static void set_up(TcJob *job)
{
    g_auto(TcTopology) topology = {0};
    tc_topology_read(&topology, NULL);
    job->cores = threads ? MIN((guint)threads, topology.allowed_cores) : topology.allowed_cores;
    job->threads = threads ? (guint)threads : job->cores > 1 ? job->cores : USUAL_THREADS;
    job->steps = g_key_file_new();
    job->diagnoses = tc_diagnoses_new();
    job->check = tc_record_new(&tc_check_type);
    job->left = g_hash_table_new(NULL, NULL);
}

static TcExit fail(TcJob *job, GError **error)
{
    if (*error && (*error)->domain != TC_BUILD_ERROR)
        return TC_EXIT_FAILED;
    if (*error) {
        g_autofree char *log = job->keeps_logs ? tc_job_path(job, "build.log") : NULL;
        TcDiagnosis *diagnosis = tc_diagnose(
            job->diagnoses, (*error)->code == TC_BUILD_NOT_SEEN ? "build-not-seen" : "build-failed",
            NULL, "%s", (*error)->message);
        if (job->build && log)
            diagnosis->note = g_strdup_printf("the compiler's messages are in %s", log);
        g_clear_error(error);
    }
    TcDiagnosis *cause = job->diagnoses->pdata[job->diagnoses->len - 1];
    cause->severity = TC_ERROR_SEVERITY;
    tc_diagnoses_rank(job->diagnoses, TRUE);
    g_autoptr(TcReport) report = tc_report_without_result("plan", job->diagnoses);
    tc_output_shared_summary(report, no_source, redact);
    return g_str_equal(cause->entry->id, "program-failed") ? TC_EXIT_PROGRAM_FAILED
                                                           : TC_EXIT_FAILED;
}

static TcExit finish(TcJob *job, const TcPlan *plan, TcProof *proof, const TcRequest *request,
                     GError **error)
{
    g_autofree char *directory = realpath(".", NULL);
    g_autoptr(GString) patch = tc_plan_patch(plan, &directory, error);
    g_autoptr(GPtrArray) loops = tc_chosen_loops(job, plan);
    g_autofree char *flags =
        loops->len ? tc_build_flags_of(job->build,
                                       ((const TcHotLoop *)loops->pdata[0])->routine->unit->path)
                   : NULL;
    g_autofree char *file = g_canonicalize_filename(request->patch, NULL);
    proof->flags = flags;
    proof->patch_file = g_str_equal(request->patch, "-") ? NULL : file;
    proof->directory = directory;
    g_autoptr(TcReport) report = tc_proof_report(plan, loops->len ? proof : NULL, job->diagnoses);
    if (request->no_source)
        tc_proof_withhold_source(report);
    g_autofree char *result =
        patch ? tc_project_new_result(tc_option_project(), "parallelize", error) : NULL;
    if (!result || (patch->len && !tc_patch_write(patch, request->patch, error)) ||
        !tc_proof_save(result, report, request->no_source ? NULL : patch, error))
        return TC_EXIT_FAILED;
    tc_output_shared_summary(report, no_source, redact);
    if (patch->len)
        tc_patch_say_how_to_apply(redact ? "the directory that holds the sources" : directory,
                                  request->patch);
    return patch->len ? TC_EXIT_DATA : TC_EXIT_NO_DATA;
}

static TcExit parallelize(const TcRequest *request, TcProving proving, GError **error)
{
    g_auto(TcJob) job = {0};
    set_up(&job);
    g_autoptr(TcReference) reference =
        tc_prepare(&job, request, error) ? tc_prove_reference(&job, error) : NULL;
    g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(guint)),
                      measured = g_array_new(FALSE, FALSE, sizeof(TcMeasuredSpeedup));
    TcProof proof = {.reference = reference,
                     .thread_counts = counts,
                     .measured = measured,
                     .predicted_threads = threads ? (guint)threads : MAX(job.cores, USUAL_THREADS)};
    proving.reference = reference;
    g_autoptr(TcPlan) plan =
        reference && tc_examine(&job, error) ? tc_prove(&job, &proving, &proof, error) : NULL;
    return plan ? finish(&job, plan, &proof, request, error) : fail(&job, error);
}

static TcExit run(char **operands, GError **error)
{
    TcRequest request = {operands,
                         build,
                         output ? output : "threadcast.patch",
                         NULL,
                         check_input,
                         check_directory,
                         no_source || redact};
    TcProving proving = {0};
    if (!read_options(&request, &proving, error))
        return TC_EXIT_USAGE;
    g_autofree char *tool = tc_dependencies_tool(error);
    TcExit status = tool ? parallelize(&request, proving, error) : TC_EXIT_FAILED;
    g_strfreev(request.check_arguments);
    tc_prepare_clean_up();
    return status;
}

const TcCommand tc_parallelize_command = {
    .name = "parallelize",
    .operands = "--build COMMAND -- PROGRAM [ARG...]",
    .summary =
        "take an unmodified program to an OpenMP patch that has been built, run and compared",
    .example = "--build make --check-args small.dat -- ./app input.dat",
    .runs_program = TRUE,
    .options = (const GOptionEntry *const[]){tc_project_options, options, NULL},
    .run = run,
};
