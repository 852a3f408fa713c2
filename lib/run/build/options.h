/* The options of gcc and clang. */
#pragma once

#include <glib.h>

/* One option with its value, or a file. */
typedef struct {
    const char *word;
    const char *value; /* the next word, if it belongs to this one */
} TcOption;

/* Takes the option at `*at`, and moves past it. False after the last. */
gboolean tc_option_next(const GPtrArray *words, guint *at, TcOption *option);

/* The value, be it joined to `name` or apart; NULL for another option. */
const char *tc_option_value(const TcOption *option, const char *name);

/* `patterns` are parted by spaces, and may hold `*`. */
gboolean tc_word_matches(const char *word, const char *patterns);

void tc_option_add(GPtrArray *words, const TcOption *option);

/* Adds copies of the words up to a NULL. */
void tc_words_add(GPtrArray *words, ...) G_GNUC_NULL_TERMINATED;

gboolean tc_option_is_for_linker(const TcOption *option);

/* Whether it only makes the compiler write another file, such as a list of headers. */
gboolean tc_option_is_side_output(const TcOption *option);
