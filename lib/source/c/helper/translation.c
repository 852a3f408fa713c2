/* Runs libclang on a file, with those of its compiler's flags that change what the source means. */
#include "lib/source/c/helper/lowering.h"

#define HEADER_NAME "advisor-annotate.h"
#define FALLBACK_DIRECTORY "/threadcast-annotations"

#define DEFINE(macro, parameters, arguments)                                                       \
    "#undef ANNOTATE_" macro "\n#define ANNOTATE_" macro parameters " {" ANNOTATION_FUNCTION       \
    "(\"" macro "\", " arguments ");}\n"
#define NAMED(macro) DEFINE(macro, "(...)", "#__VA_ARGS__")
#define CLOSING(macro) DEFINE(macro, "(...)", "0")
#define WITH_ARGUMENTS(macro) DEFINE(macro, "(...)", "0, __VA_ARGS__")
#define BARE(macro) DEFINE(macro, "", "0")

/* Appended to whichever header the program uses, ours or Intel's. */
/* clang-format off */
static const char annotation_macros[] =
    "\nvoid " ANNOTATION_FUNCTION "(const char *, const char *, ...);\n"
    NAMED("SITE_BEGIN") NAMED("TASK_BEGIN") NAMED("ITERATION_TASK")
    CLOSING("SITE_END") CLOSING("TASK_END")
    WITH_ARGUMENTS("AGGREGATE_TASK") WITH_ARGUMENTS("LOCK_ACQUIRE") WITH_ARGUMENTS("LOCK_RELEASE")
    WITH_ARGUMENTS("RECORD_ALLOCATION") WITH_ARGUMENTS("RECORD_DEALLOCATION")
    WITH_ARGUMENTS("INDUCTION_USES") WITH_ARGUMENTS("REDUCTION_USES")
    WITH_ARGUMENTS("OBSERVE_USES") WITH_ARGUMENTS("CLEAR_USES")
    BARE("DISABLE_OBSERVATION_PUSH") BARE("DISABLE_OBSERVATION_POP")
    BARE("DISABLE_COLLECTION_PUSH") BARE("DISABLE_COLLECTION_POP");
/* clang-format on */

static const char with_value[] =
    "-I -D -U -isystem -iquote -idirafter -include -imacros -isysroot --sysroot";
static const char plain[] = "-ansi -nostdinc -nostdinc++ -pthread -funsigned-char -fsigned-char "
                            "-fms-extensions -fshort-enums -fgnu89-inline -ffast-math -trigraphs "
                            "-O -O0 -O1 -O2 -O3 -Os -Og -Ofast -m32";

static gboolean has_any_prefix(const char *flag, const char *prefixes)
{
    g_auto(GStrv) each = g_strsplit(prefixes, " ", -1);
    for (char **prefix = each; *prefix; prefix++)
        if (g_str_has_prefix(flag, *prefix))
            return TRUE;
    return FALSE;
}

/* Every clang since 14 knows these standards by their draft names. */
static char *standard_flag(const char *flag)
{
    GString *known = g_string_new(flag);
    g_string_replace(known, "++23", "++2b", 1);
    g_string_replace(known, "++26", "++2b", 1);
    g_string_replace(known, "23", "2x", 1);
    return g_string_free(known, FALSE);
}

static GPtrArray *clang_flags(const TcCompilation *compilation, gboolean with_machine)
{
    const gboolean is_c = compilation->dialect == TC_DIALECT_C;
    GPtrArray *flags = g_ptr_array_new_with_free_func(g_free);
    const char *const first[] = {is_c ? "-xc" : "-xc++", is_c ? "-std=gnu17" : "-std=gnu++17",
                                 "-Wno-everything", "-ferror-limit=0", "-fno-spell-checking"};
    for (gsize i = 0; i < G_N_ELEMENTS(first); i++)
        g_ptr_array_add(flags, g_strdup(first[i]));
    if (g_file_test(compilation->directory, G_FILE_TEST_IS_DIR))
        g_ptr_array_add(flags, g_strconcat("-working-directory=", compilation->directory, NULL));
    for (char **flag = compilation->flags; *flag; flag++) {
        if (is_one_of(*flag, with_value)) {
            if (!flag[1])
                break;
            g_ptr_array_add(flags, g_strdup(*flag++));
            g_ptr_array_add(flags, g_strdup(*flag));
        } else if (g_str_has_prefix(*flag, "-std=")) {
            if (is_c == !strstr(*flag, "++"))
                g_ptr_array_add(flags, standard_flag(*flag));
        } else if (is_one_of(*flag, "-fopenmp -fopenmp=libomp -fopenmp=libgomp -qopenmp")) {
            g_ptr_array_add(flags, g_strdup("-D_OPENMP=201511"));
        } else if (is_one_of(*flag, plain) ||
                   has_any_prefix(*flag,
                                  "-I -D -U -isystem -iquote -idirafter --sysroot= -stdlib=") ||
                   (with_machine &&
                    has_any_prefix(*flag, "-march= -msse -mssse -mavx -mfma -mbmi"))) {
            g_ptr_array_add(flags, g_strdup(*flag));
        }
    }
    /* Fortified headers turn the library's functions into others. */
    const char *const last[] = {"-U_FORTIFY_SOURCE", "-idirafter" COMPILER_INCLUDE_DIRECTORY,
                                "-idirafter" FALLBACK_DIRECTORY};
    for (gsize i = 0; i < G_N_ELEMENTS(last); i++)
        g_ptr_array_add(flags, g_strdup(last[i]));
    return flags;
}

