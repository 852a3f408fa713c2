#include "advisor/parallelize/prepare.h"

#include "advisor/installation.h"
#include "advisor/options.h"
#include "advisor/progress.h"
#include "lib/base/error.h"
#include "lib/base/words.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#define RECORD_FILE "build-record"

static GPid cleaner;
static int cleaners_input = -1;

static void leave_session(gpointer unused)
{
    (void)unused;
    setsid();
}

/* Another process removes it when this one has ended, so that not even a kill leaves source behind.
 */
static char *make_temporary_folder(GError **error)
{
    g_autofree char *made = g_dir_make_tmp("threadcast-XXXXXX", error),
                    *folder = made ? realpath(made, NULL) : NULL;
    char *words[] = {"sh", "-c", "read -r _; chmod -R u+w \"$0\"; rm -rf \"$0\"", folder, NULL};
    return folder && g_spawn_async_with_pipes(
                         "/", words, NULL,
                         G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES |
                             G_SPAWN_STDOUT_TO_DEV_NULL,
                         leave_session, NULL, &cleaner, &cleaners_input, NULL, NULL, error)
               ? g_steal_pointer(&folder)
               : NULL;
}

void tc_prepare_clean_up(void)
{
    if (cleaner && close(cleaners_input) == 0)
        waitpid(cleaner, NULL, 0);
}

/* The lock is held until the process ends. */
static char *claim_project(GError **error)
{
    g_autofree char *work = g_build_filename(tc_option_project(), "work", NULL);
    int folder = g_mkdir_with_parents(tc_option_project(), 0777) == 0 &&
                         g_mkdir_with_parents(work, 0700) == 0
                     ? open(work, O_RDONLY | O_CLOEXEC)
                     : -1;
    if (folder < 0)
        tc_fail_with_errno(error, errno, work);
    else if (flock(folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        g_set_error(error, TC_ERROR, TC_ERROR_FAILED,
                    "another 'threadcast parallelize' is using %s", tc_option_project());
    return *error ? NULL : realpath(work, NULL);
}

/* Logs of earlier runs appear beside the data, and must not make the work start again. So only the
 * files that were there at first count. */
typedef struct {
    TcJob *job;
    GHashTable *first; /* their paths; NULL until they have been listed */
    GString *now;
} Data;

static gboolean is_own_output(const char *path)
{
    struct stat file, stream;
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fstat(descriptor, &stream) == 0 && S_ISREG(stream.st_mode) && stat(path, &file) == 0 &&
            file.st_dev == stream.st_dev && file.st_ino == stream.st_ino)
            return TRUE;
    return FALSE;
}

static gboolean is_data(const char *path, gpointer context)
{
    Data *data = context;
    if (tc_build_role(data->job->build, path) != TC_FILE_UNRELATED || is_own_output(path) ||
        (data->first && !g_hash_table_contains(data->first, path)))
        return FALSE;
    g_string_append_printf(data->now, "%s\n", path);
    return TRUE;
}

static TcWorkspace *open_workspace(TcJob *job, TcWorkspaceRequest request, const char *key,
                                   GError **error)
{
    g_autofree char *listed = tc_job_recall(job, "data", key);
    g_auto(GStrv) paths = listed ? g_strsplit(listed, "\n", -1) : NULL;
    g_autoptr(GHashTable) first = paths ? g_hash_table_new(g_str_hash, g_str_equal) : NULL;
    g_autoptr(GString) now = g_string_new(NULL);
    for (char **path = paths; path && *path; path++)
        g_hash_table_add(first, *path);
    request.is_data = is_data;
    request.data = &(Data){job, first, now};
    TcWorkspace *workspace = tc_workspace_new(&request, error);
    if (workspace && !listed)
        tc_job_remember(job, "data", key, now->str);
    return workspace;
}

static gboolean run_first(TcJob *job, TcInput *input, const char *which, GError **error)
{
    g_auto(TcTrialOutcome) outcome = {0};
    if (!tc_workspace_run(
            input->workspace,
            &(TcTrial){input->arguments, .is_guarded = TRUE, .outputs = input->outputs}, &outcome,
            error))
        return FALSE;
    g_autofree char *signal = outcome.signal ? tc_words_signal(outcome.signal) : NULL;
    if (outcome.stray_file) {
        tc_diagnose(job->diagnoses, "writes-outside", NULL,
                    "the program writes %s, outside its working directory", outcome.stray_file);
    } else if (signal || (input != &job->real && outcome.status != job->real.status)) {
        TcDiagnosis *diagnosis =
            signal ? tc_diagnose(job->diagnoses, "program-failed", NULL,
                                 "on %s, the program was ended by %s", which, signal)
                   : tc_diagnose(job->diagnoses, "program-failed", NULL,
                                 "on %s, the program exited with status %d", which, outcome.status);
        diagnosis->note = job->keeps_logs && outcome.last_error && *outcome.last_error
                              ? g_strdup(g_strstrip(outcome.last_error))
                              : NULL;
    } else {
        input->seconds = outcome.seconds;
        input->status = outcome.status;
        return TRUE;
    }
    return FALSE;
}

static void name_input(const TcJob *job, TcInput *input)
{
    g_autofree char *files = tc_workspace_digest(input->workspace),
                    *words = g_strjoinv("\n", input->arguments),
                    *all = g_strjoin("\n", PACKAGE_VERSION, tc_build_digest(job->build), files,
                                     words, NULL);
    g_free(input->digest);
    input->digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, all, -1);
}

