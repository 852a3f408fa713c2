#include "lib/run/build/build.h"

#include "lib/base/each.h"
#include "lib/base/error.h"
#include "lib/base/words.h"
#include "lib/run/build/flags.h"
#include "lib/run/build/replay.h"
#include "lib/source/compilation.h"
#include "lib/source/language.h"
#include "lib/store/compile_commands.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *const variant_folders[] = {
    [TC_VARIANT_SURVEYED] = "surveyed", [TC_VARIANT_TIMED] = "timed",
    [TC_VARIANT_CHECKED] = "checked",   [TC_VARIANT_TRIAL] = "trial",
    [TC_VARIANT_THREADED] = "threaded",
};

struct TcBuild {
    char *scratch; /* canonical */
    TcBuildLog *record;
    TcGraph *graph;
    GHashTable *roles; /* by path */
    char *digest;
};

static void set_role(TcBuild *build, const char *path, TcFileRole role)
{
    if (role > tc_build_role(build, path))
        g_hash_table_insert(build->roles, (char *)path, GINT_TO_POINTER(role));
}

static void find_roles(TcBuild *build)
{
    TC_EACH (TcStep, step, build->record->steps)
        TC_EACH (TcStepFile, output, step->outputs)
            set_role(build, output->path,
                     tc_step_file_is_text(output) ? TC_FILE_GENERATED : TC_FILE_PRODUCT);
    TC_EACH (TcStep, step, build->graph->steps)
        TC_EACH (TcStepFile, input, step->inputs)
            if (input->content == TC_SPY_NEW_TEXT)
                set_role(build, input->path, TC_FILE_GENERATED);
            else if (input->content == TC_SPY_TEXT && tc_step_has_source(step))
                set_role(build, input->path, TC_FILE_SOURCE);
            else if (input->origin)
                set_role(build, input->path, TC_FILE_PRODUCT);
    GHashTableIter each;
    g_hash_table_iter_init(&each, build->graph->binaries);
    for (gpointer path; g_hash_table_iter_next(&each, &path, NULL);)
        set_role(build, path, TC_FILE_PRODUCT);
}

/* Objects are left out, since one that holds the date differs at every build. */
static char *digest_of(const TcGraph *graph)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    TC_EACH (TcStep, step, graph->steps) {
        g_autofree char *name = tc_step_name(step);
        tc_checksum_add(checksum, name);
        TC_EACH (TcStepFile, input, step->inputs)
            if (!input->origin && input->content != TC_SPY_PRECOMPILED)
                tc_checksum_add(checksum, input->digest);
    }
    return g_strdup(g_checksum_get_string(checksum));
}

TcBuild *tc_build_new(const TcBuildRequest *request, GError **error)
{
    g_autoptr(TcBuild) build = g_new0(TcBuild, 1);
    build->roles = g_hash_table_new(g_str_hash, g_str_equal);
    if (!(build->record = tc_build_log_build(request, error)))
        return NULL;
    if (g_mkdir_with_parents(request->scratch, 0777) ||
        !(build->scratch = realpath(request->scratch, NULL))) {
        tc_fail_with_errno(error, errno, request->scratch);
        return NULL;
    }
    if (!(build->graph = tc_graph_new(build->record, request->program, build->scratch, error)))
        return NULL;
    find_roles(build);
    build->digest = digest_of(build->graph);
    return g_steal_pointer(&build);
}

void tc_build_free(TcBuild *build)
{
    g_free(build->scratch);
    g_clear_pointer(&build->graph, tc_graph_free);
    g_clear_pointer(&build->record, tc_build_log_free);
    g_hash_table_unref(build->roles);
    g_free(build->digest);
    g_free(build);
}

