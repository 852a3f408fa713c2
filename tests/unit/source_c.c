#include "lib/source/c/parse.h"
#include "tests/unit/c_dump.h"

#include <criterion/criterion.h>

static const TcNode *body_of(const char *text, const char *flags)
{
    const TcUnit *unit = parse_text("one.c", text, flags);
    cr_assert_eq(unit->errors->len, 0, "%s", g_array_index(unit->errors, TcParseError, 0).message);
    return routine_named(unit, "f")->body;
}

static void expect_written(TcExtent extent, const char *expected)
{
    g_autofree char *text = tc_extent_copy_text(extent);
    cr_expect_str_eq(text, expected);
}

Test(source_c, every_operator_is_right_inside_a_macro)
{
    expect_dump(
        body_of("#define ALL(a, b) a*b; a/b; a%b; a+b; a-b; a<<b; a>>b; a<b; a>b; a<=b; a>=b; "
                "a==b; a!=b;"
                " a&b; a^b; a|b; a&&b; a||b; a=b; a*=b; a/=b; a%=b; a+=b; a-=b; a<<=b; a>>=b; "
                "a&=b; a^=b;"
                " a|=b; a,b; a++; a--; ++a; --a; *&a; -a; ~a; !a\n"
                "void f(int x, int y) { ALL(x, y); }",
                ""),
        "{(mul x y) (/ x y) (% x y) (+ x y) (- x y) (<< x y) (>> x y) (< x y) (> x y) (<= x y) (>= "
        "x y) "
        "(== x y) (!= x y) (bitand x y) (^ x y) (| x y) (&& x y) (|| x y) (= x y) (mul= x y) (/= x "
        "y) "
        "(%= x y) (+= x y) (-= x y) (<<= x y) (>>= x y) (bitand= x y) (^= x y) (|= x y) (, x y) "
        "(+=:post x 1) (-=:post x 1) (+= x 1) (-= x 1) (* (& x)) (neg x) (~ x) (! x)}");
}

Test(source_c, only_a_part_of_an_expansion_is_from_a_macro)
{
    const TcNode *loop =
        body_of("#define MAX(a, b) ((a) > (b) ? (a) : (b))\n#define EACH(i) for (; i < n; i++)\n"
                "void f(int i, int n, int m) { EACH(i) m = MAX(m, i) /* end */ ; }",
                "")
            ->children[0];
    expect_dump(loop, "(loop _ (< i n) (+=:post i 1) {(= m (? (> m i) m i))})");
    expect_written(loop->extent, "EACH(i) m = MAX(m, i) /* end */ ;");
    expect_written(loop->loop->header, "EACH(i)");
    const TcNode *choice = loop->children[3]->children[0]->children[1];
    expect_written(choice->extent, "MAX(m, i)");
    expect_written(choice->children[1]->extent, "MAX(m, i)");
    cr_expect_not((loop->flags | choice->flags) & TC_NODE_FROM_MACRO);
    cr_expect(loop->children[1]->flags & choice->children[1]->flags & TC_NODE_FROM_MACRO);
}

Test(source_c, arrays_and_pointers_are_told_apart)
{
    expect_dump(
        body_of(
            "enum { K = 3 }; struct s { double v[3]; struct s *next; }; void g(const double *, "
            "double *);\n"
            "void f(double a[], double b[][4], struct s *p) { const int c = K * 2; double w[2];\n"
            "a[c] = b[1][2] + *w + sizeof w + sizeof(int); g(a, p->next->v); }",
            ""),
        "{(declare w) (= ([] (* a) 6) (+ (+ (+ ([] ([] (* b) 1) 2) ([] w 0)) (inquiry w)) 4)) "
        "(call g a:ro (& (. v (* (. next (* p))))))}");
}

