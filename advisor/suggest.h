#pragma once

#include <glib.h>

/* "; did you mean '<prefix><word>'?" for the closest of `words` to a mistyped one, or "" if none is
 * close. The caller frees it. */
char *tc_suggest(const char *typed, const GPtrArray *words, const char *prefix);

/* The same for a NULL-terminated list, with no prefix. */
char *tc_suggest_among(const char *typed, const char *const *words);
