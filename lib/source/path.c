#include "lib/source/path.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

void tc_path_set_read_error(const char *path, GError **error)
{
    const int cause = errno;
    g_autofree char *shown = g_filename_display_name(path);
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(cause), "cannot read %s: %s", shown,
                g_strerror(cause));
}

int tc_path_open_regular(const char *path, GError **error)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        g_autofree char *shown = g_filename_display_name(path);
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s is not a regular file", shown);
        return -1;
    }
    /* O_NONBLOCK covers a FIFO that has taken the file's place since. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (descriptor < 0)
        tc_path_set_read_error(path, error);
    return descriptor;
}

gboolean tc_path_is_annotation_interface(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    return g_str_equal(name, "advisor-annotate.h") ||
           g_ascii_strcasecmp(name, "advisor_annotate.f90") == 0;
}

gboolean tc_path_is_in_place(const char *path)
{
    return g_path_is_absolute(path) && g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

const char *tc_path_shorter_tail(const char *path)
{
    return *path ? strchr(path + 1, '/') : NULL;
}

static int compare_paths(gconstpointer left, gconstpointer right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

void tc_paths_sort(GPtrArray *paths)
{
    g_ptr_array_sort(paths, compare_paths);
}
