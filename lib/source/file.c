#include "lib/source/file.h"

#include "lib/source/path.h"
#include "lib/source/scanner.h"
#include "lib/source/text.h"

#include <errno.h>
#include <unistd.h>

enum { LARGEST_MEGABYTES = 64, LARGEST_BYTES = LARGEST_MEGABYTES << 20, CHUNK_BYTES = 1 << 14 };

struct TcSourceFile {
    GString *text;
    TcLanguage language;
    GArray *line_ends; /* guint32 offsets of each \n */
    GPtrArray *annotations;
};

/* It counts what it reads, since a file may grow, or misreport its size. */
static GString *read_contents(int descriptor, const char *path, GError **error)
{
    g_autoptr(GString) contents = g_string_new(NULL);
    while (contents->len <= LARGEST_BYTES) {
        char chunk[CHUNK_BYTES];
        ssize_t count = read(descriptor, chunk, sizeof chunk);
        if (count == 0)
            return g_steal_pointer(&contents);
        if (count > 0) {
            g_string_append_len(contents, chunk, count);
        } else if (errno != EINTR) {
            tc_path_set_read_error(path, error);
            return NULL;
        }
    }
    g_autofree char *shown = g_filename_display_name(path);
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                "%s is too large for a source file: the limit is %d MB", shown, LARGEST_MEGABYTES);
    return NULL;
}

TcSourceFile *tc_source_file_open(const char *path, GError **error)
{
    int descriptor = tc_path_open_regular(path, error);
    if (descriptor < 0)
        return NULL;
    g_autoptr(GString) contents = read_contents(descriptor, path, error);
    close(descriptor);
    if (!contents)
        return NULL;

    TcSourceFile *file = g_new0(TcSourceFile, 1);
    file->text = tc_text_normalize(contents->str, contents->len);
    file->language = tc_language_of_text(path, file->text);
    file->annotations = tc_scan_text(contents->str, contents->len, file->language, path);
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
