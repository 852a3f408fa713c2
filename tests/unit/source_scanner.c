#include "lib/source/scanner.h"

#include <criterion/criterion.h>
#include <string.h>

#define C_SOURCE TC_LANGUAGE_C
#define FIXED TC_LANGUAGE_FIXED_FORTRAN
#define FREE TC_LANGUAGE_FREE_FORTRAN

/* Each annotation as "kind(name)line ", or "kind(name)line-last_line ". */
static void expect_scan(TcLanguage language, const char *text, const char *expected)
{
    g_autoptr(GPtrArray) found = tc_scan_text(text, strlen(text), language, "file");
    g_autoptr(GString) summary = g_string_new(NULL);
    for (guint i = 0; i < found->len; i++) {
        const TcAnnotation *entry = found->pdata[i];
        cr_expect_str_eq(entry->file, "file");
        g_string_append_printf(summary, "%s(%s)%u", entry->kind, entry->name ? entry->name : "?",
                               entry->line);
        if (entry->last_line != entry->line)
            g_string_append_printf(summary, "-%u", entry->last_line);
        g_string_append_c(summary, ' ');
    }
    cr_expect_str_eq(summary->str, expected, "found `%s` in:\n%s", summary->str, text);
}

static TcLanguage language_of_text(const char *path, const char *text)
{
    g_autoptr(GString) source = g_string_new(text);
    return tc_language_of_text(path, source);
}

Test(source_scanner, annotations_tell_an_included_files_language)
{
    cr_expect_eq(language_of_text("a.inc", "ANNOTATE_SITE_BEGIN(a);\n"), C_SOURCE);
    cr_expect_eq(language_of_text("a.h", "/* call annotate_site_end() */\n"), C_SOURCE);
    cr_expect_eq(language_of_text("a.h", "      CALL ANNOTATE_SITE_END()\n"), FIXED);
    cr_expect_eq(language_of_text("a.fh", "C don't\n      CALL\n     1 ANNOTATE_SITE_END\n"),
                 FIXED);
    cr_expect_eq(language_of_text("a.fi", "call annotate_site_end()\n"), FREE);
    cr_expect_eq(language_of_text("a", "      call annotate_site_begin( &\n      'a')\n"), FREE);
    cr_expect_eq(language_of_text("a.inc", "x = 1\n"), TC_LANGUAGE_UNKNOWN);
}

Test(source_scanner, language_comes_from_the_suffix)
{
    cr_expect_eq(tc_language_of("a/b.C"), C_SOURCE);
    cr_expect_eq(tc_language_of("b.hpp"), C_SOURCE);
    cr_expect_eq(tc_language_of("B.FOR"), FIXED);
    cr_expect_eq(tc_language_of("b.F90"), FREE);
    cr_expect_eq(tc_language_of("a.c/Makefile"), TC_LANGUAGE_UNKNOWN);
    expect_scan(TC_LANGUAGE_UNKNOWN, "ANNOTATE_SITE_END()", "");
}

Test(source_scanner, c_names_are_stringified)
{
    expect_scan(C_SOURCE,
                "ANNOTATE_SITE_BEGIN( step-2 ) ANNOTATE_TASK_BEGIN()\n"
                "ANNOTATE_ITERATION_TASK (\"a  )b\");\n"
                "ANNOTATE_SITE_BEGIN(f(1,\t 2)/* why */x) ANNOTATE_SITE_END(ignored)",
                "site_begin(step-2)1 task_begin()1 iteration_task(a  )b)2 "
                "site_begin(f(1, 2) x)3 site_end()3 ");
}

Test(source_scanner, c_calls_span_lines)
{
    expect_scan(C_SOURCE, "ANNOTATE_SITE_BEGIN\n(\n  two\n  words\n);\nANNOTATE_SI\\\nTE_END();\n",
                "site_begin(two words)1-5 site_end()6-7 ");
    expect_scan(C_SOURCE, "ANNOTATE_SITE_BEGIN(\"a\\\r\nb\")\r\n", "site_begin(ab)1-2 ");
}

