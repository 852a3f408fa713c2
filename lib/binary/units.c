#include "lib/binary/units.h"

#include "lib/binary/ranges.h"

#include <dwarf.h>
#include <string.h>

/* Linkers move the ranges of discarded code to address 0 or 1. */
enum { LAST_TOMBSTONE = 1, DEEPEST_NESTING = 64 };

void tc_die_add_ranges(GArray *ranges, Dwarf_Die *die, gpointer value)
{
    Dwarf_Addr base, low, high;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &low, &high)) > 0;)
        if (low > LAST_TOMBSTONE && low < high)
            tc_ranges_add(ranges, low, high, value);
}

static void free_unit(gpointer data)
{
    TcUnit *unit = data;
    g_clear_pointer(&unit->functions, g_array_unref);
    g_free(unit);
}

/* Each unit is asked for its ranges because clang writes no .debug_aranges. */
TcUnits *tc_units_read(Elf *elf)
{
    TcUnits *units = g_new0(TcUnits, 1);
    units->dwarf = elf ? dwarf_begin_elf(elf, DWARF_C_READ, NULL) : NULL;
    units->all = g_ptr_array_new_with_free_func(free_unit);
    units->ranges = tc_ranges_new();
    units->function_dies = g_ptr_array_new_with_free_func(g_free);

    Dwarf_CU *cursor = NULL;
    Dwarf_Die root;
    uint8_t type;
    while (units->dwarf &&
           dwarf_get_units(units->dwarf, cursor, &cursor, NULL, &type, &root, NULL) == 0) {
        if (type != DW_UT_compile && type != DW_UT_skeleton)
            continue;
        TcUnit *unit = g_new0(TcUnit, 1);
        unit->root = root;
        g_ptr_array_add(units->all, unit);
        tc_die_add_ranges(units->ranges, &unit->root, unit);
    }
    tc_ranges_seal(units->ranges);
    return units;
}

void tc_units_free(TcUnits *units)
{
    if (!units)
        return;
    g_ptr_array_unref(units->function_dies);
    g_array_unref(units->ranges);
    g_ptr_array_unref(units->all);
    dwarf_end(units->dwarf);
    g_free(units);
}

TcUnit *tc_units_find(const TcUnits *units, guint64 address)
{
    const TcRange *range = tc_ranges_find(units->ranges, address);
    return range ? range->value : NULL;
}

Dwarf_Die tc_unit_contents(TcUnit *unit)
{
    Dwarf_Die split = {0};
    uint8_t type;
    if (dwarf_cu_info(unit->root.cu, NULL, &type, NULL, &split, NULL, NULL, NULL) == 0 &&
        type == DW_UT_skeleton && split.addr)
        return split;
    return unit->root;
}

/* Functions also lie inside modules, namespaces, classes and other functions. */
static void index_functions(TcUnits *units, TcUnit *unit, Dwarf_Die *parent, int depth)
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

Dwarf_Die *tc_units_function(TcUnits *units, TcUnit *unit, guint64 address)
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

char *tc_unit_path(TcUnit *unit, const char *file)
{
    const char *directory = tc_die_string(&unit->root, DW_AT_comp_dir);
    /* libdw has already joined the files that lie in that directory, even if it is relative. */
    if (!directory || g_path_is_absolute(file) ||
        (g_str_has_prefix(file, directory) && file[strlen(directory)] == '/'))
        return simplify(file);
    g_autofree char *joined = g_build_filename(directory, file, NULL);
    return simplify(joined);
}

char *tc_unit_line(TcUnit *unit, guint64 address, guint *line)
{
    Dwarf_Line *row = dwarf_getsrc_die(&unit->root, address);
    const char *file = row ? dwarf_linesrc(row, NULL, NULL) : NULL;
    int number;
    if (!file || dwarf_lineno(row, &number) != 0)
        return NULL;
    *line = (guint)MAX(number, 0);
    return tc_unit_path(unit, file);
}
