#include "lib/base/words.h"
#include "lib/report/table.h"

#include <criterion/criterion.h>

static void expect_text(char *actual, const char *expected)
{
    cr_expect_str_eq(actual, expected);
    g_free(actual);
}

Test(page, only_printable_characters_get_through)
{
    expect_text(tc_text_printable("a\033[2J\r\n\xc2\x9b\xe2\x80\xae\xff\xc3\xa9"),
                "a\\x1b[2J\\x0d\\x0a\\x9b\\u202e\xef\xbf\xbd\xc3\xa9");
}

Test(page, wide_characters_take_two_columns)
{
    cr_expect_eq(tc_text_width("\xe6\x97\xa5\xe6\x9c\xac"), 4);
    expect_text(tc_text_cut("\xe6\x97\xa5\xe6\x9c\xac\xe8\xaa\x9e!", 6, FALSE), "\xe6\x97\xa5...");
    expect_text(tc_text_cut("directory/file.c", 9, TRUE), "...file.c");
}

Test(page, nothing_passes_the_margin)
{
    g_autofree char *word = g_strnfill(250, 'w');
    TcPage page = {.text = g_string_new(NULL), .indent = 4};
    tc_page_write(&page, TC_PLAIN, "start %s end", word);
    tc_page_end_line(&page);
    g_autoptr(TcTable) table = tc_table_new();
    tc_table_column(table, TC_LEFT_CUT_END, "name");
    tc_table_column(table, TC_RIGHT, "n");
    tc_table_cell(table, TC_PLAIN, "%s", word);
    tc_table_cell(table, TC_PLAIN, "42");
    tc_table_write(table, &page, 0);
    g_auto(GStrv) lines = g_strsplit(page.text->str, "\n", -1);
    cr_assert_eq(g_strv_length(lines), 7);
    for (char **line = lines; *line; line++)
        cr_expect_leq(strlen(*line), TC_PAGE_WIDTH);
    cr_expect(g_str_has_suffix(lines[5], "w...  42"));
    g_string_free(page.text, TRUE);
}

Test(words, numbers_and_commands)
{
    expect_text(tc_words_count(1234567, "task"), "1,234,567 tasks");
    expect_text(tc_words_count(1, "task"), "1 task");
    expect_text(tc_words_seconds(0.00099996), "1.00 ms");
    expect_text(tc_words_seconds(12.34e-6), "12.3 us");
    expect_text(tc_words_shell("runs/a-1"), "runs/a-1");
    expect_text(tc_words_shell("a; $(b)"), "'a; $(b)'");
}
