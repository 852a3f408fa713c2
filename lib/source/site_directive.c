#include "lib/source/site_directive.h"

#include <string.h>

static const char sentinel[] =
    "^(?:\\s*#\\s*pragma\\s+omp\\b|\\s*!\\$omp|[c*]\\$omp|.*\\b_Pragma\\s*\\(\\s*\"\\s*omp\\b)(.*)";

/* Fixed form lets the blanks between words go. */
#define CONSTRUCT(names) "^(?:parallel|single|master|masked|\\s)*(?:" names ")"

/* The first group of a match, "" if it has none, or NULL. */
static char *match(const char *expression, const char *text)
{
    g_autoptr(GRegex) regex =
        g_regex_new(expression, G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    if (!g_regex_match(regex, text, 0, &found))
        return NULL;
    char *group = g_match_info_fetch(found, 1);
    return group ? group : g_strdup("");
}

static gboolean has(const char *expression, const char *text)
{
    g_autofree char *found = match(expression, text);
    return found != NULL;
}

/* Adds a line for each directive, or for each part of a continued one. */
static void add_directives(GString *words, const TcSourceFile *file, guint first, guint end)
{
    for (gboolean is_continued = FALSE; first < end; first++) {
        g_autofree char *line = tc_source_file_line(file, first);
        g_autofree char *rest = is_continued                      ? g_strdup(line)
                                : line && strcasestr(line, "omp") ? match(sentinel, line)
                                                                  : NULL;
        is_continued = rest && g_str_has_suffix(g_strchomp(rest), "\\");
        if (!rest)
            continue;
        char *comment = strstr(rest, "//");
        rest[comment ? (gsize)(comment - rest) : strlen(rest)] = 0;
        g_string_append_printf(words, "%s\n", g_strdelimit(rest, "&\\", ' '));
    }
}

/* With no clause, and with `auto`, both runtimes deal equal blocks. */
static char *schedule_of(const char *words)
{
    if (!has(CONSTRUCT("for|do|loop"), words))
        return has(CONSTRUCT("task(?:loop)?\\b"), words) ? g_strdup("tasks") : NULL;
    g_autofree char *clause = match("\\bschedule\\s*\\(\\s*(?:simd\\s*:)?([^)]*)", words);
    GString *schedule = g_string_new(NULL);
    for (const char *at = clause ? clause : ""; *at; at++)
        if (!g_ascii_isspace(*at))
            g_string_append_c(schedule, g_ascii_tolower(*at));
    if (!schedule->len || g_str_equal(schedule->str, "auto"))
        g_string_assign(schedule, "static");
    return g_string_free(schedule, FALSE);
}

TcSiteDirective tc_site_directive(const TcSourceFile *file, guint begin, guint last)
{
    TcSiteDirective site = {0};
    g_autoptr(GString) words = g_string_new(NULL);
    const GPtrArray *all = tc_source_file_annotations(file);
    guint line = begin, depth = 0;
    for (guint i = tc_source_file_annotation_from(file, begin) + 1; i < all->len; i++) {
        const TcAnnotation *next = all->pdata[i];
        if (next->line > last)
            break;
        if (!depth)
            add_directives(words, file, line, next->line);
        line = next->line;
        site.has_tasks |= !depth && (g_str_equal(next->kind, "iteration_task") ||
                                     g_str_equal(next->kind, "task_begin"));
        depth += g_str_equal(next->kind, "site_begin");
        depth -= depth && g_str_equal(next->kind, "site_end");
        site.has_inner_site |= depth > 0;
    }
    site.schedule = schedule_of(words->str);
    site.has_threading =
        site.schedule || has(CONSTRUCT("parallel|sections|teams|target"), words->str);
    return site;
}