Test(source_c, annotations_are_single_statements_however_they_are_wrapped)
{
    write_scratch("sub/advisor-annotate.h",
                  "#define ANNOTATE_SITE_BEGIN(x) { extern int z; z++; }\n"
                  "static int hidden; static void helper(void) {}\n");
    const TcNode *body =
        body_of("#include \"sub/advisor-annotate.h\"\n"
                "#define SITE(x) do { ANNOTATE_SITE_BEGIN(x); } while (0)\n"
                "void f(int m) { SITE(rows); ANNOTATE_REDUCTION_USES(&m, sizeof m);\n"
                "if (m) ANNOTATE_TASK_BEGIN(\"a b\"); ANNOTATE_DISABLE_OBSERVATION_POP; }",
                "");
    expect_dump(body, "{(annotate site_begin rows) (annotate reduction_uses (& m) (inquiry m)) "
                      "(if m {(annotate task_begin a b)}) (annotate disable_observation_pop)}");
    expect_written(body->children[0]->extent, "SITE(rows);");
    cr_expect_not(body->children[0]->flags & TC_NODE_FROM_MACRO);
}

Test(source_c, directives_and_labels_come_before_their_statements)
{
    expect_dump(
        body_of("void f(int i) {\n#if 0\n#pragma omp barrier\n#endif\n/*\n#pragma omp no */\n"
                "#pragma omp parallel \\\n for // why\nfor (;;)\n#pragma omp atomic\ni++;\n"
                "switch (i) { case 1: default: goto out; } unused: out: return; }",
                "-fopenmp"),
        "{(omp parallel for) (loop _ _ _ {(omp atomic) (+=:post i 1)}) "
        "(switch i {(case) (case:default) (goto)}) (label out) (return)}");
}

Test(source_c, library_calls_say_what_they_do)
{
    expect_dump(
        body_of("#include <assert.h>\n#include <math.h>\n#include <setjmp.h>\n#include <stdlib.h>\n"
                "#include <string.h>\njmp_buf j; void f(char *s, double x) { x = fmax(x, erf(x)); "
                "rand();"
                "memset(s, 0, 1); strtok(s, s); free(s); longjmp(j, 1); exit(1); }",
                "-O2"),
        "{(= x (max x (call:lib:pure erf x))) (call:lib rand) (call:lib:pure memset s:wo 0 1) "
        "(call:lib strtok s s:ro) (call:lib:pure:frees free s) (throw longjmp\n 1) (call:lib:stops "
        "exit 1)}");
    const TcNode *check =
        body_of("#include <assert.h>\nvoid f(int n) { assert(n); }", "")->children[0];
    while (check->kind == TC_BLOCK)
        check = check->children[0];
    cr_assert_eq(check->kind, TC_IF);
    cr_expect(check->children[2]->children[0]->flags & TC_NODE_STOPS);
}

Test(source_c, old_c_and_gccs_flags_and_headers_parse)
{
    expect_dump(body_of("#include <omp.h>\n#ifdef __x86_64__\n#include <xmmintrin.h>\n#endif\n"
                        "f(x, y) double y; { int unused; return later(x) + sqrt(y) + N; }",
                        "-Wall -Werror -fipa-pta -march=unheard-of -mtune=generic -D N=2"),
                "{(declare unused) (return (+ (+ (call later x) (call:lib:pure sqrt y)) 2))}");
}

Test(source_c, what_does_not_parse_is_opaque)
{
    const TcUnit *unit = parse_text(
        "one.c", "void f(int i, int j) { i = 1; j = unknown; i = 2; asm(\"\" : \"+r\"(i)); }", "");
    expect_dump(routine_named(unit, "f")->body, "{(= i 1) (opaque (& j)) (= i 2) (opaque (& i))}");
    cr_assert_eq(unit->errors->len, 1);
    cr_expect_not(g_array_index(unit->errors, TcParseError, 0).is_fatal);
    unit = parse_text("one.c", "#include \"lost.h\"\n", "");
    cr_expect(g_array_index(unit->errors, TcParseError, 0).is_fatal);
}

