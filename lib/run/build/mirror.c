#include "lib/run/build/mirror.h"

#include "lib/base/each.h"
#include "lib/base/error.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

#define STEPS_FOLDER ".steps"

/* Nothing is written through a link that an earlier replay left, which may lead outside. */
static void make_folder(const char *path)
{
    if (g_file_test(path, G_FILE_TEST_IS_SYMLINK) || g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_unlink(path);
    g_mkdir(path, 0777);
}

static void make_link(const TcMirror *mirror, const char *path, const char *real)
{
    g_autofree char *target =
        g_strconcat(tc_spy_is_system_path(real) ? "" : mirror->root, real, NULL);
    g_autofree char *old = g_file_read_link(path, NULL);
    if (!g_strcmp0(old, target))
        return;
    g_remove(path);
    /* If it fails, the compiler says which file it cannot find. */
    if (symlink(target, path))
        return;
}

static void make_way(const TcMirror *mirror, const char *spelling, gboolean ends_in_folder)
{
    g_auto(GStrv) parts = g_strsplit(spelling, "/", -1);
    g_autofree char *reached = g_strdup("/");
    for (char **part = parts; *part; part++) {
        if (!**part)
            continue;
        g_autofree char *next = g_canonicalize_filename(*part, reached);
        g_autofree char *here = g_strconcat(mirror->root, next, NULL);
        const gboolean is_folder = part[1] || ends_in_folder;
        char *real = g_file_test(next, G_FILE_TEST_IS_SYMLINK) ? realpath(next, NULL) : NULL;
        g_free(reached);
        reached = real ? real : g_steal_pointer(&next);
        if (real)
            make_link(mirror, here, real);
        if (real && tc_spy_is_system_path(real))
            return;
        if (real)
            make_way(mirror, real, is_folder);
        else if (is_folder)
            make_folder(here);
    }
}

void tc_mirror_make_way(const TcMirror *mirror, const char *spelling)
{
    make_way(mirror, spelling, TRUE);
}

typedef struct {
    TcMirror *mirror;
    const TcBuildLog *record;
    GHashTable *texts;
    GHashTable *spellings; /* of all the copied files */
    GHashTable *owners;    /* from a path here to the digest of the user's file that has it */
    GRegex *absolute_include;
} Copying;

static gboolean redirect_include(const GMatchInfo *match, GString *result, gpointer data)
{
    const Copying *copying = data;
    g_autofree char *head = g_match_info_fetch(match, 1), *path = g_match_info_fetch(match, 2);
    const gboolean is_copied = g_hash_table_contains(copying->spellings, path);
    g_string_append_printf(result, "%s%s%s", head, is_copied ? copying->mirror->root : "", path);
    return FALSE;
}

static GBytes *text_of(const Copying *copying, const TcStepFile *file, GError **error)
{
    GBytes *given = copying->texts ? g_hash_table_lookup(copying->texts, file->path) : NULL;
    g_autoptr(GBytes) text = given ? g_bytes_ref(given) : NULL;
    char *bytes = NULL;
    gsize size = 0;
    if (!text) {
        g_autofree char *path = tc_build_log_text_path(copying->record, file);
        if (!g_file_get_contents(path, &bytes, &size, error))
            return NULL;
        text = g_bytes_new_take(bytes, size);
    }
    /* CMake's unity builds and precompiled headers name files by their full paths. */
    const char *data = g_bytes_get_data(text, &size);
    if (!size || memchr(data, '\0', size) ||
        !g_regex_match_full(copying->absolute_include, data, (gssize)size, 0, 0, NULL, NULL))
        return g_steal_pointer(&text);
    bytes = g_regex_replace_eval(copying->absolute_include, data, (gssize)size, 0, 0,
                                 redirect_include, (gpointer)copying, error);
    return bytes ? g_bytes_new_take(bytes, strlen(bytes)) : NULL;
}

static gboolean write_copy(const Copying *copying, const TcStepFile *file, const char *place,
                           GError **error)
{
    g_autoptr(GBytes) text = text_of(copying, file, error);
    if (!text)
        return FALSE;
    gsize size;
    const char *bytes = g_bytes_get_data(text, &size);
    char digest[TC_SPY_DIGEST_SIZE];
    tc_spy_digest(bytes, size, digest);
    g_hash_table_insert(copying->mirror->digests, g_strdup(place), g_strdup(digest));
    g_autofree char *old =
        g_file_test(place, G_FILE_TEST_IS_SYMLINK) ? NULL : tc_step_digest_of(place);
    return !g_strcmp0(old, digest) ||
           g_file_set_contents_full(
               place, size ? bytes : "", (gssize)size,
               G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0666, error);
}

static char *private_place(const TcMirror *mirror, const TcStepFile *file)
{
    return g_build_filename(g_hash_table_lookup(mirror->folders, file->step), basename(file->path),
                            NULL);
}

/* Its own path, unless a different file had that at another moment of the build. */
static char *claim_place(Copying *copying, const TcStepFile *file, gboolean *is_new)
{
    g_autofree char *place = g_strconcat(copying->mirror->root, file->path, NULL);
    const char *owner = g_hash_table_lookup(copying->owners, place);
    *is_new = g_strcmp0(owner, file->digest) != 0;
    if (owner && *is_new)
        return private_place(copying->mirror, file);
    if (!owner) {
        make_way(copying->mirror, file->path, FALSE);
        g_hash_table_insert(copying->owners, g_strdup(place), file->digest);
    }
    return g_steal_pointer(&place);
}

static gboolean copy_inputs(Copying *copying, const TcStep *step, GHashTable *ways, GError **error)
{
    TC_EACH (TcStepFile, file, step->inputs) {
        if (!tc_graph_is_copied(file))
            continue;
        gboolean is_new;
        char *place = claim_place(copying, file, &is_new);
        g_hash_table_insert(copying->mirror->places, file, place);
        if (is_new && !write_copy(copying, file, place, error))
            return FALSE;
        if (!g_str_equal(file->spelling, file->path) && g_hash_table_add(ways, file->spelling))
            make_way(copying->mirror, file->spelling, FALSE);
    }
    return TRUE;
}

static gboolean place_outputs(Copying *copying, TcStep *step, GHashTable *names, GError **error)
{
    TcMirror *mirror = copying->mirror;
    g_autofree char *name = tc_step_name(step);
    const guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(names, name));
    g_hash_table_insert(names, g_strdup(name), GUINT_TO_POINTER(earlier + 1));
    char *folder = g_strdup_printf("%s/" STEPS_FOLDER "/%s-%u", mirror->root, name, earlier);
    g_hash_table_insert(mirror->folders, step, folder);
    if (g_mkdir_with_parents(folder, 0777))
        return tc_fail_with_errno(error, errno, folder);
    tc_mirror_make_way(mirror, step->directory);
    TC_EACH (TcStepFile, file, step->outputs) {
        gboolean is_new = TRUE;
        g_autofree char *place =
            file->content == TC_SPY_LINKED ? claim_place(copying, file, &is_new) : NULL;
        g_hash_table_insert(mirror->places, file,
                            place && is_new ? g_steal_pointer(&place)
                                            : private_place(mirror, file));
    }
    return TRUE;
}

