#include "lib/source/compilation.h"

#include <stdlib.h>

struct TcSourceTexts {
    GHashTable *by_path; /* under every spelling; NULL for a file that cannot be read */
    GPtrArray *all;
};

TcSourceTexts *tc_source_texts_new(void)
{
    TcSourceTexts *texts = g_new(TcSourceTexts, 1);
    *texts = (TcSourceTexts){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                             g_ptr_array_new_with_free_func((GDestroyNotify)tc_source_text_free)};
    return texts;
}

void tc_source_texts_free(TcSourceTexts *texts)
{
    g_hash_table_unref(texts->by_path);
    g_ptr_array_unref(texts->all);
    g_free(texts);
}

const TcSourceText *tc_source_texts_get(TcSourceTexts *texts, const char *path)
{
    gpointer text = NULL;
    if (g_hash_table_lookup_extended(texts->by_path, path, NULL, &text))
        return text;
    g_autofree char *real = realpath(path, NULL);
    if (real && !g_str_equal(real, path))
        text = (gpointer)tc_source_texts_get(texts, real);
    else if (real && (text = tc_source_text_read(real, NULL)))
        g_ptr_array_add(texts->all, text);
    g_hash_table_insert(texts->by_path, g_strdup(path), text);
    return text;
}

TcCompilation *tc_compilation_new(const char *path, const char *directory, const char *const *flags,
                                  TcDialect dialect, const char *producer)
{
    TcCompilation *compilation = g_new(TcCompilation, 1);
    *compilation = (TcCompilation){g_strdup(path), g_strdup(directory),
                                   flags ? g_strdupv((GStrv)flags) : g_new0(char *, 1), dialect,
                                   g_strdup(producer)};
    return compilation;
}

void tc_compilation_free(TcCompilation *compilation)
{
    g_free(compilation->path);
    g_free(compilation->directory);
    g_strfreev(compilation->flags);
    g_free(compilation->producer);
    g_free(compilation);
}
