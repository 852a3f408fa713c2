/* Records a build and replays it, for tests/e2e/replay.test. It prints what it learns, a fact to a
 * line. */
#include "lib/base/each.h"
#include "lib/run/build/build.h"
#include "lib/source/compilation.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const kinds[] = {"surveyed", "timed", "checked", "trial", "threaded"};

static int fail(const GError *error, const char *log)
{
    static const char *const causes[] = {"failed", "not-seen", "other-compiler"};
    printf("error %s: %s\n%s", error->domain == TC_BUILD_ERROR ? causes[error->code] : "other",
           error->message, log ? log : "");
    return 1;
}

static void describe(const TcBuild *build, char **paths)
{
    static const char *const dialects[] = {"c", "c++", "fixed", "free"}, *const roles[] = {
                                                                             "unrelated", "source",
                                                                             "generated",
                                                                             "product"};
    printf("digest %s\n", tc_build_digest(build));
    g_autoptr(GPtrArray) compilations = tc_build_compilations(build);
    TC_EACH (TcCompilation, compilation, compilations) {
        g_autofree char *flags = tc_build_flags_of(build, compilation->path);
        printf("compilation %s %s %s\n", compilation->path, dialects[compilation->dialect], flags);
    }
    for (; paths && *paths; paths++) {
        g_autofree char *path = g_canonicalize_filename(*paths, NULL);
        printf("role %s %s\n", *paths, roles[tc_build_role(build, path)]);
    }
}

static GHashTable *read_texts(char **pairs, GError **error)
{
    g_autoptr(GHashTable) texts =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    for (; pairs && *pairs; pairs++) {
        g_auto(GStrv) paths = g_strsplit(*pairs, "=", 2);
        char *text;
        gsize size;
        if (!g_file_get_contents(paths[1], &text, &size, error))
            return NULL;
        g_hash_table_insert(texts, g_canonicalize_filename(paths[0], NULL),
                            g_bytes_new_take(text, size));
    }
    return g_steal_pointer(&texts);
}

static int replay(TcBuild *build, const TcVariant *variant)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *log = NULL;
    g_autoptr(GHashTable) counterparts = tc_build_replay(build, variant, &log, &error);
    if (!counterparts)
        return fail(error, log);
    GHashTableIter each;
    g_hash_table_iter_init(&each, counterparts);
    for (gpointer path, counterpart; g_hash_table_iter_next(&each, &path, &counterpart);) {
        g_autofree char *back = tc_build_users_path(build, counterpart);
        printf("%s\t%s\t%s\t%s\n", kinds[variant->kind], (char *)path, (char *)counterpart, back);
    }
    return 0;
}

int main(int count, char **words)
{
    g_autofree char *spy = NULL, *folder = NULL, *include = NULL, *library = NULL;
    g_auto(GStrv) wanted = NULL, pairs = NULL, asked = NULL;
    const GOptionEntry options[] = {
        {"spy", 0, 0, G_OPTION_ARG_FILENAME, &spy, "The library to preload", "FILE"},
        {"folder", 0, 0, G_OPTION_ARG_FILENAME, &folder, "For the record and the replays", "DIR"},
        {"include", 0, 0, G_OPTION_ARG_FILENAME, &include, "The annotations' headers", "DIR"},
        {"library", 0, 0, G_OPTION_ARG_FILENAME, &library, "The annotations' library", "FILE"},
        {"kind", 0, 0, G_OPTION_ARG_STRING_ARRAY, &wanted, "Replay this variant", "KIND"},
        {"text", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &pairs, "Replace a source", "SOURCE=FILE"},
        {"role", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &asked, "Say what this is", "FILE"},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("COMMAND PROGRAM");
    g_option_context_add_main_entries(context, options, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, &count, &words, &error) || count != 3 || !spy || !folder) {
        g_autofree char *help = g_option_context_get_help(context, TRUE, NULL);
        fputs(help, stderr);
        return 2;
    }
    g_autofree char *record = g_build_filename(folder, "record", NULL);
    g_autofree char *scratch = g_build_filename(folder, "scratch", NULL);
    const TcBuildRequest request = {words[1], FALSE, spy, record, scratch, words[2]};
    g_autoptr(TcBuild) build = tc_build_new(&request, &error);
    g_autoptr(GHashTable) texts = build ? read_texts(pairs, &error) : NULL;
    if (!texts)
        return fail(error, NULL);
    describe(build, asked);
    for (TcVariantKind kind = 0; wanted && kind < G_N_ELEMENTS(kinds); kind++)
        if (g_strv_contains((const char *const *)wanted, kinds[kind]) &&
            replay(build, &(TcVariant){kind, texts, include, library}))
            return 1;
    return 0;
}
