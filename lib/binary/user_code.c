/* Tells the user's own compile units and source files from those that came with the tools. */
#include "lib/binary/internal.h"

#include "lib/source/path.h"

#include <dwarf.h>
#include <string.h>

/* Directories in the source trees of glibc, GCC and LLVM whose code is linked into programs. */
static const char *const runtime_directories[] = {"/sysdeps/",
                                                  "/csu/",
                                                  "/libgcc/",
                                                  "/libgfortran/",
                                                  "/libgomp/",
                                                  "/libquadmath/",
                                                  "/libbacktrace/",
                                                  "/libstdc++-v3/",
                                                  "/libsanitizer/",
                                                  "/compiler-rt/",
                                                  NULL};

static const char *const system_header_directories[] = {
    "/usr/include/", "/usr/local/include/", "-linux-gnu/include/", "/include/c++/", "/lib/gcc/",
    "/lib64/gcc/",   "/lib/gcc-cross/",     "/lib/clang/",         "/lib64/clang/", NULL};

static gboolean contains_any(const char *text, const char *const *parts)
{
    for (; *parts; parts++)
        if (strstr(text, *parts))
            return TRUE;
    return FALSE;
}

/* The compilers' own names, such as <built-in>, and libdw's for a missing one. */
static gboolean is_placeholder(const char *path)
{
    return g_str_has_suffix(path, ">") || g_str_equal(path, "???");
}

static gboolean defines_function(Dwarf_Die *unit, const char *function)
{
    Dwarf_Die child;
    if (dwarf_child(unit, &child) != 0)
        return FALSE;
    do {
        if (dwarf_tag(&child) != DW_TAG_subprogram || dwarf_hasattr(&child, DW_AT_declaration))
            continue;
        if (g_strcmp0(dwarf_diename(&child), function) == 0)
            return TRUE;
    } while (dwarf_siblingof(&child, &child) == 0);
    return FALSE;
}

/* Whether `path` lies beside the source of the recorder's entry point. */
static gboolean is_recorders(const TcDwarfUnits *units, const char *path)
{
    g_autofree char *directory = g_path_get_dirname(path);
    if (!g_str_has_suffix(directory, "annotate"))
        return FALSE;
    g_autofree char *entry_path = g_build_filename(directory, "recorder.c", NULL);
    for (guint i = 0; i < units->all->len; i++) {
        Dwarf_Die contents = tc_unit_contents(units->all->pdata[i]);
        const char *name = dwarf_diename(&contents);
        if (!name || !g_str_has_suffix(name, "recorder.c"))
            continue;
        g_autofree char *other = tc_unit_compiled_path(units->all->pdata[i], name);
        if (g_str_equal(other, entry_path) && defines_function(&contents, "threadcast_attach_v1"))
            return TRUE;
    }
    return FALSE;
}

/* A user's function may have any name that ours do not, and the header defines some of ours in the
 * user's units. */
static gboolean is_threadcasts(TcDwarfUnit *unit, Dwarf_Die *contents, const char *path)
{
    if (g_str_has_suffix(path, "fortran/stub.c"))
        return defines_function(contents, "annotate_site_begin_");
    return tc_path_is_annotation_interface(path) || is_recorders(unit->owner, path);
}

/* Distributions shorten glibc's paths, but its switches still give it away. */
static gboolean is_toolchains(Dwarf_Die *unit, const char *path)
{
    const char *producer = tc_die_string(unit, DW_AT_producer);
    g_autofree char *rooted = g_strconcat("/", path, NULL);
    return contains_any(rooted, runtime_directories) ||
           dwarf_srclang(unit) == DW_LANG_Mips_Assembler ||
           (producer && strstr(producer, " -fgnu89-inline") &&
            strstr(producer, " -frounding-math"));
}

gboolean tc_unit_is_toolchains(TcDwarfUnit *unit)
{
    Dwarf_Die contents = tc_unit_contents(unit);
    const char *name = dwarf_diename(&contents);
    g_autofree char *path = name ? tc_unit_compiled_path(unit, name) : NULL;
    return path && is_toolchains(&contents, path);
}

gboolean tc_unit_is_users(TcDwarfUnit *unit)
{
    if (!dwarf_hasattr(&unit->root, DW_AT_stmt_list))
        return FALSE;
    Dwarf_Die contents = tc_unit_contents(unit);
    const char *name = dwarf_diename(&contents);
    if (!name) /* a skeleton whose .dwo file is gone still has its lines */
        return TRUE;
    /* -flto mixes everybody's code in such units, and keeps one more for each source file. */
    if (tc_unit_is_link_step(unit))
        return FALSE;
    g_autofree char *path = tc_unit_compiled_path(unit, name);
    return !is_toolchains(&contents, path) && !is_threadcasts(unit, &contents, path);
}

static void add_source_files(TcDwarfUnit *unit, GHashTable *seen, GPtrArray *paths)
{
    Dwarf_Files *files;
    size_t count;
    if (dwarf_getsrcfiles(&unit->root, &files, &count) != 0)
        return;
    for (size_t i = 0; i < count; i++) {
        const char *file = dwarf_filesrc(files, i, NULL, NULL);
        if (!file || is_placeholder(file) || tc_path_is_annotation_interface(file))
            continue;
        g_autofree char *path = tc_unit_path(unit, file);
        if (contains_any(path, system_header_directories) || g_hash_table_contains(seen, path))
            continue;
        g_hash_table_add(seen, path);
        g_ptr_array_add(paths, g_steal_pointer(&path));
    }
}

GPtrArray *tc_binary_source_files(TcBinary *binary)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    const GPtrArray *units = binary->units->all;
    for (guint i = 0; i < units->len; i++)
        if (tc_unit_is_users(units->pdata[i]))
            add_source_files(units->pdata[i], seen, paths);
    tc_paths_sort(paths);
    return paths;
}
