#include "lib/run/trial/private_copy.h"

#include "lib/base/each.h"
#include "lib/base/error.h"
#include "lib/run/trial/paths.h"
#include "lib/run/trial/run_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

static const char *const version_control[] = {".git", ".hg", ".svn", ".bzr", ".jj", "CVS", NULL};

typedef struct {
    char *name; /* relative */
    struct stat original, copied;
    gboolean is_in_place, is_changed, is_substituted;
} Entry;

struct TcPrivateCopy {
    char *original, *mirror, *path, *digest;
    GPtrArray *left_out;
    GPtrArray *entries;     /* each folder before what it holds */
    GHashTable *by_name;    /* the same */
    GPtrArray *substituted; /* the user's paths */
};

static void entry_free(gpointer data)
{
    Entry *entry = data;
    g_free(entry->name);
    g_free(entry);
}

void tc_private_copy_free(TcPrivateCopy *copy)
{
    tc_tree_remove(copy->mirror, NULL);
    g_free(copy->original);
    g_free(copy->mirror);
    g_free(copy->path);
    g_free(copy->digest);
    g_ptr_array_unref(copy->left_out);
    g_hash_table_unref(copy->by_name);
    g_ptr_array_unref(copy->entries);
    g_ptr_array_unref(copy->substituted);
    g_free(copy);
}

const char *tc_private_copy_original(const TcPrivateCopy *copy)
{
    return copy->original;
}

const char *tc_private_copy_path(const TcPrivateCopy *copy)
{
    return copy->path;
}

const char *tc_private_copy_mirror(const TcPrivateCopy *copy)
{
    return copy->mirror;
}

const char *tc_private_copy_digest(const TcPrivateCopy *copy)
{
    return copy->digest;
}

static gboolean is_copied(const TcPrivateCopy *copy, const char *path)
{
    TC_EACH (char, left, copy->left_out)
        if (tc_file_is_within(path, left) && !tc_file_is_within(copy->original, left))
            return FALSE;
    return tc_file_is_within(path, copy->original);
}

char *tc_private_copy_turn(const TcPrivateCopy *copy, const char *path)
{
    if (*path != '/')
        return NULL;
    /* The shortest start of it that leads inside is turned, since the rest need not exist yet. */
    for (const char *end = path; *end;) {
        end = strchrnul(end + 1, '/');
        g_autofree char *start = g_strndup(path, end - path), *real = tc_path_resolve(start);
        if (!real)
            break;
        if (tc_file_is_within(real, copy->original)) {
            g_autofree char *whole = g_strconcat(real, end, NULL);
            g_autofree char *plain = g_canonicalize_filename(whole, NULL);
            return is_copied(copy, plain) ? g_strconcat(copy->mirror, whole, NULL) : NULL;
        }
    }
    return NULL;
}

static gboolean make_link(const char *target, const char *path, GError **error)
{
    return symlink(target, path) == 0 || tc_fail_with_errno(error, errno, path);
}

/* Makes the mirror's `folder` a real one, with links to what the user's holds. */
static gboolean mirror_folder(const TcPrivateCopy *copy, const char *folder, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(folder);
    g_autofree char *place = g_build_filename(copy->mirror, folder[1] ? folder : NULL, NULL);
    if (folder[1] && !mirror_folder(copy, parent, error))
        return FALSE;
    struct stat status;
    if (lstat(place, &status) == 0 && S_ISDIR(status.st_mode))
        return TRUE;
    if (!tc_folder_make_empty(place, error))
        return FALSE;
    g_autoptr(GPtrArray) names = tc_folder_names(folder);
    TC_EACH (char, name, names) {
        g_autofree char *real = g_build_filename(folder, name, NULL);
        g_autofree char *link = g_build_filename(place, name, NULL);
        g_autofree char *turned = tc_private_copy_turn(copy, real);
        if (!make_link(turned ? turned : real, link, error))
            return FALSE;
    }
    return TRUE;
}

