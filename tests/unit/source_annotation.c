#include "lib/source/annotation.h"

#include <criterion/criterion.h>

static void expect_name(const char *argument, const char *expected)
{
    g_autofree char *name = tc_annotation_name_from_macro(argument);
    cr_expect_str_eq(name, expected);
}

static void add(GPtrArray *list, const char *name, const char *file, guint line, guint64 address)
{
    TcAnnotation *annotation = tc_annotation_new("site_begin", name, file, line);
    annotation->address = address;
    g_ptr_array_add(list, annotation);
}

static void expect_tidied(GPtrArray *list, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);
    tc_annotation_list_tidy(list);
    for (guint i = 0; i < list->len; i++) {
        const TcAnnotation *entry = list->pdata[i];
        g_string_append_printf(text, "%s:%u:%s@%u ", entry->file ? entry->file : "?", entry->line,
                               entry->name ? entry->name : "?", (guint)entry->address);
    }
    cr_expect_str_eq(text->str, expected);
}

Test(source_annotation, quotes_go_only_from_a_single_literal)
{
    expect_name("rows", "rows");
    expect_name("\"first pass\"", "first pass");
    expect_name("\"a\\\"b\\\\c\\n\"", "a\"b\\c\\n");
    expect_name("\"a\" \"b\"", "\"a\" \"b\"");
    expect_name("\"open\\\"", "\"open\\\"");
    expect_name("\"\"", "");
    expect_name("", "");
}

Test(source_annotation, names_are_valid_utf8)
{
    expect_name("\"caf\xe9\"", "caf\xef\xbf\xbd");
}

Test(source_annotation, tidy_sorts_and_removes_repeats)
{
    g_autoptr(GPtrArray) list = tc_annotation_list_new();
    add(list, "x", "b.c", 1, 0);
    add(list, "y", "a.c", 10, 0);
    add(list, "x", "a.c", 10, 0);
    add(list, "y", "a.c", 10, 0);
    add(list, "y", "a.c", 9, 0);
    expect_tidied(list, "a.c:9:y@0 a.c:10:x@0 a.c:10:y@0 b.c:1:x@0 ");
}

Test(source_annotation, tidy_merges_calls_only_on_a_known_line)
{
    g_autoptr(GPtrArray) list = tc_annotation_list_new();
    add(list, "x", "a.f", 3, 20);
    add(list, "x", "a.f", 3, 10);
    add(list, NULL, NULL, 0, 40);
    add(list, NULL, NULL, 0, 30);
    add(list, NULL, NULL, 0, 40);
    expect_tidied(list, "?:0:?@30 ?:0:?@40 a.f:3:x@10 ");
}
