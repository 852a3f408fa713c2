#include "lib/source/includes.h"

#include "lib/source/path.h"

#include <string.h>

typedef struct {
    TcSourceTexts *texts;
    GPtrArray *directories, *found;
    GHashTable *seen;
    TcHeaderSeeker *seek;
    gpointer data;
} Search;

static gboolean add_file(Search *search, const char *directory, const char *name)
{
    g_autofree char *path =
        g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(directory, name, NULL);
    const TcSourceText *text = tc_source_texts_get(search->texts, path);
    if (text && !tc_path_is_annotation_interface(path) &&
        g_hash_table_add(search->seen, (gpointer)text))
        g_ptr_array_add(search->found, (gpointer)text);
    return text != NULL;
}

static void add_header(Search *search, const char *home, const char *name, gboolean is_quoted)
{
    if (is_quoted && add_file(search, home, name))
        return;
    for (guint i = 0; i < search->directories->len; i++)
        if (add_file(search, search->directories->pdata[i], name))
            return;
    char *directory = search->seek ? search->seek(name, is_quoted, search->data) : NULL;
    if (directory) {
        g_ptr_array_add(search->directories, directory);
        add_file(search, directory, name);
    }
}

static void add_headers_of(Search *search, const TcSourceText *text)
{
    g_autofree char *home = g_path_get_dirname(text->path);
    for (guint line = 1; line <= text->line_starts->len; line++) {
        const char *at = text->bytes + tc_source_text_line_start(text, line);
        at += strspn(at, " \t");
        if (*at != '#')
            continue;
        at += 1 + strspn(at + 1, " \t");
        if (strncmp(at, "include", strlen("include")) != 0)
            continue;
        at += strlen("include");
        at += strspn(at, " \t");
        if (*at != '"' && *at != '<')
            continue;
        g_autofree char *name = g_strndup(at + 1, strcspn(at + 1, "\">\n"));
        add_header(search, home, name, *at == '"');
    }
}

GPtrArray *tc_compilation_texts(const TcCompilation *compilation, TcSourceTexts *texts,
                                TcHeaderSeeker *seek, gpointer data)
{
    g_autoptr(GPtrArray) directories = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Search search = {texts, directories, g_ptr_array_new(), seen, seek, data};
    add_file(&search, compilation->directory, compilation->path);
    for (char **flag = compilation->flags; *flag; flag++) {
        const char *option = g_str_has_prefix(*flag, "-iquote") ? "-iquote" : "-I";
        if (g_str_equal(*flag, "-include") && flag[1])
            add_file(&search, compilation->directory, flag[1]);
        if (!g_str_has_prefix(*flag, option))
            continue;
        const char *directory = g_str_equal(*flag, option) ? flag[1] : *flag + strlen(option);
        if (directory)
            g_ptr_array_add(directories,
                            g_canonicalize_filename(directory, compilation->directory));
    }
    for (guint i = 0; i < search.found->len; i++)
        add_headers_of(&search, search.found->pdata[i]);
    return search.found;
}
