#include "advisor/suggest.h"

#include <string.h>

static gsize edit_distance(const char *first, const char *second)
{
    gsize length = strlen(second);
    g_autofree gsize *row = g_new(gsize, length + 1);
    for (gsize k = 0; k <= length; k++)
        row[k] = k;
    for (gsize i = 0; first[i]; i++) {
        gsize diagonal = row[0]++;
        for (gsize k = 0; k < length; k++) {
            gsize replaced = diagonal + (g_ascii_tolower(first[i]) != second[k]);
            diagonal = row[k + 1];
            row[k + 1] = MIN(replaced, MIN(row[k], diagonal) + 1);
        }
    }
    return row[length];
}

char *tc_suggest(const char *typed, const GPtrArray *words, const char *prefix)
{
    const char *best = NULL;
    gsize least = MAX(strlen(typed) / 3, 2) + 1;
    for (guint i = 0; i < words->len; i++) {
        const char *word = words->pdata[i];
        gsize distance = strlen(typed) >= 3 && strstr(word, typed) ? 1 : edit_distance(typed, word);
        if (distance < least) {
            least = distance;
            best = word;
        }
    }
    return best ? g_strdup_printf("; did you mean '%s%s'?", prefix, best) : g_strdup("");
}

char *tc_suggest_among(const char *typed, const char *const *words)
{
    g_autoptr(GPtrArray) list = g_ptr_array_new();
    for (; *words; words++)
        g_ptr_array_add(list, (gpointer)*words);
    return tc_suggest(typed, list, "");
}
