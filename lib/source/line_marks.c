#include "lib/source/line_marks.h"

GArray *tc_line_marks(const char *text, guint first, guint last)
{
    GArray *marks = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint line = 1; line <= last; line++) {
        guint letters = 0;
        for (; *text && *text != '\n'; text++)
            letters = g_ascii_isalpha(*text) ? letters * 33 + (guint)*text : letters;
        text += *text != 0;
        if (line < first)
            continue;
        guint mark = letters;
        while (!g_hash_table_add(seen, GUINT_TO_POINTER(mark)))
            mark = mark * 0x9e3779b1 + 1;
        g_array_append_val(marks, mark);
    }
    return marks;
}
