#include "lib/source/conditionals.h"

#include "lib/source/pattern.h"

enum { GROUP_IF = 1, GROUP_ELSE, GROUP_ENDIF, GROUP_NEVER, GROUP_ALWAYS };

static const char directive_expression[] =
    "^#\\s*+(?:(if(?:n?def)?)|elif(?:n?def)?|(else)|(endif))\\b"
    "(?:[\\s(]*+(?:(0|false)|(1|true))[\\s)]*+(?:$|/[*/]))?";

typedef struct {
    gboolean excluded; /* the current branch */
    gboolean settled;  /* every later branch is excluded */
} Level;

struct TcConditionals {
    TcPattern *pattern;
    GArray *levels;
};

TcConditionals *tc_conditionals_new(void)
{
    TcConditionals *conditionals = g_new0(TcConditionals, 1);
    conditionals->pattern = tc_pattern_new(directive_expression);
    conditionals->levels = g_array_new(FALSE, FALSE, sizeof(Level));
    return conditionals;
}

void tc_conditionals_free(TcConditionals *conditionals)
{
    if (!conditionals)
        return;
    tc_pattern_free(conditionals->pattern);
    g_array_unref(conditionals->levels);
    g_free(conditionals);
}

static gboolean matched(const TcConditionals *conditionals, guint group)
{
    return tc_pattern_group(conditionals->pattern, group).length > 0;
}

static Level *innermost(const TcConditionals *conditionals)
{
    GArray *levels = conditionals->levels;
    return levels->len ? &g_array_index(levels, Level, levels->len - 1) : NULL;
}

void tc_conditionals_read(TcConditionals *conditionals, const char *directive, gsize length)
{
    if (!tc_pattern_find(conditionals->pattern, directive, length, 0))
        return;
    if (matched(conditionals, GROUP_IF)) {
        Level opened = {.settled = tc_conditionals_exclude(conditionals)};
        g_array_append_val(conditionals->levels, opened);
    }
    Level *level = innermost(conditionals);
    if (!level)
        return;
    if (matched(conditionals, GROUP_ENDIF)) {
        g_array_set_size(conditionals->levels, conditionals->levels->len - 1);
        return;
    }
    level->excluded = level->settled || matched(conditionals, GROUP_NEVER);
    level->settled |= matched(conditionals, GROUP_ALWAYS) || matched(conditionals, GROUP_ELSE);
}

gboolean tc_conditionals_exclude(const TcConditionals *conditionals)
{
    const Level *level = innermost(conditionals);
    return level && level->excluded;
}
