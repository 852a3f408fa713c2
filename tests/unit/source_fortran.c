#include "lib/source/fortran/parse.h"
#include "lib/source/fortran/reader.h"
#include "tests/unit/fortran_dump.h"

#include <criterion/criterion.h>
#include <glib/gstdio.h>

static TcSourceTexts *texts;
static GPtrArray *units;

static void forget(void)
{
    g_clear_pointer(&units, g_ptr_array_unref);
    g_clear_pointer(&texts, tc_source_texts_free);
}

TestSuite(fortran, .fini = forget);

/* `files` has names and contents in turn. All but the .h files are compiled. */
static void parse_files(const char *flags, const char *const *files)
{
    forget();
    g_autofree char *directory = g_dir_make_tmp("fortran-XXXXXX", NULL);
    g_auto(GStrv) flag_list = g_strsplit(flags, " ", -1);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) compilations =
        g_ptr_array_new_with_free_func((GDestroyNotify)tc_compilation_free);
    for (; *files; files += 2) {
        char *path = g_build_filename(directory, files[0], NULL);
        g_ptr_array_add(paths, path);
        cr_assert(
            g_file_set_contents_full(path, files[1], -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
        TcDialect dialect = g_str_has_suffix(path, "90") ? TC_DIALECT_FREE : TC_DIALECT_FIXED;
        if (!g_str_has_suffix(path, ".h"))
            g_ptr_array_add(
                compilations,
                tc_compilation_new(path, directory, (const char *const *)flag_list, dialect, NULL));
    }
    texts = tc_source_texts_new();
    units = tc_fortran_parse(compilations, texts);
    for (guint i = 0; i < paths->len; i++)
        g_unlink(paths->pdata[i]);
    g_rmdir(directory);
}

static void parse_with(const char *flags, ...)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    va_list arguments;
    va_start(arguments, flags);
    do
        g_ptr_array_add(files, va_arg(arguments, char *));
    while (files->pdata[files->len - 1]);
    va_end(arguments);
    parse_files(flags, (const char *const *)files->pdata);
}

#define PARSE(...) parse_with(__VA_ARGS__, NULL)

static const TcRoutine *routine(const char *name)
{
    for (guint i = 0; i < units->len; i++) {
        const GPtrArray *routines = ((TcUnit *)units->pdata[i])->routines;
        for (guint j = 0; j < routines->len; j++)
            if (g_str_equal(((TcRoutine *)routines->pdata[j])->name, name))
                return routines->pdata[j];
    }
    cr_assert_fail("no routine %s", name);
    return NULL;
}

static void expect_errors(const char *expected)
{
    g_autoptr(GString) all = g_string_new(NULL);
    for (guint i = 0; i < units->len; i++) {
        const GArray *errors = ((TcUnit *)units->pdata[i])->errors;
        for (guint j = 0; j < errors->len; j++) {
            const TcParseError *error = &g_array_index(errors, TcParseError, j);
            g_string_append_printf(all, "%u%s %s;", error->line, error->is_fatal ? "!" : "",
                                   error->message);
        }
    }
    cr_expect_str_eq(all->str, expected, "%s", all->str);
}

static void expect_body(const char *name, const char *expected)
{
    g_autofree char *dump = dump_fortran_node(routine(name)->body);
    cr_expect_str_eq(dump, expected, "%s", dump);
}

static void expect_symbol(const char *owner, const char *name, const char *expected)
{
    const TcSymbol *symbol = g_hash_table_lookup(routine(owner)->names, name);
    cr_assert_not_null(symbol, "%s", name);
    g_autofree char *dump = dump_symbol(symbol);
    cr_expect_str_eq(dump, expected, "%s: %s", name, dump);
}

static void expect_text(TcExtent extent, const char *expected)
{
    g_autofree char *text = tc_extent_copy_text(extent);
    cr_expect_str_eq(text, expected, "%s", text);
}

Test(fortran, reader_needs_no_other_file)
{
    const char source[] = "\xef\xbb\xbf"
                          "10 A = 'x! &\r\n &y' ; include 'gone'\r\n!$OMP Parallel &\n!$omp  do\n";
    g_autoptr(TcSourceText) text = tc_source_text_new("a.f90", source, sizeof source - 1);
    g_autoptr(GPtrArray) statements = tc_fortran_read(text, (TcFortranForm){0});
    cr_assert_eq(statements->len, 3);
    TcFortranStatement **all = (TcFortranStatement **)statements->pdata;
    cr_expect_eq(all[0]->label, 10);
    cr_expect_str_eq(all[0]->text, "a='x! y'");
    expect_text(all[1]->extent, "include 'gone'");
    cr_expect_str_eq(all[2]->text, "parallel do");
}

