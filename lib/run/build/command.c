#include "lib/run/build/command.h"

#include "lib/base/each.h"
#include "lib/run/build/flags.h"
#include "lib/run/build/link_command.h"

#include <stdlib.h>

char *tc_concession_path(const TcMirror *mirror, const TcStep *step, TcConcession concession)
{
    return concession == TC_CONCEDE_INLINE_BODIES
               ? g_build_filename(mirror->root, ".inline-bodies", NULL)
               : g_build_filename(g_hash_table_lookup(mirror->folders, step), ".extensions", NULL);
}

gboolean tc_is_conceded(const TcMirror *mirror, const TcStep *step, TcConcession concession)
{
    g_autofree char *path = tc_concession_path(mirror, step, concession);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static char *spelled(const TcStep *step, const char *word)
{
    return *word == '/' ? g_strdup(word) : g_strconcat(step->directory, "/", word, NULL);
}

static gboolean is_systems(const char *spelling)
{
    g_autofree char *real = realpath(spelling, NULL);
    return real && tc_spy_is_system_path(real);
}

static char *mirrored(const TcMirror *mirror, const char *word)
{
    return g_strconcat(*word == '/' ? mirror->root : "", word, NULL);
}

char *tc_command_source(const TcMirror *mirror, const TcStep *step)
{
    const TcStepFile *source = tc_step_source(step);
    return tc_mirror_is_in_place(mirror, source) ? mirrored(mirror, step->source)
                                                 : g_strdup(tc_mirror_place(mirror, source));
}

static void add_once(GPtrArray *strings, char *string)
{
    if (g_ptr_array_find_with_equal_func(strings, string, g_str_equal, NULL))
        g_free(string);
    else
        g_ptr_array_add(strings, string);
}

/* The counterpart of a folder to search. The user's own is added to `originals`. */
static char *search_folder(const TcMirror *mirror, const TcStep *step, const char *word,
                           GPtrArray *originals)
{
    g_autofree char *spelling = spelled(step, word);
    if (is_systems(spelling) || *word == '=')
        return g_strdup(*word == '=' ? word : spelling);
    tc_mirror_make_way(mirror, spelling);
    if (originals && g_file_test(spelling, G_FILE_TEST_IS_DIR))
        add_once(originals, g_steal_pointer(&spelling));
    return mirrored(mirror, word);
}

static gboolean add_search_option(GPtrArray *words, const TcMirror *mirror, const TcStep *step,
                                  const TcOption *option, GPtrArray *originals)
{
    static const char *const names[] = {"-I", "-J", "-isystem", "-iquote", "-idirafter"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *value = tc_option_value(option, names[i]);
        if (!value || g_str_equal(value, "-"))
            continue;
        g_autofree char *folder = search_folder(mirror, step, value, originals);
        if (strlen(names[i]) == strlen("-I"))
            g_ptr_array_add(words, g_strconcat("-I", folder, NULL));
        else
            tc_words_add(words, names[i], folder, NULL);
        return TRUE;
    }
    return FALSE;
}

static char *header_word(const TcMirror *mirror, const TcStep *step, const char *word)
{
    TC_EACH (TcStepFile, file, step->inputs)
        if (g_str_equal(file->spelling, word))
            return mirrored(mirror, word);
    return g_strdup(word);
}

/* The header that it was made from, whose name the graph gave to the input. */
static const char *precompiled_from(const TcStep *step)
{
    TC_EACH (TcStepFile, file, step->inputs)
        if (file->content == TC_SPY_PRECOMPILED)
            return file->spelling;
    return NULL;
}

static void add_users_flags(GPtrArray *words, const TcReplaySetting *setting, const TcStep *step,
                            GPtrArray *originals)
{
    const TcMirror *mirror = setting->mirror;
    TcOption option;
    for (guint at = 0; tc_option_next(step->words, &at, &option);) {
        if (tc_flag_is_dropped(setting->variant->kind, &option) ||
            add_search_option(words, mirror, step, &option, originals))
            continue;
        if (!g_strcmp0(tc_option_value(&option, "-Xclang"), "-include-pch")) {
            tc_option_next(step->words, &at, &option);
            continue;
        }
        if (g_str_equal(option.word, "-include-pch"))
            option = (TcOption){"-include", precompiled_from(step)};
        const char *header = option.value ? NULL : tc_option_value(&option, "-include");
        if (header)
            option = (TcOption){"-include", header};
        g_autofree char *value =
            option.value && tc_word_matches(option.word, "-include -imacros -Xclang")
                ? header_word(mirror, step, option.value)
                : g_strdup(option.value);
        tc_words_add(words, option.word, value, NULL);
    }
}

/* So that __FILE__ is as in the user's build. Of several maps that match, the last holds. */
static void add_macro_maps(GPtrArray *words, const TcMirror *mirror, const TcStep *step)
{
    if (tc_step_is_fortran(step)) {
        /* gfortran has no such map, but lets the macro be defined. */
        if (*step->source == '/' && !tc_step_source(step)->origin && !strpbrk(step->source, "\"\\"))
            g_ptr_array_add(words, g_strdup_printf("-D__FILE__=\"%s\"", step->source));
        return;
    }
    if (strchr(mirror->root, '='))
        return;
    g_ptr_array_add(words, g_strdup_printf("-fmacro-prefix-map=%s/=/", mirror->root));
    TC_EACH (char, word, step->words)
        if (tc_word_matches(word, "-fmacro-prefix-map=/* -ffile-prefix-map=/*"))
            g_ptr_array_add(words, g_strconcat("-fmacro-prefix-map=", mirror->root,
                                               strchr(word, '=') + 1, NULL));
}

/* The modules that other steps make, and any copy that could not have its own path. */
static void add_private_folders(GPtrArray *words, const TcMirror *mirror, const TcStep *step)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    TC_EACH (TcStepFile, file, step->inputs) {
        const char *place = tc_mirror_place(mirror, file);
        if (!place || tc_mirror_is_in_place(mirror, file))
            continue;
        g_autofree char *home = g_path_get_dirname(file->path);
        add_once(folders,
                 file == tc_step_source(step) ? mirrored(mirror, home) : g_path_get_dirname(place));
    }
    TC_EACH (char, folder, folders)
        g_ptr_array_add(words, g_strconcat("-I", folder, NULL));
}

