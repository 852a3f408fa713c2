/* A prefix map leaves no record of what it replaced. So a unit's main file is sought under each
 * root by ever shorter ends of its path, and is taken only if the unit's declarations are on its
 * lines. The prefix that this replaces then serves for the files that it includes. */
#include "lib/binary/source_paths.h"

#include "lib/binary/internal.h"
#include "lib/source/file.h"
#include "lib/source/path.h"

#include <dwarf.h>
#include <string.h>

enum { DEEPEST_NESTING = 64 };

typedef struct {
    GHashTable *found; /* by the name in the unit */
    gboolean sought;
    char *prefix, *root; /* the first stands for the second; NULL if its main file was not moved */
} UnitPaths;

struct TcSourcePaths {
    GPtrArray *roots;
    GHashTable *units; /* UnitPaths, by TcDwarfUnit */
};

static void free_unit_paths(gpointer data)
{
    UnitPaths *own = data;
    g_hash_table_unref(own->found);
    g_free(own->prefix);
    g_free(own->root);
    g_free(own);
}

TcSourcePaths *tc_source_paths_new(void)
{
    TcSourcePaths *paths = g_new(TcSourcePaths, 1);
    *paths = (TcSourcePaths){g_ptr_array_new_with_free_func(g_free),
                             g_hash_table_new_full(NULL, NULL, NULL, free_unit_paths)};
    return paths;
}

void tc_source_paths_free(TcSourcePaths *paths)
{
    g_ptr_array_unref(paths->roots);
    g_hash_table_unref(paths->units);
    g_free(paths);
}

void tc_source_paths_add_root(TcSourcePaths *paths, const char *directory)
{
    g_autofree char *root = g_canonicalize_filename(directory, NULL);
    if (!g_ptr_array_find_with_equal_func(paths->roots, root, g_str_equal, NULL))
        g_ptr_array_add(paths->roots, g_steal_pointer(&root));
}

static UnitPaths *paths_of(TcSourcePaths *paths, TcDwarfUnit *unit)
{
    UnitPaths *own = g_hash_table_lookup(paths->units, unit);
    if (!own) {
        own = g_new0(UnitPaths, 1);
        own->found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        g_hash_table_insert(paths->units, unit, own);
    }
    return own;
}

typedef struct {
    TcDwarfUnit *unit;
    const char *compiled_path;
    const TcSourceFile *candidate;
    guint declared, agreeing;
} Comparison;

static gboolean is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_';
}

static gboolean has_word(const char *line, const char *name)
{
    const gsize length = strcspn(name, "<"); /* without a template's arguments */
    for (const char *at = line; *at; at++)
        if ((at == line || !is_word_byte(at[-1])) && g_ascii_strncasecmp(at, name, length) == 0 &&
            !is_word_byte(at[length]))
            return TRUE;
    return FALSE;
}

static void compare_declaration(Comparison *comparison, Dwarf_Die *die)
{
    const char *name = dwarf_diename(die), *file = tc_die_file(die, DW_AT_decl_file);
    int number;
    if (!name || !file || dwarf_decl_line(die, &number) != 0 ||
        dwarf_hasattr_integrate(die, DW_AT_artificial))
        return;
    g_autofree char *path = tc_unit_compiled_path(comparison->unit, file);
    if (!g_str_equal(path, comparison->compiled_path))
        return;
    g_autofree char *line = tc_source_file_line(comparison->candidate, (guint)number);
    comparison->declared++;
    comparison->agreeing += line && has_word(line, name);
}

static void compare_scope(Comparison *comparison, Dwarf_Die *scope, int depth)
{
    Dwarf_Die child;
    for (int end = depth > DEEPEST_NESTING || dwarf_child(scope, &child); !end;
         end = dwarf_siblingof(&child, &child)) {
        const int tag = dwarf_tag(&child);
        /* gfortran makes up names for the main program, and gives a variable the line on which its
         * statement ends or its procedure starts. */
        const char *name = dwarf_diename(&child);
        const gboolean is_fortran = tc_die_is_fortran(&child);
        if (is_fortran && name && (g_str_equal(name, "main") || g_str_equal(name, "MAIN__")))
            continue;
        if (tag == DW_TAG_subprogram || tag == DW_TAG_module ||
            (tag == DW_TAG_variable && !is_fortran))
            compare_declaration(comparison, &child);
        if (tag == DW_TAG_subprogram || tag == DW_TAG_module || tag == DW_TAG_namespace ||
            tag == DW_TAG_lexical_block)
            compare_scope(comparison, &child, depth + 1);
    }
}

/* The share of the unit's declarations that are on their lines in `candidate`. */
static double agreement(TcDwarfUnit *unit, const char *compiled_path, const char *candidate)
{
    g_autoptr(TcSourceFile) file = tc_source_file_open(candidate, NULL);
    if (!file)
        return 0;
    Comparison comparison = {unit, compiled_path, file, 0, 0};
    Dwarf_Die contents = tc_unit_contents(unit);
    compare_scope(&comparison, &contents, 0);
    return comparison.declared ? (double)comparison.agreeing / comparison.declared : 1;
}

/* Macros and continued statements keep some declarations off their lines. */
static const double least_agreement = 0.5;