/* Only the last first run is kept, so what is remembered names the input that it was of. */
static gboolean open_input(TcJob *job, TcInput *input, TcWorkspaceRequest request, GError **error)
{
    const char *name = input == &job->real ? "real" : "small",
               *which = input == &job->real ? "its input" : "the check's input";
    g_autofree char *scratch = tc_job_path(job, name),
                    *folder = g_strconcat(scratch, "-serial", NULL);
    request.scratch = scratch;
    g_autofree char *words = g_strjoinv("\n", input->arguments),
                    *key = g_strjoin("\n", request.directory, words, NULL);
    if (!(input->workspace = open_workspace(job, request, key, error)))
        return FALSE;
    name_input(job, input);
    input->outputs = g_build_filename(folder, "first", NULL);
    g_autofree char *known = tc_job_recall(job, "first", name);
    g_auto(GStrv) fields = g_strsplit(known ? known : "", " ", -1);
    if (g_strv_length(fields) == 3 && g_str_equal(fields[0], input->digest)) {
        input->seconds = g_ascii_strtod(fields[1], NULL) / G_USEC_PER_SEC;
        input->status = (int)g_ascii_strtoll(fields[2], NULL, 10);
        return TRUE;
    }
    tc_job_remember(job, "first", name, "");
    tc_job_say("running it on %s", which);
    if (!g_spawn_sync(NULL, (char *[]){"rm", "-rf", folder, NULL}, NULL, G_SPAWN_SEARCH_PATH, NULL,
                      NULL, NULL, NULL, NULL, error) ||
        !run_first(job, input, which, error))
        return FALSE;
    g_autofree char *value = g_strdup_printf("%s %.0f %d", input->digest,
                                             input->seconds * G_USEC_PER_SEC, input->status);
    tc_job_remember(job, "first", name, value);
    return TRUE;
}

/* The program is named from where the user stands, whichever directory the check runs in. */
static GStrv small_arguments(const TcRequest *request)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    const char *program = request->arguments[0];
    g_autofree char *absolute = request->check_directory && strchr(program, '/')
                                    ? g_canonicalize_filename(program, NULL)
                                    : NULL;
    g_strv_builder_add(words, absolute ? absolute : program);
    for (char **word = request->check_arguments ? request->check_arguments : request->arguments + 1;
         *word; word++)
        g_strv_builder_add(words, *word);
    return g_strv_builder_end(words);
}

