#include "lib/source/diff.h"

#include <criterion/criterion.h>
#include <string.h>

/* Bytes from `start` to `end`, and their replacement. A list of these ends with {0}. */
typedef struct {
    guint start, end;
    const char *text;
    TcEditRank rank;
} Replacement;

/* NULL if they are refused. */
static char *diff_of(const char *name, const char *bytes, const Replacement *replacements)
{
    g_autoptr(TcSourceText) text = tc_source_text_new("/f", bytes, strlen(bytes));
    g_autoptr(GPtrArray) edits = tc_records_new();
    for (const Replacement *each = replacements; each->text; each++) {
        TcEdit *edit = tc_edit_replace((TcExtent){text, each->start, each->end}, each->text);
        edit->rank = each->rank;
        g_ptr_array_add(edits, edit);
    }
    GString *diff = g_string_new(NULL);
    gboolean is_refused = !tc_diff_append(diff, text, name, edits);
    return g_string_free(diff, is_refused);
}

#define LIST(...) ((const Replacement[]){__VA_ARGS__, {0}})

static void expect_hunks(const char *bytes, const Replacement *replacements, const char *hunks)
{
    g_autofree char *diff = diff_of("f", bytes, replacements),
                    *expected = g_strconcat("--- a/f\n+++ b/f\n", hunks, NULL);
    cr_expect_str_eq(diff, expected, "got %s", diff);
}

Test(source_diff, distant_edits_have_a_hunk_each)
{
    expect_hunks("a\nb\nc\nd\ne\nf\ng\nh\ni\nj\n",
                 LIST({18, 19, "J", TC_RANK_REWRITE}, {2, 2, "new\n", TC_RANK_START}),
                 "@@ -1,4 +1,5 @@\n a\n+new\n b\n c\n d\n@@ -7,4 +8,4 @@\n g\n h\n i\n-j\n+J\n");
}

Test(source_diff, edits_at_one_place_go_by_rank_and_repeats_count_once)
{
    expect_hunks("a\n",
                 LIST({0, 0, "start\n", TC_RANK_START}, {0, 0, "}\n", TC_RANK_END},
                      {0, 0, "start\n", TC_RANK_START}, {0, 0, "}\n", TC_RANK_END}),
                 "@@ -1,1 +1,4 @@\n+}\n+}\n+start\n a\n");
}

Test(source_diff, new_lines_end_as_the_old_ones_do)
{
    expect_hunks("a; b\r\n", LIST({3, 3, "\nnew\n", TC_RANK_START}),
                 "@@ -1,1 +1,3 @@\n-a; b\r\n+a;\r\n+new\r\n+b\r\n");
    expect_hunks("a\nb", LIST({2, 3, "c", TC_RANK_REWRITE}),
                 "@@ -1,2 +1,2 @@\n a\n-b\n\\ No newline at end of file\n"
                 "+c\n\\ No newline at end of file\n");
}

Test(source_diff, edits_that_overlap_or_lie_outside_are_refused)
{
    cr_expect_null(
        diff_of("f", "abcd\n", LIST({0, 2, "x", TC_RANK_REWRITE}, {1, 3, "y", TC_RANK_REWRITE})));
    cr_expect_null(diff_of("f", "abcd\n", LIST({4, 9, "x", TC_RANK_REWRITE})));
}

Test(source_diff, an_odd_name_is_quoted)
{
    g_autofree char *diff = diff_of("a b\n.c", "a\n", LIST({0, 1, "b", TC_RANK_REWRITE}));
    cr_expect(g_str_has_prefix(diff, "--- \"a/a b\\n.c\"\n+++ \"b/a b\\n.c\"\n@@"), "%s", diff);
}
