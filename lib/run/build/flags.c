#include "lib/run/build/flags.h"

static const char errors[] = "-Werror -Werror=* -Werror-* -pedantic-errors -Wfatal-errors";

/* They leave out debug information, put it in other files, or change the paths in it. */
static const char hiding[] = "-s -g0 -g1 -ggdb0 -ggdb1 -gsplit-dwarf* -gline-tables-only -gmlt "
                             "-gline-directives-only -gtoggle -gstabs* -gno-record-gcc-switches "
                             "-fdebug-prefix-map=* -ffile-prefix-map=* -fdebug-compilation-dir=* "
                             "-ffile-compilation-dir=*";

/* Instructions that Valgrind lacks or is slow at, code that the source does not show, and other
 * allocators. */
static const char unchecked[] =
    "-O* -march=* -mtune=* -mcpu=* -mavx512* -mavx10* -mavxvnni* -mamx* -mapx* -mfma* -mxop "
    "-mgfni -mvaes -mvpclmulqdq -msha -mprefer-vector-width=* -flto* -ffat-lto-objects "
    "-fno-fat-lto-objects -fuse-linker-plugin -fwhole-program* -fsanitize* -fno-sanitize* "
    "-static-libasan -static-libubsan -static-libtsan -p -pg --coverage -fprofile-* "
    "-ftest-coverage -fauto-profile* -fbranch-probabilities -finstrument-functions* -fopenmp-simd "
    "-ftree-parallelize-loops=* -floop-parallelize-all -fomit-frame-pointer "
    "-momit-leaf-frame-pointer -ffrontend-optimize -fno-asynchronous-unwind-tables "
    "-Wp,-D_FORTIFY_SOURCE* -Wp,-U_FORTIFY_SOURCE,*";

static gboolean is_annotated(TcVariantKind kind)
{
    return kind != TC_VARIANT_SURVEYED && kind != TC_VARIANT_THREADED;
}

static gboolean is_threaded(TcVariantKind kind)
{
    return kind == TC_VARIANT_TRIAL || kind == TC_VARIANT_THREADED;
}

gboolean tc_flag_is_dropped(TcVariantKind kind, const TcOption *option)
{
    const char *macro = tc_option_value(option, "-D"), *library = tc_option_value(option, "-l");
    if (kind == TC_VARIANT_THREADED)
        return FALSE;
    if (tc_word_matches(option->word, errors) || tc_word_matches(option->word, hiding))
        return TRUE;
    /* The annotations load the recorder as a shared library. */
    if (is_annotated(kind) && tc_word_matches(option->word, "-static --static -static-pie"))
        return TRUE;
    return kind == TC_VARIANT_CHECKED &&
           (tc_word_matches(option->word, unchecked) ||
            (macro && g_str_has_prefix(macro, "_FORTIFY_SOURCE")) ||
            (library && tc_word_matches(library, "tcmalloc* jemalloc mimalloc tbbmalloc_proxy")));
}

gboolean tc_linker_flag_is_dropped(TcVariantKind kind, const char *word)
{
    return kind != TC_VARIANT_THREADED &&
           tc_word_matches(word,
                           "-s -S -x --strip-all --strip-debug --discard-all --fatal-warnings");
}

static gboolean has_word(const TcStep *step, const char *patterns)
{
    TcOption option;
    for (guint at = 0; tc_option_next(step->words, &at, &option);)
        if (tc_word_matches(option.word, patterns))
            return TRUE;
    return FALSE;
}

static void add_common(GPtrArray *words, TcVariantKind kind, const TcStep *step)
{
    if (kind != TC_VARIANT_THREADED)
        tc_words_add(words, "-g", NULL);
    if (kind == TC_VARIANT_CHECKED)
        tc_words_add(words, "-O0", "-fno-omit-frame-pointer", NULL);
    if (is_threaded(kind))
        tc_words_add(words, "-fopenmp", NULL);
    /* One command that compiled and linked is now several, with the same flags. */
    if (step->tool == TC_SPY_CLANG)
        tc_words_add(words, "-Qunused-arguments", NULL);
}

gboolean tc_flags_lose_extensions(const TcStep *step)
{
    return tc_step_has_source(step) && !tc_step_is_fortran(step) &&
           has_word(step, "-march=* -mavx512* -mfma");
}

void tc_flags_add_for_compile(GPtrArray *words, const TcVariant *variant, const TcStep *step)
{
    add_common(words, variant->kind, step);

    if (is_annotated(variant->kind) && variant->include_directory && !tc_step_is_fortran(step)) {
        g_autofree char *folder = g_canonicalize_filename(variant->include_directory, NULL);
        g_ptr_array_add(words, g_strconcat("-I", folder, NULL));
    }
}

void tc_flags_add_for_link(GPtrArray *words, const TcVariant *variant, const TcStep *step)
{
    if (tc_step_product(step)->content != TC_SPY_LINKED)
        return;
    if (step->tool != TC_SPY_LINKER)
        add_common(words, variant->kind, step);
    if (is_annotated(variant->kind) && variant->library) {
        g_ptr_array_add(words, g_canonicalize_filename(variant->library, NULL));
        tc_words_add(words, step->tool == TC_SPY_LINKER ? NULL : "-ldl", NULL);
    }
}

gboolean tc_flags_suit_survey(const TcStep *step)
{
    /* An object that counts its runs would write the counts beside the user's. */
    return has_word(step, "-g -g2 -g3 -ggdb -ggdb2 -ggdb3") && !has_word(step, hiding) &&
           !has_word(step, "--coverage -fprofile-arcs -fprofile-generate*");
}