static void seek_main_file(const TcSourcePaths *paths, TcDwarfUnit *unit, UnitPaths *own)
{
    Dwarf_Die contents = tc_unit_contents(unit);
    const char *name = dwarf_diename(&contents);
    if (!name || !tc_unit_is_users(unit))
        return;
    g_autofree char *compiled = tc_unit_compiled_path(unit, name);
    double best = 0;
    for (const char *tail = tc_path_is_in_place(compiled) ? NULL : compiled; tail;
         tail = tc_path_shorter_tail(tail)) {
        for (guint i = 0; i < paths->roots->len; i++) {
            g_autofree char *candidate = g_build_filename(paths->roots->pdata[i], tail, NULL);
            const double share = agreement(unit, compiled, candidate);
            if (share < least_agreement || share <= best)
                continue;
            best = share;
            g_free(own->prefix);
            g_free(own->root);
            own->prefix = g_strndup(compiled, (gsize)(tail - compiled));
            own->root = g_strdup(paths->roots->pdata[i]);
        }
    }
}

/* The file that `compiled` stands for if it was moved as the unit's main file was, or NULL. */
static char *moved_with(TcSourcePaths *paths, TcDwarfUnit *unit, const char *compiled)
{
    UnitPaths *own = paths_of(paths, unit);
    if (!own->sought)
        seek_main_file(paths, unit, own);
    own->sought = TRUE;
    if (!own->root)
        return NULL;
    /* A file outside the prefix lies as far above the root as it does above that. */
    g_autofree char *prefix = g_strdup(own->prefix);
    g_autoptr(GString) path = g_string_new(own->root);
    while (*prefix && !(g_str_has_prefix(compiled, prefix) && compiled[strlen(prefix)] == '/')) {
        char *slash = strrchr(prefix, '/');
        *(slash ? slash : prefix) = '\0';
        g_string_append(path, "/..");
    }
    g_string_append_printf(path, "/%s", compiled + strlen(prefix));
    g_autofree char *moved = g_canonicalize_filename(path->str, NULL);
    return tc_path_is_in_place(moved) ? g_steal_pointer(&moved) : NULL;
}

static char *seek_by_prefix(TcSourcePaths *paths, TcDwarfUnit *unit, const char *file)
{
    g_autofree char *compiled = tc_unit_compiled_path(unit, file);
    if (tc_path_is_in_place(compiled))
        return g_steal_pointer(&compiled);
    char *moved = moved_with(paths, unit, compiled);
    return moved ? moved : g_steal_pointer(&compiled);
}

static char *file_in(const char *directory, const char *name)
{
    g_autofree char *path = g_canonicalize_filename(name, directory);
    return tc_path_is_in_place(path) ? g_steal_pointer(&path) : NULL;
}

static void add_from_subdirectories(GHashTable *found, const char *directory, const char *name)
{
    g_autoptr(GDir) entries = g_dir_open(directory, 0, NULL);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        g_autofree char *below = g_build_filename(directory, entry, NULL);
        char *path = file_in(below, name);
        if (path)
            g_hash_table_add(found, path);
    }
}

/* The -I directories are not recorded. One among the roots, or the only one next to or below
 * `home`, is taken to be it. */
static char *seek_on_include_path(const TcSourcePaths *paths, const char *home, const char *name)
{
    for (guint i = 0; i < paths->roots->len; i++) {
        char *path = file_in(paths->roots->pdata[i], name);
        if (path)
            return path;
    }
    g_autoptr(GHashTable) found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *parent = g_path_get_dirname(home);
    add_from_subdirectories(found, home, name);
    add_from_subdirectories(found, parent, name);
    g_autofree const char **all = (const char **)g_hash_table_get_keys_as_array(found, NULL);
    return all[0] && !all[1] ? g_strdup(all[0]) : NULL;
}

/* gfortran records the name in an INCLUDE line as if the file lay where the compiler ran, although
 * it looks beside the main file first. */
static char *seek(TcSourcePaths *paths, TcDwarfUnit *unit, const char *file)
{
    g_autofree char *path = seek_by_prefix(paths, unit, file);
    Dwarf_Die contents = tc_unit_contents(unit);
    const char *main_name = dwarf_diename(&contents), *name = tc_unit_relative_name(unit, file);
    if (!main_name || g_path_is_absolute(name) || !tc_die_is_fortran(&contents))
        return g_steal_pointer(&path);
    g_autofree char *main_path = seek_by_prefix(paths, unit, main_name);
    if (!tc_path_is_in_place(main_path) || g_str_equal(path, main_path))
        return g_steal_pointer(&path);
    g_autofree char *home = g_path_get_dirname(main_path);
    char *included = file_in(home, name);
    if (!included && !tc_path_is_in_place(path))
        included = seek_on_include_path(paths, home, name);
    return included ? included : g_steal_pointer(&path);
}

/* The link step of -flto names the files of other units. Replaces `path` if one of them finds it.
 */
static void seek_through_others(TcSourcePaths *paths, TcDwarfUnit *unit, const char *file,
                                char **path)
{
    const GPtrArray *all = unit->owner->all;
    for (guint i = 0; i < all->len; i++) {
        g_autofree char *found = moved_with(paths, all->pdata[i], *path);
        if (!found)
            found = seek(paths, all->pdata[i], file);
        if (tc_path_is_in_place(found)) {
            g_free(*path);
            *path = g_steal_pointer(&found);
            return;
        }
    }
}

const char *tc_source_paths_find(TcSourcePaths *paths, TcDwarfUnit *unit, const char *file)
{
    GHashTable *found = paths_of(paths, unit)->found;
    char *path = g_hash_table_lookup(found, file);
    if (!path) {
        path = seek(paths, unit, file);
        if (tc_unit_is_link_step(unit) && !tc_path_is_in_place(path))
            seek_through_others(paths, unit, file, &path);
        g_hash_table_insert(found, g_strdup(file), path);
    }
    return path;
}
