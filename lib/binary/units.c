#include "lib/binary/units.h"

#include "lib/binary/ranges.h"
#include "lib/binary/source_paths.h"

#include <dwarf.h>
#include <string.h>

/* Linkers move the ranges of discarded code to address 0 or 1. */
enum { LAST_TOMBSTONE = 1, DEEPEST_NESTING = 64, LONGEST_ORIGIN_CHAIN = 8 };

void tc_die_add_ranges(GArray *ranges, Dwarf_Die *die, gpointer value)
{
    Dwarf_Addr base, low, high;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &low, &high)) > 0;)
        if (low > LAST_TOMBSTONE && low < high)
            tc_ranges_add(ranges, low, high, value);
}

static void free_unit(gpointer data)
{
    TcDwarfUnit *unit = data;
    g_clear_pointer(&unit->functions, g_array_unref);
    g_free(unit);
}

/* Each unit is asked for its ranges because clang writes no .debug_aranges. */
TcDwarfUnits *tc_units_read(Elf *elf)
{
    TcDwarfUnits *units = g_new0(TcDwarfUnits, 1);
    units->dwarf = elf ? dwarf_begin_elf(elf, DWARF_C_READ, NULL) : NULL;
    units->all = g_ptr_array_new_with_free_func(free_unit);
    units->ranges = tc_ranges_new();
    units->function_dies = g_ptr_array_new_with_free_func(g_free);
    units->by_cu = g_hash_table_new(NULL, NULL);
    units->source_paths = tc_source_paths_new();

    Dwarf_CU *cursor = NULL;
    Dwarf_Die root;
    uint8_t type;
    while (units->dwarf &&
           dwarf_get_units(units->dwarf, cursor, &cursor, NULL, &type, &root, NULL) == 0) {
        if (type != DW_UT_compile && type != DW_UT_skeleton)
            continue;
        TcDwarfUnit *unit = g_new0(TcDwarfUnit, 1);
        unit->owner = units;
        unit->root = root;
        g_hash_table_insert(units->by_cu, root.cu, unit);
        g_ptr_array_add(units->all, unit);
        tc_die_add_ranges(units->ranges, &unit->root, unit);
    }
    tc_ranges_seal(units->ranges);
    return units;
}

void tc_units_free(TcDwarfUnits *units)
{
    if (!units)
        return;
    tc_source_paths_free(units->source_paths);
    g_clear_pointer(&units->linked, g_hash_table_unref);
    g_hash_table_unref(units->by_cu);
    g_ptr_array_unref(units->function_dies);
    g_array_unref(units->ranges);
    g_ptr_array_unref(units->all);
    dwarf_end(units->dwarf);
    g_free(units);
}

TcDwarfUnit *tc_units_find(const TcDwarfUnits *units, guint64 address)
{
    const TcRange *range = tc_ranges_find(units->ranges, address);
    return range ? range->value : NULL;
}

Dwarf_Die tc_unit_contents(TcDwarfUnit *unit)
{
    Dwarf_Die split = {0};
    uint8_t type;
    if (dwarf_cu_info(unit->root.cu, NULL, &type, NULL, &split, NULL, NULL, NULL) == 0 &&
        type == DW_UT_skeleton && split.addr)
        return split;
    return unit->root;
}

gboolean tc_unit_lacks_dwo(TcDwarfUnit *unit)
{
    uint8_t type;
    return dwarf_cu_info(unit->root.cu, NULL, &type, NULL, NULL, NULL, NULL, NULL) == 0 &&
           type == DW_UT_skeleton && tc_unit_contents(unit).cu == unit->root.cu;
}

gboolean tc_unit_is_link_step(TcDwarfUnit *unit)
{
    return g_strcmp0(dwarf_diename(&unit->root), "<artificial>") == 0;
}

Dwarf_Die tc_die_origin(Dwarf_Die *die)
{
    Dwarf_Die origin = *die, next;
    Dwarf_Attribute attribute;
    for (int i = 0;
         i < LONGEST_ORIGIN_CHAIN &&
         dwarf_formref_die(dwarf_attr(&origin, DW_AT_abstract_origin, &attribute), &next);
         i++)
        origin = next;
    return origin;
}

TcDwarfUnit *tc_units_origin(const TcDwarfUnits *units, Dwarf_Die *die)
{
    Dwarf_CU *cu = tc_die_origin(die).cu;
    Dwarf_Die skeleton;
    uint8_t type;
    if (dwarf_cu_info(cu, NULL, &type, NULL, &skeleton, NULL, NULL, NULL) == 0 &&
        type == DW_UT_split_compile)
        cu = skeleton.cu;
    return g_hash_table_lookup(units->by_cu, cu);
}

static void index_linked(GHashTable *linked, Dwarf_Die *parent, int depth)
{
    Dwarf_Die child;
    for (int end = depth > DEEPEST_NESTING || dwarf_child(parent, &child); !end;
         end = dwarf_siblingof(&child, &child)) {
        if (dwarf_tag(&child) == DW_TAG_inlined_subroutine)
            continue;
        if (dwarf_hasattr(&child, DW_AT_location) || dwarf_hasattr(&child, DW_AT_low_pc) ||
            dwarf_hasattr(&child, DW_AT_ranges))
            g_hash_table_insert(linked, tc_die_origin(&child).addr,
                                g_memdup2(&child, sizeof child));
        index_linked(linked, &child, depth + 1);
    }
}

Dwarf_Die tc_units_linked_die(TcDwarfUnits *units, Dwarf_Die *die)
{
    if (!units->linked) {
        units->linked = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        for (guint i = 0; i < units->all->len; i++)
            if (tc_unit_is_link_step(units->all->pdata[i]))
                index_linked(units->linked, &((TcDwarfUnit *)units->all->pdata[i])->root, 0);
    }
    const Dwarf_Die *linked = g_hash_table_lookup(units->linked, die->addr);
    return linked ? *linked : *die;
}

