/* From an address to its file, line and function. */
#include "lib/binary/internal.h"

#include "lib/binary/ranges.h"
#include "lib/source/path.h"

#include <dwarf.h>

static gboolean find_inner_scope(Dwarf_Die *scope, guint64 address, Dwarf_Die *inner)
{
    if (dwarf_child(scope, inner) != 0)
        return FALSE;
    do {
        if (dwarf_haspc(inner, address) > 0)
            return TRUE;
    } while (dwarf_siblingof(inner, inner) == 0);
    return FALSE;
}

/* With line tables only, clang gives an inlined function a name but no file. */
static gboolean is_from_our_header(Dwarf_Die *inlined)
{
    const char *file = tc_die_file(inlined, DW_AT_decl_file);
    const char *name = tc_die_string(inlined, DW_AT_name);
    return file ? tc_path_is_annotation_interface(file)
                : name && g_str_has_prefix(name, "threadcast_");
}

static void move_to_call(TcLocation *location, TcUnit *unit, Dwarf_Die *inlined)
{
    Dwarf_Attribute attribute;
    Dwarf_Word line;
    const char *file = tc_die_file(inlined, DW_AT_call_file);
    if (!file || dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line) != 0)
        return;
    g_free(location->file);
    location->file = tc_unit_path(unit, file);
    location->line = (guint)line;
}

/* The innermost function at `address`, inlined or not. Code inlined from threadcast's header counts
 * as the user's line that asked for it. */
static const char *innermost_name(TcLocation *location, TcUnit *unit, Dwarf_Die *function,
                                  guint64 address)
{
    const char *name = tc_die_string(function, DW_AT_name);
    for (Dwarf_Die scope = *function, inner; find_inner_scope(&scope, address, &inner);
         scope = inner) {
        if (dwarf_tag(&inner) != DW_TAG_inlined_subroutine)
            continue;
        if (is_from_our_header(&inner)) {
            move_to_call(location, unit, &inner);
            break;
        }
        name = tc_die_string(&inner, DW_AT_name);
    }
    return name;
}

TcLocation tc_binary_locate(TcBinary *binary, guint64 address)
{
    TcLocation location = {0};
    const char *name = NULL;

    TcUnit *unit = tc_units_find(binary->units, address);
    if (unit) {
        location.file = tc_unit_line(unit, address, &location.line);
        Dwarf_Die *function = tc_units_function(binary->units, unit, address);
        if (function) {
            location.built_by_gcc = tc_function_is_built_by_gcc(function);
            name = innermost_name(&location, unit, function, address);
            location.unoptimized = tc_function_is_unoptimized(function);
        }
    }
    if (!name) {
        const TcRange *symbol = tc_ranges_find(binary->functions, address);
        name = symbol ? symbol->value : NULL;
    }
    location.function = name ? g_utf8_make_valid(name, -1) : NULL;
    return location;
}

void tc_location_clear(TcLocation *location)
{
    g_free(location->file);
    g_free(location->function);
    *location = (TcLocation){0};
}
