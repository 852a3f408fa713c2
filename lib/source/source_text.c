#include "lib/source/source_text.h"

#include "lib/source/path.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_MEGABYTES = 64, LARGEST_BYTES = LARGEST_MEGABYTES << 20, CHUNK_BYTES = 1 << 14 };

TcSourceText *tc_source_text_new(const char *path, const char *bytes, gsize length)
{
    TcSourceText *text = g_new(TcSourceText, 1);
    *text = (TcSourceText){g_strdup(path), memcpy(g_malloc0(length + 1), bytes, length),
                           (guint)length, g_array_new(FALSE, FALSE, sizeof(guint))};
    for (guint at = 0; at <= length; at++)
        if (!at || bytes[at - 1] == '\n')
            g_array_append_val(text->line_starts, at);
    return text;
}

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

TcSourceText *tc_source_text_read(const char *path, GError **error)
{
    int descriptor = tc_path_open_regular(path, error);
    if (descriptor < 0)
        return NULL;
    g_autoptr(GString) contents = read_contents(descriptor, path, error);
    close(descriptor);
    return contents ? tc_source_text_new(path, contents->str, contents->len) : NULL;
}

void tc_source_text_free(TcSourceText *text)
{
    g_free(text->path);
    g_free(text->bytes);
    g_array_unref(text->line_starts);
    g_free(text);
}

guint tc_source_text_line(const TcSourceText *text, guint offset)
{
    guint low = 0, high = text->line_starts->len;
    while (high - low > 1) {
        guint middle = (low + high) / 2;
        *(g_array_index(text->line_starts, guint, middle) <= offset ? &low : &high) = middle;
    }
    return low + 1;
}

guint tc_source_text_line_start(const TcSourceText *text, guint line)
{
    return line - 1 < text->line_starts->len ? g_array_index(text->line_starts, guint, line - 1)
                                             : text->length;
}

char *tc_source_text_digest(const TcSourceText *text)
{
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)text->bytes,
                                       text->length);
}

guint tc_extent_first_line(TcExtent extent)
{
    return extent.text ? tc_source_text_line(extent.text, extent.start) : 0;
}

guint tc_extent_last_line(TcExtent extent)
{
    return extent.text ? tc_source_text_line(extent.text, MAX(extent.end, extent.start + 1) - 1)
                       : 0;
}

char *tc_extent_copy_text(TcExtent extent)
{
    return extent.text ? g_strndup(extent.text->bytes + extent.start, extent.end - extent.start)
                       : g_strdup("");
}
