#include "lib/run/trial/paths.h"

#include "lib/base/each.h"
#include "lib/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40, COPY_BYTES = 1 << 30 };

gboolean tc_file_is_within(const char *path, const char *folder)
{
    gsize length = strlen(folder);
    return strncmp(path, folder, length) == 0 &&
           (length == 1 || path[length] == '/' || !path[length]);
}

char *tc_path_resolve_folder(const char *path)
{
    g_autofree char *whole = g_strdup(path);
    for (gsize length = strlen(whole); length > 1 && whole[length - 1] == '/';)
        whole[--length] = '\0';
    g_autofree char *folder = g_path_get_dirname(whole), *name = g_path_get_basename(whole);
    g_autofree char *real = realpath(folder, NULL);
    return real ? g_canonicalize_filename(name, real) : NULL;
}

char *tc_path_resolve(const char *path)
{
    g_autofree char *at = tc_path_resolve_folder(path);
    for (int links = 0; at && links < MOST_LINKS; links++) {
        g_autofree char *target = g_file_read_link(at, NULL);
        if (!target)
            return g_steal_pointer(&at);
        g_autofree char *folder = g_path_get_dirname(at);
        g_autofree char *next = g_build_filename(*target == '/' ? "/" : folder, target, NULL);
        g_free(at);
        at = tc_path_resolve_folder(next);
    }
    return NULL;
}

static int by_name(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *tc_folder_names(const char *folder)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, by_name);
    return names;
}

gboolean tc_tree_remove(const char *path, GError **error)
{
    if (unlink(path) == 0 || errno == ENOENT)
        return TRUE;
    if (errno != EISDIR)
        return tc_fail_with_errno(error, errno, path);
    chmod(path, S_IRWXU);
    g_autoptr(GPtrArray) names = tc_folder_names(path);
    TC_EACH (char, name, names) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        if (!tc_tree_remove(inner, error))
            return FALSE;
    }
    return rmdir(path) == 0 || tc_fail_with_errno(error, errno, path);
}

gboolean tc_folder_make(const char *folder, GError **error)
{
    return g_mkdir_with_parents(folder, S_IRWXU) == 0 || tc_fail_with_errno(error, errno, folder);
}

gboolean tc_folder_make_empty(const char *folder, GError **error)
{
    return tc_tree_remove(folder, error) && tc_folder_make(folder, error);
}

static gboolean copy_bytes(int from, int to)
{
    if (ioctl(to, FICLONE, from) == 0)
        return TRUE;
    while (copy_file_range(from, NULL, to, NULL, COPY_BYTES, 0) > 0)
        continue;
    /* That does not cross file systems. This goes on from wherever it stopped. */
    ssize_t sent;
    while ((sent = sendfile(to, from, NULL, COPY_BYTES)) > 0)
        continue;
    return sent == 0;
}

gboolean tc_file_copy(const char *from, const char *to, GError **error)
{
    int source = open(from, O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return tc_fail_with_errno(error, errno, from);
    struct stat status;
    int copy = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    gboolean is_copied = copy >= 0 && fstat(source, &status) == 0 && copy_bytes(source, copy) &&
                         fchmod(copy, (status.st_mode & ACCESSPERMS) | S_IRUSR) == 0 &&
                         futimens(copy, (struct timespec[]){status.st_atim, status.st_mtim}) == 0;
    if (copy >= 0 && close(copy) != 0)
        is_copied = FALSE;
    int cause = errno;
    close(source);
    return is_copied || tc_fail_with_errno(error, cause, to);
}

gboolean tc_file_can_clone(const char *from, const char *folder)
{
    int source = open(from, O_RDONLY | O_CLOEXEC);
    int copy = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, S_IRUSR | S_IWUSR);
    gboolean can = source >= 0 && copy >= 0 && ioctl(copy, FICLONE, source) == 0;
    if (source >= 0)
        close(source);
    if (copy >= 0)
        close(copy);
    return can;
}
