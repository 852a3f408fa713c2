#include "lib/run/build/replay.h"

#include "lib/base/each.h"
#include "lib/base/error.h"
#include "lib/base/words.h"
#include "lib/run/build/flags.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

/* In a step's folder. The stamp is the digest of what the outputs were made from. It is removed
 * before they are touched and written when they are whole, so an interruption leaves no lie. */
#define STAMP_FILE ".stamp"
#define LOG_FILE ".log"

/* Children are polled, since threads or a handler for SIGCHLD would outlast the replay. */
enum { POLL_MICROSECONDS = 2000 };

typedef struct {
    const TcStep *step;
    GPid child;
    char *stamp;
} Job;

typedef struct {
    const TcReplaySetting *setting;
    GHashTable *digests; /* of the outputs of finished steps, by TcStepFile */
    GArray *running;     /* Jobs */
    const TcStep *failed;
    GError *error;
} Replay;

static char *own_file(const Replay *replay, const TcStep *step, const char *name)
{
    return g_build_filename(g_hash_table_lookup(replay->setting->mirror->folders, step), name,
                            NULL);
}

static gboolean is_ready(const Replay *replay, const TcStep *step)
{
    TC_EACH (TcStepFile, input, step->inputs)
        if (input->origin && !g_hash_table_contains(replay->digests, input->origin))
            return FALSE;
    return TRUE;
}

/* NULL for a file that is used where it is. */
static const char *digest_here(const Replay *replay, const TcStepFile *input)
{
    const TcMirror *mirror = replay->setting->mirror;
    if (input->origin)
        return g_hash_table_lookup(replay->digests, input->origin);
    const char *place = tc_mirror_place(mirror, input);
    return place ? g_hash_table_lookup(mirror->digests, place) : NULL;
}

static void add_file(GChecksum *checksum, const char *path)
{
    GStatBuf status;
    g_autofree char *version =
        path && !g_stat(path, &status)
            ? g_strdup_printf("%lld %lld.%ld", (long long)status.st_size,
                              (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec)
            : NULL;
    tc_checksum_add(checksum, version ? version : "");
}

static char *stamp_of(const Replay *replay, const TcStep *step, const GPtrArray *words)
{
    const TcVariant *variant = replay->setting->variant;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    TC_EACH (char, word, words)
        tc_checksum_add(checksum, word);
    TC_EACH (char, setting, step->settings)
        if (!g_str_has_prefix(setting, "PATH="))
            tc_checksum_add(checksum, setting);
    TC_EACH (TcStepFile, input, step->inputs)
        if (digest_here(replay, input))
            tc_checksum_add(checksum, digest_here(replay, input));
        else if (input->content != TC_SPY_PRECOMPILED)
            add_file(checksum, input->path);
    add_file(checksum, step->program);
    g_autofree char *header =
        variant->include_directory
            ? g_build_filename(variant->include_directory, "advisor-annotate.h", NULL)
            : NULL;
    add_file(checksum, step->kind == TC_STEP_LINK ? variant->library : header);
    return g_strdup(g_checksum_get_string(checksum));
}

/* Another step may have had the product's path since, so the stamp ends with its digest. */
static gboolean is_current(const Replay *replay, const TcStep *step, const char *stamp)
{
    g_autofree char *path = own_file(replay, step, STAMP_FILE), *old = NULL;
    if (!g_file_get_contents(path, &old, NULL, NULL) || !g_str_has_prefix(old, stamp))
        return FALSE;
    g_autofree char *digest =
        tc_step_digest_of(tc_mirror_place(replay->setting->mirror, tc_step_product(step)));
    return !g_strcmp0(old + strlen(stamp), digest);
}

static void note_outputs(Replay *replay, const TcStep *step)
{
    TC_EACH (TcStepFile, output, step->outputs)
        g_hash_table_insert(replay->digests, output,
                            tc_step_digest_of(tc_mirror_place(replay->setting->mirror, output)));
}

static void finish(Replay *replay, const TcStep *step, const char *stamp)
{
    note_outputs(replay, step);
    g_autofree char *path = own_file(replay, step, STAMP_FILE);
    g_autofree char *text =
        g_strconcat(stamp, g_hash_table_lookup(replay->digests, tc_step_product(step)), NULL);
    g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0666,
                             replay->error ? NULL : &replay->error);
}

static gboolean copy_users_outputs(const Replay *replay, const TcStep *step)
{
    if (replay->setting->variant->kind != TC_VARIANT_SURVEYED || step->kind != TC_STEP_COMPILE ||
        !tc_flags_suit_survey(step))
        return FALSE;
    TC_EACH (TcStepFile, input, step->inputs)
        if (digest_here(replay, input) && !g_str_equal(digest_here(replay, input), input->digest))
            return FALSE;
    TC_EACH (TcStepFile, output, step->outputs) {
        g_autofree char *bytes = NULL;
        gsize size;
        if (!tc_step_file_is_in_place(output) ||
            !g_file_get_contents(output->path, &bytes, &size, NULL) ||
            !g_file_set_contents_full(tc_mirror_place(replay->setting->mirror, output), bytes,
                                      (gssize)size, G_FILE_SET_CONTENTS_NONE, 0666, NULL))
            return FALSE;
    }
    return TRUE;
}

