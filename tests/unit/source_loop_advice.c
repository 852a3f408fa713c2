#include "lib/source/loop_advice.h"
#include "lib/source/loop_lines.h"

#include <criterion/criterion.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define INCLUDE "#include <advisor-annotate.h>\n"

static char *scratch, *path;

static void make_scratch(void)
{
    scratch = g_dir_make_tmp("threadcast-advice-XXXXXX", NULL);
    cr_assert(scratch);
}

static void remove_source(void)
{
    if (path)
        unlink(path);
    g_clear_pointer(&path, g_free);
}

static void remove_scratch(void)
{
    remove_source();
    rmdir(scratch);
    g_free(scratch);
}

TestSuite(source_loop_advice, .init = make_scratch, .fini = remove_scratch, .timeout = 120);

static TcLoopAdvice *advice_at(const char *file, guint line, const char *name)
{
    g_autoptr(TcLoopSource) source = tc_loop_source_new(file, tc_language_of(file));
    return source ? tc_loop_advice_new(source, line, name) : NULL;
}

static TcLoopAdvice *advise(const char *file, const char *text, guint line)
{
    remove_source();
    path = g_build_filename(scratch, file, NULL);
    cr_assert(g_file_set_contents(path, text, -1, NULL));
    return advice_at(path, line, "grid::relax");
}

/* `places` is "begin task end", and `changes` has a part of each sentence, with | between. */
static void expect_advice(const char *file, const char *text, guint line, const char *places,
                          const char *changes)
{
    g_autoptr(TcLoopAdvice) advice = advise(file, text, line);
    g_autofree char *found =
        g_strdup_printf("%u %u %u", advice->begin_before, advice->task_after, advice->end_after);
    g_autofree char *said = g_strjoinv("\n", advice->changes);
    g_auto(GStrv) parts = g_strsplit(changes, "|", -1);
    cr_expect_str_eq(found, places, "%s for\n%s", found, text);
    cr_assert_eq(g_strv_length(advice->changes), g_strv_length(parts), "%s\nfor\n%s", said, text);
    for (guint i = 0; parts[i]; i++)
        cr_expect(strstr(advice->changes[i], parts[i]), "%s\nlacks %s", said, parts[i]);
}

Test(source_loop_advice, c_lines)
{
    g_autoptr(TcLoopAdvice) advice = advise("a.c", "\tfor (;;) {\n\t\tf();\n\t}\n", 1);
    cr_expect_str_eq(advice->site_begin, "\tANNOTATE_SITE_BEGIN(grid_relax);");
    cr_expect_str_eq(advice->task, "\t\tANNOTATE_ITERATION_TASK(grid_relax_task);");
    cr_expect_str_eq(advice->site_end, "\tANNOTATE_SITE_END();");
    cr_expect(strstr(advice->changes[0], "#include <advisor-annotate.h>"));
}

Test(source_loop_advice, c_shapes)
{
    expect_advice("a.c", INCLUDE "while (a &&\n b)\n{\n f(\"}\"); // return\n}\n", 2, "2 4 6", "");
    expect_advice("a.c", INCLUDE "do {\n f();\n} while (a);\n", 4, "2 2 4", "");
    expect_advice("a.c", INCLUDE "#pragma GCC ivdep\nfor (;;) {\n f();\n}\n", 3, "2 3 5", "");
    expect_advice("a.c", INCLUDE "for (;;)\n if (a) f();\n else g();\nh();\n", 2, "2 2 4",
                  "no braces");
    expect_advice("a.c", INCLUDE "if (a)\n for (;;) { f(); } g();\n", 3, "3 3 3",
                  "`if` on line 2|share line 3|follows");
    expect_advice("a.c", INCLUDE "for (;;) {\n", 2, "2 0 0", "");
    expect_advice("a.c", "", 7, "7 0 0", "#include");
}

Test(source_loop_advice, c_exits)
{
    expect_advice("a.cc",
                  INCLUDE "for (auto x : v) {\n g([&](int i) { return i; });\n if (x) goto next;\n"
                          " try { throw 1; } catch (...) {}\n if (a[x]) { return; }\n goto out;\n"
                          " throw 2;\n next:;\n}\nout:;\n",
                  2, "2 2 10", "return on line 6|goto on line 7|throw on line 8");
}

Test(source_loop_advice, fixed_form)
{
    static const char text[] = "    5 DO 10 I = 1,\n"
                               "     &  N\n"
                               "      DO 10 J = 1, N\n"
                               "      IF (J .GT. I) GO TO 10\n"
                               "      READ (1, *, END=20) X\n"
                               "   10 CONTINUE\n"
                               "   20 DO 30 I = 1, N\n"
                               "      DO40K = 1.5\n"
                               "   30 X = X + 1\n"
                               "      IF (X) 5, 50, 50\n"
                               "   50 END\n";
    expect_advice("a.f", text, 1, "1 2 6",
                  "line 3 also ends at label 10|Line 10 jumps to label 5|END= on line 5");
    expect_advice("a.f", text, 7, "7 7 9", "labelled 30 on line 9|Line 5 jumps to label 20");
}

Test(source_loop_advice, free_form)
{
    static const char text[] = "pure real(kind(1d0)) function f(a)\n"
                               "outer: do while (a > 0)\n"
                               "  do concurrent (i = 1:n)\n"
                               "    if (a > 1) cycle outer\n"
                               "    if (a > 2) cycle\n"
                               "  end do\n"
                               "  stop = 1\n"
                               "  if (a > 3) return\n"
                               "end do outer\n"
                               "forall (i = 1:n) b(i) = 0\n"
                               "end function\n"
                               "subroutine g\n"
                               "do 7 i = 1, n\n"
                               "  b(1:i) = 0\n"
                               "7 end do\n"
                               "end\n";
    expect_advice("a.f90", text, 2, "2 2 9", "line 1 is PURE|RETURN on line 8");
    expect_advice("a.f90", text, 3, "3 3 6", "DO CONCURRENT|PURE|CYCLE on line 4");
    expect_advice("a.f90", text, 10, "10 0 0", "FORALL");
    expect_advice("a.f90", text, 13, "13 13 15", "");
    expect_advice("a.f90", text, 14, "14 0 0", "array syntax");

    g_autoptr(GArray) lines = tc_source_loop_lines(path);
    static const guint starts[] = {0, 0, 2, 3, 3, 3, 3, 2, 2, 2, 0, 0, 0, 13, 13, 13, 0, 0};
    for (guint line = 0; line < G_N_ELEMENTS(starts); line++)
        cr_expect_eq(tc_source_loop_start(lines, line), starts[line], "line %u", line);
}

Test(source_loop_advice, a_long_name_fits_a_card)
{
    g_autoptr(TcLoopAdvice) advice =
        advice_at("absent.f", 3, "a_module_with_a_long_name::and_it's_procedure_120");
    cr_expect_str_eq(advice->task,
                     "      CALL ANNOTATE_ITERATION_TASK('a_module_with_a_long_dure_120_task')");
    cr_expect_eq(strlen(advice->task), 72);
}

Test(source_loop_advice, unreadable_files)
{
    cr_expect_null(advice_at("a.rs", 1, "a"));
    path = g_build_filename(scratch, "pipe.c", NULL);
    cr_assert_eq(mkfifo(path, 0600), 0);
    g_autoptr(TcLoopAdvice) advice = advice_at(path, 9, "");
    cr_expect_str_eq(advice->site_begin, "ANNOTATE_SITE_BEGIN(loop);");
    cr_expect(advice->begin_before == 9 && !advice->task_after && !advice->end_after);
}
