#include "lib/source/text.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define DOS_END_OF_FILE '\x1a'

GString *tc_text_normalize(const char *text, gsize length)
{
    const gsize mark_length = strlen(BYTE_ORDER_MARK);
    GString *plain = g_string_sized_new(length + 1);
    gsize at = 0;

    if (length >= mark_length && memcmp(text, BYTE_ORDER_MARK, mark_length) == 0)
        at = mark_length;
    if (length && text[length - 1] == DOS_END_OF_FILE)
        length--;
    for (; at < length; at++) {
        if (text[at] != '\r')
            g_string_append_c(plain, text[at]);
        else if (at + 1 == length || text[at + 1] != '\n')
            g_string_append_c(plain, '\n');
    }
    if (plain->len && plain->str[plain->len - 1] != '\n')
        g_string_append_c(plain, '\n');
    return plain;
}
