/* What gfortran's flags change about the meaning of a file. */
#include "lib/source/fortran/input.h"

#include <string.h>

enum { FIXED_WIDTH = 72, FREE_WIDTH = 132, LEAST_WIDTH = 7, UNLIMITED_WIDTH = 10000 };

/* The last of the two that is given decides. */
static gboolean choice(const Input *input, const char *on, const char *off, gboolean otherwise)
{
    for (GStrv flag = input->compilation->flags; *flag; flag++)
        if (g_str_equal(*flag, on) || !g_strcmp0(*flag, off))
            otherwise = g_str_equal(*flag, on);
    return otherwise;
}

static gboolean has(const Input *input, const char *flag)
{
    return choice(input, flag, NULL, FALSE);
}

/* "none" gives 0. */
static guint number(const Input *input, const char *prefix, guint otherwise)
{
    for (GStrv flag = input->compilation->flags; *flag; flag++)
        if (g_str_has_prefix(*flag, prefix))
            otherwise = g_ascii_strtoull(*flag + strlen(prefix), NULL, 10);
    return otherwise;
}

static void read_form(Input *input)
{
    const TcCompilation *compilation = input->compilation;
    TcFortranForm *form = &input->form;
    form->is_fixed =
        choice(input, "-ffixed-form", "-ffree-form", compilation->dialect == TC_DIALECT_FIXED);
    guint width = form->is_fixed ? number(input, "-ffixed-line-length-", FIXED_WIDTH)
                                 : number(input, "-ffree-line-length-", FREE_WIDTH);
    input->line_width = width < LEAST_WIDTH ? UNLIMITED_WIDTH : width;
    /* In free form a line that is too long does not compile, so there is nothing to cut off. */
    form->width = form->is_fixed && width >= LEAST_WIDTH ? width : 0;
    form->reads_openmp_lines = choice(input, "-fopenmp", "-fno-openmp", FALSE);
    form->reads_debug_lines = choice(input, "-fd-lines-as-code", "-fd-lines-as-comments", FALSE);
    form->has_backslash_escapes = choice(input, "-fbackslash", "-fno-backslash", FALSE);

    const char *suffix = strrchr(compilation->path, '.');
    input->is_preprocessed = choice(input, "-cpp", "-nocpp",
                                    suffix && (suffix[1] == 'F' || g_str_equal(suffix, ".fpp")));
}

static void read_kinds(Input *input)
{
    input->integer_bytes = has(input, "-fdefault-integer-8") ? 8 : 4;
    input->real_bytes = number(input, "-fdefault-real-", 4);
    input->double_bytes = input->real_bytes == 4 || has(input, "-fdefault-double-8") ? 8 : 16;
    input->promoted_integer4 = number(input, "-finteger-4-integer-", 4);
    input->promoted_real4 = number(input, "-freal-4-real-", 4);
    input->promoted_real8 = number(input, "-freal-8-real-", 8);
}

static void read_paths_and_macros(Input *input)
{
    for (GStrv flag = input->compilation->flags; *flag; flag++) {
        char letter = (*flag)[0] == '-' ? (*flag)[1] : 0;
        if (!letter || !strchr("IJDU", letter))
            continue;
        const char *value = (*flag)[2] || !flag[1] ? *flag + 2 : *++flag;
        if (letter == 'D' || letter == 'U')
            g_ptr_array_add(input->definitions, g_strdup_printf("%c%s", letter, value));
        else
            g_ptr_array_add(input->directories,
                            g_canonicalize_filename(value, input->compilation->directory));
    }
}

/* A producer reads "GNU Fortran2008 12.2.0 -O2". */
static guint compiler_version(const char *producer)
{
    if (!producer || !g_str_has_prefix(producer, "GNU Fortran"))
        return 0;
    const char *version = strchr(producer + strlen("GNU "), ' ');
    return version ? g_ascii_strtoull(version, NULL, 10) : 0;
}

void tcf_read_flags(Input *input)
{
    read_form(input);
    read_kinds(input);
    read_paths_and_macros(input);
    input->compiler_version = compiler_version(input->compilation->producer);
    input->saves_locals = choice(input, "-fno-automatic", "-fautomatic", FALSE);
    input->packs_common = choice(input, "-fno-align-commons", "-falign-commons", FALSE);
    input->packs_types = has(input, "-fpack-derived");
    input->omits_underscore = choice(input, "-fno-underscoring", "-funderscoring", FALSE);
    input->doubles_underscore =
        choice(input, "-fsecond-underscore", "-fno-second-underscore", has(input, "-ff2c"));
}
