#include "advisor/parallelize/job.h"

#include "advisor/installation.h"
#include "advisor/output.h"
#include "advisor/progress.h"
#include "lib/base/error.h"
#include "lib/report/step_lines.h"
#include "lib/store/project.h"

#include <glib/gstdio.h>

#define STEPS_FILE "steps"
#define HEADER_FILE "advisor-annotate.h"

static void clear_input(TcInput *input)
{
    g_clear_pointer(&input->workspace, tc_workspace_free);
    g_strfreev(input->arguments);
    g_free(input->digest);
    g_free(input->outputs);
}

void tc_job_clear(TcJob *job)
{
    g_clear_pointer(&job->timed, tc_result_free);
    g_clear_pointer(&job->left, g_hash_table_unref);
    g_clear_pointer(&job->check, tc_record_free);
    g_clear_pointer(&job->loops, g_ptr_array_unref);
    g_clear_pointer(&job->diagnoses, g_ptr_array_unref);
    g_clear_pointer(&job->steps, g_key_file_unref);
    clear_input(&job->real);
    clear_input(&job->small);
    g_clear_pointer(&job->program, tc_program_free);
    g_clear_pointer(&job->build, tc_build_free);
    g_free(job->scratch);
    g_free(job->project);
}

void tc_job_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    tc_output_notice(message);
    tc_progress("working");
}

char *tc_job_path(const TcJob *job, const char *name)
{
    return g_build_filename(job->scratch, name, NULL);
}

static char *step_name(const char *key)
{
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
}

char *tc_job_recall(const TcJob *job, const char *step, const char *key)
{
    g_autofree char *name = step_name(key), *path = tc_job_path(job, STEPS_FILE);
    g_key_file_load_from_file(job->steps, path, G_KEY_FILE_NONE, NULL);
    return g_key_file_get_string(job->steps, step, name, NULL);
}

/* If it cannot be saved, the step is only done again. */
static void save_steps(const TcJob *job)
{
    g_autofree char *path = tc_job_path(job, STEPS_FILE);
    g_key_file_save_to_file(job->steps, path, NULL);
}

void tc_job_remember(TcJob *job, const char *step, const char *key, const char *value)
{
    g_autofree char *name = step_name(key);
    g_key_file_set_string(job->steps, step, name, value);
    save_steps(job);
}

void tc_job_forget_step(TcJob *job, const char *step)
{
    g_key_file_remove_group(job->steps, step, NULL);
    save_steps(job);
}

void tc_job_forget(const TcJob *job)
{
    g_autofree char *path = tc_job_path(job, STEPS_FILE);
    g_unlink(path);
}

/* It gets a folder of its own, so that no other header of the installation is found. */
static gboolean copy_header(const char *directory, GError **error)
{
    g_autofree char *installed = tc_installed_file(HEADER_FILE, error), *text = NULL, *old = NULL,
                    *copy = g_build_filename(directory, HEADER_FILE, NULL);
    if (!installed || !g_file_get_contents(installed, &text, NULL, error))
        return FALSE;
    g_mkdir(directory, 0700);
    g_file_get_contents(copy, &old, NULL, NULL);
    return g_strcmp0(old, text) == 0 || g_file_set_contents(copy, text, -1, error);
}

GHashTable *tc_job_build(TcJob *job, TcVariantKind kind, const TcRevision *revision, GError **error)
{
    g_autofree char *include = tc_job_path(job, "include"), *log = NULL,
                    *library = tc_installed_file("libadvisor.a", error),
                    *log_path = tc_job_path(job, "build.log");
    if (!library || !copy_header(include, error))
        return NULL;
    GHashTable *built = tc_build_replay(
        job->build, &(TcVariant){kind, revision ? revision->texts : NULL, include, library}, &log,
        error);
    if (log && job->keeps_logs)
        g_file_set_contents(log_path, log, -1, NULL);
    return built;
}

static gboolean is_finished(const char *result)
{
    g_autofree char *run = tc_project_find_result(result, NULL, NULL); /* verify keeps each apart */
    g_autoptr(TcManifest) manifest = tc_manifest_load(run ? run : result, NULL);
    return manifest && manifest->ending != TC_ENDING_UNKNOWN &&
           manifest->ending != TC_ENDING_STOPPED;
}

