#include "lib/source/c_statements.h"

#include <string.h>

/* Of statements without braces. It bounds both the stack and how often a byte is read. */
enum { DEEPEST_NESTING = 32 };

static gboolean opens(char byte)
{
    return byte == '(' || byte == '[' || byte == '{';
}

static gboolean closes(char byte)
{
    return byte == ')' || byte == ']' || byte == '}';
}

TcCText tc_c_text(const TcCode *code)
{
    TcCText text = {code, code->mask->str, code->mask->len, g_new(guint32, code->mask->len + 1)};
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 at = 0; at <= text.length; at++) {
        text.partners[at] = text.length;
        if (opens(text.mask[at])) {
            g_array_append_val(open, at);
        } else if (closes(text.mask[at]) && open->len) {
            text.partners[at] = g_array_index(open, guint32, open->len - 1);
            text.partners[text.partners[at]] = at;
            g_array_set_size(open, open->len - 1);
        }
    }
    return text;
}

void tc_c_text_clear(TcCText *text)
{
    g_free(text->partners);
}

static gboolean is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (guchar)byte >= 0x80;
}

gsize tc_c_word_length(const TcCText *text, gsize at)
{
    gsize length = 0;
    if (at == 0 || !is_word_byte(text->mask[at - 1]))
        while (is_word_byte(text->mask[at + length]))
            length++;
    return length;
}

gboolean tc_c_is_word(const TcCText *text, gsize at, const char *word)
{
    return strncmp(text->mask + at, word, strlen(word)) == 0 &&
           tc_c_word_length(text, at) == strlen(word);
}

gsize tc_c_next(const TcCText *text, gsize at)
{
    const gsize word = tc_c_word_length(text, at);
    at = opens(text->mask[at]) ? text->partners[at] + 1 : at + MAX(word, 1);
    return at >= text->length ? text->length : at + (text->mask[at] == ' ');
}

gsize tc_c_previous(const TcCText *text, gsize at)
{
    at -= at > 0 && text->mask[at - 1] == ' ';
    if (at-- == 0)
        return text->length;
    while (at > 0 && is_word_byte(text->mask[at]) && is_word_byte(text->mask[at - 1]))
        at--;
    return at;
}

static gboolean has_condition(const TcCText *text, gsize at)
{
    return tc_c_is_word(text, at, "if") || tc_c_is_word(text, at, "for") ||
           tc_c_is_word(text, at, "while") || tc_c_is_word(text, at, "switch");
}

static gsize simple_statement_end(const TcCText *text, gsize at)
{
    const gsize second = tc_c_next(text, at), third = tc_c_next(text, second);
    if (tc_c_word_length(text, at) && text->mask[second] == '(' && text->mask[third] == '{')
        return text->partners[third]; /* a macro that stands for a loop's header */
    for (; at < text->length && text->mask[at] != ';'; at = tc_c_next(text, at))
        if (closes(text->mask[at]) || has_condition(text, at) || tc_c_is_word(text, at, "do"))
            return text->length;
    return at;
}

static gsize try_end(const TcCText *text, gsize at)
{
    gsize block = tc_c_next(text, at);
    while (tc_c_is_word(text, tc_c_next(text, block), "catch"))
        block = tc_c_next(text, tc_c_next(text, tc_c_next(text, block)));
    return text->mask[block] == '{' ? text->partners[block] : text->length;
}

static gsize statement_end(const TcCText *text, gsize at, int depth)
{
    while (depth < DEEPEST_NESTING && at < text->length) {
        if (text->mask[at] == '{')
            return text->partners[at];
        if (tc_c_is_word(text, at, "try"))
            return try_end(text, at);
        if (tc_c_is_word(text, at, "do")) {
            const gsize tail = tc_c_next(text, statement_end(text, tc_c_next(text, at), depth + 1));
            return tc_c_is_word(text, tail, "while")
                       ? simple_statement_end(text, tc_c_next(text, tail))
                       : text->length;
        }
        if (!has_condition(text, at))
            return simple_statement_end(text, at);

        gsize condition = tc_c_next(text, at);
        if (tc_c_word_length(text, condition)) /* constexpr, co_await */
            condition = tc_c_next(text, condition);
        const gsize end = statement_end(text, tc_c_next(text, condition), depth + 1);
        if (!tc_c_is_word(text, at, "if") || !tc_c_is_word(text, tc_c_next(text, end), "else"))
            return end;
        at = tc_c_next(text, tc_c_next(text, end));
        depth += !tc_c_is_word(text, at, "if");
    }
    return text->length;
}

gsize tc_c_statement_end(const TcCText *text, gsize at)
{
    return statement_end(text, at, 0);
}