static GPid spawn(Replay *replay, const TcStep *step, GPtrArray *words)
{
    const TcMirror *mirror = replay->setting->mirror;
    g_autofree char *path = own_file(replay, step, LOG_FILE);
    const int log = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (log < 0)
        return tc_fail_with_errno(&replay->error, errno, path);
    g_autofree char *directory = g_strconcat(mirror->root, step->directory, NULL);
    g_auto(GStrv) environment = tc_command_environment(mirror, step);
    g_ptr_array_add(words, NULL);
    GPid child = 0;
    g_autoptr(GError) fault = NULL;
    if (!g_spawn_async_with_fds(directory, (GStrv)words->pdata, environment,
                                G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH, NULL, NULL, &child,
                                -1, log, log, &fault))
        g_propagate_error(&replay->error, g_steal_pointer(&fault));
    close(log);
    return child;
}

static void start(Replay *replay, const TcStep *step)
{
    g_autoptr(GPtrArray) words = tc_command_words(replay->setting, step);
    g_autofree char *stamp = stamp_of(replay, step, words);
    if (is_current(replay, step, stamp)) {
        note_outputs(replay, step);
        return;
    }
    g_autofree char *stamp_path = own_file(replay, step, STAMP_FILE);
    g_unlink(stamp_path);
    TC_EACH (TcStepFile, output, step->outputs)
        g_unlink(tc_mirror_place(replay->setting->mirror, output));
    if (copy_users_outputs(replay, step)) {
        finish(replay, step, stamp);
        return;
    }
    const GPid child = spawn(replay, step, words);
    if (child)
        g_array_append_vals(replay->running, &(Job){step, child, g_steal_pointer(&stamp)}, 1);
}

/* That is no fault of the sources, so it is not TC_BUILD_FAILED. */
static void note_signal(Replay *replay, const TcStep *step, int number)
{
    g_autofree char *name = tc_words_signal(number);
    g_set_error(replay->error ? NULL : &replay->error, TC_ERROR, TC_ERROR_FAILED,
                "%s was ended by %s", basename(step->program), name);
}

/* Whether any job has ended. */
static gboolean reap(Replay *replay)
{
    const guint before = replay->running->len;
    for (guint i = before; i--;) {
        const Job job = g_array_index(replay->running, Job, i);
        int status = 0;
        const pid_t ended = waitpid(job.child, &status, WNOHANG);
        if (!ended)
            continue;
        if (ended > 0 && !status)
            finish(replay, job.step, job.stamp);
        else if (ended > 0 && WIFSIGNALED(status))
            note_signal(replay, job.step, WTERMSIG(status));
        else if (!replay->failed)
            replay->failed = job.step;
        /* It quotes the source. */
        g_autofree char *log = own_file(replay, job.step, LOG_FILE);
        if (job.step != replay->failed)
            g_unlink(log);
        g_free(job.stamp);
        g_array_remove_index_fast(replay->running, i);
    }
    return replay->running->len < before;
}

static guint usable_processors(void)
{
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) ? g_get_num_processors() : (guint)CPU_COUNT(&set);
}

static void report_failure(const Replay *replay, char **log, GError **error)
{
    const TcStep *step = replay->failed;
    g_autofree char *path = own_file(replay, step, LOG_FILE), *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    g_unlink(path);
    GString *words = g_string_new(text);
    g_string_replace(words, replay->setting->mirror->root, "", 0);
    *log = g_string_free(words, FALSE);
    const gboolean compiles = tc_step_has_source(step);
    g_set_error(error, TC_BUILD_ERROR, TC_BUILD_FAILED, "%s could not %s %s",
                basename(step->program), compiles ? "compile" : "link",
                basename((compiles ? tc_step_source(step) : tc_step_product(step))->path));
}

gboolean tc_replay(const TcGraph *graph, const TcReplaySetting *setting, const TcStep **failed,
                   char **log, GError **error)
{
    g_autoptr(GHashTable) digests = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) running = g_array_new(FALSE, FALSE, sizeof(Job));
    g_autoptr(GPtrArray) waiting = g_ptr_array_copy(graph->steps, NULL, NULL);
    Replay replay = {.setting = setting, .digests = digests, .running = running};
    const guint most = usable_processors();
    for (;;) {
        for (guint i = 0;
             i < waiting->len && running->len < most && !replay.failed && !replay.error;)
            if (is_ready(&replay, waiting->pdata[i]))
                start(&replay, g_ptr_array_remove_index(waiting, i));
            else
                i++;
        if (!running->len)
            break;
        while (!reap(&replay))
            g_usleep(POLL_MICROSECONDS);
    }
    *failed = replay.failed;
    if (replay.failed) {
        g_clear_error(&replay.error);
        report_failure(&replay, log, error);
    } else if (replay.error) {
        g_propagate_error(error, g_steal_pointer(&replay.error));
    } else if (waiting->len) {
        g_set_error_literal(error, TC_BUILD_ERROR, TC_BUILD_NOT_SEEN,
                            "the recorded steps need each other's outputs; first run `make clean`");
    } else {
        return TRUE;
    }
    return FALSE;
}
