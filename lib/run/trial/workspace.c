#include "lib/run/trial/workspace.h"

#include "lib/base/each.h"
#include "lib/base/error.h"
#include "lib/run/trial/paths.h"
#include "lib/run/trial/process_tree.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LAST_ERROR_BYTES = 2000, LOCK_TRIES = 100, LOCK_PAUSE_MICROSECONDS = 50000 };

struct TcWorkspace {
    char *scratch;
    char *temporary;   /* the program's TMPDIR */
    char *substitutes; /* a folder of links to them, for the search paths */
    int lock;
    TcPrivateCopy *copy;
    TcSameInput *input;
};

void tc_workspace_free(TcWorkspace *workspace)
{
    g_clear_pointer(&workspace->copy, tc_private_copy_free);
    g_clear_pointer(&workspace->input, tc_same_input_free);
    if (workspace->lock >= 0)
        close(workspace->lock);
    g_free(workspace->scratch);
    g_free(workspace->temporary);
    g_free(workspace->substitutes);
    g_free(workspace);
}

/* An interrupted call's reaper holds the lock until the program is gone, which is worth a wait. */
static gboolean take_lock(TcWorkspace *workspace, GError **error)
{
    g_autofree char *path = g_build_filename(workspace->scratch, "lock", NULL);
    workspace->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (workspace->lock < 0)
        return tc_fail_with_errno(error, errno, path);
    for (int tries = 0; tries < LOCK_TRIES; tries++) {
        if (flock(workspace->lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
            return TRUE;
        g_usleep(LOCK_PAUSE_MICROSECONDS);
    }
    g_set_error(error, TC_ERROR, TC_ERROR_FAILED, "another threadcast is using %s",
                workspace->scratch);
    return FALSE;
}

TcWorkspace *tc_workspace_new(const TcWorkspaceRequest *request, GError **error)
{
    g_autoptr(TcWorkspace) workspace = g_new0(TcWorkspace, 1);
    workspace->lock = -1;
    if (!tc_folder_make(request->scratch, error))
        return NULL;
    char *scratch = workspace->scratch = realpath(request->scratch, NULL);
    if (!scratch) {
        tc_fail_with_errno(error, errno, request->scratch);
        return NULL;
    }
    workspace->temporary = g_build_filename(scratch, "tmp", NULL);
    workspace->substitutes = g_build_filename(scratch, "substitutes", NULL);
    /* The input is first, since the lock would take the place of a closed one. */
    if (!(workspace->input = tc_same_input_new(request->input, scratch, error)) ||
        !take_lock(workspace, error) ||
        !(workspace->copy = tc_private_copy_new(request, scratch, error)))
        return NULL;
    return g_steal_pointer(&workspace);
}

char *tc_workspace_digest(const TcWorkspace *workspace)
{
    g_autofree char *both = g_strconcat(tc_private_copy_digest(workspace->copy),
                                        tc_same_input_digest(workspace->input), NULL);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, both, -1);
}

void tc_trial_outcome_clear(TcTrialOutcome *outcome)
{
    g_free(outcome->stray_file);
    g_free(outcome->last_error);
    *outcome = (TcTrialOutcome){0};
}

/* The links beside it count as its names, since a library is looked for by one of those. */
static gboolean offer_by_name(const TcWorkspace *workspace, const char *path,
                              const char *substitute, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GPtrArray) names = tc_folder_names(folder);
    TC_EACH (char, name, names) {
        g_autofree char *beside = g_build_filename(folder, name, NULL);
        g_autofree char *real = realpath(beside, NULL);
        g_autofree char *link = g_build_filename(workspace->substitutes, name, NULL);
        g_autofree char *found = g_find_program_in_path(name);
        g_autofree char *found_real = found ? realpath(found, NULL) : NULL;
        gboolean hides_another = found_real && strcmp(found_real, path) != 0;
        if (g_strcmp0(real, path) == 0 && !hides_another && symlink(substitute, link) != 0 &&
            errno != EEXIST)
            return tc_fail_with_errno(error, errno, link);
    }
    return TRUE;
}