static int source_language(Dwarf_Die *die)
{
    Dwarf_Die origin = tc_die_origin(die), unit;
    return dwarf_diecu(&origin, &unit, NULL, NULL) ? dwarf_srclang(&unit) : 0;
}

gboolean tc_die_is_fortran(Dwarf_Die *die)
{
    const int language = source_language(die);
    return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 ||
           language == DW_LANG_Fortran95 || language == DW_LANG_Fortran03 ||
           language == DW_LANG_Fortran08;
}

TcLanguage tc_unit_language(TcDwarfUnit *unit, const char *file)
{
    Dwarf_Die contents = tc_unit_contents(unit);
    const char *name = dwarf_diename(&contents),
               *producer = tc_die_string(&contents, DW_AT_producer);
    const TcLanguage own = tc_language_of(file), includer = tc_language_of(name ? name : "");
    /* The link step's units mix languages. */
    if (tc_unit_is_link_step(unit) && own != TC_LANGUAGE_UNKNOWN)
        return own;
    if (tc_die_is_fortran(&contents)) {
        if (producer && strstr(producer, " -ffixed-form"))
            return TC_LANGUAGE_FIXED_FORTRAN;
        return tc_language_is_fortran(includer) ? includer : TC_LANGUAGE_FREE_FORTRAN;
    }
    return own != TC_LANGUAGE_UNKNOWN ? own : includer;
}

/* Functions also lie inside modules, namespaces, classes and other functions. */
static void index_functions(TcDwarfUnits *units, TcDwarfUnit *unit, Dwarf_Die *parent, int depth)
{
    Dwarf_Die child;
    if (depth > DEEPEST_NESTING || dwarf_child(parent, &child) != 0)
        return;
    do {
        if (dwarf_tag(&child) == DW_TAG_subprogram &&
            (dwarf_hasattr(&child, DW_AT_low_pc) || dwarf_hasattr(&child, DW_AT_ranges))) {
            Dwarf_Die *function = g_new(Dwarf_Die, 1);
            *function = child;
            g_ptr_array_add(units->function_dies, function);
            tc_die_add_ranges(unit->functions, function, function);
        }
        index_functions(units, unit, &child, depth + 1);
    } while (dwarf_siblingof(&child, &child) == 0);
}

Dwarf_Die *tc_units_function(TcDwarfUnits *units, TcDwarfUnit *unit, guint64 address)
{
    if (!unit->functions) {
        Dwarf_Die contents = tc_unit_contents(unit);
        unit->functions = tc_ranges_new();
        index_functions(units, unit, &contents, 0);
        tc_ranges_seal(unit->functions);
    }
    const TcRange *range = tc_ranges_find(unit->functions, address);
    return range ? range->value : NULL;
}

const char *tc_die_string(Dwarf_Die *die, unsigned attribute)
{
    Dwarf_Attribute value;
    return dwarf_formstring(dwarf_attr_integrate(die, attribute, &value));
}

/* libdw's dwarf_decl_file takes file 0 for "none", which it is not in DWARF 5. */
const char *tc_die_file(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word index;
    Dwarf_Die root;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &index) != 0 ||
        !dwarf_cu_die(attribute.cu, &root, NULL, NULL, NULL, NULL, NULL, NULL) ||
        dwarf_getsrcfiles(&root, &files, NULL) != 0)
        return NULL;
    return dwarf_filesrc(files, index, NULL, NULL);
}

static char *simplify(const char *path)
{
    if (!g_path_is_absolute(path)) {
        while (g_str_has_prefix(path, "./"))
            path += 1 + strspn(path + 1, "/");
        return g_strdup(path);
    }
    g_autofree char *simple = g_canonicalize_filename(path, NULL);
    /* Below a symbolic link, ".." does not lead where it appears to. */
    if (strstr(path, "/../") && !g_file_test(simple, G_FILE_TEST_EXISTS) &&
        g_file_test(path, G_FILE_TEST_EXISTS))
        return g_strdup(path);
    return g_steal_pointer(&simple);
}

const char *tc_unit_relative_name(TcDwarfUnit *unit, const char *file)
{
    const char *directory = tc_die_string(&unit->root, DW_AT_comp_dir);
    return directory && *directory && g_str_has_prefix(file, directory) &&
                   file[strlen(directory)] == '/'
               ? file + strlen(directory) + 1
               : file;
}

char *tc_unit_compiled_path(TcDwarfUnit *unit, const char *file)
{
    const char *directory = tc_die_string(&unit->root, DW_AT_comp_dir);
    /* libdw has already joined the files that lie in that directory, even if it is relative. */
    if (!directory || g_path_is_absolute(file) || tc_unit_relative_name(unit, file) != file)
        return simplify(file);
    g_autofree char *joined = g_build_filename(directory, file, NULL);
    return simplify(joined);
}

char *tc_unit_path(TcDwarfUnit *unit, const char *file)
{
    return g_strdup(tc_source_paths_find(unit->owner->source_paths, unit, file));
}

char *tc_unit_line(TcDwarfUnit *unit, guint64 address, guint *line)
{
    Dwarf_Line *row = dwarf_getsrc_die(&unit->root, address);
    const char *file = row ? dwarf_linesrc(row, NULL, NULL) : NULL;
    int number;
    if (!file || dwarf_lineno(row, &number) != 0)
        return NULL;
    *line = (guint)MAX(number, 0);
    return tc_unit_path(unit, file);
}