Test(fortran, fixed_form)
{
    PARSE("", "a.f",
          "      SUB ROUTINE S(A, *)\n"
          "      REAL*8 H, A(1)\n"
          "      F(X) = X*H\n"
          "D     H = 2\n"
          "      DO 5 I = 1.5                                                      SEQ00010\n"
          "  7   DO 10 I = 1, 3\n"
          "\tDO 10 J = 1,\n"
          "\t1 4\n"
          "      IF (A(J)) 10, 10, 20\n"
          "   10 A(I) = F(1.E0)\n"
          "   20 CALL T(4HA'!;,\n"
          "     & *20)\n"
          "   30 FORMAT(1X3H)'(,I2)\n"
          "      END\n");
    expect_errors("");
    expect_body("s", "{(= do5i 1.5); (do (= i 1) 3 _ {(do (= j 1) 4 _ {(switch (at a j) {case; "
                     "goto:10; case; goto:10; case,default; goto:20}); label:10; (= (at a i) "
                     "(call:s_.f 1.e0))})}); label:20; {(call:t 'A''!;'); (if list {goto:20})}}");
    expect_body("f", "{(= f (* x h))}");
    expect_symbol("s", "a", "real*8 0,parameter,reference,assumed");
    const TcNode *outer = routine("s")->body->children[1], *inner = outer->children[3]->children[0];
    expect_text(outer->loop->label, "7");
    expect_text(inner->extent,
                "DO 10 J = 1,\n\t1 4\n      IF (A(J)) 10, 10, 20\n   10 A(I) = F(1.E0)");
    expect_text(outer->loop->last, "10 A(I) = F(1.E0)");
    cr_expect(inner->loop->shares_label && !outer->loop->shares_label);
}

Test(fortran, storage)
{
    const char *included = "      PARAMETER (N = 2**3 - 1)\n"
                           "      CHARACTER*3 T\n"
                           "      DIMENSION K(2)\n"
                           "      COMMON /B/ T, A(0:N), M // Z\n"
                           "      EQUIVALENCE (Q, M)\n"
                           "C$OMP THREADPRIVATE(/B/)\n";
    PARSE("-fdefault-integer-8", "a.f",
          "      SUBROUTINE S\n"
          "      IMPLICIT DOUBLE PRECISION (A-H)\n"
          "      INCLUDE 'c.h'\n"
          "      X = 1\n"
          "      DATA (K(I), I=1,2) /2*0/\n"
          "      END\n",
          "c.h", included);
    expect_errors("");
    expect_symbol("s", "a", "double precision 64 thread /b/+8");
    expect_symbol("s", "m", "integer 8 thread /b/+72,equivalenced");
    expect_symbol("s", "q", "real 4 thread /b/-1,equivalenced");
    expect_symbol("s", "z", "real 4 static //+0");
    expect_symbol("s", "k", "integer 16 static s_.k,saved");
    expect_symbol("s", "x", "real 4");
    expect_text(routine("s")->last_declaration, "INCLUDE 'c.h'");
}

Test(fortran, preprocessor)
{
    PARSE("-DN=2", "a.F90",
          "#define TWICE(x) (x + x)\nprogram p\n#if defined(N) && N * 2 > 3\nimplicit "
          "none\n#else\njunk\n#endif\n"
          "#include \"d.h\"\ni = TWICE(i) * N\n!$ i = 0\nend\n",
          "d.h", "integer i\n");
    expect_errors("");
    expect_body("p", "{(= i (* (+ i i) 2))}");
    const TcNode *sum = routine("p")->body->children[0]->children[1]->children[0];
    expect_text(sum->extent, "TWICE(i)");
    cr_expect(sum->flags & TC_NODE_FROM_MACRO);
    expect_text(g_array_index(routine("p")->unit->skipped, TcExtent, 0), "junk\n");
    expect_text(routine("p")->last_declaration, "#include \"d.h\"");
}