static void list_entries(TcPrivateCopy *copy, const char *name)
{
    g_autofree char *path = g_build_filename(copy->original, name, NULL);
    struct stat status;
    if (!is_copied(copy, path) || lstat(path, &status) != 0 ||
        !(S_ISDIR(status.st_mode) || S_ISLNK(status.st_mode) || S_ISFIFO(status.st_mode) ||
          (S_ISREG(status.st_mode) && access(path, R_OK) == 0)))
        return;
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){.name = g_strdup(name), .original = status};
    g_ptr_array_add(copy->entries, entry);
    g_hash_table_insert(copy->by_name, entry->name, entry);
    if (!S_ISDIR(status.st_mode))
        return;
    g_autoptr(GPtrArray) names = tc_folder_names(path);
    TC_EACH (char, inner, names) {
        g_autofree char *inner_name = g_build_filename(name, inner, NULL);
        if (!g_strv_contains(version_control, inner))
            list_entries(copy, inner_name);
    }
}

static char *digest_of(const TcPrivateCopy *copy, const TcWorkspaceRequest *request)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    TC_EACH (Entry, entry, copy->entries) {
        g_autofree char *path = g_build_filename(copy->original, entry->name, NULL);
        struct stat status;
        if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
            (request->is_data && !request->is_data(path, request->data)))
            continue;
        gint64 facts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
        g_checksum_update(sum, (const guchar *)entry->name, strlen(entry->name) + 1);
        g_checksum_update(sum, (const guchar *)facts, sizeof facts);
    }
    return g_strdup(g_checksum_get_string(sum));
}

static gboolean check_room(const TcPrivateCopy *copy, const char *scratch, GError **error)
{
    guint64 bytes = 0;
    const Entry *largest = NULL;
    TC_EACH (Entry, entry, copy->entries) {
        if (!S_ISREG(entry->original.st_mode))
            continue;
        bytes += entry->original.st_size;
        if (!largest || entry->original.st_size > largest->original.st_size)
            largest = entry;
    }
    struct statvfs disk;
    if (!largest || statvfs(scratch, &disk) != 0 || !disk.f_blocks ||
        bytes <= (guint64)disk.f_bavail * disk.f_frsize)
        return TRUE;
    g_autofree char *path = g_build_filename(copy->original, largest->name, NULL);
    if (tc_file_can_clone(path, scratch))
        return TRUE;
    g_autofree char *needed = g_format_size(bytes);
    g_autofree char *room = g_format_size((guint64)disk.f_bavail * disk.f_frsize);
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOSPC,
                "a private copy of %s needs %s, and %s has %s free; its largest file is %s",
                copy->original, needed, scratch, room, largest->name);
    return FALSE;
}