static void clear_header(gpointer header)
{
    g_free((char *)((struct CXUnsavedFile *)header)->Contents);
}

static void add_header(GArray *headers, const char *path, const char *contents)
{
    char *changed = g_strconcat(contents, annotation_macros, NULL);
    const struct CXUnsavedFile header = {g_intern_string(path), changed, strlen(changed)};
    g_array_append_val(headers, header);
}

static void add_header_in(GArray *headers, const char *directory, const char *base)
{
    g_autofree char *joined = g_build_filename(directory, HEADER_NAME, NULL);
    g_autofree char *path = g_canonicalize_filename(joined, base), *contents = NULL;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
        g_file_get_contents(path, &contents, NULL, NULL))
        add_header(headers, path, contents);
}

typedef struct {
    CXTranslationUnit parsed;
    GArray *headers;
    const char *directory;
} HeaderSearch;

static void add_missed_header(CXFile file, G_GNUC_UNUSED CXSourceLocation *stack,
                              G_GNUC_UNUSED unsigned depth, CXClientData data)
{
    const HeaderSearch *search = data;
    const char *path = take_string(clang_getFileName(file));
    size_t size = 0;
    const char *bytes = g_str_has_suffix(path, HEADER_NAME)
                            ? clang_getFileContents(search->parsed, file, &size)
                            : NULL;
    if (bytes && !g_strstr_len(bytes, (gssize)size, ANNOTATION_FUNCTION "(")) {
        g_autofree char *directory = g_path_get_dirname(path);
        add_header_in(search->headers, directory, search->directory);
    }
}

static CXTranslationUnit parse(CXIndex index, const char *path, GPtrArray *flags, GArray *headers)
{
    return clang_parseTranslationUnit(
        index, path, (const char *const *)flags->pdata, (int)flags->len, (void *)headers->data,
        headers->len, CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_KeepGoing);
}

CXTranslationUnit translate(CXIndex index, const TcCompilation *compilation)
{
    g_autoptr(GPtrArray) flags = clang_flags(compilation, TRUE);
    g_autoptr(GArray) headers = g_array_new(FALSE, FALSE, sizeof(struct CXUnsavedFile));
    g_array_set_clear_func(headers, clear_header);
    add_header(headers, FALLBACK_DIRECTORY "/" HEADER_NAME, "");
    g_autofree char *home = g_path_get_dirname(compilation->path);
    add_header_in(headers, home, compilation->directory);
    for (char **flag = compilation->flags; *flag; flag++)
        if (**flag != '-' || g_str_has_prefix(*flag, "-I"))
            add_header_in(headers, *flag + (**flag == '-' ? 2 : 0), compilation->directory);

    CXTranslationUnit parsed = parse(index, compilation->path, flags, headers);
    if (!parsed) { /* gcc may know a processor that this clang does not */
        g_ptr_array_unref(flags);
        flags = clang_flags(compilation, FALSE);
        parsed = parse(index, compilation->path, flags, headers);
    }
    const guint foreseen = headers->len;
    if (parsed)
        clang_getInclusions(parsed, add_missed_header,
                            &(HeaderSearch){parsed, headers, compilation->directory});
    if (headers->len == foreseen)
        return parsed;
    clang_disposeTranslationUnit(parsed);
    return parse(index, compilation->path, flags, headers);
}