static gboolean find_dialect(const TcStep *step, TcDialect *dialect)
{
    const TcLanguage language = tc_language_of(step->source);
    const gboolean is_fortran = tc_step_is_fortran(step);
    if (is_fortran)
        *dialect = language == TC_LANGUAGE_FIXED_FORTRAN ? TC_DIALECT_FIXED : TC_DIALECT_FREE;
    else if (g_str_has_suffix(step->source, ".c") && !strstr(basename(step->program), "++"))
        *dialect = TC_DIALECT_C;
    else
        *dialect = TC_DIALECT_CXX;
    gboolean is_known = is_fortran || language == TC_LANGUAGE_C;
    TcOption option;
    for (guint at = 0; tc_option_next(step->words, &at, &option);) {
        const char *given = tc_option_value(&option, "-x");
        if (is_fortran && tc_word_matches(option.word, "-ffree-form -ffixed-form"))
            *dialect = option.word[3] == 'r' ? TC_DIALECT_FREE : TC_DIALECT_FIXED;
        else if (given && !is_fortran && (is_known = tc_word_matches(given, "c c++")))
            *dialect = given[1] ? TC_DIALECT_CXX : TC_DIALECT_C;
    }
    return is_known;
}

/* Parsers do not run where the compiler did. */
static GPtrArray *flags_with_full_paths(const TcStep *step)
{
    static const char *const names[] = {"-I",         "-J",       "-isystem", "-iquote",
                                        "-idirafter", "-include", "-imacros"};
    GPtrArray *flags = g_ptr_array_new_with_free_func(g_free);
    TcOption option;
    for (guint at = 0; tc_option_next(step->words, &at, &option);) {
        const char *const *name = names, *value = NULL;
        while (name < names + G_N_ELEMENTS(names) && !(value = tc_option_value(&option, *name)))
            name++;
        g_autofree char *path = value ? g_canonicalize_filename(value, step->directory) : NULL;
        if (path && strlen(*name) == strlen("-I"))
            g_ptr_array_add(flags, g_strconcat(*name, path, NULL));
        else if (path && g_file_test(path, G_FILE_TEST_EXISTS))
            tc_words_add(flags, *name, path, NULL);
        else if (!tc_word_matches(option.word, "-E -S"))
            tc_option_add(flags, &option);
    }
    TC_EACH (char, setting, step->settings) {
        if (!tc_word_matches(setting, "CPATH=* C_INCLUDE_PATH=* CPLUS_INCLUDE_PATH=*"))
            continue;
        g_auto(GStrv) folders = g_strsplit(strchr(setting, '=') + 1, ":", -1);
        for (char **folder = folders; *folder; folder++) {
            g_autofree char *path = g_canonicalize_filename(*folder, step->directory);
            g_ptr_array_add(flags, g_strconcat("-I", path, NULL));
        }
    }
    g_ptr_array_add(flags, NULL);
    return flags;
}

/* Not so for one that compiles the preprocessor's output. */
static gboolean reads_source(const TcStep *step)
{
    return tc_step_has_source(step) && !tc_step_source(step)->origin;
}

GPtrArray *tc_build_compilations(const TcBuild *build)
{
    GPtrArray *compilations = g_ptr_array_new_with_free_func((GDestroyNotify)tc_compilation_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    TC_EACH (TcStep, step, build->graph->steps) {
        TcDialect dialect;
        if (!reads_source(step) || !find_dialect(step, &dialect) ||
            !g_hash_table_add(seen, tc_step_source(step)->path))
            continue;
        g_autoptr(GPtrArray) flags = flags_with_full_paths(step);
        g_ptr_array_add(compilations,
                        tc_compilation_new(tc_step_source(step)->path, step->directory,
                                           (const char *const *)flags->pdata, dialect, NULL));
    }
    return compilations;
}

const char *tc_build_digest(const TcBuild *build)
{
    return build->digest;
}

TcFileRole tc_build_role(const TcBuild *build, const char *path)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(build->roles, path));
}

static const TcStep *first_reader(const TcBuild *build, const char *path)
{
    const TcStep *includer = NULL;
    TC_EACH (TcStep, step, build->graph->steps)
        TC_EACH (TcStepFile, input, step->inputs) {
            if (!tc_step_has_source(step) || !g_str_equal(input->path, path))
                continue;
            if (input == tc_step_source(step))
                return step;
            includer = includer ? includer : step;
        }
    return includer;
}

