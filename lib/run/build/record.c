#include "lib/run/build/record.h"

#include "lib/base/each.h"
#include "lib/base/error.h"
#include "lib/base/words.h"
#include "lib/run/build/spy_log.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* A record of any other version is begun again. */
#define VERSION_MARK "threadcast build record 1"
#define RECORD_TYPE "(sa" TC_STEP_VARIANT_TYPE "aayaay)"

/* Two ticks of the clock that dates files, at its coarsest. */
enum { FILE_CLOCK_MICROSECONDS = 20000 };

static void add_digests(GHashTable *set, const char **digests)
{
    for (; *digests; digests++)
        g_hash_table_add(set, g_strdup(*digests));
}

static void load(TcBuildLog *record)
{
    char *bytes = NULL;
    gsize size = 0;
    if (!g_file_get_contents(record->path, &bytes, &size, NULL))
        return;
    g_autoptr(GVariant) all = g_variant_ref_sink(
        g_variant_new_from_data(G_VARIANT_TYPE(RECORD_TYPE), bytes, size, FALSE, g_free, bytes));
    const char *mark;
    g_autoptr(GVariant) steps = NULL;
    g_autofree const char **doubted = NULL, **prebuilt = NULL;
    g_variant_get(all, "(&s@*^a&ay^a&ay)", &mark, &steps, &doubted, &prebuilt);
    if (!g_str_equal(mark, VERSION_MARK))
        return;
    for (gsize i = 0; i < g_variant_n_children(steps); i++) {
        g_autoptr(GVariant) packed = g_variant_get_child_value(steps, i);
        TcStep *step = tc_step_unpack(packed);
        if (step)
            g_ptr_array_add(record->steps, step);
    }
    add_digests(record->doubted, doubted);
    add_digests(record->prebuilt, prebuilt);
}

gboolean tc_build_log_save(const TcBuildLog *record, GError **error)
{
    GVariantBuilder steps = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" TC_STEP_VARIANT_TYPE));
    TC_EACH (TcStep, step, record->steps)
        g_variant_builder_add_value(&steps, tc_step_pack(step));
    g_autofree gpointer *doubted = g_hash_table_get_keys_as_array(record->doubted, NULL),
                        *prebuilt = g_hash_table_get_keys_as_array(record->prebuilt, NULL);
    g_autoptr(GVariant) all = g_variant_ref_sink(g_variant_new(
        "(s@*^aay^aay)", VERSION_MARK, g_variant_builder_end(&steps), doubted, prebuilt));
    return g_file_set_contents(record->path, g_variant_get_data(all),
                               (gssize)g_variant_get_size(all), error);
}

static int compare_paths(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static GPtrArray *files_in(const TcBuildLog *record, const char *part)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *folder = g_build_filename(record->folder, part, NULL);
    g_autoptr(GDir) directory = g_dir_open(folder, 0, NULL);
    for (const char *name; directory && (name = g_dir_read_name(directory));)
        g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

/* A source stays generated for as long as it has the text that a build gave it. */
static void carry_generated_marks(const GPtrArray *old, const GPtrArray *fresh)
{
    g_autoptr(GHashTable) generated = g_hash_table_new(g_str_hash, g_str_equal);
    TC_EACH (TcStep, step, old)
        TC_EACH (TcStepFile, file, step->inputs)
            if (file->content == TC_SPY_NEW_TEXT)
                g_hash_table_insert(generated, file->path, file->digest);
    TC_EACH (TcStep, step, fresh)
        TC_EACH (TcStepFile, file, step->inputs)
            if (!g_strcmp0(g_hash_table_lookup(generated, file->path), file->digest))
                file->content = TC_SPY_NEW_TEXT;
}

static void drop_repeated(GPtrArray *old, const GPtrArray *fresh)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    TC_EACH (TcStep, step, fresh)
        g_hash_table_add(names, tc_step_name(step));
    for (guint i = old->len; i--;) {
        g_autofree char *name = tc_step_name(old->pdata[i]);
        if (g_hash_table_contains(names, name))
            g_ptr_array_remove_index(old, i);
    }
}

static void remove_unused_texts(const TcBuildLog *record)
{
    g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal);
    TC_EACH (TcStep, step, record->steps)
        TC_EACH (TcStepFile, file, step->inputs)
            if (file->content == TC_SPY_NEW_TEXT)
                g_hash_table_add(used, file->digest);
    g_autoptr(GPtrArray) texts = files_in(record, TC_SPY_TEXTS);
    TC_EACH (char, path, texts)
        if (!g_hash_table_contains(used, basename(path)))
            g_unlink(path);
}

