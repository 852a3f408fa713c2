#include "lib/source/pattern.h"

struct TcPattern {
    GRegex *regex;
    GMatchInfo *match;
};

/* Source need not be UTF-8, and GLib would check all of it again for each match. */
TcPattern *tc_pattern_new(const char *expression)
{
    TcPattern *pattern = g_new0(TcPattern, 1);
    pattern->regex = g_regex_new(expression, G_REGEX_RAW | G_REGEX_NEWLINE_LF, 0, NULL);
    g_assert(pattern->regex);
    return pattern;
}

void tc_pattern_free(TcPattern *pattern)
{
    if (!pattern)
        return;
    g_match_info_free(pattern->match);
    g_regex_unref(pattern->regex);
    g_free(pattern);
}

gboolean tc_pattern_find(TcPattern *pattern, const char *subject, gsize length, gsize from)
{
    g_clear_pointer(&pattern->match, g_match_info_free);
    /* GLib's offsets are ints. */
    return from <= G_MAXINT &&
           g_regex_match_full(pattern->regex, subject, (gssize)MIN(length, G_MAXINT), (int)from, 0,
                              &pattern->match, NULL);
}

TcSpan tc_pattern_group(const TcPattern *pattern, guint group)
{
    int start, end;
    if (!g_match_info_fetch_pos(pattern->match, (int)group, &start, &end) || start < 0)
        return (TcSpan){0, 0};
    return (TcSpan){(gsize)start, (gsize)(end - start)};
}
