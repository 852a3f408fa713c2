#include "lib/source/lines.h"

#include <criterion/criterion.h>
#include <string.h>

Test(source_lines, a_long_directive_is_continued_and_loses_no_word)
{
    static const struct {
        TcDialect dialect;
        const char *start, *joint;
        gsize width;
    } forms[] = {{TC_DIALECT_CXX, "#pragma omp ", " \\\n    ", 100},
                 {TC_DIALECT_FIXED, "!$omp ", "\n!$omp& ", 72},
                 {TC_DIALECT_FREE, "  !$omp ", " &\n  !$omp& ", 132}};
    g_autoptr(GString) words = g_string_new("parallel private(first");
    for (int i = 0; i < 40; i++)
        g_string_append_printf(words, ", name%d", i);
    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_auto(TcLines) lines = tc_lines(forms[i].dialect, "  ");
        tc_lines_directive(&lines, "%s)", words->str);
        g_auto(GStrv) each = g_strsplit(tc_lines_finish(&lines), "\n", -1);
        for (char **line = each; *line; line++)
            cr_expect_leq(strlen(*line), forms[i].width);
        g_string_replace(lines.text, forms[i].joint, " ", 0);
        g_autofree char *whole = g_strconcat(forms[i].start, words->str, ")\n", NULL);
        cr_expect_str_eq(lines.text->str, whole);
    }
}

Test(source_lines, threaded_code_is_hidden_from_a_serial_build)
{
    static const char *const expected[] = {
        [TC_DIALECT_C] = "#ifdef _OPENMP\n\tone\n\ttwo\n#endif\n\tall\n\t/* why */\n",
        [TC_DIALECT_CXX] = "#ifdef _OPENMP\n\tone\n\ttwo\n#endif\n\tall\n\t/* why */\n",
        [TC_DIALECT_FIXED] = "!$    one\n!$    two\n      all\n! why\n",
        [TC_DIALECT_FREE] = "\t!$ one\n\t!$ two\n\tall\n\t! why\n"};
    for (TcDialect dialect = 0; dialect < G_N_ELEMENTS(expected); dialect++) {
        g_auto(TcLines) lines = tc_lines(dialect, "\t");
        tc_lines_threaded_code(&lines, "one");
        tc_lines_threaded_code(&lines, "two");
        tc_lines_code(&lines, "all");
        tc_lines_comment(&lines, "why");
        cr_expect_str_eq(tc_lines_finish(&lines), expected[dialect]);
    }
}

Test(source_lines, a_string_is_not_broken_at_its_blanks)
{
    g_autofree char *blanks = g_strnfill(60, ' '), *name = g_strnfill(60, 'x'),
                    *string = g_strconcat("\"", blanks, "\"", NULL);
    g_auto(TcLines) lines = tc_lines(TC_DIALECT_C, "");
    tc_lines_code(&lines, "%s = %s;", name, string);
    cr_expect_not_null(strstr(tc_lines_finish(&lines), string));
}

Test(source_lines, only_operators_of_the_language_have_a_spelling)
{
    cr_expect_str_eq(tc_operator_spelling(TC_OP_BIT_XOR, TC_DIALECT_FIXED), "ieor");
    cr_expect_str_eq(tc_operator_spelling(TC_OP_BIT_XOR, TC_DIALECT_CXX), "^");
    cr_expect_null(tc_operator_spelling(TC_OP_EQUIVALENT, TC_DIALECT_C));
    cr_expect_null(tc_operator_spelling(TC_OP_LESS, TC_DIALECT_FREE));
}
