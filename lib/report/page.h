/* Lays out text for a terminal 100 columns wide. Whatever it is given, it writes only printable
 * characters, so a name cannot move the cursor or change the colours. */
#pragma once

#include <glib.h>

enum { TC_PAGE_WIDTH = 100 };

typedef enum { TC_PLAIN, TC_STRONG, TC_FAINT, TC_GOOD, TC_WARN, TC_BAD } TcStyle;

typedef enum {
    TC_DETAIL_USUAL,    /* long lists are cut short */
    TC_DETAIL_ONE_SITE, /* in full, with nothing on the whole program */
    TC_DETAIL_ALL,
} TcDetail;

typedef struct {
    GString *text;
    gboolean colour;
    TcDetail detail;
    const char *project, *question; /* options for the commands that it names; may be NULL */
    gboolean quotes_source;
    guint column;
    guint indent; /* of the lines that a paragraph runs on to */
} TcPage;

/* Adds to the current paragraph, breaking lines at spaces. */
void tc_page_write(TcPage *page, TcStyle style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Adds text as it is, cut at the right margin. */
void tc_page_write_cut(TcPage *page, TcStyle style, const char *text);

/* As tc_page_write, for text that may be NULL. Unless the page is in full, it is cut to `width`. */
void tc_page_write_clipped(TcPage *page, TcStyle style, const char *text, guint width);

/* A line to paste into a shell, and so neither broken nor cut. */
void tc_page_command(TcPage *page, const char *command);

/* A line of the user's source, with its number. */
void tc_page_quote(TcPage *page, guint indent, guint line, const char *source);

/* How many of a list to show: `usual`, unless the page is to be in full. */
gsize tc_page_room(const TcPage *page, gsize usual);

void tc_page_end_line(TcPage *page);

/* Ends the paragraph, and leaves one blank line unless the page is empty. */
void tc_page_skip(TcPage *page);

/* The caller frees both. `text` must be printable. A cut keeps the end if `keep_end`, else the
 * start. */
char *tc_text_printable(const char *text);
char *tc_text_cut(const char *text, guint width, gboolean keep_end);
guint tc_text_width(const char *text);

/* `path`, relative to the current directory if it is below it. */
const char *tc_text_short_path(const char *path);
