#include "lib/source/diff.h"

#include <string.h>

enum { CONTEXT_LINES = 3 };

/* Whole lines of the file, and what takes their place. */
typedef struct {
    guint first, end;
    GString *text;
} Change;

static int in_file_order(gconstpointer first, gconstpointer second)
{
    const TcEdit *a = *(const TcEdit *const *)first, *b = *(const TcEdit *const *)second;
    return a->start != b->start ? (a->start > b->start ? 1 : -1) : (int)a->rank - (int)b->rank;
}

/* Two sites may ask for the same edit. Only nested blocks end twice in one place. */
static gboolean is_repeat(const GPtrArray *edits, guint index)
{
    const TcEdit *edit = edits->pdata[index];
    for (guint i = index; i-- > 0 && ((const TcEdit *)edits->pdata[i])->start == edit->start;)
        if (edit->rank != TC_RANK_END && tc_records_equal(edits->pdata[i], edit))
            return TRUE;
    return FALSE;
}

static void append_in_style(GString *out, const char *added, const TcSourceText *text)
{
    const char *first_end = memchr(text->bytes, '\n', text->length);
    gboolean has_returns = first_end && first_end > text->bytes && first_end[-1] == '\r';
    for (; *added; added++) {
        gsize line = out->len;
        while (*added == '\n' && line && (out->str[line - 1] == ' ' || out->str[line - 1] == '\t'))
            line--;
        g_string_truncate(out, line);
        if (*added == '\n' && has_returns && !g_str_has_suffix(out->str, "\r"))
            g_string_append_c(out, '\r');
        g_string_append_c(out, *added);
    }
}

static gboolean is_at_line_start(const GString *text)
{
    return !text->len || text->str[text->len - 1] == '\n';
}

/* Takes edits from `*index` on, until one ends with its line. FALSE if two overlap. */
static gboolean gather(Change *change, const TcSourceText *text, const GPtrArray *edits,
                       guint *index, GArray *moves)
{
    change->first = tc_source_text_line(text, ((const TcEdit *)edits->pdata[*index])->start);
    guint at = tc_source_text_line_start(text, change->first);
    for (change->end = change->first; *index < edits->len; ++*index) {
        const TcEdit *edit = edits->pdata[*index];
        if (tc_source_text_line(text, edit->start) > change->end)
            break;
        if (is_repeat(edits, *index))
            continue;
        if (edit->start < at || edit->end < edit->start || edit->end > text->length || !edit->text)
            return FALSE;
        g_string_append_len(change->text, text->bytes + at, edit->start - at);
        guint before = (guint)change->text->len;
        append_in_style(change->text, edit->text, text);
        if (moves)
            g_array_append_val(
                moves, ((TcMove){edit->start, edit->end, MIN(before, (guint)change->text->len),
                                 (guint)change->text->len}));
        at = edit->end;
        change->end = tc_source_text_line(text, at);
        change->end +=
            at != tc_source_text_line_start(text, change->end) || !is_at_line_start(change->text);
    }
    g_string_append_len(change->text, text->bytes + at,
                        tc_source_text_line_start(text, change->end) - at);
    return TRUE;
}

/* Returns how many there were. */
static guint append_lines(GString *out, char sign, const char *bytes, gsize length)
{
    guint count = 0;
    for (const char *end = bytes + length; bytes < end; count++) {
        const char *line_end = memchr(bytes, '\n', end - bytes);
        g_string_append_len(g_string_append_c(out, sign), bytes,
                            (line_end ? line_end : end) - bytes);
        g_string_append(out, line_end ? "\n" : "\n\\ No newline at end of file\n");
        bytes = line_end ? line_end + 1 : end;
    }
    return count;
}

static guint append_old(GString *out, char sign, const TcSourceText *text, guint first, guint end)
{
    guint start = tc_source_text_line_start(text, first);
    return append_lines(out, sign, text->bytes + start,
                        tc_source_text_line_start(text, end) - start);
}

/* Returns the index of the change after its last. `growth` is in lines, so far. */
static guint append_hunk(GString *diff, const TcSourceText *text, const GArray *changes,
                         guint index, int *growth)
{
    const Change *change = &g_array_index(changes, Change, index);
    g_autoptr(GString) body = g_string_new(NULL);
    guint first = MAX(change->first, CONTEXT_LINES + 1) - CONTEXT_LINES, at = first, kept = 0,
          removed = 0, added = 0;
    do {
        kept += append_old(body, ' ', text, at, change->first);
        removed += append_old(body, '-', text, change->first, change->end);
        added += append_lines(body, '+', change->text->str, change->text->len);
        at = change++->end;
    } while (++index < changes->len && change->first <= at + 2 * CONTEXT_LINES);
    kept += append_old(body, ' ', text, at, at + CONTEXT_LINES);
    g_string_append_printf(diff, "@@ -%u,%u +%d,%u @@\n", first, kept + removed,
                           (int)first + *growth, kept + added);
    g_string_append_len(diff, body->str, (gssize)body->len);
    *growth += (int)added - (int)removed;
    return index;
}

/* patch and git take a name in quotes, with C's escapes. */
static void append_name(GString *diff, const char *start, const char *side, const char *name)
{
    g_autofree char *escaped = g_strescape(name, NULL);
    g_string_append_printf(
        diff, strchr(name, ' ') || strcmp(escaped, name) != 0 ? "%s \"%s/%s\"\n" : "%s %s/%s\n",
        start, side, escaped);
}

static void clear_change(gpointer change)
{
    g_string_free(((Change *)change)->text, TRUE);
}

gboolean tc_diff_append(GString *diff, const TcSourceText *text, const char *name, GPtrArray *edits)
{
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(Change));
    g_array_set_clear_func(changes, clear_change);
    g_ptr_array_sort(edits, in_file_order);
    for (guint i = 0; i < edits->len;) {
        g_array_append_val(changes, ((Change){.text = g_string_new(NULL)}));
        if (!gather(&g_array_index(changes, Change, changes->len - 1), text, edits, &i, NULL))
            return FALSE;
    }
    append_name(diff, "---", "a", name);
    append_name(diff, "+++", "b", name);
    int growth = 0;
    for (guint i = 0; i < changes->len;)
        i = append_hunk(diff, text, changes, i, &growth);
    return TRUE;
}

GBytes *tc_edits_apply(const TcSourceText *text, GPtrArray *edits, GArray *moves)
{
    g_autoptr(GString) whole = g_string_new(NULL);
    guint done = 0;
    g_ptr_array_sort(edits, in_file_order);
    for (guint i = 0; i < edits->len;) {
        Change change = {.text = whole};
        guint start = tc_source_text_line_start(
            text, tc_source_text_line(text, ((const TcEdit *)edits->pdata[i])->start));
        g_string_append_len(whole, text->bytes + done, start - done);
        if (!gather(&change, text, edits, &i, moves))
            return NULL;
        done = tc_source_text_line_start(text, change.end);
    }
    g_string_append_len(whole, text->bytes + done, text->length - done);
    return g_string_free_to_bytes(g_steal_pointer(&whole));
}