static gboolean collect_logs(TcBuildLog *record, GError **error)
{
    g_autoptr(GPtrArray) logs = files_in(record, TC_SPY_LOGS);
    if (!logs->len)
        return TRUE;
    GPtrArray *fresh = g_ptr_array_new();
    TC_EACH (char, path, logs)
        tc_spy_log_read(path, fresh);
    carry_generated_marks(record->steps, fresh);
    drop_repeated(record->steps, fresh);
    g_ptr_array_extend_and_steal(record->steps, fresh);
    if (!tc_build_log_save(record, error))
        return FALSE;
    TC_EACH (char, path, logs)
        g_unlink(path);
    remove_unused_texts(record);
    return TRUE;
}

static GStrv prepend(GStrv environment, const char *name, const char *value)
{
    const char *old = g_environ_getenv(environment, name);
    g_autofree char *both = g_strjoin(":", value, old && *old ? old : NULL, NULL);
    return g_environ_setenv(environment, name, both, TRUE);
}

static GStrv spying_environment(const TcBuildLog *record, const char *spy)
{
    GStrv environment = prepend(g_get_environ(), "LD_PRELOAD", spy);
    /* A generator built with the sanitizer would refuse to run after a preloaded library. */
    environment = prepend(environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
    environment = g_environ_setenv(environment, TC_SPY_FOLDER_VARIABLE, record->folder, TRUE);
    environment = g_environ_unsetenv(environment, TC_SPY_LOG_VARIABLE);
    /* A hit in the cache runs no compiler. */
    return g_environ_setenv(environment, "CCACHE_DISABLE", "1", TRUE);
}

static gboolean run(const TcBuildLog *record, const TcBuildRequest *request, int *status,
                    GError **error)
{
    g_autofree char *start = g_build_filename(record->folder, TC_SPY_START, NULL);
    if (!g_file_set_contents(start, "", 0, error))
        return FALSE;
    g_usleep(FILE_CLOCK_MICROSECONDS);
    const int spy = open(request->spy, O_RDONLY | O_CLOEXEC);
    if (spy < 0)
        return tc_fail_with_errno(error, errno, request->spy);
    /* The loader splits its list at these, and has no quotes. */
    g_autofree char *name = g_canonicalize_filename(request->spy, NULL);
    g_autofree char *alias = g_strdup_printf("/proc/%d/fd/%d", getpid(), spy);
    g_auto(GStrv) environment = spying_environment(record, strpbrk(name, " :") ? alias : name);
    const char *words[] = {"/bin/sh", "-c", request->command, NULL};
    /* A copy, since GLib closes the descriptor that it is given. */
    const int output = request->is_silent ? -1 : fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 3);
    const GSpawnFlags flags =
        G_SPAWN_DO_NOT_REAP_CHILD |
        (request->is_silent ? G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL : 0);
    GPid child;
    const gboolean has_run = g_spawn_async_with_fds(NULL, (char **)words, environment, flags, NULL,
                                                    NULL, &child, -1, output, -1, error);
    while (has_run && waitpid(child, status, 0) < 0 && errno == EINTR)
        continue;
    close(spy);
    if (output >= 0)
        close(output);
    return has_run;
}

static gboolean make_folder(const TcBuildLog *record, const char *part, GError **error)
{
    g_autofree char *path = g_build_filename(record->folder, part, NULL);
    return !g_mkdir_with_parents(path, 0777) || tc_fail_with_errno(error, errno, path);
}

TcBuildLog *tc_build_log_build(const TcBuildRequest *request, GError **error)
{
    g_autoptr(TcBuildLog) record = g_new(TcBuildLog, 1);
    char *path = g_canonicalize_filename(request->record, NULL);
    *record = (TcBuildLog){path, g_strconcat(path, ".d", NULL),
                           g_ptr_array_new_with_free_func((GDestroyNotify)tc_step_free),
                           g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    load(record);
    int status = 0;
    /* The first logs are those of a run that was interrupted. */
    if (!make_folder(record, TC_SPY_LOGS, error) || !make_folder(record, TC_SPY_TEXTS, error) ||
        !collect_logs(record, error) || !run(record, request, &status, error) ||
        !collect_logs(record, error))
        return NULL;
    if (!status)
        return g_steal_pointer(&record);
    g_autofree char *signal = WIFSIGNALED(status) ? tc_words_signal(WTERMSIG(status)) : NULL;
    if (signal)
        g_set_error(error, TC_BUILD_ERROR, TC_BUILD_FAILED, "the build was ended by %s", signal);
    else
        g_set_error(error, TC_BUILD_ERROR, TC_BUILD_FAILED, "the build failed with status %d",
                    WEXITSTATUS(status));
    return NULL;
}

void tc_build_log_free(TcBuildLog *record)
{
    g_free(record->path);
    g_free(record->folder);
    g_ptr_array_unref(record->steps);
    g_hash_table_unref(record->doubted);
    g_hash_table_unref(record->prebuilt);
    g_free(record);
}

char *tc_build_log_text_path(const TcBuildLog *record, const TcStepFile *file)
{
    return file->content == TC_SPY_NEW_TEXT
               ? g_build_filename(record->folder, TC_SPY_TEXTS, file->digest, NULL)
               : g_strdup(file->path);
}