/* A header that the build no longer reads could hide one that it does. */
static gboolean remove_old_copies(const TcMirror *mirror, GError **error)
{
    g_autofree char *list = g_build_filename(mirror->root, STEPS_FOLDER, "copies", NULL);
    g_autofree char *old = NULL;
    gsize size = 0;
    g_file_get_contents(list, &old, &size, NULL);
    for (gsize at = 0; at < size; at += strlen(old + at) + 1)
        if (tc_spy_is_below(old + at, mirror->root) &&
            !g_hash_table_contains(mirror->digests, old + at))
            g_unlink(old + at);
    g_autoptr(GString) now = g_string_new(NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, mirror->digests);
    for (gpointer path; g_hash_table_iter_next(&each, &path, NULL);)
        g_string_append_len(now, path, (gssize)strlen(path) + 1);
    return g_file_set_contents_full(list, now->str, (gssize)now->len,
                                    G_FILE_SET_CONTENTS_CONSISTENT, 0666, error);
}

static void remove_old_steps(const TcMirror *mirror)
{
    g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTableIter each;
    g_hash_table_iter_init(&each, mirror->folders);
    for (gpointer folder; g_hash_table_iter_next(&each, NULL, &folder);)
        g_hash_table_add(used, folder);
    g_autofree char *home = g_build_filename(mirror->root, STEPS_FOLDER, NULL);
    g_autoptr(GDir) all = g_dir_open(home, 0, NULL);
    for (const char *name; all && (name = g_dir_read_name(all));) {
        g_autofree char *folder = g_build_filename(home, name, NULL);
        g_autoptr(GDir) files =
            g_hash_table_contains(used, folder) ? NULL : g_dir_open(folder, 0, NULL);
        if (!files)
            continue;
        for (const char *file; (file = g_dir_read_name(files));) {
            g_autofree char *path = g_build_filename(folder, file, NULL);
            g_unlink(path);
        }
        g_rmdir(folder);
    }
}

TcMirror *tc_mirror_new(const char *root, const TcBuildLog *record, const TcGraph *graph,
                        GHashTable *texts, GError **error)
{
    g_autoptr(TcMirror) mirror = g_new(TcMirror, 1);
    *mirror = (TcMirror){g_strdup(root), g_hash_table_new_full(NULL, NULL, NULL, g_free),
                         g_hash_table_new_full(NULL, NULL, NULL, g_free),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    g_autoptr(GHashTable) spellings = g_hash_table_new(g_str_hash, g_str_equal),
                          ways = g_hash_table_new(g_str_hash, g_str_equal),
                          owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GRegex) absolute_include =
        g_regex_new("^([ \\t]*#[ \\t]*include[ \\t]*[\"<])(/[^\">\\n]*)",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    Copying copying = {mirror, record, texts, spellings, owners, absolute_include};
    TC_EACH (TcStep, step, graph->steps)
        TC_EACH (TcStepFile, file, step->inputs)
            if (tc_graph_is_copied(file))
                g_hash_table_add(spellings, file->spelling);
    TC_EACH (TcStep, step, graph->steps)
        if (!place_outputs(&copying, step, names, error) ||
            !copy_inputs(&copying, step, ways, error))
            return NULL;
    remove_old_steps(mirror);
    return remove_old_copies(mirror, error) ? g_steal_pointer(&mirror) : NULL;
}

void tc_mirror_free(TcMirror *mirror)
{
    g_free(mirror->root);
    g_hash_table_unref(mirror->folders);
    g_hash_table_unref(mirror->places);
    g_hash_table_unref(mirror->digests);
    g_free(mirror);
}

const char *tc_mirror_place(const TcMirror *mirror, const TcStepFile *file)
{
    return g_hash_table_lookup(mirror->places, file->origin ? file->origin : file);
}

gboolean tc_mirror_is_in_place(const TcMirror *mirror, const TcStepFile *file)
{
    const char *place = tc_mirror_place(mirror, file);
    return place && g_str_equal(place + strlen(mirror->root), file->path);
}
