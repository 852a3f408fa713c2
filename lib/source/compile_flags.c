#include "lib/source/compile_flags.h"

#include "lib/base/error.h"
#include "lib/source/compilation.h"
#include "lib/store/compile_commands.h"

#include <stdlib.h>
#include <string.h>

static const char *const path_options[] = {"-I",         "-J",       "-isystem", "-iquote",
                                           "-idirafter", "-include", "-imacros", NULL};

/* A header to include that is not in `base` is left for the include path to find. */
static char *absolute_path(const char *option, const char *path, const char *base)
{
    g_autofree char *absolute = g_canonicalize_filename(path, base);
    const gboolean is_file = g_str_equal(option, "-include") || g_str_equal(option, "-imacros");
    return is_file && !g_file_test(absolute, G_FILE_TEST_EXISTS) ? g_strdup(path)
                                                                 : g_steal_pointer(&absolute);
}

static void add_words(GPtrArray *flags, char **words, const char *base)
{
    for (char **word = words; *word; word++) {
        const char *const *option = path_options;
        while (*option && !g_str_has_prefix(*word, *option))
            option++;
        if (!*option) {
            g_ptr_array_add(flags, g_strdup(*word));
            continue;
        }
        const char *value =
            g_str_equal(*word, *option) && word[1] ? *++word : *word + strlen(*option);
        g_autofree char *path = absolute_path(*option, value, base);
        if (strlen(*option) == strlen("-I")) {
            g_ptr_array_add(flags, g_strconcat(*option, path, NULL));
        } else {
            g_ptr_array_add(flags, g_strdup(*option));
            g_ptr_array_add(flags, g_steal_pointer(&path));
        }
    }
}

/* The directories that were inferred are searched last, while of other flags the last one holds. */
static void add_flags(TcCompilation *compilation, char **words, const char *base)
{
    GPtrArray *flags = g_ptr_array_new(), *inferred = g_ptr_array_new();
    for (char **flag = compilation->flags; *flag; flag++)
        g_ptr_array_add(g_str_has_prefix(*flag, "-I/") ? inferred : flags, *flag);
    add_words(flags, words, base);
    g_ptr_array_extend_and_steal(flags, inferred);
    g_ptr_array_add(flags, NULL);
    g_free(compilation->flags);
    compilation->flags = (GStrv)g_ptr_array_free(flags, FALSE);
}

static char *entry_file(const TcCompileCommand *entry, const char *name)
{
    g_autofree char *path = g_canonicalize_filename(name, entry->directory);
    return realpath(path, NULL);
}

typedef struct {
    GPtrArray *entries;
    GHashTable *by_file; /* the first for each */
} Database;

static Database *read_database(const char *directory)
{
    Database *database = g_new(Database, 1);
    *database = (Database){tc_compile_commands_read(directory),
                           g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL)};
    for (guint i = database->entries->len; i--;) {
        TcCompileCommand *entry = database->entries->pdata[i];
        char *file = entry_file(entry, entry->file);
        if (file)
            g_hash_table_insert(database->by_file, file, entry);
    }
    return database;
}

static void free_database(gpointer data)
{
    Database *database = data;
    g_hash_table_unref(database->by_file);
    g_ptr_array_unref(database->entries);
    g_free(database);
}

static const TcCompileCommand *find_entry(GHashTable *databases, const char *start,
                                          const char *file)
{
    g_autofree char *directory = g_canonicalize_filename(start, NULL);
    for (;;) {
        if (!g_hash_table_contains(databases, directory))
            g_hash_table_insert(databases, g_strdup(directory), read_database(directory));
        const Database *database = g_hash_table_lookup(databases, directory);
        const TcCompileCommand *entry = g_hash_table_lookup(database->by_file, file);
        char *slash = strrchr(directory, '/');
        if (entry || !slash[1])
            return entry;
        slash[slash == directory] = '\0';
    }
}

static void apply_entry(TcCompilation *compilation, const TcCompileCommand *entry)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    char **word = entry->words;
    while (*word && **word != '-') /* the compiler, and any launcher before it */
        word++;
    for (; *word; word++) {
        g_autofree char *file = **word == '-' ? NULL : entry_file(entry, *word);
        if (g_str_equal(*word, "-o") && word[1])
            word++;
        else if (!g_str_equal(*word, "-c") && g_strcmp0(file, compilation->path) != 0)
            g_ptr_array_add(words, *word);
    }
    g_ptr_array_add(words, NULL);
    add_flags(compilation, (char **)words->pdata, entry->directory);
}

gboolean tc_compilations_apply_flags(GPtrArray *compilations, const char *given_flags,
                                     const char *const *directories, GError **error)
{
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) fault = NULL;
    if (given_flags && !g_shell_parse_argv(given_flags, NULL, &words, &fault) &&
        fault->code != G_SHELL_ERROR_EMPTY_STRING) {
        g_set_error(error, TC_ERROR, TC_ERROR_USAGE, "--compile-flags: %s", fault->message);
        return FALSE;
    }
    g_autoptr(GHashTable) databases =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_database);
    for (guint i = 0; i < compilations->len; i++) {
        TcCompilation *compilation = compilations->pdata[i];
        if (words) {
            add_flags(compilation, words, NULL);
            continue;
        }
        const TcCompileCommand *entry = NULL;
        for (const char *const *directory = directories; directory && *directory && !entry;
             directory++)
            entry = find_entry(databases, *directory, compilation->path);
        if (entry || (entry = find_entry(databases, compilation->directory, compilation->path)))
            apply_entry(compilation, entry);
    }
    return TRUE;
}
