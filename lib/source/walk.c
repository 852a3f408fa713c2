/* Finds the source files in a directory tree. */
#include "lib/source/file.h"

#include "lib/source/path.h"
#include "lib/source/pattern.h"

/* The last part of the path in an #include or a Fortran INCLUDE line. */
static const char include_expression[] =
    "(?im)^[ \\t]*+(?:#[ \\t]*+)?include[ \\t]*+[\"'<](?:[^\"'>\\n/]*+/)*+([^\"'>\\n]++)";

typedef struct {
    GPtrArray *sources;
    GHashTable *others; /* from a base name to the paths that have it */
    GQueue pending;     /* directories */
} Walk;

static gboolean has_source_suffix(const char *name)
{
    return tc_language_of(name) != TC_LANGUAGE_UNKNOWN ||
           g_regex_match_simple("\\.(inc|fi|fh)$", name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static void add_file(Walk *walk, const char *name, char *path)
{
    GPtrArray *paths =
        has_source_suffix(name) ? walk->sources : g_hash_table_lookup(walk->others, name);
    if (!paths) {
        paths = g_ptr_array_new_with_free_func(g_free);
        g_hash_table_insert(walk->others, g_strdup(name), paths);
    }
    g_ptr_array_add(paths, path);
}

static gboolean list(Walk *walk, const char *directory, GError **error)
{
    g_autoptr(GDir) entries = g_dir_open(directory, 0, error);
    if (!entries)
        return FALSE;
    for (const char *name; (name = g_dir_read_name(entries));) {
        if (name[0] == '.' || tc_path_is_annotation_interface(name))
            continue;
        g_autofree char *path = g_build_filename(directory, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            add_file(walk, name, g_steal_pointer(&path));
        else if (g_file_test(path, G_FILE_TEST_IS_DIR) &&
                 !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            g_queue_push_tail(&walk->pending, g_steal_pointer(&path));
    }
    return TRUE;
}

/* The include path is not known, so every file of that name counts. */
static void add_included(Walk *walk, TcPattern *include, const GString *text)
{
    for (TcSpan span = {0};
         tc_pattern_find(include, text->str, text->len, span.start + span.length);) {
        span = tc_pattern_group(include, 1);
        g_autofree char *name = g_strndup(text->str + span.start, span.length);
        const GPtrArray *paths = g_hash_table_lookup(walk->others, name);
        for (guint i = 0; paths && i < paths->len; i++)
            g_ptr_array_add(walk->sources, g_strdup(paths->pdata[i]));
        g_hash_table_remove(walk->others, name);
    }
}

GPtrArray *tc_source_files_below(const char *directory, GError **error)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) others =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    Walk walk = {sources, others, G_QUEUE_INIT};
    if (!list(&walk, directory, error))
        return NULL;
    while (!g_queue_is_empty(&walk.pending)) {
        g_autofree char *below = g_queue_pop_head(&walk.pending);
        list(&walk, below, NULL);
    }
    g_autoptr(TcPattern) include = tc_pattern_new(include_expression);
    for (guint i = 0; i < sources->len && g_hash_table_size(others); i++) {
        g_autoptr(TcSourceFile) file = tc_source_file_open(sources->pdata[i], NULL);
        if (file)
            add_included(&walk, include, tc_source_file_text(file));
    }
    tc_paths_sort(sources);
    return g_steal_pointer(&sources);
}