Test(source_scanner, c_takes_only_the_known_macros)
{
    expect_scan(C_SOURCE,
                "annotate_site_end(); MY_ANNOTATE_SITE_END(); ANNOTATE_SITE_ENDS();\n"
                "ANNOTATE_HAPPENS_BEFORE(x); ANNOTATE_DEFINE; int ANNOTATE_SITE_END;\n"
                "static void ANNOTATE_TASK_END() {}\n"
                "ANNOTATE_DISABLE_COLLECTION_POP; ANNOTATE_RECORD_ALLOCATION(p, 8)\n",
                "disable_collection_pop()4 record_allocation()4 ");
}

Test(source_scanner, c_skips_comments_and_literals)
{
    expect_scan(C_SOURCE,
                "/*/ ANNOTATE_SITE_END() \xe9\n*/ // \\\nANNOTATE_SITE_END()\n"
                "s = \"\\\" ANNOTATE_SITE_END() /*\"; c = '\"'; ANNOTATE_SITE_BEGIN(a)\n"
                "n = 1'000; ANNOTATE_SITE_BEGIN(b) c = u8'\\'';\n"
                "s = R\"x()\"\nANNOTATE_SITE_END()\\\n)x\"; ANNOTATE_SITE_BEGIN(c)\n"
                "s = STR\"(\"; ANNOTATE_SITE_BEGIN(d)\n",
                "site_begin(a)4 site_begin(b)5 site_begin(c)8 site_begin(d)9 ");
}

Test(source_scanner, c_skips_directives)
{
    expect_scan(C_SOURCE,
                "\xef\xbb\xbf#define ANNOTATE_SITE_BEGIN(x)\n"
                " /**/ # define WRAP(x) /*\n*/ \\\n  ANNOTATE_SITE_BEGIN(x)\n"
                "#ifdef ANNOTATE_DISABLE_COLLECTION_POP\nANNOTATE_SITE_END()\n#endif\n",
                "site_end()6 ");
}

Test(source_scanner, c_skips_branches_that_no_build_takes)
{
    expect_scan(C_SOURCE,
                "#if 0 // off\ndon't\n#ifdef X\n#else\nANNOTATE_SITE_BEGIN(a)\n#endif\n"
                "#elif 0 || Y\nANNOTATE_SITE_BEGIN(b)\n#endif\n"
                "#if (1)\nANNOTATE_SITE_BEGIN(c)\n#else\nANNOTATE_SITE_BEGIN(d)\n#endif\n"
                "#endif\nANNOTATE_SITE_BEGIN(e)\n",
                "site_begin(b)8 site_begin(c)11 site_begin(e)16 ");
}

Test(source_scanner, class_members_are_named_only_by_a_literal)
{
    expect_scan(C_SOURCE,
                "Annotate::SiteBegin(\"x\"); ::Annotate :: IterationTask(names[i]);\n"
                "Annotate::DisableCollectionPush(); MyAnnotate::SiteEnd(); Annotate::Other();",
                "site_begin(x)1 iteration_task(?)1 disable_collection_push()2 ");
}

Test(source_scanner, an_unclosed_call_hides_no_other)
{
    expect_scan(C_SOURCE, "ANNOTATE_SITE_BEGIN(a;\nANNOTATE_SITE_END();",
                "site_begin(?)1 site_end()2 ");
    expect_scan(FREE, "call annotate_site_begin('a)\ncall annotate_site_end",
                "site_begin(?)1 site_end()2 ");
}

Test(source_scanner, free_form_statements)
{
    expect_scan(FREE,
                "10 Call Annotate_Site_Begin('It''s!; Here  ') ! call annotate_site_end\n"
                "if (f(x) > 1) call annotate_task_begin(name=\"a\"); call annotate_task_end()\n"
                "call annotate_iteration_task(label); call annotate_task_begin('a'//'b')\n"
                "call annotate_lock_acquire(0)\n",
                "site_begin(It's!; Here)1 task_begin(a)2 task_end()2 iteration_task(?)3 "
                "task_begin(?)3 lock_acquire()4 ");
}

