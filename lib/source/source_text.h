/* A source file's bytes exactly as they are on disk, so that an edit can name a range of them. */
#pragma once

#include <glib.h>

typedef struct {
    char *path;  /* canonical */
    char *bytes; /* with a NUL after them */
    guint length;
    GArray *line_starts; /* guint */
} TcSourceText;

/* A range of bytes. `text` is NULL for what has no place in the source. */
typedef struct {
    const TcSourceText *text;
    guint start, end;
} TcExtent;

/* The caller owns each of these. */
TcSourceText *tc_source_text_read(const char *path, GError **error);
TcSourceText *tc_source_text_new(const char *path, const char *bytes, gsize length);
void tc_source_text_free(TcSourceText *text);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcSourceText, tc_source_text_free)

/* Lines and columns count from 1, and a column counts bytes. */
guint tc_source_text_line(const TcSourceText *text, guint offset);

/* Where a line starts; the file's length for one past the last. */
guint tc_source_text_line_start(const TcSourceText *text, guint line);

/* The caller frees it. */
char *tc_source_text_digest(const TcSourceText *text);

guint tc_extent_first_line(TcExtent extent);
guint tc_extent_last_line(TcExtent extent);

/* The caller frees it. */
char *tc_extent_copy_text(TcExtent extent);
