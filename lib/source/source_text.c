#include "lib/source/source_text.h"

#include "lib/source/path.h"

#include <string.h>
#include <unistd.h>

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

TcSourceText *tc_source_text_read(const char *path, GError **error)
{
    int descriptor = tc_path_open_regular(path, error);
    if (descriptor < 0)
        return NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(descriptor, FALSE, error);
    close(descriptor);
    gsize length = file ? g_mapped_file_get_length(file) : 0;
    return file ? tc_source_text_new(path, length ? g_mapped_file_get_contents(file) : "", length)
                : NULL;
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
