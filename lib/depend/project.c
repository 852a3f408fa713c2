#include "lib/depend/project.h"

#include "lib/base/words.h"
#include "lib/depend/merge.h"
#include "lib/depend/verdict.h"
#include "lib/depend/verdicts.h"
#include "lib/store/project.h"

#include <string.h>

/* From each source file's path to its digest. */
static GHashTable *digests_of(const TcResult *result)
{
    GHashTable *digests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    const GPtrArray *modules = result->recording->modules;
    for (guint i = 0; i < modules->len; i++) {
        const char *sources = ((const TcModule *)modules->pdata[i])->source_digests;
        g_auto(GStrv) lines = g_strsplit(sources ? sources : "", "\n", -1);
        for (char **line = lines; *line; line++) {
            const char *space = strchr(*line, ' ');
            if (space)
                g_hash_table_insert(digests, g_strdup(space + 1), g_strndup(*line, space - *line));
        }
    }
    return digests;
}

/* Optimisation changes which headers a build lists, so only the files that both have are compared.
 * Returns those, or NULL if any differs. */
static GHashTable *common_sources(const TcResult *first, const TcResult *second)
{
    g_autoptr(GHashTable) common = digests_of(first), others = digests_of(second);
    GHashTableIter files;
    g_hash_table_iter_init(&files, common);
    for (gpointer path, digest; g_hash_table_iter_next(&files, &path, &digest);) {
        const char *other = g_hash_table_lookup(others, path);
        if (!other)
            g_hash_table_iter_remove(&files);
        else if (strcmp(digest, other) != 0)
            return NULL;
    }
    return g_steal_pointer(&common);
}

static char *command_of(const TcManifest *manifest)
{
    GString *line = g_string_new(NULL);
    for (guint i = 0; i < manifest->arguments->len; i++) {
        g_autofree char *word = tc_words_shell(manifest->arguments->pdata[i]);
        g_string_append_printf(line, "%s%s", i ? " " : "", word);
    }
    return g_string_free(line, FALSE);
}

static void consult(json_t *found, const TcResult *result, TcResult *check)
{
    g_autoptr(GHashTable) common = common_sources(result, check);
    g_autoptr(json_t) verdicts = common ? tc_verdicts_of(check) : NULL;
    g_autofree char *command = command_of(check->manifest);
    for (guint i = 0; common && i < result->recording->sites->len; i++) {
        const TcPlace *place = ((const TcSite *)result->recording->sites->pdata[i])->place;
        json_t *verdict = place->file ? tc_verdicts_find(verdicts, place) : NULL;
        /* Where the source could not be read, only a dependence is believed. */
        if (!verdict ||
            (!g_hash_table_contains(common, place->file) && !tc_verdict_is(verdict, "dependent")))
            continue;
        json_object_set_new(verdict, "command", tc_json_text(command));
        if (json_is_null(json_array_get(found, i)))
            json_array_set(found, i, verdict);
        else
            tc_verdict_add_check(json_array_get(found, i), verdict);
    }
}

json_t *tc_project_verdicts(const char *project, const TcResult *result)
{
    json_t *found = json_array();
    for (guint i = 0; i < result->recording->sites->len; i++)
        json_array_append_new(found, json_null());
    g_autoptr(GPtrArray) paths = tc_project_results(project, "dependencies");
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(TcResult) check = tc_result_open(paths->pdata[i], NULL, NULL, NULL);
        if (check)
            consult(found, result, check);
    }
    return found;
}
