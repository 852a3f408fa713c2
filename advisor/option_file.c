#include "advisor/option_file.h"

#include "advisor/command.h"

#include <string.h>

/* Windows programs may start a file with a byte order mark, and PowerShell writes UTF-16. */
static char *read_text(const char *path, GError **error)
{
    static const char utf8_mark[] = "\xef\xbb\xbf";
    g_autofree char *text = NULL;
    g_autoptr(GError) cause = NULL;
    gsize length;
    if (g_file_get_contents(path, &text, &length, &cause) &&
        (g_str_has_prefix(text, "\xff\xfe") || g_str_has_prefix(text, "\xfe\xff"))) {
        g_autofree char *wide = text;
        text = g_convert(wide, (gssize)length, "UTF-8", "UTF-16", NULL, &length, &cause);
    }
    if (!text || strlen(text) != length) {
        tc_usage_error(error, "%s", cause ? cause->message : "it is not a text file");
        return NULL;
    }
    return g_strdup(text + (g_str_has_prefix(text, utf8_mark) ? strlen(utf8_mark) : 0));
}

GStrv tc_option_file_words(const char *path, GError **error)
{
    g_autofree char *text = read_text(path, error);
    if (!text)
        return NULL;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    GPtrArray *words = g_ptr_array_new();
    for (char **line = lines; *line; line++) {
        char *word = g_strstrip(*line), *after_name = word + strcspn(word, "= \t");
        if (*word == '-' && g_ascii_isspace(*after_name)) {
            *after_name = '=';
            g_strchug(after_name + 1);
        }
        if (*word)
            g_ptr_array_add(words, g_strdup(word));
    }
    g_ptr_array_add(words, NULL);
    return (GStrv)g_ptr_array_free(words, FALSE);
}
