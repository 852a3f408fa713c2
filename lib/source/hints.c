#include "lib/source/hints.h"

#include "lib/base/each.h"
#include "lib/source/edit.h"

#include <string.h>

#define HINT "(ivdep|loop|unroll|(no)?vector)\\b"
#define BLOCK_COMMENT "/\\*.*?\\*/"
#define SPLICE "\\\\\\r?\\n"
#define GAP "(?:[ \\t]|" BLOCK_COMMENT "|" SPLICE ")"

static gboolean matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_DOTALL | G_REGEX_RAW, 0);
}

static void hide_in_fortran(const TcNode *loop, TcDialect dialect, GPtrArray *edits)
{
    const TcSourceText *text = loop->extent.text;
    if (tc_anchor_before(loop->extent).splits_line)
        return;
    for (guint line = tc_extent_first_line(loop->extent) - 1; line; line--) {
        TcExtent extent = {text, tc_source_text_line_start(text, line),
                           tc_source_text_line_start(text, line + 1)};
        g_autofree char *words = tc_extent_copy_text(extent),
                        *hidden = g_strconcat("! ", words, NULL);
        if (matches("^\\s*[!c]GCC\\$\\s*" HINT, words))
            g_ptr_array_add(edits, tc_edit_replace(extent, hidden));
        else if (!matches(dialect == TC_DIALECT_FIXED ? "^([c*]|\\s*([!#]|$))" : "^\\s*([!#]|$)",
                          words))
            return;
    }
}

/* The text before a statement that belongs to no other. `opens` is set if it starts with the first
 * word of the statement around it. */
static TcExtent text_before(const TcNode *statement, gboolean *opens)
{
    const TcExtent own = statement->extent;
    guint start = own.start;
    for (const TcNode *node = statement; start == own.start && node->parent; node = node->parent) {
        const TcNode *parent = node->parent,
                     *before = node->position ? parent->children[node->position - 1] : NULL;
        if (parent->kind == TC_LOOP && parent->loop->header.text == own.text &&
            parent->loop->style != TC_LOOP_DO_WHILE)
            return (TcExtent){own.text, MIN(parent->loop->header.end, own.start), own.start};
        if (before && parent->kind != TC_LOOP)
            return (TcExtent){own.text,
                              before->extent.text == own.text ? MIN(before->extent.end, own.start)
                                                              : own.start,
                              own.start};
        if (parent->extent.text == own.text)
            start = MIN(parent->extent.start, start);
    }
    *opens = TRUE;
    return (TcExtent){own.text, start, own.start};
}

static TcEdit *hidden_in_c(TcExtent hint)
{
    const TcSourceText *text = hint.text;
    guint line_start = tc_source_text_line_start(text, tc_extent_first_line(hint)),
          rest = hint.end + (guint)strspn(text->bytes + hint.end, " \t\r");
    gboolean starts_line = line_start + strspn(text->bytes + line_start, " \t") >= hint.start;
    hint.start = starts_line ? line_start : hint.start;
    g_autofree char *words = tc_extent_copy_text(hint),
                    *hidden = g_strconcat(starts_line ? "" : "\n", "#ifndef _OPENMP\n",
                                          g_strchomp(words), "\n#endif\n", NULL);
    hint.end = text->bytes[rest] == '\n' ? rest + 1 : hint.end;
    return tc_edit_replace(hint, hidden);
}

/* Any other macro that leaves no statement in this build may leave one in another. */
static gboolean stands_for_pragma(const TcUnit *unit, const char *use, guint depth)
{
    enum { DEEPEST = 4 };
    g_autofree char *name = g_strndup(use, strcspn(use, " \t(")),
                    *pattern = g_strconcat("#[ \\t]*define[ \\t]+", name,
                                           "\\b(?:\\([^)]*\\))?" GAP "*+(\\w+)", NULL);
    if (matches("^_+pragma$", name))
        return TRUE;
    g_autoptr(GRegex) definition = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    gboolean stands = FALSE;
    TC_EACH (const TcSourceText, text, unit->texts) {
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(definition, text->bytes, 0, &match);
             depth < DEEPEST && !stands && g_match_info_matches(match);
             g_match_info_next(match, NULL)) {
            g_autofree char *first = g_match_info_fetch(match, 1);
            stands = stands_for_pragma(unit, first, depth + 1);
        }
    }
    return stands;
}

static void hide_in_c(const TcUnit *unit, const TcNode *loop, GPtrArray *edits)
{
    static GRegex *token;
    if (!token)
        token = g_regex_new(
            BLOCK_COMMENT "|//(?:" SPLICE "|[^\\n])*+"
                          "|(?<directive>#(?://(?:" SPLICE "|[^\\n])*+|" GAP "|[^\\n])*+)"
                          "|(?<macro>(?!else\\b|do\\b)[a-z_]\\w*+[ \\t]*(\\((?:[^()]|(?-1))*+\\))?)"
                          "|(?<other>\\w++|\\S)",
            G_REGEX_CASELESS | G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    gboolean opens = FALSE;
    TcExtent before = text_before(loop, &opens);
    g_autofree char *words = tc_extent_copy_text(before);
    g_autoptr(GPtrArray) macros = tc_records_new();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(token, words, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL), opens = FALSE) {
        int start, end;
        g_match_info_fetch_pos(match, 0, &start, &end);
        TcExtent extent = {before.text, before.start + (guint)start, before.start + (guint)end};
        g_autofree char *directive = g_match_info_fetch_named(match, "directive"),
                        *macro = g_match_info_fetch_named(match, "macro"),
                        *other = g_match_info_fetch_named(match, "other");
        if (directive &&
            matches("^#" GAP "*+pragma" GAP "++((GCC|clang)" GAP "++)?" HINT, directive))
            g_ptr_array_add(edits, hidden_in_c(extent));
        else if (macro && *macro && !opens && stands_for_pragma(unit, macro, 0))
            g_ptr_array_add(macros, hidden_in_c(extent));
        else if (other && *other)
            g_ptr_array_set_size(macros, 0);
    }
    tc_records_add_copies(edits, macros);
}

void tc_set_hints_aside(const TcRoutine *routine, const TcNode *loop, GPtrArray *edits)
{
    if (tc_dialect_is_fortran(routine->dialect))
        hide_in_fortran(loop, routine->dialect, edits);
    else
        hide_in_c(routine->unit, loop, edits);
}
