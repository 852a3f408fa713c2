#include "lib/source/edit.h"

#include <string.h>

const TcRecordType tc_edit_type = {sizeof(TcEdit),
                                   (const TcField[]){TC_FIELD(TcEdit, file, TEXT),
                                                     TC_FIELD(TcEdit, text, TEXT),
                                                     TC_FIELD(TcEdit, start, UINT),
                                                     TC_FIELD(TcEdit, end, UINT),
                                                     TC_FIELD(TcEdit, line, UINT),
                                                     TC_FIELD(TcEdit, inserts_lines, BOOLEAN),
                                                     TC_FIELD(TcEdit, rank, UINT),
                                                     {0}},
                                   NULL};

static guint start_of_line(TcExtent extent)
{
    return tc_source_text_line_start(extent.text, tc_extent_first_line(extent));
}

TcAnchor tc_anchor_before(TcExtent statement)
{
    guint start = start_of_line(statement);
    gboolean splits = start + strspn(statement.text->bytes + start, " \t") < statement.start;
    return (TcAnchor){splits ? statement.start : start, tc_extent_first_line(statement), splits};
}

/* In Fortran only a semicolon brings more code to a line. A C comment may go on to the next. */
static gboolean has_code(const char *rest, gsize length, gboolean is_fortran)
{
    g_autofree char *text = g_strstrip(g_strndup(rest, length));
    if (is_fortran)
        return text[0] == ';' && text[1 + strspn(text + 1, " \t")] &&
               text[1 + strspn(text + 1, " \t")] != '!';
    const char *comment_end = g_str_has_prefix(text, "/*") ? strstr(text, "*/") : NULL;
    return g_str_has_suffix(text, "\\") ||
           (text[0] && !g_str_has_prefix(text, "//") && !(comment_end && !comment_end[2]));
}

TcAnchor tc_anchor_after(TcExtent statement, gboolean is_fortran)
{
    guint line = tc_extent_last_line(statement),
          next = tc_source_text_line_start(statement.text, line + 1);
    const char *rest = statement.text->bytes + statement.end;
    if (statement.text->bytes[next - 1] == '\n' &&
        !has_code(rest, next - MIN(statement.end, next), is_fortran))
        return (TcAnchor){next, line + 1, FALSE};
    return (TcAnchor){statement.end + (guint)strspn(rest, is_fortran ? " \t;" : " \t"), line, TRUE};
}

char *tc_extent_indent(TcExtent statement)
{
    const char *line = statement.text->bytes + start_of_line(statement);
    return g_strndup(line, strspn(line, " \t"));
}

TcEdit *tc_edit_insert(const char *file, TcAnchor anchor, const char *lines, const char *indent,
                       TcEditRank rank)
{
    TcEdit *edit = tc_record_new(&tc_edit_type);
    *edit = (TcEdit){g_strdup(file),
                     anchor.splits_line ? g_strconcat("\n", lines, indent, NULL) : g_strdup(lines),
                     anchor.offset,
                     anchor.offset,
                     anchor.line,
                     !anchor.splits_line,
                     rank};
    return edit;
}

TcEdit *tc_edit_replace(TcExtent extent, const char *text)
{
    TcEdit *edit = tc_record_new(&tc_edit_type);
    *edit = (TcEdit){g_strdup(extent.text->path),  g_strdup(text), extent.start,   extent.end,
                     tc_extent_first_line(extent), FALSE,          TC_RANK_REWRITE};
    return edit;
}