char *tc_job_collect(TcJob *job, const TcCollecting *collecting, GError **error)
{
    g_autofree char *options = g_strjoinv(" ", (char **)collecting->options),
                    *key = g_strdup_printf("%s %s %s %u", collecting->input->digest,
                                           collecting->revision ? collecting->revision->digest : "",
                                           options, collecting->repeat),
                    *known = tc_job_recall(job, collecting->command, key);
    if (known && is_finished(known))
        return g_steal_pointer(&known);
    g_autoptr(GHashTable) built = tc_job_build(job, collecting->kind, collecting->revision, error);
    g_autofree char *self = built ? g_file_read_link("/proc/self/exe", error) : NULL,
                    *project = collecting->is_private ? tc_job_path(job, "results")
                                                      : g_strdup(job->project),
                    *before = tc_project_find_result(project, collecting->command, NULL);
    if (!self)
        return NULL;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, self);
    g_strv_builder_add(words, collecting->command);
    g_strv_builder_add(words, "--project-dir");
    g_strv_builder_add(words, project);
    for (const char *const *option = collecting->options; *option; option++)
        g_strv_builder_add(words, *option);
    g_strv_builder_add(words, "--");
    g_auto(GStrv) wrapper = g_strv_builder_end(words);
    g_auto(TcTrialOutcome) outcome = {0};
    if (!tc_workspace_run(collecting->input->workspace,
                          &(TcTrial){collecting->input->arguments, wrapper, built,
                                     .most_seconds = collecting->most_seconds},
                          &outcome, error))
        return NULL;
    g_autofree char *result = tc_project_find_result(project, collecting->command, NULL);
    if (g_strcmp0(result, before) == 0) {
        g_set_error(error, TC_ERROR, TC_ERROR_FAILED, "'threadcast %s' left no result: %s",
                    collecting->command, outcome.last_error ? g_strstrip(outcome.last_error) : "");
        return NULL;
    }
    g_autofree char *copies = tc_build_copies(job->build, collecting->kind);
    if (!tc_step_lines_save(result, copies, collecting->revision, error))
        return NULL;
    if (!outcome.signal)
        tc_job_remember(job, collecting->command, key, result);
    return g_steal_pointer(&result);
}

TcVerdict *tc_job_verdict(const TcJob *job, const TcHotLoop *loop)
{
    TC_EACH (TcVerdict, verdict, job->check->verdicts)
        if (g_str_equal(verdict->name, loop->name))
            return verdict;
    return NULL;
}

TcHotLoop *tc_job_loop(const TcJob *job, const char *name)
{
    TC_EACH (TcHotLoop, loop, job->loops)
        if (g_strcmp0(loop->name, name) == 0)
            return loop;
    return NULL;
}

char *tc_job_users_path(gconstpointer job, const char *path)
{
    return tc_build_users_path(((const TcJob *)job)->build, path);
}

typedef struct {
    TcJob *job;
    TcLoopTest *test;
    gpointer data;
    guint decision;
    GPtrArray *kept;
} Sifting;

/* Returns whether all of them could be kept. */
static gboolean sift(Sifting *sifting, TcHotLoop **loops, guint count, gboolean fails,
                     GError **error)
{
    guint before = sifting->kept->len;
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(sifting->kept, loops[i]);
    if (!fails && sifting->test(sifting->job, sifting->kept, sifting->data, error))
        return TRUE;
    g_ptr_array_set_size(sifting->kept, (int)before);
    if (*error)
        return FALSE;
    if (count == 1) {
        g_hash_table_insert(sifting->job->left, *loops, GUINT_TO_POINTER(sifting->decision));
        return FALSE;
    }
    gboolean first_passes = sift(sifting, loops, count / 2, FALSE, error);
    if (!*error)
        sift(sifting, loops + count / 2, count - count / 2, first_passes, error);
    return FALSE;
}

gboolean tc_job_sift(TcJob *job, const GPtrArray *loops, TcLoopTest *test, gpointer data,
                     guint decision, GError **error)
{
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    sift(&(Sifting){job, test, data, decision, kept}, (TcHotLoop **)loops->pdata, loops->len, TRUE,
         error);
    return !*error;
}
