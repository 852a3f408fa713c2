/* From an address to its file, line and function. */
#include "lib/binary/internal.h"

#include "lib/binary/instances.h"
#include "lib/binary/ranges.h"
#include "lib/source/path.h"

#include <dwarf.h>

/* With line tables only, clang gives an inlined function a name but no file. */
static gboolean is_from_our_header(Dwarf_Die *inlined)
{
    const char *file = tc_die_file(inlined, DW_AT_decl_file);
    const char *name = tc_die_string(inlined, DW_AT_name);
    return file ? tc_path_is_annotation_interface(file)
                : name && g_str_has_prefix(name, "threadcast_");
}

static void move_to_call(TcLocation *location, TcDwarfUnit *unit, TcInstance *inlined)
{
    const TcPosition call = tc_instance_call(inlined);
    if (!call.file || !call.line)
        return;
    g_free(location->file);
    location->file = tc_unit_path(unit, call.file);
    location->line = call.line;
}

/* The innermost function at `address`, inlined or not. Code inlined from threadcast's header counts
 * as the user's line that asked for it. */
static const char *innermost_name(TcLocation *location, TcDwarfUnit *unit, TcInstance *instance,
                                  guint64 address)
{
    for (const TcRange *inner; (inner = tc_ranges_find(instance->children, address));) {
        TcInstance *inlined = inner->value;
        if (is_from_our_header(&inlined->die)) {
            move_to_call(location, unit, inlined);
            break;
        }
        instance = inlined;
    }
    return tc_die_string(&instance->die, DW_AT_name);
}

TcLocation tc_binary_locate(TcBinary *binary, guint64 address)
{
    TcLocation location = {0};
    const char *name = NULL;

    TcDwarfUnit *unit = tc_units_find(binary->units, address);
    if (unit) {
        location.file = tc_unit_line(unit, address, &location.line);
        Dwarf_Die *function = tc_units_function(binary->units, unit, address);
        if (function) {
            location.built_by_gcc = tc_function_is_built_by_gcc(function);
            name = innermost_name(&location, unit, tc_binary_instances(binary, function)->pdata[0],
                                  address);
            location.unoptimized =
                tc_binary_function_build(binary, function) == TC_BUILD_UNOPTIMIZED;
        }
        if (location.file)
            location.language = tc_unit_language(unit, location.file);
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