static gboolean open_inputs(TcJob *job, const TcRequest *request, GError **error)
{
    g_autofree char *here = realpath(".", NULL), *project = realpath(tc_option_project(), NULL),
                    *patch = g_canonicalize_filename(request->patch, here),
                    *there =
                        realpath(request->check_directory ? request->check_directory : ".", NULL);
    if (!here || !there)
        return tc_fail_with_errno(error, errno, here ? request->check_directory : ".");
    TcWorkspaceRequest real = {here, NULL,
                               (const char *const[]){project, patch, job->scratch, NULL},
                               .input = NULL},
                       small = real;
    job->real.arguments = g_strdupv(request->arguments);
    tc_job_say("the program will be run several times, each in a private copy of this directory");
    if (!open_input(job, &job->real, real, error))
        return FALSE;
    if (job->real.status)
        tc_diagnose(job->diagnoses, "program-failed", NULL,
                    "the program exits with status %d, as the threaded one must then do too",
                    job->real.status)
            ->severity = TC_WARNING;
    if (!request->check_arguments && !request->check_input && !request->check_directory)
        return TRUE;
    small.directory = there;
    small.input = request->check_input;
    job->small.arguments = small_arguments(request);
    return open_input(job, &job->small, small, error);
}

/* The commands alone, and not the generated sources that lie beside them. Without it, the whole
 * build must only be seen again. */
static void copy_record(const char *from, const char *to)
{
    g_autofree char *bytes = NULL;
    gsize length;
    if (g_file_get_contents(from, &bytes, &length, NULL))
        g_file_set_contents(to, bytes, (gssize)length, NULL);
}

static void note_dormant_directive(TcJob *job, const TcCompilation *compilation,
                                   const GRegex *directive)
{
    const TcSourceText *text =
        tc_source_texts_get(tc_program_texts(job->program), compilation->path);
    g_autoptr(GMatchInfo) match = NULL;
    int offset;
    if (!text || g_strv_contains((const char *const *)compilation->flags, "-fopenmp") ||
        !g_regex_match(directive, text->bytes, 0, &match) ||
        !g_match_info_fetch_pos(match, 0, &offset, NULL))
        return;
    g_autofree char *file = g_filename_display_basename(text->path);
    tc_diagnose(job->diagnoses, "dormant-directives", NULL,
                "-fopenmp also turns on the directives that %s has already, from line %u", file,
                tc_source_text_line(text, offset));
}

gboolean tc_prepare(TcJob *job, const TcRequest *request, GError **error)
{
    g_autofree char *work = claim_project(error),
                    *spy = work ? tc_installed_file(TC_BUILD_SPY_FILE, error) : NULL;
    if (!spy ||
        !(job->scratch = request->no_source ? make_temporary_folder(error) : g_strdup(work)))
        return FALSE;
    job->keeps_logs = !request->no_source;
    job->project = request->no_source ? tc_job_path(job, "project") : g_path_get_dirname(work);
    g_autofree char *kept = g_build_filename(work, RECORD_FILE, NULL),
                    *record = tc_job_path(job, RECORD_FILE), *builds = tc_job_path(job, "builds");
    tc_job_say("running your build");
    tc_progress(NULL);
    if (request->no_source)
        copy_record(kept, record);
    job->build = tc_build_new(&(TcBuildRequest){request->build, request->no_source, spy, record,
                                                builds, request->arguments[0]},
                              error);
    if (request->no_source)
        copy_record(record, kept);
    if (!job->build)
        return FALSE;
    GPtrArray *compilations = tc_build_compilations(job->build);
    job->program = tc_program_new(compilations, NULL, NULL);
    g_autoptr(GRegex) directive =
        g_regex_new("^[ \\t]*(#[ \\t]*pragma[ \\t]+|[!c*]\\$)omp[ \\t]+parallel",
                    G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_CASELESS, 0, NULL);
    TC_EACH (const TcCompilation, compilation, compilations)
        note_dormant_directive(job, compilation, directive);
    return open_inputs(job, request, error);
}
