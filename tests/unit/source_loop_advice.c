#include "lib/source/c/parse.h"
#include "lib/source/loop_advice.h"
#include "lib/source/program.h"
#include "tests/unit/c_dump.h"

#include <criterion/criterion.h>
#include <string.h>

#define INCLUDE "#include <advisor-annotate.h>\n"
/* A function whose own lines start on line 3. */
#define BODY(lines)                                                                                \
    INCLUDE "int a, b, v[9]; void f(const char * = 0), g(...); void test() {\n" lines "}"

static TcProgram *program;
static TcLoopLines *lines;

static void forget(void)
{
    g_clear_pointer(&lines, tc_loop_lines_free);
    g_clear_pointer(&program, tc_program_free);
}

TestSuite(source_loop_advice, .init = use_built_parser, .fini = forget, .timeout = 120);

static TcLoopAdvice *advise(const char *file, const char *text, guint line)
{
    static const TcDialect dialects[] = {[TC_LANGUAGE_C] = TC_DIALECT_CXX,
                                         [TC_LANGUAGE_FIXED_FORTRAN] = TC_DIALECT_FIXED,
                                         [TC_LANGUAGE_FREE_FORTRAN] = TC_DIALECT_FREE};
    forget();
    const char *path = write_scratch(file, text);
    const TcLanguage language = tc_language_of(file);
    GPtrArray *compilations = g_ptr_array_new_with_free_func((GDestroyNotify)tc_compilation_free);
    g_ptr_array_add(compilations,
                    tc_compilation_new(path, scratch_directory(), NULL, dialects[language], NULL));
    program = tc_program_new(compilations, NULL, NULL);
    lines = tc_loop_lines_new(tc_program_unit(program, path),
                              tc_source_texts_get(tc_program_texts(program), path));
    return tc_loop_advice_new(lines, language, line, "grid::relax");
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
    g_autoptr(TcLoopAdvice) advice = advise("a.c", "void f() {\n\tfor (;;) {\n\t\tf();\n\t}\n}", 2);
    cr_expect_str_eq(advice->site_begin, "\tANNOTATE_SITE_BEGIN(grid_relax);");
    cr_expect_str_eq(advice->task, "\t\tANNOTATE_ITERATION_TASK(grid_relax_task);");
    cr_expect_str_eq(advice->site_end, "\tANNOTATE_SITE_END();");
    cr_expect(strstr(advice->changes[0], "#include <advisor-annotate.h>"));
}

Test(source_loop_advice, c_shapes)
{
    expect_advice("a.c", BODY("while (a &&\n b)\n{\n f(\"}\"); // return\n} // end\n"), 3, "3 5 7",
                  "");
    expect_advice("a.c", BODY("do {\n f();\n} while (a);\n"), 5, "3 3 5", "");
    expect_advice("a.c", BODY("#pragma GCC ivdep\nfor (;;) {\n f();\n}\n"), 4, "3 4 6", "");
    expect_advice("a.c", BODY("for (;;)\n if (a) f();\n else g();\nf();\n"), 3, "3 3 5",
                  "no braces");
    expect_advice("a.c", BODY("if (a)\n for (;;) { f(); } g();\n"), 4, "4 4 4",
                  "`if` on line 3|share line 4|follows");
    expect_advice("a.c", BODY("f(); for (;;) {\n}\n"), 3, "3 3 4", "precedes");
    expect_advice("a.c", "", 7, "7 0 0", "no loop statement|#include");
}

Test(source_loop_advice, c_macros)
{
    expect_advice("a.c", BODY("#define EACH for (;;)\nEACH {\n f();\n}\n"), 4, "4 4 6", "");
    expect_advice("a.c", BODY("#define SPIN for (;;) { f(); }\nSPIN\n"), 4, "4 0 0",
                  "inside a macro");
}

Test(source_loop_advice, c_exits)
{
    expect_advice("a.cc",
                  BODY("for (auto x : v) {\n g([&](int i) { return i; });\n if (x) goto next;\n"
                       " try { throw 1; } catch (...) {}\n if (v[x]) { return; }\n goto out;\n"
                       " throw 2;\n next:;\n}\nout:;\n"),
                  3, "3 3 11", "return on line 7|goto on line 8|throw on line 9");
}

Test(source_loop_advice, a_parse_with_errors_gives_its_loops)
{
    expect_advice("a.c",
                  BODY("#include \"absent.h\"\nfor (int i = 0; i < b; i++) {\n absent(i);\n}\n"), 4,
                  "4 4 6", "");
    expect_advice("a.f90", "use absent\ndo i = 1, size(a%b)\n  a%b(i) = 0\nend do\nend\n", 2,
                  "2 2 4", "");
}

Test(source_loop_advice, without_the_c_parser)
{
    tc_c_parser_set_path(NULL);
    expect_advice("a.c", BODY("for (;;) {\n}\n"), 3, "3 0 0", "libclang");
    cr_expect_not(tc_loop_lines_are_parsed(lines));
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
    static const char text[] = "pure real(kind(1d0)) function f(a); real b(9)\n"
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
                               "subroutine g; real b(9)\n"
                               "do 7 i = 1, n\n"
                               "  b(1:i) = 0\n"
                               "7 end do\n"
                               "end\n";
    expect_advice("a.f90", text, 2, "2 2 9", "line 1 is PURE|RETURN on line 8");
    expect_advice("a.f90", text, 3, "3 3 6", "DO CONCURRENT|PURE|CYCLE on line 4");
    expect_advice("a.f90", text, 10, "10 0 0", "FORALL");
    expect_advice("a.f90", text, 13, "13 13 15", "");
    expect_advice("a.f90", text, 14, "14 0 0", "array syntax");

    static const guint starts[] = {0, 0, 2, 3, 3, 3, 3, 2, 2, 2, 0, 0, 0, 13, 13, 13, 0, 0};
    for (guint line = 0; line < G_N_ELEMENTS(starts); line++) {
        const TcSourceLoop *loop = tc_loop_lines_around(lines, line);
        cr_expect_eq(loop ? loop->first_line : 0, starts[line], "line %u", line);
    }
}

Test(source_loop_advice, an_impure_procedure_allows_calls)
{
    expect_advice("a.f90", "impure elemental subroutine s\ndo\nend do\nend\n", 2, "2 2 3", "");
    expect_advice("a.f90", "elemental subroutine s\ndo\nend do\nend\n", 2, "2 2 3", "ELEMENTAL");
}

Test(source_loop_advice, a_long_name_fits_a_card)
{
    g_autoptr(TcLoopAdvice) advice = tc_loop_advice_new(
        NULL, TC_LANGUAGE_FIXED_FORTRAN, 3, "a_module_with_a_long_name::and_it's_procedure_120");
    cr_expect_str_eq(advice->task,
                     "      CALL ANNOTATE_ITERATION_TASK('a_module_with_a_long_dure_120_task')");
    cr_expect_eq(strlen(advice->task), 72);
}

Test(source_loop_advice, unreadable_files)
{
    cr_expect_null(tc_loop_advice_new(NULL, TC_LANGUAGE_UNKNOWN, 1, "a"));
    g_autoptr(TcLoopAdvice) advice = tc_loop_advice_new(NULL, TC_LANGUAGE_C, 9, "");
    cr_expect_str_eq(advice->site_begin, "ANNOTATE_SITE_BEGIN(loop);");
    cr_expect(advice->begin_before == 9 && !advice->task_after && !advice->end_after);
}
