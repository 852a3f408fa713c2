#include "lib/result/checks.h"

#include "lib/base/words.h"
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

typedef struct {
    GHashTable *same, *changed;
} Sources;

/* Optimisation changes which headers a build lists, so only the files that both have are compared.
 */
static void compare_sources(Sources sources, GHashTable *digests, const TcResult *check)
{
    g_autoptr(GHashTable) others = digests_of(check);
    GHashTableIter files;
    g_hash_table_iter_init(&files, digests);
    for (gpointer path, digest; g_hash_table_iter_next(&files, &path, &digest);) {
        const char *other = g_hash_table_lookup(others, path);
        if (other)
            g_hash_table_add(g_str_equal(digest, other) ? sources.same : sources.changed, path);
    }
}

static gboolean shows_in_changed_file(const TcVariableVerdict *variable, GHashTable *changed)
{
    TC_EACH (const TcFinding, finding, variable->findings)
        TC_EACH (const TcAccess, access, finding->accesses)
            TC_EACH (const TcMention, frame, access->stack)
                if (frame->file && g_hash_table_contains(changed, frame->file))
                    return TRUE;
    return FALSE;
}

/* A dependence that was seen stands until the code that has it changes. All else needs the same
 * text throughout. */
static gboolean still_holds(const TcVerdict *verdict, Sources sources)
{
    if (!verdict->file || g_hash_table_contains(sources.changed, verdict->file))
        return FALSE;
    gboolean is_same = !g_hash_table_size(sources.changed);
    TC_EACH (const TcVariableVerdict, variable, verdict->variables)
        if (variable->class == TC_CLASS_CARRIED &&
            (is_same || (variable->carry < TC_CARRY_INDEX && variable->findings->len &&
                         !shows_in_changed_file(variable, sources.changed))))
            return TRUE;
    return is_same && g_hash_table_contains(sources.same, verdict->file);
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

static void consult(TcCheck *sum, TcVerdictIndex *index, GHashTable *digests, TcResult *checked,
                    gboolean is_itself)
{
    g_autoptr(GHashTable) same = g_hash_table_new(g_str_hash, g_str_equal),
                          changed = g_hash_table_new(g_str_hash, g_str_equal);
    compare_sources((Sources){same, changed}, digests, checked);
    g_autoptr(TcCheck) check = tc_verdicts_of(checked);
    TC_EACH (TcVerdict, verdict, check->verdicts) {
        verdict->command = command_of(checked->manifest);
        if (is_itself || still_holds(verdict, (Sources){same, changed}))
            tc_check_add(sum, index, verdict, FALSE);
    }
    if (!g_hash_table_size(changed) && (is_itself || g_hash_table_size(same)))
        tc_check_add_sources(sum, check);
}

TcCheck *tc_project_check(const char *project, const TcResult *result)
{
    TcCheck *sum = tc_record_new(&tc_check_type);
    g_autoptr(TcVerdictIndex) index = tc_verdict_index_new(NULL);
    g_autoptr(GHashTable) digests = digests_of(result);
    g_autoptr(GPtrArray) paths = tc_project_results(project, "dependencies");
    TC_EACH (const char, path, paths) {
        g_autoptr(TcResult) checked = tc_result_open(path, NULL, NULL, NULL);
        if (checked)
            consult(sum, index, digests, checked, g_str_equal(checked->path, result->path));
    }
    return sum;
}
