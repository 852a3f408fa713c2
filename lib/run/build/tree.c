#include "lib/run/build/tree.h"

#include "lib/base/each.h"
#include "lib/run/build/elf_files.h"
#include "lib/run/build/step.h"
#include "lib/source/language.h"

#include <fts.h>
#include <stdlib.h>
#include <sys/stat.h>

/* So that a build in a home directory does not wait for all of that to be read. */
enum { MOST_FILES = 500000 };

struct TcTree {
    GPtrArray *roots;
    char *scratch;
    GHashTable *sources; /* their names without suffixes; NULL until the tree is read */
    GPtrArray *binaries;
};

/* The folder that holds both, unless that is one that holds much else too. */
static char *shared_folder(const char *a, const char *b)
{
    char *folder = g_strdup(a);
    while (!tc_spy_is_below(b, folder)) {
        char *slash = strrchr(folder, '/');
        slash[slash == folder] = '\0';
    }
    if (strchr(folder + 1, '/') && !tc_spy_is_below(g_get_home_dir(), folder))
        return folder;
    g_free(folder);
    return NULL;
}

static gboolean holds(const TcTree *tree, const char *path)
{
    TC_EACH (char, root, tree->roots)
        if (tc_spy_is_below(path, root))
            return TRUE;
    return FALSE;
}

static void add_folder(TcTree *tree, const char *folder)
{
    if (holds(tree, folder))
        return;
    for (guint i = 0; i < tree->roots->len; i++) {
        char *shared = shared_folder(tree->roots->pdata[i], folder);
        if (shared) {
            g_free(tree->roots->pdata[i]);
            tree->roots->pdata[i] = shared;
            return;
        }
    }
    g_ptr_array_add(tree->roots, g_strdup(folder));
}

TcTree *tc_tree_new(const GPtrArray *steps, const char *scratch)
{
    TcTree *tree = g_new(TcTree, 1);
    *tree = (TcTree){.roots = g_ptr_array_new_with_free_func(g_free),
                     .scratch = g_strdup(scratch),
                     .binaries = g_ptr_array_new_with_free_func(g_free)};
    g_autofree char *here = realpath(".", NULL);
    if (here)
        add_folder(tree, here);
    TC_EACH (TcStep, step, steps) {
        if (!tc_step_has_source(step) || tc_step_source(step)->content != TC_SPY_TEXT)
            continue;
        g_autofree char *folder = g_path_get_dirname(tc_step_source(step)->path);
        add_folder(tree, folder);
    }
    return tree;
}

void tc_tree_free(TcTree *tree)
{
    g_ptr_array_unref(tree->roots);
    g_free(tree->scratch);
    g_clear_pointer(&tree->sources, g_hash_table_unref);
    g_ptr_array_unref(tree->binaries);
    g_free(tree);
}

static char *stem_of(const char *path)
{
    const char *name = basename(path);
    return g_strndup(name, strcspn(name, "."));
}

static gboolean is_compiled_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    return tc_language_of(name) != TC_LANGUAGE_UNKNOWN && g_ascii_tolower(dot[1]) != 'h';
}

/* CMake keeps the programs with which it tried the compiler. */
static gboolean is_passed_over(const TcTree *tree, const FTSENT *folder)
{
    return folder->fts_level &&
           (g_str_equal(folder->fts_path, tree->scratch) || g_str_equal(folder->fts_name, ".git") ||
            g_str_equal(folder->fts_name, "CMakeFiles") ||
            g_str_equal(folder->fts_name, "meson-private") ||
            tc_spy_is_system_path(folder->fts_path));
}

static void read_tree(TcTree *tree)
{
    if (tree->sources)
        return;
    tree->sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    TC_EACH (char, root, tree->roots) {
        FTS *walk = fts_open((char *[]){root, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
        FTSENT *entry;
        for (guint count = 0; walk && count < MOST_FILES && (entry = fts_read(walk)); count++) {
            if (entry->fts_info == FTS_D && is_passed_over(tree, entry))
                fts_set(walk, entry, FTS_SKIP);
            else if (entry->fts_info != FTS_F)
                continue;
            else if (is_compiled_name(entry->fts_name))
                g_hash_table_add(tree->sources, stem_of(entry->fts_name));
            else if ((entry->fts_statp->st_mode & S_IXUSR || strstr(entry->fts_name, ".so")) &&
                     tc_file_is_elf(entry->fts_path))
                g_ptr_array_add(tree->binaries, g_strdup(entry->fts_path));
        }
        if (walk)
            fts_close(walk);
    }
}

const GPtrArray *tc_tree_binaries(TcTree *tree)
{
    read_tree(tree);
    return tree->binaries;
}

static gboolean has_source_named(const TcTree *tree, const char *name)
{
    g_autofree char *stem = stem_of(name);
    return g_hash_table_contains(tree->sources, stem);
}

gboolean tc_tree_has_source_of(TcTree *tree, const char *place, const char *path)
{
    if (!holds(tree, place))
        return FALSE;
    read_tree(tree);
    /* Neither a stripped library nor bitcode names its sources. */
    const char *name = basename(path);
    if (has_source_named(tree, name) ||
        (g_str_has_prefix(name, "lib") && has_source_named(tree, name + strlen("lib"))))
        return TRUE;
    g_autoptr(GPtrArray) sources = tc_file_source_names(path);
    TC_EACH (char, source, sources)
        if (has_source_named(tree, source))
            return TRUE;
    return FALSE;
}
