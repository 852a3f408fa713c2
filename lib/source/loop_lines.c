#include "lib/source/loop_lines.h"

#include "lib/source/file.h"
#include "lib/source/loop_syntax.h"

static GArray *find_spans(const GString *text, TcLanguage language)
{
    if (language == TC_LANGUAGE_C) {
        g_autoptr(TcCode) code = tc_code_from_c(text);
        return tc_c_loop_spans(code);
    }
    g_autoptr(TcCode) code = tc_code_from_fortran(text, language == TC_LANGUAGE_FIXED_FORTRAN);
    return tc_fortran_loop_spans(code);
}

/* For each line, the start of its loop. */
GArray *tc_source_loop_lines_in(const char *path, TcLanguage language)
{
    g_autoptr(TcSourceFile) file = tc_source_file_open(path, NULL);
    if (file && language == TC_LANGUAGE_UNKNOWN)
        language = tc_source_file_language(file);
    if (!file || language == TC_LANGUAGE_UNKNOWN)
        return NULL;
    g_autoptr(GArray) spans = find_spans(tc_source_file_text(file), language);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    GArray *starts = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint line = 0, next = 0; next < spans->len || open->len; line++) {
        while (next < spans->len && g_array_index(spans, TcLineSpan, next).first <= line)
            g_ptr_array_add(open, &g_array_index(spans, TcLineSpan, next++));
        while (open->len && ((TcLineSpan *)open->pdata[open->len - 1])->last < line)
            g_ptr_array_remove_index(open, open->len - 1);
        const guint start = open->len ? ((TcLineSpan *)open->pdata[open->len - 1])->first : 0;
        g_array_append_val(starts, start);
    }
    return starts;
}

GArray *tc_source_loop_lines(const char *path)
{
    return tc_source_loop_lines_in(path, TC_LANGUAGE_UNKNOWN);
}

guint tc_source_loop_start(const GArray *loop_lines, guint line)
{
    return line < loop_lines->len ? g_array_index(loop_lines, guint, line) : 0;
}
