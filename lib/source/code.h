/* C with its comments, directives and continuations gone, ready to be searched. Private to
 * lib/source. */
#pragma once

#include <glib.h>

typedef struct {
    GString *text;
    GString *mask; /* `text` with every byte of a literal replaced, so that none can match */
    GArray *lines;
} TcCode;

TcCode *tc_code_new(void);
void tc_code_free(TcCode *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcCode, tc_code_free)

void tc_code_append(TcCode *code, char byte, gboolean in_literal, guint line);

/* The last byte of the mask, or \n at the start. */
char tc_code_last(const TcCode *code);

/* The source line that the byte at `offset` came from. */
guint tc_code_line_at(const TcCode *code, gsize offset);

/* The offset of the parenthesis that closes the one at `open`, or `limit` if none is before it. */
gsize tc_code_closing(const TcCode *code, gsize open, gsize limit);

/* C or C++, with each run of white space as one blank. `source` is from tc_text_normalize. */
TcCode *tc_code_from_c(const GString *source);
