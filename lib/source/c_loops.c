/* The loops of C and C++, and what stands in the way of annotating one. */
#include "lib/source/c_statements.h"
#include "lib/source/loop_syntax.h"

#include <string.h>

/* Between a lambda's captures and its body. */
enum { MOST_DECLARATOR_TOKENS = 32 };

typedef struct {
    gsize start, body, end; /* offsets; `end` is that of the last byte */
    gsize test;             /* of the `while` after a `do`; otherwise `start` */
} Loop;

static guint line_at(const TcCText *text, gsize at)
{
    return at < text->length ? tc_code_line_at(text->code, at) : 0;
}

static GArray *find_loops(const TcCText *text)
{
    GArray *loops = g_array_new(FALSE, FALSE, sizeof(Loop));
    g_autoptr(GHashTable) tests = g_hash_table_new(NULL, NULL);
    for (gsize at = 0; at < text->length; at++) {
        const gboolean is_do = tc_c_is_word(text, at, "do");
        if ((!is_do && !tc_c_is_word(text, at, "for") && !tc_c_is_word(text, at, "while")) ||
            g_hash_table_contains(tests, GSIZE_TO_POINTER(at)))
            continue;
        Loop loop = {at, tc_c_next(text, at), tc_c_statement_end(text, at), at};
        if (loop.end == text->length || (!is_do && text->mask[loop.body] != '('))
            continue;
        if (is_do) {
            loop.test = tc_c_next(text, tc_c_statement_end(text, loop.body));
            g_hash_table_add(tests, GSIZE_TO_POINTER(loop.test));
        } else {
            loop.body = tc_c_next(text, loop.body);
        }
        g_array_append_val(loops, loop);
    }
    return loops;
}

GArray *tc_c_loop_spans(const TcCode *code)
{
    g_auto(TcCText) text = tc_c_text(code);
    g_autoptr(GArray) loops = find_loops(&text);
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(TcLineSpan));
    for (guint i = 0; i < loops->len; i++) {
        const Loop *loop = &g_array_index(loops, Loop, i);
        TcLineSpan span = {line_at(&text, loop->start), line_at(&text, loop->end)};
        g_array_append_val(spans, span);
    }
    return spans;
}

/* The end of the lambda that starts at `at`, or `at`. */
static gsize skip_lambda(const TcCText *text, gsize at)
{
    if (text->mask[at] != '[' || text->mask[at + 1] == '[')
        return at;
    const gsize before = tc_c_previous(text, at);
    if (tc_c_word_length(text, before) || strchr(")][", text->mask[before]))
        return at;
    gsize next = at;
    for (int i = 0; i < MOST_DECLARATOR_TOKENS && !strchr(";)}=", text->mask[next]); i++) {
        if (text->mask[next] == '{')
            return text->partners[next];
        next = tc_c_next(text, next);
    }
    return at;
}

static char *word_at(const TcCText *text, gsize at)
{
    return g_strndup(text->mask + at, tc_c_word_length(text, at));
}

static GHashTable *find_labels(const TcCText *text, const Loop *loop)
{
    GHashTable *labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (gsize at = loop->body; at < loop->end; at++)
        if (tc_c_word_length(text, at) && text->mask[tc_c_next(text, at)] == ':' &&
            strchr(";{}:)", text->mask[tc_c_previous(text, at)]))
            g_hash_table_add(labels, word_at(text, at));
    return labels;
}

static void add_exits(const TcCText *text, const Loop *loop, GPtrArray *changes)
{
    static const char *const always_leaving[] = {"return", "co_return", "longjmp", "siglongjmp",
                                                 NULL};
    g_autoptr(GHashTable) labels = find_labels(text, loop);
    gsize caught_until = 0;
    for (gsize at = loop->body; at < loop->end; at = skip_lambda(text, at) + 1) {
        if (!tc_c_word_length(text, at))
            continue;
        g_autofree char *word = word_at(text, at);
        const gsize next = tc_c_next(text, at);
        g_autofree char *label = g_str_equal(word, "goto") ? word_at(text, next) : NULL;
        if (g_str_equal(word, "try") && text->mask[next] == '{')
            caught_until = MAX(caught_until, text->partners[next]);
        if (g_strv_contains(always_leaving, word) ||
            (g_str_equal(word, "throw") && at > caught_until) ||
            (label && *label && !g_hash_table_contains(labels, label)))
            tc_changes_add_exit(changes, word, line_at(text, at));
    }
}

