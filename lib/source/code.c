#include "lib/source/code.h"

typedef struct {
    gsize offset;
    guint line;
} LineStart;

TcCode *tc_code_new(void)
{
    TcCode *code = g_new0(TcCode, 1);
    code->text = g_string_new(NULL);
    code->mask = g_string_new(NULL);
    code->lines = g_array_new(FALSE, FALSE, sizeof(LineStart));
    return code;
}

void tc_code_free(TcCode *code)
{
    if (!code)
        return;
    g_string_free(code->text, TRUE);
    g_string_free(code->mask, TRUE);
    g_array_unref(code->lines);
    g_free(code);
}

void tc_code_append(TcCode *code, char byte, gboolean in_literal, guint line)
{
    GArray *lines = code->lines;
    if (!lines->len || g_array_index(lines, LineStart, lines->len - 1).line != line) {
        LineStart start = {code->text->len, line};
        g_array_append_val(lines, start);
    }
    g_string_append_c(code->text, byte);
    g_string_append_c(code->mask, in_literal ? '"' : byte);
}

char tc_code_last(const TcCode *code)
{
    return code->mask->len ? code->mask->str[code->mask->len - 1] : '\n';
}

guint tc_code_line_at(const TcCode *code, gsize offset)
{
    guint low = 0, high = code->lines->len;
    while (high - low > 1) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(code->lines, LineStart, middle).offset <= offset)
            low = middle;
        else
            high = middle;
    }
    return g_array_index(code->lines, LineStart, low).line;
}

gsize tc_code_closing(const TcCode *code, gsize open, gsize limit)
{
    gsize depth = 0;
    for (gsize at = open; at < limit; at++) {
        if (code->mask->str[at] == '(')
            depth++;
        else if (code->mask->str[at] == ')' && --depth == 0)
            return at;
    }
    return limit;
}