Test(source_scanner, free_form_continuations)
{
    expect_scan(FREE,
                "if (x) & ! why\r\n\r\n! note\r\n  call annotate_si&\r\n &te_begin('a & b&\r\n"
                "  & c')\r\ncall annotate_site_end\r\n",
                "site_begin(a & b c)1-6 site_end()7 ");
}

Test(source_scanner, fortran_takes_only_calls)
{
    expect_scan(FREE,
                "subroutine annotate_site_begin(name)\nexternal annotate_site_end\n"
                "use advisor_annotate, only: annotate_site_end\n!$ call annotate_site_end\n"
                "print *, 'call annotate_site_end'\ncall annotate_site_end_2\n"
                "call my_annotate_site_end\ncall annotate_record_allocation(a, 1)\n"
                "callannotate_site_end(1) = 2\n#define END \\\n call annotate_site_end\n"
                "#if 0 /* off */\ncall annotate_site_end\n#endif\n",
                "");
}

Test(source_scanner, fixed_form_comments_and_continuations)
{
    expect_scan(FIXED,
                "C     CALL ANNOTATE_SITE_END\n*     CALL ANNOTATE_SITE_END\n"
                "C$    CALL ANNOTATE_SITE_END\n  !   CALL ANNOTATE_SITE_END\n"
                "   10 C ALL ANNOTATE_ SITE\nc caf\xe9\n\n     !_BEGIN(\n     #'A')\n"
                "     0CALL ANNOTATE_SITE_END\n"
                "20\tCALL ANNOTATE_TASK_BEGIN(\n\t1'B')\n",
                "site_begin(A)5-9 site_end()10 task_begin(B)11-12 ");
}

Test(source_scanner, fixed_form_ignores_card_numbers)
{
    g_autofree char *cards =
        g_strdup_printf("%-72sNET00010\n%72s00000020\n%-72sNET00030\n%72sNET00040\n%-72sall done\n",
                        "      CALL ANNOTATE_SITE_BEGIN(", "", "     &'A')",
                        "CALL ANNOTATE_TASK_END", "      CALL ANNOTATE_SITE_END");
    expect_scan(FIXED, cards, "site_begin(A)1-3 task_end()4 site_end()5 ");
}

Test(source_scanner, fixed_form_reads_long_lines)
{
    for (int indent = 30; indent < 90; indent++) {
        g_autofree char *text =
            g_strdup_printf("%*sCALL ANNOTATE_SITE_BEGIN('A B')\n%*sCALL ANNOTATE_SITE_END\n",
                            indent, "", indent, "");
        expect_scan(FIXED, text, "site_begin(A B)1 site_end()2 ");
    }
}

Test(source_scanner, fixed_form_pads_a_continued_literal_to_column_72)
{
    g_autofree char *text = g_strdup_printf("%70s\n     &B')\n", "CALL ANNOTATE_SITE_BEGIN('A");
    expect_scan(FIXED, text, "site_begin(A  B)1-2 ");
}

Test(source_scanner, free_form_under_a_fixed_form_suffix)
{
    expect_scan(FIXED, "! note\nprogram p\ncall annotate_site_begin( &\n'a')\n",
                "site_begin(a)3-4 ");
}

/* Quadratic time would take hours. */
Test(source_scanner, repetitive_input_takes_linear_time, .timeout = 120)
{
    static const char *const pieces[] = {"ANNOTATE_SITE_BEGIN(",
                                         ")call annotate_site_begin(",
                                         "      call annotate_site_end\n",
                                         "R\"x(",
                                         "/\\\n",
                                         "\\ ",
                                         "& ",
                                         "#if 0\n",
                                         "1'"};
    for (gsize i = 0; i < G_N_ELEMENTS(pieces); i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        while (text->len < 1000000)
            g_string_append(text, pieces[i]);
        for (TcLanguage language = C_SOURCE; language <= FREE; language++) {
            g_autoptr(GPtrArray) found = tc_scan_text(text->str, text->len, language, "file");
            cr_expect_leq(found->len, text->len / strlen(pieces[i]));
        }
    }
}