/* The keyword whose body the statement at `at` is, without braces; or `length`. */
static gsize find_governor(const TcCText *text, gsize at)
{
    gsize before = tc_c_previous(text, at);
    if (tc_c_is_word(text, before, "else") || tc_c_is_word(text, before, "do"))
        return before;
    if (text->mask[before] != ')' || text->partners[before] == text->length)
        return text->length;
    before = tc_c_previous(text, text->partners[before]);
    if (tc_c_is_word(text, before, "constexpr"))
        return tc_c_previous(text, before);
    /* A macro may stand for a loop's header, but these are whole without a semicolon. */
    const gboolean stands_alone =
        tc_c_is_word(text, before, "_Pragma") ||
        strncmp(text->mask + before, "ANNOTATE_", strlen("ANNOTATE_")) == 0;
    return stands_alone || !tc_c_word_length(text, before) ? text->length : before;
}

static TcLoopShape describe(const TcCText *text, const Loop *loop, GPtrArray *changes)
{
    const gboolean braced = text->mask[loop->body] == '{';
    const gsize first_inside = loop->body + 1 + (text->mask[loop->body + 1] == ' ');
    const TcLoopShape shape = {
        .first = line_at(text, loop->start),
        .header_last = line_at(text, braced ? loop->body : tc_c_previous(text, loop->body)),
        .body_first = line_at(text, braced ? first_inside : loop->body),
        .last = line_at(text, loop->end),
    };
    const gsize governor = find_governor(text, loop->start);
    if (governor < text->length) {
        g_autofree char *keyword = word_at(text, governor);
        tc_changes_add(changes,
                       "The loop is the whole body of the `%s` on line %u: put braces around the "
                       "site begin, the loop and the site end.",
                       keyword, line_at(text, governor));
    }
    if (!braced)
        tc_changes_add(
            changes, "The loop's body has no braces: put them around the task line and the body.");
    tc_changes_add_crowding(changes, shape, line_at(text, tc_c_previous(text, loop->start)),
                            line_at(text, tc_c_next(text, loop->end)));
    add_exits(text, loop, changes);
    return shape;
}

struct TcCLoops {
    TcCText text;
    GArray *all;
    GHashTable *by_line; /* the first Loop that starts or is tested there */
};

TcCLoops *tc_c_loops_new(const TcCode *code)
{
    TcCLoops *loops = g_new(TcCLoops, 1);
    loops->text = tc_c_text(code);
    loops->all = find_loops(&loops->text);
    loops->by_line = g_hash_table_new(NULL, NULL);
    for (guint i = loops->all->len; i-- > 0;) {
        Loop *loop = &g_array_index(loops->all, Loop, i);
        const guint start = line_at(&loops->text, loop->start);
        const guint test = line_at(&loops->text, loop->test);
        g_hash_table_insert(loops->by_line, GUINT_TO_POINTER(start), loop);
        /* A line table knows a `do` only by its test. */
        g_hash_table_insert(loops->by_line, GUINT_TO_POINTER(test), loop);
    }
    return loops;
}

void tc_c_loops_free(TcCLoops *loops)
{
    g_hash_table_unref(loops->by_line);
    g_array_unref(loops->all);
    tc_c_text_clear(&loops->text);
    g_free(loops);
}

TcLoopShape tc_c_loop_shape(const TcCLoops *loops, guint line, GPtrArray *changes)
{
    const Loop *loop = line ? g_hash_table_lookup(loops->by_line, GUINT_TO_POINTER(line)) : NULL;
    return loop ? describe(&loops->text, loop, changes) : (TcLoopShape){0};
}
