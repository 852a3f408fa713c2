#include "lib/source/pattern.h"

#ifndef PCRE2_CODE_UNIT_WIDTH
#define PCRE2_CODE_UNIT_WIDTH 8
#endif
#include <pcre2.h>

struct TcPattern {
    pcre2_code *code;
    pcre2_match_data *match;
};

TcPattern *tc_pattern_new(const char *expression)
{
    TcPattern *pattern = g_new0(TcPattern, 1);
    int problem;
    PCRE2_SIZE where;
    pattern->code =
        pcre2_compile((PCRE2_SPTR)expression, PCRE2_ZERO_TERMINATED, 0, &problem, &where, NULL);
    g_assert(pattern->code);
    pattern->match = pcre2_match_data_create_from_pattern(pattern->code, NULL);
    return pattern;
}

void tc_pattern_free(TcPattern *pattern)
{
    if (!pattern)
        return;
    pcre2_match_data_free(pattern->match);
    pcre2_code_free(pattern->code);
    g_free(pattern);
}

gboolean tc_pattern_find(TcPattern *pattern, const char *subject, gsize length, gsize from)
{
    return pcre2_match(pattern->code, (PCRE2_SPTR)subject, length, from, 0, pattern->match, NULL) >
           0;
}

TcSpan tc_pattern_group(const TcPattern *pattern, guint group)
{
    const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(pattern->match) + 2 * (gsize)group;
    return bounds[0] == PCRE2_UNSET ? (TcSpan){0, 0} : (TcSpan){bounds[0], bounds[1] - bounds[0]};
}