char *tc_build_flags_of(const TcBuild *build, const char *path)
{
    const TcStep *step = first_reader(build, path);
    GString *flags = g_string_new(NULL);
    TcOption option;
    for (guint at = 0; step && tc_option_next(step->words, &at, &option);) {
        if (tc_word_matches(option.word, "-I* -J* -isystem* -iquote* -idirafter* -E -S"))
            continue;
        const char *const words[] = {option.word, option.value};
        for (size_t i = 0; i < G_N_ELEMENTS(words) && words[i]; i++) {
            g_autofree char *word = tc_words_shell(words[i]);
            g_string_append_printf(flags, "%s%s", flags->len ? " " : "", word);
        }
    }
    return g_string_free(flags, FALSE);
}

static gboolean write_commands(const TcBuild *build, const TcReplaySetting *setting, GError **error)
{
    g_autoptr(GPtrArray) commands = tc_compile_commands_new();
    TC_EACH (TcStep, step, build->graph->steps) {
        if (!reads_source(step))
            continue;
        GPtrArray *words = tc_command_words(setting, step);
        g_ptr_array_add(words, NULL);
        TcCompileCommand *command = g_new(TcCompileCommand, 1);
        *command = (TcCompileCommand){tc_command_source(setting->mirror, step),
                                      g_strconcat(setting->mirror->root, step->directory, NULL),
                                      (GStrv)g_ptr_array_free(words, FALSE)};
        g_ptr_array_add(commands, command);
    }
    return tc_compile_commands_write(setting->mirror->root, commands, error);
}

/* The file of the concession that may mend this failure, or NULL. */
static char *concession_for(const TcReplaySetting *setting, const TcStep *failed)
{
    if (!failed || setting->variant->kind != TC_VARIANT_CHECKED)
        return NULL;
    if (failed->kind == TC_STEP_LINK)
        return tc_concession_path(setting->mirror, failed, TC_CONCEDE_INLINE_BODIES);
    return tc_flags_lose_extensions(failed)
               ? tc_concession_path(setting->mirror, failed, TC_CONCEDE_EXTENSIONS)
               : NULL;
}

static void toggle(const char *path)
{
    if (g_unlink(path))
        g_file_set_contents(path, "", 0, NULL);
}

/* A concession that no longer helps is withdrawn in the same way. */
static gboolean replay_with_concessions(const TcBuild *build, const TcReplaySetting *setting,
                                        char **log, GError **error)
{
    g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (;;) {
        const TcStep *failed = NULL;
        g_autoptr(GError) fault = NULL;
        g_clear_pointer(log, g_free);
        if (tc_replay(build->graph, setting, &failed, log, &fault))
            return TRUE;
        char *path = concession_for(setting, failed);
        if (path)
            toggle(path);
        if (!path || !g_hash_table_add(tried, path)) {
            g_propagate_error(error, g_steal_pointer(&fault));
            return FALSE;
        }
    }
}

GHashTable *tc_build_replay(TcBuild *build, const TcVariant *variant, char **log, GError **error)
{
    g_autofree char *root = tc_build_copies(build, variant->kind);
    g_autofree char *words = NULL;
    g_autoptr(TcMirror) mirror =
        tc_mirror_new(root, build->record, build->graph, variant->texts, error);
    const TcReplaySetting setting = {variant, mirror};
    const gboolean is_built = mirror && replay_with_concessions(build, &setting, &words, error) &&
                              write_commands(build, &setting, error);
    if (log)
        *log = g_steal_pointer(&words);
    if (!is_built)
        return NULL;
    GHashTable *counterparts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    GHashTableIter each;
    g_hash_table_iter_init(&each, build->graph->binaries);
    for (gpointer path, step; g_hash_table_iter_next(&each, &path, &step);)
        g_hash_table_insert(counterparts, g_strdup(path),
                            g_strdup(tc_mirror_place(mirror, tc_step_product(step))));
    return counterparts;
}

char *tc_build_copies(const TcBuild *build, TcVariantKind kind)
{
    return g_build_filename(build->scratch, variant_folders[kind], NULL);
}

char *tc_build_users_path(const TcBuild *build, const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(variant_folders); i++) {
        g_autofree char *root = tc_build_copies(build, (TcVariantKind)i);
        if (tc_spy_is_below(path, root))
            return g_strdup(path[strlen(root)] ? path + strlen(root) : "/");
    }
    return g_strdup(path);
}
