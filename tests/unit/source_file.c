#include "lib/source/file.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char *scratch;

static void enter_scratch(void)
{
    scratch = g_dir_make_tmp("threadcast-source-XXXXXX", NULL);
    cr_assert(scratch && chdir(scratch) == 0);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *position)
{
    return remove(path);
}

static void remove_scratch(void)
{
    nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    g_free(scratch);
}

TestSuite(source_file, .init = enter_scratch, .fini = remove_scratch, .timeout = 120);

static void write_file(const char *path, const char *text)
{
    g_autofree char *directory = g_path_get_dirname(path);
    g_mkdir_with_parents(directory, 0700);
    cr_assert(g_file_set_contents(path, text, -1, NULL));
}

static void expect_line(const TcSourceFile *file, guint number, const char *expected)
{
    g_autofree char *line = tc_source_file_line(file, number);
    cr_expect_eq(g_strcmp0(line, expected), 0, "line %u is %s", number, line ? line : "missing");
}

static void expect_refusal(const char *path, const char *message)
{
    g_autoptr(GError) error = NULL;
    cr_assert_null(tc_source_file_open(path, &error));
    cr_expect(g_str_has_prefix(error->message, message), "%s", error->message);
}

Test(source_file, gives_lines_and_annotations)
{
    write_file("a.c", "\xef\xbb\xbf// caf\xe9\r\n\r\nANNOTATE_SITE_BEGIN(a)");
    g_autoptr(TcSourceFile) file = tc_source_file_open("a.c", NULL);
    expect_line(file, 0, NULL);
    expect_line(file, 1, "// caf\xef\xbf\xbd");
    expect_line(file, 2, "");
    expect_line(file, 3, "ANNOTATE_SITE_BEGIN(a)");
    expect_line(file, 4, NULL);

    const GPtrArray *annotations = tc_source_file_annotations(file);
    cr_assert_eq(annotations->len, 1);
    const TcAnnotation *site = annotations->pdata[0];
    cr_expect_str_eq(site->file, "a.c");
    cr_expect_eq(site->line, 3);
}

Test(source_file, an_empty_file_has_no_lines)
{
    write_file("a.f", "");
    g_autoptr(TcSourceFile) file = tc_source_file_open("a.f", NULL);
    expect_line(file, 1, NULL);
    cr_expect_eq(tc_source_file_annotations(file)->len, 0);
}

Test(source_file, refuses_what_is_not_source)
{
    cr_assert_eq(mkfifo("pipe.c", 0600), 0);
    write_file("huge.c", "");
    cr_assert_eq(truncate("huge.c", (64 << 20) + 1), 0);
    expect_refusal("pipe.c", "pipe.c is not a regular file");
    expect_refusal(".", ". is not a regular file");
    expect_refusal("missing.c", "cannot read missing.c: ");
    expect_refusal("huge.c", "huge.c is too large for a source file: the limit is 64 MB");
}

Test(source_file, walks_a_tree)
{
    static const char *const paths[] = {"top/z.c",
                                        "top/sub/a.F90",
                                        "top/notes.txt",
                                        "top/.git/b.c",
                                        "top/dir.c/deep.h",
                                        "top/advisor-annotate.h",
                                        "top/sub/advisor_annotate.f90"};
    for (gsize i = 0; i < G_N_ELEMENTS(paths); i++)
        write_file(paths[i], "");
    cr_assert(symlink("..", "top/sub/loop") == 0 && symlink("z.c", "top/link.c") == 0 &&
              symlink("gone", "top/dangling.c") == 0 && mkfifo("top/pipe.c", 0600) == 0);

    g_autoptr(GPtrArray) files = tc_source_files_below("top", NULL);
    g_ptr_array_add(files, NULL);
    g_autofree char *joined = g_strjoinv(" ", (char **)files->pdata);
    cr_expect_str_eq(joined, "top/dir.c/deep.h top/link.c top/sub/a.F90 top/z.c");

    g_autoptr(GError) error = NULL;
    cr_expect_null(tc_source_files_below("missing", &error));
    cr_expect(g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOENT));
}