static gboolean place_substitutes(TcWorkspace *workspace, GHashTable *substitutes, GError **error)
{
    if (!tc_folder_make_empty(workspace->substitutes, error))
        return FALSE;
    if (!substitutes)
        return TRUE;
    GHashTableIter all;
    g_hash_table_iter_init(&all, substitutes);
    for (gpointer path, given; g_hash_table_iter_next(&all, &path, &given);) {
        g_autofree char *substitute = realpath(given, NULL);
        if (!substitute)
            return tc_fail_with_errno(error, errno, given);
        if (!tc_private_copy_substitute(workspace->copy, path, substitute, error) ||
            !offer_by_name(workspace, path, substitute, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean can_precede_path(const char *word, const char *at)
{
    return at == word || strchr("=:,;<>\"' \t\n", at[-1]) || (at == word + 2 && *word == '-');
}

/* Turns the paths in it, as in `/path`, `--x=/path`, `-o/path`, a list or a shell's command. */
static char *turn_word(const TcWorkspace *workspace, const char *word)
{
    const char *original = tc_private_copy_original(workspace->copy);
    GString *turned = g_string_new(NULL);
    for (const char *at = word; *at;) {
        if (*at != '/' || !can_precede_path(word, at)) {
            g_string_append_c(turned, *at++);
            continue;
        }
        /* The directory's own name may hold any character. */
        gsize length = g_str_has_prefix(at, original) ? strlen(original) : 0;
        length += strcspn(at + length, ":,;<>\"' \t\n");
        g_autofree char *path = g_strndup(at, length);
        g_autofree char *in_copy = tc_private_copy_turn(workspace->copy, path);
        g_string_append(turned, in_copy ? in_copy : path);
        at += length;
    }
    return g_string_free(turned, FALSE);
}

static char *turn_argument(const TcWorkspace *workspace, const TcTrial *trial, const char *word)
{
    const char *original = tc_private_copy_original(workspace->copy);
    g_autofree char *path = g_build_filename(*word == '/' ? "/" : original, word, NULL);
    g_autofree char *real = realpath(path, NULL);
    const char *substitute =
        real && trial->substitutes ? g_hash_table_lookup(trial->substitutes, real) : NULL;
    g_autofree char *in_copy = substitute ? tc_private_copy_turn(workspace->copy, real) : NULL;
    return substitute && !in_copy ? g_canonicalize_filename(substitute, NULL)
                                  : turn_word(workspace, word);
}

static GStrv arguments_of(const TcWorkspace *workspace, const TcTrial *trial)
{
    GPtrArray *words = g_ptr_array_new();
    for (char **word = trial->wrapper; word && *word; word++)
        g_ptr_array_add(words, g_strdup(*word));
    for (char **word = trial->arguments; *word; word++)
        g_ptr_array_add(words, turn_argument(workspace, trial, *word));
    g_ptr_array_add(words, NULL);
    return (GStrv)g_ptr_array_free(words, FALSE);
}

static GStrv search_first(GStrv environment, const char *name, const char *folder)
{
    const char *rest = g_environ_getenv(environment, name);
    g_autofree char *list = g_strjoin(":", folder, rest && *rest ? rest : NULL, NULL);
    return g_environ_setenv(environment, name, list, TRUE);
}

static GStrv environment_of(const TcWorkspace *workspace, const TcTrial *trial)
{
    GStrv environment = g_get_environ();
    for (char **setting = environment; *setting; setting++) {
        /* These say where a wrapper keeps its cache, which must last. */
        if (trial->wrapper &&
            (g_str_has_prefix(*setting, "HOME=") || g_str_has_prefix(*setting, "XDG_")))
            continue;
        g_autofree char *given = *setting;
        *setting = turn_word(workspace, given);
    }
    environment = g_environ_setenv(environment, "PWD", tc_private_copy_path(workspace->copy), TRUE);
    environment = g_environ_setenv(environment, "TMPDIR", workspace->temporary, TRUE);
    for (char **setting = trial->settings; setting && *setting; setting++) {
        g_auto(GStrv) parts = g_strsplit(*setting, "=", 2);
        if (parts[0] && parts[1])
            environment = g_environ_setenv(environment, parts[0], parts[1], TRUE);
    }
    /* Even with no substitutes, so that every run has the same environment. */
    if (g_environ_getenv(environment, "PATH"))
        environment = search_first(environment, "PATH", workspace->substitutes);
    return search_first(environment, "LD_LIBRARY_PATH", workspace->substitutes);
}

/* A file for a standard stream. Without a folder it has no name, and goes when it is closed. */
static int open_stream(const TcWorkspace *workspace, const char *folder, const char *name,
                       GError **error)
{
    g_autofree char *path = g_build_filename(folder ? folder : workspace->scratch, name, NULL);
    int file = open(path, O_RDWR | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        tc_fail_with_errno(error, errno, path);
    else if (!folder)
        unlink(path);
    return file;
}

static char *last_lines(int file)
{
    char text[LAST_ERROR_BYTES + 1] = "";
    off_t size = lseek(file, 0, SEEK_END), start = MAX(size - LAST_ERROR_BYTES, 0);
    if (pread(file, text, LAST_ERROR_BYTES, start) <= 0)
        return NULL;
    const char *line_end = start ? strchr(g_strchomp(text), '\n') : NULL;
    return g_strchomp(g_utf8_make_valid(line_end ? line_end + 1 : text, -1));
}

static gboolean run_in_copy(TcWorkspace *workspace, const TcTrial *trial, TcRunFacts *facts,
                            TcTrialOutcome *outcome, GError **error)
{
    g_auto(GStrv) arguments = arguments_of(workspace, trial);
    g_auto(GStrv) environment = environment_of(workspace, trial);
    g_autoptr(TcGuard) guard =
        trial->is_guarded ? tc_guard_new(workspace->copy, workspace->temporary) : NULL;
    int output = open_stream(workspace, trial->outputs, TC_RUN_STANDARD_OUTPUT, error);
    if (output < 0)
        return FALSE;
    int errors =
        trial->shows_errors ? STDERR_FILENO : open_stream(workspace, NULL, "stderr", error);
    TcProcessTree tree = {.arguments = arguments,
                          .environment = environment,
                          .directory = tc_private_copy_path(workspace->copy),
                          .input = workspace->input,
                          .output = output,
                          .errors = errors,
                          .guard = guard,
                          .most_seconds = trial->most_seconds};
    gboolean has_run = errors >= 0 && tc_process_tree_run(&tree, facts, &outcome->seconds, error);
    close(output);
    if (errors >= 0 && !trial->shows_errors) {
        outcome->last_error = last_lines(errors);
        close(errors);
    }
    outcome->status = facts->status;
    outcome->signal = facts->signal;
    outcome->was_ended = facts->was_ended;
    outcome->stray_file = guard ? tc_guard_stray_file(guard) : NULL;
    return has_run;
}

gboolean tc_workspace_run(TcWorkspace *workspace, const TcTrial *trial, TcTrialOutcome *outcome,
                          GError **error)
{
    *outcome = (TcTrialOutcome){0};
    if ((trial->outputs && !tc_folder_make_empty(trial->outputs, error)) ||
        !tc_folder_make_empty(workspace->temporary, error))
        return FALSE;
    TcRunFacts facts = {0};
    if (!place_substitutes(workspace, trial->substitutes, error) ||
        !run_in_copy(workspace, trial, &facts, outcome, error)) {
        tc_private_copy_restore(workspace->copy, NULL, NULL);
        return FALSE;
    }
    return tc_private_copy_restore(workspace->copy, trial->outputs, error) &&
           tc_tree_remove(workspace->temporary, error) &&
           (!trial->outputs || tc_run_facts_write(&facts, trial->outputs, error));
}
