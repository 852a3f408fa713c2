#include "lib/report/aliases.h"

#include "lib/source/scanner.h"

#include <string.h>

struct TcAliases {
    GHashTable *by_sort_and_name; /* owns the aliases */
    GHashTable *by_name, *counts;
};

/* clang-format off */
static const char *const in_every_program[] = {"", "main", "MAIN__", "_start", "(others)",
                                               "the loop's end", NULL};

static const char *const keywords[] = {
    "pragma", "omp", "if", "parallel", "for", "do", "end", "simd", "single", "task", "taskloop",
    "taskwait", "critical", "atomic", "ordered", "collapse", "nowait", "default", "none", "shared",
    "private", "firstprivate", "lastprivate", "conditional", "threadprivate", "copyin", "linear",
    "reduction", "in_reduction", "min", "max", "and", "or", "eqv", "neqv", "iand", "ior", "ieor",
    "schedule", "static", "dynamic", "guided", "runtime", "monotonic",
    "call", "annotate_site_begin", "annotate_iteration_task", "annotate_site_end", NULL};
/* clang-format on */

TcAliases *tc_aliases_new(void)
{
    TcAliases *aliases = g_new(TcAliases, 1);
    *aliases = (TcAliases){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                           g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           g_hash_table_new(g_str_hash, g_str_equal)};
    return aliases;
}

void tc_aliases_free(TcAliases *aliases)
{
    g_hash_table_unref(aliases->by_sort_and_name);
    g_hash_table_unref(aliases->by_name);
    g_hash_table_unref(aliases->counts);
    g_free(aliases);
}

static const char *find(const TcAliases *aliases, const char *sort, const char *name)
{
    g_autofree char *key = sort ? g_strconcat(sort, " ", name, NULL) : NULL;
    return sort ? g_hash_table_lookup(aliases->by_sort_and_name, key)
                : g_hash_table_lookup(aliases->by_name, name);
}

const char *tc_alias(TcAliases *aliases, const char *sort, const char *name)
{
    const char *known = g_strv_contains(in_every_program, name) ? name : find(aliases, sort, name);
    if (known)
        return known;
    sort = sort ? sort : "name";
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(aliases->counts, sort)) + 1;
    g_hash_table_insert(aliases->counts, (gpointer)sort, GUINT_TO_POINTER(number));
    gboolean is_source = strcmp(sort, "file") == 0 && tc_language_of(name) != TC_LANGUAGE_UNKNOWN;
    char *alias = g_strdup_printf("%s%u%s", sort, number, is_source ? strrchr(name, '.') : "");
    g_hash_table_insert(aliases->by_sort_and_name, g_strconcat(sort, " ", name, NULL), alias);
    if (!g_hash_table_contains(aliases->by_name, name))
        g_hash_table_insert(aliases->by_name, g_strdup(name), alias);
    return alias;
}

static gboolean is_in_word(char character)
{
    return character && !g_ascii_isspace(character) &&
           (character == '_' || !g_ascii_ispunct(character));
}

/* A variable may be called `max` or `task`, so in a clause a word is a keyword only by its place.
 */
static gboolean is_keyword(const char *word, const char *clause, char before, char after)
{
    return g_strv_contains(keywords, word) &&
           (!clause || strcmp(clause, "schedule") == 0 || strcmp(clause, "default") == 0 ||
            (g_str_has_suffix(clause, "reduction") &&
             (before == '(' || before == '.' || after == ':')));
}

char *tc_alias_code(TcAliases *aliases, const char *code)
{
    GString *text = g_string_new(NULL);
    g_autofree char *clause = NULL; /* the last word outside parentheses */
    int depth = 0;
    for (const char *at = code; *at;) {
        gsize length = 0;
        while (is_in_word(at[length]))
            length++;
        if (!length) {
            depth += (*at == '(') - (*at == ')');
            g_string_append_c(text, *at++);
            continue;
        }
        g_autofree char *word = g_strndup(at, length), *lower = g_ascii_strdown(word, -1);
        gboolean kept =
            !word[strspn(word, G_CSET_DIGITS)] ||
            (at > code && at[-1] == '$' && g_str_equal(lower, "omp")) ||
            is_keyword(lower, depth ? clause : NULL, at > code ? at[-1] : 0, at[length]);
        g_string_append(
            text,
            kept ? word
                 : tc_alias(aliases, find(aliases, "variable", word) ? "variable" : NULL, word));
        if (!depth && !g_str_equal(lower, "omp")) {
            g_free(clause);
            clause = g_steal_pointer(&lower);
        }
        at += length;
    }
    return g_string_free(text, FALSE);
}
