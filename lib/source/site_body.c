#include "lib/source/site_body.h"

#include <string.h>

enum {
    LINES_BEFORE = 3,
    LINES_AFTER = 2,
    LINES_WITHOUT_END = 20,
    MOST_LINES = 150,
    MOST_CHARACTERS = 200 /* of a line */
};

guint tc_site_last_line(const TcSourceFile *file, guint begin)
{
    const GPtrArray *all = tc_source_file_annotations(file);
    guint last = 0;
    for (guint i = tc_source_file_annotation_from(file, begin), open = 1; i < all->len; i++) {
        const TcAnnotation *next = all->pdata[i];
        gboolean begins = strcmp(next->kind, "site_begin") == 0;
        if (next->line <= begin || (!begins && strcmp(next->kind, "site_end") != 0))
            continue;
        if (begins && !open)
            break;
        open += begins ? 1 : open ? -1 : 0;
        last = open ? last : next->last_line;
    }
    return last;
}

char *tc_site_excerpt(const TcSourceFile *file, guint begin, guint last, guint *first)
{
    *first = begin > LINES_BEFORE ? begin - LINES_BEFORE : 1;
    guint end = MIN(last ? last + LINES_AFTER : begin + LINES_WITHOUT_END, *first + MOST_LINES - 1);
    GString *text = g_string_new(NULL);
    for (guint number = *first; number <= end; number++) {
        g_autofree char *line = tc_source_file_line(file, number);
        if (!line)
            break;
        gboolean cut = g_utf8_strlen(line, -1) > MOST_CHARACTERS;
        if (cut)
            *g_utf8_offset_to_pointer(line, MOST_CHARACTERS) = 0;
        g_string_append_printf(text, "%s%s\n", line, cut ? "\u2026" : "");
    }
    return g_string_free(text, FALSE);
}

guint tc_site_first_task_line(const TcSourceFile *file, guint begin, guint last)
{
    const GPtrArray *all = tc_source_file_annotations(file);
    guint index = tc_source_file_annotation_from(file, begin) + 1;
    const TcAnnotation *next = index < all->len ? all->pdata[index] : NULL;
    return next && next->line <= last &&
                   (g_str_equal(next->kind, "iteration_task") ||
                    g_str_equal(next->kind, "task_begin"))
               ? next->line
               : 0;
}

guint tc_line_without_annotations(const TcSourceFile *file, guint line)
{
    guint added =
        tc_source_file_annotation_from(file, line) + tc_source_file_declarations_before(file, line);
    return line - MIN(added, line);
}
