#include "lib/source/loop_form.h"
#include "tests/unit/c_dump.h"

#include <criterion/criterion.h>

static const struct {
    const char *loop;
    gint64 step, offset;
    gboolean counts, always_runs;
} cases[] = {
    {"for (i = 0; i < n; i++);", 1, 0, TRUE, FALSE},
    {"for (int k = 0; 4 > k; k = 2 + k);", 2, 0, TRUE, TRUE},
    {"for (i = 4; i >= 4; i -= 3);", -3, 0, TRUE, TRUE},
    {"for (i = 4; i < 4; ++i);", 1, 0, TRUE, FALSE},
    {"for (i = 3; i + 1 < 4; i++);", 1, 1, TRUE, FALSE},
    {"for (j = 0, i = 0; i != n; j += 5, i++);", 1, 0, TRUE, FALSE},
    {"for (i = 0; i < 4; i += n);", 0, 0, TRUE, FALSE},
    {"while (i < n) { j = i; i++; }", 1, 0, TRUE, FALSE},
    {"while (i < n) { if (j) continue; i++; }", .counts = FALSE},
    {"do i++; while (i < n);", .counts = FALSE},
    {"for (i = 0; i != n; i += 2);", .counts = FALSE},
    {"for (i = 9; i < n; i--);", .counts = FALSE},
    {"for (i = 1; i < n; i *= 2);", .counts = FALSE},
    {"for (i = 0; i * i < n; i++);", .counts = FALSE},
    {"for (i = 0; i < n - i; i++);", .counts = FALSE},
    {"for (float x = 0; x < n; x++);", .counts = FALSE},
};

Test(source_loop_form, a_head_gives_its_count)
{
    g_autoptr(GString) text = g_string_new("void f(int i, int j, int n) {\n");
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        g_string_append_printf(text, "%s\n", cases[i].loop);
    const TcNode *body =
        routine_named(parse_text("f.c", g_string_append(text, "}")->str, ""), "f")->body;
    cr_assert_eq(body->count, G_N_ELEMENTS(cases));
    for (guint i = 0; i < body->count; i++) {
        TcLoopForm form = tc_loop_form(body->children[i]);
        cr_expect_eq(tc_loop_form_counts(&form), cases[i].counts, "%s", cases[i].loop);
        cr_expect_eq(tc_loop_form_always_runs(&form), cases[i].always_runs, "%s", cases[i].loop);
        cr_expect(!cases[i].counts ||
                      (form.step == cases[i].step && form.offset == cases[i].offset),
                  "%s", cases[i].loop);
    }
}

/* That of the last statement's loop. */
static TcLoopId id_in(const char *text)
{
    const TcRoutine *routine = routine_named(parse_text("f.c", text, ""), "f");
    return tc_loop_id(routine, routine->body->children[routine->body->count - 1]);
}

Test(source_loop_form, an_id_survives_inserted_lines)
{
    TcLoopId first = id_in("void f(int n) { while (n--); }"),
             moved = id_in("\n\nvoid f(int n) {\nn++;\nwhile (n--); }"),
             second = id_in("void f(int n) { while (n++); while (n--); }");
    cr_expect(tc_loop_id_equal(&first, &moved));
    cr_expect_not(tc_loop_id_equal(&first, &second));
    tc_loop_id_clear(&first);
    tc_loop_id_clear(&moved);
    tc_loop_id_clear(&second);
}
