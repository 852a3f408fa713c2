/* A regular expression over bytes, with its latest match. Private to lib/source. */
#pragma once

#include <glib.h>

typedef struct TcPattern TcPattern;

typedef struct {
    gsize start, length;
} TcSpan;

/* `expression` is a constant of the program, so it must compile. */
TcPattern *tc_pattern_new(const char *expression);
void tc_pattern_free(TcPattern *pattern);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcPattern, tc_pattern_free)

gboolean tc_pattern_find(TcPattern *pattern, const char *subject, gsize length, gsize from);

/* Group 0 is the whole match. A group that took no part has length 0. */
TcSpan tc_pattern_group(const TcPattern *pattern, guint group);
