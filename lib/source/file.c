#include "lib/source/file.h"

#include "lib/source/scanner.h"
#include "lib/source/source_text.h"
#include "lib/source/text.h"

#include <string.h>

struct TcSourceFile {
    GString *text;
    TcLanguage language;
    GArray *line_ends; /* guint32 offsets of each \n */
    GPtrArray *annotations;
    GArray *declarations; /* an offset in each line that names the header or the module */
};

static GArray *find_declarations(const char *text)
{
    static const char stem[] = "advisor", rest[] = "annotate";
    GArray *offsets = g_array_new(FALSE, FALSE, sizeof(guint));
    for (const char *at = text; (at = strcasestr(at, stem));) {
        at += strlen(stem);
        if ((*at == '-' || *at == '_') && g_ascii_strncasecmp(at + 1, rest, strlen(rest)) == 0) {
            g_array_append_val(offsets, (guint){at - text});
            at = strchrnul(at, '\n');
        }
    }
    return offsets;
}

TcSourceFile *tc_source_file_open(const char *path, GError **error)
{
    g_autoptr(TcSourceText) contents = tc_source_text_read(path, error);
    if (!contents)
        return NULL;

    TcSourceFile *file = g_new0(TcSourceFile, 1);
    file->text = tc_text_normalize(contents->bytes, contents->length);
    file->language = tc_language_of_text(path, file->text);
    file->annotations = tc_scan_text(contents->bytes, contents->length, file->language, path);
    file->declarations = find_declarations(file->text->str);
    file->line_ends = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 at = 0; at < file->text->len; at++)
        if (file->text->str[at] == '\n')
            g_array_append_val(file->line_ends, at);
    return file;
}

void tc_source_file_free(TcSourceFile *file)
{
    if (!file)
        return;
    g_string_free(file->text, TRUE);
    g_array_unref(file->line_ends);
    g_array_unref(file->declarations);
    g_ptr_array_unref(file->annotations);
    g_free(file);
}

TcLanguage tc_source_file_language(const TcSourceFile *file)
{
    return file->language;
}

const GPtrArray *tc_source_file_annotations(const TcSourceFile *file)
{
    return file->annotations;
}

guint tc_source_file_annotation_from(const TcSourceFile *file, guint line)
{
    guint low = 0, high = file->annotations->len;
    while (low < high) {
        const guint middle = low + (high - low) / 2;
        if (((const TcAnnotation *)file->annotations->pdata[middle])->last_line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

guint tc_source_file_declarations_before(const TcSourceFile *file, guint line)
{
    guint count = 0, lines = MIN(MAX(line, 1) - 1, file->line_ends->len),
          end = lines ? g_array_index(file->line_ends, guint32, lines - 1) : 0;
    while (count < file->declarations->len && g_array_index(file->declarations, guint, count) < end)
        count++;
    return count;
}

const GString *tc_source_file_text(const TcSourceFile *file)
{
    return file->text;
}

char *tc_source_file_line(const TcSourceFile *file, guint number)
{
    if (number == 0 || number > file->line_ends->len)
        return NULL;
    guint32 start = number > 1 ? g_array_index(file->line_ends, guint32, number - 2) + 1 : 0;
    guint32 end = g_array_index(file->line_ends, guint32, number - 1);
    return g_utf8_make_valid(file->text->str + start, end - start);
}