Test(fortran, modules_in_any_order)
{
    PARSE("", "a.f90",
          "program p\nuse m, w => v\ntype(t) :: o\nclass(t), pointer :: c\n"
          "call g(y=w, x=1)\ncall g(w)\nhidden = 1\no = o + o\ncall o%run()\ncall c%run()\nend\n",
          "b.f90",
          "module m\nuse iso_fortran_env\ninteger, parameter :: wp = selected_real_kind(12)\n"
          "real(wp) :: v\nreal, private :: hidden\n"
          "type t\nreal, allocatable :: a(:)\ncontains\nprocedure :: run\nend type\n"
          "interface g\nmodule procedure gi, gr\nend interface\n"
          "interface operator(+)\nmodule procedure add\nend interface\n"
          "interface\nmodule subroutine far(k)\nend subroutine\nend interface\ncontains\n"
          "subroutine gi(x, z, y)\ninteger x\noptional z\nreal(real64), intent(out) :: y\nend "
          "subroutine\n"
          "subroutine gr(x)\nreal(8), intent(in) :: x\nend subroutine\n"
          "subroutine run(self)\nclass(t) self\ncall far(1)\nend subroutine\n"
          "type(t) function add(a, b)\ntype(t), intent(in) :: a, b\nend function\nend module\n"
          "submodule (m) s\ncontains\nmodule procedure far\nv = k\nend procedure\nend submodule\n");
    expect_errors("");
    expect_body(
        "p",
        "{(call:__m_MOD_gi 1 _ &>w); (call:__m_MOD_gr &<w); (= hidden 1); (= o (call:__m_MOD_add "
        "&<o &<o)); (call:__m_MOD_run &o); (call:run,indirect &(pointee c))}");
    expect_body("run", "{(call:__m_MOD_far 1)}");
    expect_symbol("far", "k", "integer 4,parameter,reference");
    expect_symbol("p", "w", "real(wp) 8 static __m_MOD_v");
    expect_symbol("p", "hidden", "real 4");
    expect_symbol("p", "o", "type(t) 0,nontrivial");
    cr_expect_eq(g_hash_table_lookup(routine("p")->names, "w"),
                 g_hash_table_lookup(routine("m")->names, "v"));
}

Test(fortran, constructs)
{
    PARSE("", "a.f90",
          "subroutine s(a, n)\nreal a(n)\ndone: do\n"
          "if (n > 1) then\nexit done\nelse if (n < 0) then\ncycle\nelse\nreturn\nend if\nend do "
          "done\n"
          "select case (n)\ncase (1:2)\nn = 0\ncase default\nstop\nend select\n"
          "associate (b => a(2:))\nwhere (b > 0) b = -b**2\nend associate\n"
          "block\nreal t(n)\nt = [(i, i = 1, n)]\nend block\n"
          "do concurrent (i = 1:n, a(i) > 0)\na(i) = max(1., 2., real(i))\nend do\nend\n");
    expect_errors("");
    expect_body("s", "{(while _ _ _ {(if (> n 1) {break} {(if (< n 0) {continue} {return})})}); "
                     "(switch n {case; (= n 0); break; case,default; call:stop,stops}); "
                     "{(declare:b &(at a (: 2 _ _))); (if (> b 0) {(= b (neg (** b 2)))})}; "
                     "{(list n); (= t (list (implied (= i 1) n _ {i})))}; "
                     "(implied (= i 1) n _ {(if (> (at a i) 0) {(= (at a i) (max (max 1. 2.) "
                     "(convert:real i)))})})}");
    cr_expect_not(g_hash_table_contains(routine("s")->names, "i"));
}

Test(fortran, pointers_io_and_annotations)
{
    PARSE("", "a.f90",
          "use advisor_annotate\nreal, pointer :: p(:)\nreal, allocatable, target :: "
          "a(:)\ncharacter(9) c\n"
          "namelist /g/ x\ncall annotate_site_begin(site_name='One')\nallocate(a(n))\np => a\n"
          "p(1) = sqrt(x) + size(a)\nread (5, *, end=9) (a(i), i = 1, n)\nwrite (c, '(i2)') n\n"
          "write (6, g)\ncall random_number(x)\n!$omp barrier\n9 end\n");
    expect_errors("");
    expect_body("main",
                "{annotate:site_begin:One; (= a (call:allocate,stateless n)); (= p &a); "
                "(= (at (pointee p) 1) (+ (call:sqrt,stateless &<x) (ask:size a))); "
                "{(call:read,input (implied (= i 1) n _ {&>(at a i)})); (if list {goto:9})}; "
                "(call:write,stateless &>c &<n); (call:write,output &<x); (call:random_number "
                "&>x); omp:barrier; label:9}");
}

Test(fortran, entry_calls_its_host)
{
    PARSE("-fno-automatic", "a.f90", "subroutine s(a)\nt = a\nreturn\nentry e(b)\nb = t\nend\n");
    expect_errors("");
    expect_body("s", "{(if list {goto:e}); (= t a); return; label:e; (= b t)}");
    expect_body("e", "{(call:s_ _ &b)}");
    expect_symbol("s", "t", "real 4 static s_.t");
}

Test(fortran, says_what_it_cannot_parse)
{
    PARSE("", "a.f90", "program p\nuse mpi\nreal x, y\nx = y +\nx = f(world)\nend\n");
    expect_errors("2 the source of module 'mpi' is not known;4 a name is missing;");
    expect_body("p", "{(opaque &x &y); (= x (call:f &world))}");
    expect_symbol("p", "world", "? 0 static ?world");
    PARSE("", "a.f90", "include 'a.h'\nend\n", "a.h", "include 'a.h'\ninclude 'a.h'\n");
    expect_errors("1! too much is included, at 'a.h';");
}