static gboolean has_same_contents(const struct stat *a, const struct stat *b)
{
    return a->st_ino == b->st_ino && a->st_mode == b->st_mode && a->st_size == b->st_size &&
           a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

static gboolean copy_link(const TcPrivateCopy *copy, const char *from, const char *to,
                          GError **error)
{
    g_autofree char *target = g_file_read_link(from, error);
    if (!target)
        return FALSE;
    g_autofree char *real = *target == '/' || strstr(target, "..") ? tc_path_resolve(from) : NULL;
    g_autofree char *turned = tc_private_copy_turn(copy, real ? real : target);
    return make_link(turned ? turned : target, to, error);
}

static gboolean put_in_place(const TcPrivateCopy *copy, Entry *entry, GError **error)
{
    g_autofree char *from = g_build_filename(copy->original, entry->name, NULL);
    g_autofree char *to = g_build_filename(copy->path, entry->name, NULL);
    mode_t mode = entry->original.st_mode;
    gboolean is_made = S_ISREG(mode)   ? tc_file_copy(from, to, error)
                       : S_ISLNK(mode) ? copy_link(copy, from, to, error)
                       : S_ISDIR(mode) ? tc_folder_make(to, error)
                                       : mkfifo(to, mode & ACCESSPERMS) == 0 ||
                                             tc_fail_with_errno(error, errno, to);
    return is_made && (lstat(to, &entry->copied) == 0 || tc_fail_with_errno(error, errno, to));
}

/* Last, since filling a folder changes its time. It stays writable, to be restored. */
static void date_folders(const TcPrivateCopy *copy)
{
    TC_EACH (Entry, entry, copy->entries) {
        if (!S_ISDIR(entry->original.st_mode))
            continue;
        g_autofree char *path = g_build_filename(copy->path, entry->name, NULL);
        chmod(path, (entry->original.st_mode & ACCESSPERMS) | S_IRWXU);
        utimensat(AT_FDCWD, path,
                  (struct timespec[]){entry->original.st_atim, entry->original.st_mtim}, 0);
    }
}

static gboolean fill(TcPrivateCopy *copy, const char *scratch, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(copy->original);
    if (!tc_tree_remove(copy->mirror, error) || !check_room(copy, scratch, error) ||
        !mirror_folder(copy, parent, error) || !tc_tree_remove(copy->path, error))
        return FALSE;
    TC_EACH (Entry, entry, copy->entries)
        if (!put_in_place(copy, entry, error))
            return FALSE;
    date_folders(copy);
    return TRUE;
}

TcPrivateCopy *tc_private_copy_new(const TcWorkspaceRequest *request, const char *scratch,
                                   GError **error)
{
    g_autofree char *original = realpath(request->directory, NULL);
    if (!original || !g_file_test(original, G_FILE_TEST_IS_DIR)) {
        tc_fail_with_errno(error, original ? ENOTDIR : errno, request->directory);
        return NULL;
    }
    if (!original[1] || tc_file_is_within(original, scratch)) {
        g_set_error(error, TC_ERROR, TC_ERROR_USAGE,
                    "%s cannot be copied; run the program from a directory of its own", original);
        return NULL;
    }
    TcPrivateCopy *copy = g_new0(TcPrivateCopy, 1);
    copy->original = g_steal_pointer(&original);
    copy->mirror = g_build_filename(scratch, "mirror", NULL);
    copy->path = g_strconcat(copy->mirror, copy->original, NULL);
    copy->left_out = g_ptr_array_new_with_free_func(g_free);
    copy->entries = g_ptr_array_new_with_free_func(entry_free);
    copy->by_name = g_hash_table_new(g_str_hash, g_str_equal);
    copy->substituted = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(copy->left_out, g_strdup(scratch));
    for (const char *const *left = request->left_out; left && *left; left++)
        g_ptr_array_add(copy->left_out, g_strdup(*left));
    list_entries(copy, "");
    copy->digest = digest_of(copy, request);
    if (!fill(copy, scratch, error))
        g_clear_pointer(&copy, tc_private_copy_free);
    return copy;
}

static Entry *entry_at(const TcPrivateCopy *copy, const char *path)
{
    gsize length = strlen(copy->original);
    return tc_file_is_within(path, copy->original) && path[length]
               ? g_hash_table_lookup(copy->by_name, path + length + 1)
               : NULL;
}

gboolean tc_private_copy_substitute(TcPrivateCopy *copy, const char *path, const char *substitute,
                                    GError **error)
{
    g_autofree char *place = g_strconcat(copy->mirror, path, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    Entry *entry = entry_at(copy, path);
    if (entry)
        entry->is_substituted = TRUE;
    else if (tc_file_is_within(path, copy->original))
        return TRUE; /* it was left out, so no relative path leads to it */
    else if (!mirror_folder(copy, folder, error))
        return FALSE;
    g_ptr_array_add(copy->substituted, g_strdup(path));
    return tc_tree_remove(place, error) && make_link(substitute, place, error);
}

static char *place_in(const char *outputs, const char *part, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(outputs, part, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    return tc_folder_make(folder, error) ? g_steal_pointer(&path) : NULL;
}

static gboolean keep_output(const char *path, const struct stat *status, const char *outputs,
                            const char *name, GError **error)
{
    g_autofree char *kept = place_in(outputs, TC_RUN_FILES, name, error);
    if (!kept)
        return FALSE;
    if (S_ISLNK(status->st_mode)) {
        g_autofree char *target = g_file_read_link(path, error);
        return target && g_file_set_contents(kept, target, -1, error);
    }
    /* Another name for it may be in the copy, or be the user's. */
    if (status->st_nlink > 1)
        return tc_file_copy(path, kept, error);
    chmod(path, S_IRUSR | S_IWUSR);
    return rename(path, kept) == 0 || tc_file_copy(path, kept, error);
}

/* Leaves only what is as it was copied, and marks that. */
static gboolean take_changes(TcPrivateCopy *copy, const char *name, const char *outputs,
                             GError **error)
{
    g_autofree char *path = g_build_filename(copy->path, name, NULL);
    Entry *entry = g_hash_table_lookup(copy->by_name, name);
    struct stat status;
    if (lstat(path, &status) != 0)
        return TRUE;
    if (S_ISDIR(status.st_mode)) {
        chmod(path, S_IRWXU);
        g_autoptr(GPtrArray) names = tc_folder_names(path);
        TC_EACH (char, inner, names) {
            g_autofree char *inner_name = g_build_filename(name, inner, NULL);
            if (!take_changes(copy, inner_name, outputs, error))
                return FALSE;
        }
        if (entry && S_ISDIR(entry->original.st_mode))
            return entry->is_in_place = TRUE;
    } else if (entry && has_same_contents(&status, &entry->copied)) {
        return entry->is_in_place = TRUE;
    } else if (outputs && (S_ISREG(status.st_mode) || S_ISLNK(status.st_mode)) &&
               !(entry && entry->is_substituted)) {
        if (!keep_output(path, &status, outputs, name, error))
            return FALSE;
        if (entry)
            entry->is_changed = TRUE;
    }
    return tc_tree_remove(path, error);
}

static gboolean put_back(const TcPrivateCopy *copy, Entry *entry, const char *outputs,
                         GError **error)
{
    mode_t mode = entry->original.st_mode;
    if (outputs && !entry->is_changed && !entry->is_substituted &&
        (S_ISREG(mode) || S_ISLNK(mode))) {
        g_autofree char *note = place_in(outputs, TC_RUN_DELETED, entry->name, error);
        if (!note || !g_file_set_contents(note, "", 0, error))
            return FALSE;
    }
    g_autofree char *path = g_build_filename(copy->original, entry->name, NULL);
    struct stat now;
    if (S_ISREG(mode) && !entry->is_substituted &&
        (lstat(path, &now) != 0 || !has_same_contents(&now, &entry->original))) {
        g_set_error(error, TC_ERROR, TC_ERROR_FAILED,
                    "%s has changed since it was copied, so the runs would not start alike", path);
        return FALSE;
    }
    return put_in_place(copy, entry, error);
}

gboolean tc_private_copy_restore(TcPrivateCopy *copy, const char *outputs, GError **error)
{
    TC_EACH (Entry, entry, copy->entries)
        entry->is_in_place = entry->is_changed = FALSE;
    if (!take_changes(copy, "", outputs, error))
        return FALSE;
    TC_EACH (Entry, entry, copy->entries) {
        if (!entry->is_in_place && !put_back(copy, entry, outputs, error))
            return FALSE;
        entry->is_substituted = FALSE;
    }
    date_folders(copy);
    TC_EACH (char, path, copy->substituted) {
        g_autofree char *place = g_strconcat(copy->mirror, path, NULL);
        if (!entry_at(copy, path) &&
            !(tc_tree_remove(place, error) && make_link(path, place, error)))
            return FALSE;
    }
    g_ptr_array_set_size(copy->substituted, 0);
    return TRUE;
}
