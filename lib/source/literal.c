#include "lib/source/literal.h"

#include <string.h>

char *tc_c_literal_value(const char *text)
{
    if (*text != '"')
        return NULL;
    g_autoptr(GString) value = g_string_new(NULL);
    for (const char *at = text + 1; *at; at++) {
        if (*at == '"')
            return at[1] ? NULL : g_utf8_make_valid(value->str, -1);
        if (*at == '\\' && (at[1] == '"' || at[1] == '\\'))
            at++;
        g_string_append_c(value, *at);
    }
    return NULL;
}

char *tc_fortran_literal_value(const char *text)
{
    const char quote = *text;
    if (quote != '"' && quote != '\'')
        return NULL;
    g_autoptr(GString) value = g_string_new(NULL);
    for (const char *at = text + 1; *at; at++) {
        if (*at == quote && *++at != quote)
            return *at ? NULL : tc_fortran_name(value->str, value->len);
        g_string_append_c(value, *at);
    }
    return NULL;
}

char *tc_fortran_name(const char *characters, gsize length)
{
    length = strnlen(characters, length);
    while (length && characters[length - 1] == ' ')
        length--;
    return g_utf8_make_valid(characters, (gssize)length);
}