Test(source_c, symbols_say_how_they_are_declared)
{
    const TcUnit *unit = parse_text(
        "one.c",
        "typedef float real; static int a, *p = &a; int t;\n#pragma omp threadprivate(t)\n"
        "static void f(void) { static const real w[2][3]; }",
        "");
    const TcSymbol *a = unit->globals->pdata[0], *t = unit->globals->pdata[2],
                   *w = routine_named(unit, "f")->symbols->pdata[0];
    cr_expect(a->flags & TC_SYMBOL_IN_INITIALIZER);
    expect_written(g_array_index(a->declarations, TcExtent, 0), "static int a, *p = &a;");
    cr_expect_str_eq(t->key, "t");
    cr_expect_eq(t->duration, TC_THREAD_DURATION);
    cr_expect_str_eq(w->spelling, "real");
    cr_expect(w->duration == TC_STATIC_DURATION && w->type.rank == 2 && w->bytes == 24 &&
              w->flags & TC_SYMBOL_CONST);
    cr_expect(strstr(w->owner->key, unit->path));
}

Test(source_c, a_helper_that_is_missing_or_fails_gives_a_fatal_error)
{
    g_autoptr(TcSourceTexts) texts = tc_source_texts_new();
    g_autoptr(TcCompilation) compilation =
        tc_compilation_new("/one.c", "/", NULL, TC_DIALECT_C, "GNU C17 12.2.0 -g");
    g_autoptr(GPtrArray) compilations = g_ptr_array_new();
    g_ptr_array_add(compilations, compilation);
    const char *const paths[] = {NULL, "/no/such/helper", "/bin/false", "/bin/echo"};
    for (gsize i = 0; i < G_N_ELEMENTS(paths); i++) {
        tc_c_parser_set_path(paths[i]);
        g_autoptr(GPtrArray) units = tc_c_parse(compilations, texts);
        const TcUnit *unit = units->pdata[0];
        const TcParseError *error = &g_array_index(unit->errors, TcParseError, 0);
        cr_expect(error->is_fatal && strstr(error->message, TC_C_PARSER_FILE));
        cr_expect(unit->openmp == 50 && !unit->is_for_clang);
    }
}

Test(source_c, the_members_of_a_union_can_meet)
{
    const TcNode *body = body_of(
        "union u { double a[2]; struct { char b[4]; } s; struct { int c; }; };\n"
        "struct h { int k; union { int m; float n; }; };\n"
        "void f(union u *p, struct h h, int i) { p[i].a[i] = p->s.b[p->c]; h.m = h.n + h.k; }",
        "");
    expect_dump(body,
                "{(= ([] (. (union) ([] (* p) i)) (compound i)) "
                "([] (. (union) (* p)) (compound ([] (. (union) (* p)) (compound))))) "
                "(= ([] (. (union) h) (compound)) (+ ([] (. (union) h) (compound)) (. k h)))}");
}

Test(source_c, pragma_operators_are_directives)
{
    const TcNode *body = body_of("#define OMP(x) PRAGMA(omp x)\n#define PRAGMA(x) _Pragma(#x)\n"
                                 "#define ALL(i) _Pragma(\"omp for\") for (; i < 9; i++)\n"
                                 "void f(int i) {\n_Pragma(\"omp parallel private(i)\") i = 1;\n"
                                 "#pragma omp barrier\nPRAGMA(omp single) i = 2; OMP(task) i = 3;\n"
                                 "PRAGMA(GCC ivdep) for (; i < 9; i++) {} ALL(i) {} }",
                                 "");
    g_autoptr(GString) found = g_string_new(NULL);
    TC_NODE_EACH (node, body)
        if (node->kind == TC_DIRECTIVE)
            g_string_append_printf(found, "%u %s; ", node->position, node->text);
    cr_expect_str_eq(found->str, "0 parallel private(i); 2 barrier; 3 single; 5 x; 8 for; ", "%s",
                     found->str);
}
