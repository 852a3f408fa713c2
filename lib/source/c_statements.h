/* Finds where C and C++ statements end, without parsing expressions. Private to lib/source. */
#pragma once

#include "lib/source/code.h"

typedef struct {
    const TcCode *code;
    const char *mask;
    gsize length;
    guint32 *partners; /* for each bracket, the offset of its other half; `length` if it has none */
} TcCText;

/* Release with tc_c_text_clear. */
TcCText tc_c_text(const TcCode *code);
void tc_c_text_clear(TcCText *text);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TcCText, tc_c_text_clear)

/* The length of the word that starts at `at`; 0 if none does. */
gsize tc_c_word_length(const TcCText *text, gsize at);
gboolean tc_c_is_word(const TcCText *text, gsize at, const char *word);

/* The start of the token after the word, bracketed group or byte at `at`; at most `length`. */
gsize tc_c_next(const TcCText *text, gsize at);

/* The start of the token before `at`, or `length` if there is none. */
gsize tc_c_previous(const TcCText *text, gsize at);

/* The offset of the last byte of the statement that starts at `at`, or `length`. */
gsize tc_c_statement_end(const TcCText *text, gsize at);
