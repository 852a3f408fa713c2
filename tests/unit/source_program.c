/* From a built program to its routines. */
#include "lib/binary/compilations.h"
#include "lib/source/compile_flags.h"
#include "lib/source/program.h"
#include "tests/unit/c_dump.h"

#include <criterion/criterion.h>

static const char *find(const char *symbol, gpointer binary)
{
    return tc_binary_defining_file(binary, symbol);
}

Test(source_program, debug_information_is_enough_to_parse_and_follow_calls)
{
    write_scratch("far/away/sub/types.h", "typedef int count;\n#include \"declared.h\"\n");
    write_scratch("include/declared.h", "#define MARKED 1\nint other(int);\n");
    const char *first =
        write_scratch("src/first.c", "#include <stdio.h>\n#include <sub/types.h>\n"
                                     "int main(void) { count n = SIZE; return other(n); }\n");
    write_scratch("src/second.c", "int other(int n) { return n; }\n");
    const char *command[] = {"gcc",       "-g3",         "-DSIZE=7",     "-Ifar/away",
                             "-Iinclude", "src/first.c", "src/second.c", NULL};
    int status;
    cr_assert(g_spawn_sync(scratch_directory(), (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL,
                           NULL, NULL, NULL, &status, NULL) &&
              !status);
    g_autofree char *path = g_build_filename(scratch_directory(), "a.out", NULL);
    g_autoptr(TcBinary) binary = tc_binary_open(path, NULL, NULL);
    use_built_parser();
    g_autoptr(TcProgram) program = tc_program_new(tc_binary_compilations(binary), find, binary);

    tc_program_parse_mentioning(program, "MARKED");
    cr_assert_eq(tc_program_units(program)->len, 1);
    const TcUnit *unit = tc_program_unit(program, first);
    cr_assert_eq(unit->errors->len, 0, "%s", g_array_index(unit->errors, TcParseError, 0).message);
    const TcNode *body = tc_program_routine(program, "main")->body;
    expect_dump(body, "{(declare n 7) (return (call other n))}");
    expect_dump(tc_program_callee(program, body->children[1]->children[0])->body, "{(return n)}");
    cr_expect_null(tc_program_routine(program, "printf"));
    cr_expect_eq(tc_program_units(program)->len, 2);
}

static char *flags_after(const char *given)
{
    g_autoptr(GPtrArray) compilations =
        g_ptr_array_new_with_free_func((GDestroyNotify)tc_compilation_free);
    g_autofree char *directory = g_build_filename(scratch_directory(), "objects", NULL);
    TcCompilation *compilation =
        tc_compilation_new(write_scratch("one.c", ""), directory,
                           (const char *[]){"-I/inferred", "-std=gnu17", NULL}, TC_DIALECT_C, NULL);
    g_ptr_array_add(compilations, compilation);
    if (!tc_compilations_apply_flags(compilations, given, NULL, NULL))
        return g_strdup("refused");
    g_autofree char *joined = g_strjoinv("|", compilation->flags);
    GString *flags = g_string_new(joined);
    g_string_replace(flags, scratch_directory(), "~", 0);
    return g_string_free(flags, FALSE);
}

Test(source_program, given_flags_come_before_compile_commands)
{
    g_autofree char *database =
        g_strdup_printf("[3, {\"directory\": \"%s\", \"file\": \"one.c\", \"command\": \"cc -I inc "
                        "-DA='1 2' -o one.o -c one.c\"}]",
                        scratch_directory());
    write_scratch("compile_commands.json", database);
    g_autofree char *listed = flags_after(NULL), *given = flags_after("-DB -I/b"),
                    *bad = flags_after("'-DB");
    cr_expect_str_eq(listed, "-std=gnu17|-I~/inc|-DA=1 2|-I/inferred");
    cr_expect_str_eq(given, "-std=gnu17|-DB|-I/b|-I/inferred");
    cr_expect_str_eq(bad, "refused");
}