/* With other flags a source may include a file that the build never read, and that has no copy. */
static void add_originals(GPtrArray *words, const TcStep *step, GPtrArray *originals)
{
    g_autofree char *source = spelled(step, step->source);
    add_once(originals, g_path_get_dirname(source));
    TC_EACH (TcStepFile, file, step->inputs)
        if (tc_step_file_is_text(file) && file->content != TC_SPY_NEW_TEXT) {
            char *folder = g_path_get_dirname(file->path);
            gboolean is_searched = FALSE;
            TC_EACH (char, original, originals)
                is_searched |= tc_spy_is_below(folder, original) && strcmp(folder, original) != 0;
            if (is_searched)
                g_free(folder);
            else
                add_once(originals, folder);
        }
    TC_EACH (char, folder, originals)
        if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
            continue;
        else if (tc_step_is_fortran(step))
            g_ptr_array_add(words, g_strconcat("-I", folder, NULL));
        else
            tc_words_add(words, "-idirafter", folder, NULL);
}

static gboolean is_c(const TcStep *step)
{
    return g_str_has_suffix(step->source, ".c") && !strstr(basename(step->program), "++");
}

static void add_compile(GPtrArray *words, const TcReplaySetting *setting, const TcStep *step)
{
    const TcMirror *mirror = setting->mirror;
    g_autoptr(GPtrArray) originals = g_ptr_array_new_with_free_func(g_free);
    add_private_folders(words, mirror, step);
    add_users_flags(words, setting, step, originals);
    tc_flags_add_for_compile(words, setting->variant, step);
    if (tc_is_conceded(mirror, step, TC_CONCEDE_EXTENSIONS))
        tc_words_add(words, "-march=haswell", NULL);
    if (is_c(step) && tc_is_conceded(mirror, step, TC_CONCEDE_INLINE_BODIES))
        tc_words_add(words, "-fgnu89-inline", NULL);
    if (setting->variant->kind == TC_VARIANT_SURVEYED ||
        setting->variant->kind == TC_VARIANT_THREADED)
        add_macro_maps(words, mirror, step); /* an annotation must name the copy that has it */
    add_originals(words, step, originals);
    if (tc_step_is_fortran(step))
        g_ptr_array_add(words, g_strconcat("-J", g_hash_table_lookup(mirror->folders, step), NULL));
    if (step->kind == TC_STEP_COMPILE)
        tc_words_add(words, "-c", NULL);
    g_ptr_array_add(words, tc_command_source(mirror, step));
    tc_words_add(words, "-o", tc_mirror_place(mirror, tc_step_product(step)), NULL);
}

GPtrArray *tc_command_words(const TcReplaySetting *setting, const TcStep *step)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    tc_words_add(words, step->program, NULL);
    if (tc_step_has_source(step)) {
        add_compile(words, setting, step);
    } else if (step->kind == TC_STEP_LINK) {
        tc_link_command_add(words, setting, step);
    } else {
        tc_words_add(words, "qcs", tc_mirror_place(setting->mirror, tc_step_product(step)), NULL);
        TC_EACH (TcStepFile, member, step->inputs)
            tc_words_add(words,
                         member->origin ? tc_mirror_place(setting->mirror, member) : member->path,
                         NULL);
    }
    return words;
}

static char *search_list(const TcMirror *mirror, const TcStep *step, const char *list,
                         gboolean is_for_headers)
{
    g_auto(GStrv) folders = g_strsplit(list, ":", -1);
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(g_free);
    for (char **folder = folders; is_for_headers && *folder; folder++)
        g_ptr_array_add(all, search_folder(mirror, step, *folder, NULL));
    for (char **folder = folders; *folder; folder++)
        g_ptr_array_add(all, spelled(step, *folder));
    g_ptr_array_add(all, NULL);
    return g_strjoinv(":", (GStrv)all->pdata);
}

GStrv tc_command_environment(const TcMirror *mirror, const TcStep *step)
{
    static const char *const unset[] = {
        "DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES",  "PWD",
        "MAKEFLAGS",           TC_SPY_FOLDER_VARIABLE, TC_SPY_LOG_VARIABLE};
    static const char *const kept[] = {TC_SPY_KEPT_VARIABLES};
    GStrv environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(unset); i++)
        environment = g_environ_unsetenv(environment, unset[i]);
    for (size_t i = 0; step->kind != TC_STEP_ARCHIVE && i < G_N_ELEMENTS(kept); i++)
        if (!g_str_equal(kept[i], "PATH"))
            environment = g_environ_unsetenv(environment, kept[i]);
    TC_EACH (char, setting, step->settings) {
        g_auto(GStrv) parts = g_strsplit(setting, "=", 2);
        if (g_strv_length(parts) < 2)
            continue;
        const gboolean is_for_headers =
            tc_word_matches(parts[0], "CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH");
        g_autofree char *value = is_for_headers || g_str_equal(parts[0], "LIBRARY_PATH")
                                     ? search_list(mirror, step, parts[1], is_for_headers)
                                     : g_strdup(parts[1]);
        environment = g_environ_setenv(environment, parts[0], value, TRUE);
    }
    return environment;
}
