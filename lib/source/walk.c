/* Finds the source files in a directory tree. */
#include "lib/source/file.h"

#include "lib/source/path.h"
#include "lib/source/scanner.h"

static gboolean is_source_file(const char *path)
{
    return tc_language_of(path) != TC_LANGUAGE_UNKNOWN && !tc_path_is_annotation_interface(path) &&
           g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static gboolean list(const char *directory, GPtrArray *files, GQueue *pending, GError **error)
{
    g_autoptr(GDir) entries = g_dir_open(directory, 0, error);
    if (!entries)
        return FALSE;
    for (const char *name; (name = g_dir_read_name(entries));) {
        if (name[0] == '.')
            continue;
        g_autofree char *path = g_build_filename(directory, name, NULL);
        if (is_source_file(path))
            g_ptr_array_add(files, g_steal_pointer(&path));
        else if (g_file_test(path, G_FILE_TEST_IS_DIR) &&
                 !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            g_queue_push_tail(pending, g_steal_pointer(&path));
    }
    return TRUE;
}

GPtrArray *tc_source_files_below(const char *directory, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    GQueue pending = G_QUEUE_INIT;
    if (!list(directory, files, &pending, error))
        return NULL;
    while (!g_queue_is_empty(&pending)) {
        g_autofree char *below = g_queue_pop_head(&pending);
        list(below, files, &pending, NULL);
    }
    tc_paths_sort(files);
    return g_steal_pointer(&files);
}
