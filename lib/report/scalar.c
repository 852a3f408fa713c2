#include "lib/report/scalar.h"

#include "lib/report/page.h"

#include <math.h>
#include <string.h>

enum { DIGITS = 9, MOST_DECIMALS = 18 };

static char *decimal(double number)
{
    int decimals = number == 0 ? 0 : DIGITS - 1 - (int)floor(log10(fabs(number)));
    char *text = g_strdup_printf("%.*f", CLAMP(decimals, 1, MOST_DECIMALS), number);
    char *end = text + strlen(text);
    while (end[-1] == '0')
        end--;
    end[end[-1] == '.' ? -1 : 0] = 0;
    return text;
}

static char *printable_lines(const char *text)
{
    GString *lines = g_string_new(NULL);
    while (*text) {
        gsize length = strcspn(text, "\t\n"), blanks = strspn(text + length, "\t\n");
        g_autofree char *run = g_strndup(text, length), *printable = tc_text_printable(run);
        g_string_append_len(g_string_append(lines, printable), text + length, (gssize)blanks);
        text += length + blanks;
    }
    return g_string_free(lines, FALSE);
}

char *tc_scalar_text(const json_t *value)
{
    if (json_is_string(value))
        return printable_lines(json_string_value(value));
    if (json_is_integer(value))
        return g_strdup_printf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (json_is_real(value))
        return decimal(json_real_value(value));
    return json_is_boolean(value) ? g_strdup(json_is_true(value) ? "true" : "false") : NULL;
}
