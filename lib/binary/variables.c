#include "lib/binary/variables.h"

#include "lib/binary/internal.h"
#include "lib/binary/ranges.h"

#include <dwarf.h>
#include <string.h>

enum { SAVED_WORDS_BYTES = 16, DESCRIPTOR_BYTES = 40, DIMENSION_BYTES = 24, DEEPEST_SCOPE = 200 };

typedef struct {
    TcDwarfUnits *units;
    GPtrArray *found;
    gboolean wants_statics, is_fortran;
    Dwarf_Die function;
    guint64 owner;
    const char *common;
} Walk;

static void free_variable(gpointer data)
{
    TcVariable *variable = data;
    g_free(variable->name);
    g_free(variable->file);
    g_free(variable);
}

static gboolean type_of(Dwarf_Die *die, Dwarf_Die *type)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), type) &&
           dwarf_peel_type(type, type) == 0;
}

/* Of a list, the last: clang has an array of variable length in a register until it is made. */
static gboolean final_location(Dwarf_Die *die, unsigned name, Dwarf_Op **operations, size_t *count)
{
    Dwarf_Attribute attribute;
    Dwarf_Addr base, start, end;
    Dwarf_Op *next;
    size_t length;
    *count = 0;
    if (!dwarf_attr(die, name, &attribute))
        return FALSE;
    for (ptrdiff_t at = 0;
         (at = dwarf_getlocations(&attribute, at, &base, &start, &end, &next, &length)) > 0;) {
        *operations = next;
        *count = length;
    }
    return *count > 0;
}

static gboolean read_base(Walk *walk, Dwarf_Die *die, Dwarf_Op *first, TcVariable *variable)
{
    Dwarf_Attribute location, indexed;
    Dwarf_Op *frame, call_frame = {.atom = DW_OP_call_frame_cfa};
    size_t count;
    variable->offset = (gint64)first->number;
    switch (first->atom) {
    case DW_OP_addrx:
    case DW_OP_GNU_addr_index:
        return dwarf_getlocation_attr(dwarf_attr(die, DW_AT_location, &location), first,
                                      &indexed) == 0 &&
               dwarf_formaddr(&indexed, (Dwarf_Addr *)&variable->offset) == 0;
    case DW_OP_addr:
        return TRUE;
    case DW_OP_breg6:
    case DW_OP_breg7:
        variable->base = first->atom == DW_OP_breg6 ? TC_FROM_FRAME_POINTER : TC_FROM_STACK_POINTER;
        return TRUE;
    case DW_OP_fbreg:
        if (!walk->owner || !final_location(&walk->function, DW_AT_frame_base, &frame, &count))
            return FALSE;
        /* Before DWARF 3, GCC spells the frame's address out in a list, with an offset. */
        if (frame->atom == DW_OP_breg6 || frame->atom == DW_OP_breg7)
            frame = &call_frame;
        variable->base = frame->atom == DW_OP_reg7 ? TC_FROM_STACK_POINTER : TC_FROM_FRAME_POINTER;
        variable->offset += frame->atom == DW_OP_call_frame_cfa ? SAVED_WORDS_BYTES : 0;
        return TRUE;
    default:
        return FALSE;
    }
}

static gboolean read_location(Walk *walk, Dwarf_Die *die, TcVariable *variable)
{
    Dwarf_Op *operations;
    size_t count;
    if (!final_location(die, DW_AT_location, &operations, &count) ||
        !read_base(walk, die, operations, variable))
        return FALSE;
    for (size_t i = 1; i < count; i++) {
        if (variable->is_indirect)
            return FALSE;
        if (operations[i].atom == DW_OP_plus_uconst)
            variable->offset += (gint64)operations[i].number;
        else if (!(variable->is_indirect = operations[i].atom == DW_OP_deref))
            return FALSE;
    }
    return TRUE;
}

/* Returns its rank. */
static guint read_array(Dwarf_Die *array, TcVariable *variable)
{
    variable->is_array = TRUE;
    variable->has_descriptor |= dwarf_hasattr(array, DW_AT_data_location);
    guint rank = 0;
    Dwarf_Die bounds;
    for (int end = dwarf_child(array, &bounds); !end; end = dwarf_siblingof(&bounds, &bounds))
        rank++;
    return rank;
}

static gboolean read_type(Dwarf_Die *die, TcVariable *variable)
{
    Dwarf_Die type;
    if (!type_of(die, &type))
        return FALSE;
    if (dwarf_tag(&type) == DW_TAG_reference_type ||
        dwarf_tag(&type) == DW_TAG_rvalue_reference_type) {
        variable->is_indirect = TRUE;
        if (!type_of(&type, &type))
            return FALSE;
    }
    Dwarf_Word size;
    variable->size = dwarf_aggregate_size(&type, &size) == 0 ? size : 0;
    guint rank = 0;
    for (gboolean known = TRUE; known && dwarf_tag(&type) == DW_TAG_array_type;
         known = type_of(&type, &type))
        rank += read_array(&type, variable);
    variable->may_point = dwarf_tag(&type) != DW_TAG_base_type;
    if (variable->has_descriptor)
        variable->size = 0;
    variable->slot_size = variable->is_indirect      ? sizeof(guint64)
                          : variable->has_descriptor ? DESCRIPTOR_BYTES + rank * DIMENSION_BYTES
                                                     : variable->size;
    return variable->slot_size > 0 ||
           (variable->base == TC_FROM_FRAME_POINTER && dwarf_hasattr(&type, DW_AT_declaration));
}

static void add_variable(Walk *walk, Dwarf_Die *scope, Dwarf_Die *die)
{
    static const char result[] = "__result_"; /* gfortran's name for a function's value */
    TcVariable variable = {.is_fortran = walk->is_fortran,
                           .is_external = dwarf_hasattr_integrate(die, DW_AT_external),
                           .common = walk->common,
                           .owner = walk->owner,
                           .scope = walk->common ? walk->function
                                                 : tc_units_linked_die(walk->units, scope)};
    const char *name = tc_die_string(die, DW_AT_name);
    if (!name || g_str_has_prefix(name, "threadcast_") || !read_location(walk, die, &variable) ||
        (variable.base == TC_IN_MODULE) != walk->wants_statics || !read_type(die, &variable))
        return;
    int line = 0;
    dwarf_decl_line(die, &line);
    variable.name =
        g_utf8_make_valid(name + (g_str_has_prefix(name, result) ? strlen(result) : 0), -1);
    variable.line = (guint)line;
    const char *file = tc_die_file(die, DW_AT_decl_file);
    TcDwarfUnit *unit = tc_units_origin(walk->units, die);
    if (file && unit)
        variable.file = tc_unit_path(unit, file);
    g_ptr_array_add(walk->found, g_memdup2(&variable, sizeof variable));
}

static void walk_scope(Walk walk, Dwarf_Die *scope, guint depth)
{
    Dwarf_Die child;
    for (int end = depth > DEEPEST_SCOPE || dwarf_child(scope, &child); !end;
         end = dwarf_siblingof(&child, &child)) {
        Walk inner = walk;
        Dwarf_Addr entry;
        const char *name;
        Dwarf_Die linked = tc_units_linked_die(walk.units, &child);
        switch (dwarf_tag(&child)) {
        case DW_TAG_variable:
        case DW_TAG_formal_parameter:
            add_variable(&walk, scope, walk.wants_statics ? &linked : &child);
            break;
        case DW_TAG_common_block:
            name = dwarf_diename(&child);
            inner.common = name && strcmp(name, "__BLNK__") != 0 ? name : "";
            inner.function = walk.owner ? walk.function : *scope;
            walk_scope(inner, &child, depth + 1);
            break;
        case DW_TAG_subprogram:
            inner.function = linked;
            inner.owner = dwarf_lowpc(&linked, &entry) == 0 ? entry : 0;
            if (walk.wants_statics)
                walk_scope(inner, &child, depth + 1);
            break;
        case DW_TAG_lexical_block:
        case DW_TAG_module:
        case DW_TAG_namespace:
            walk_scope(inner, &child, depth + 1);
            break;
        default:
            break;
        }
    }
}

GPtrArray *tc_frame_variables(TcBinary *binary, Dwarf_Die *function)
{
    Walk walk = {.units = binary->units,
                 .found = g_ptr_array_new_with_free_func(free_variable),
                 .is_fortran = tc_die_is_fortran(function),
                 .function = *function};
    if (dwarf_lowpc(function, &walk.owner) == 0)
        walk_scope(walk, function, 0);
    return walk.found;
}

static const GArray *static_ranges(TcBinary *binary)
{
    if (binary->statics)
        return binary->static_ranges;
    binary->statics = g_ptr_array_new_with_free_func(free_variable);
    binary->static_ranges = tc_ranges_new();
    for (guint i = 0; i < binary->units->all->len; i++) {
        TcDwarfUnit *unit = binary->units->all->pdata[i];
        Dwarf_Die contents = tc_unit_contents(unit);
        if (tc_unit_is_users(unit))
            walk_scope((Walk){binary->units,
                              binary->statics,
                              TRUE,
                              tc_die_is_fortran(&contents),
                              {0},
                              0,
                              NULL},
                       &contents, 0);
    }
    for (guint i = 0; i < binary->statics->len; i++) {
        TcVariable *variable = binary->statics->pdata[i];
        tc_ranges_add(binary->static_ranges, variable->offset,
                      variable->offset + variable->slot_size, variable);
    }
    tc_ranges_seal(binary->static_ranges);
    return binary->static_ranges;
}

static guint first_above(const GArray *ranges, guint64 address)
{
    guint low = 0, high = ranges->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (g_array_index(ranges, TcRange, middle).low <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

GPtrArray *tc_binary_statics_at(TcBinary *binary, guint64 address)
{
    const GArray *ranges = static_ranges(binary);
    GPtrArray *found = g_ptr_array_new();
    for (guint i = first_above(ranges, address);
         i-- > 0 && g_array_index(ranges, TcRange, i).reach > address;)
        if (g_array_index(ranges, TcRange, i).high > address)
            g_ptr_array_add(found, g_array_index(ranges, TcRange, i).value);
    return found;
}

gint64 tc_binary_next_static(TcBinary *binary, guint64 address)
{
    const GArray *ranges = static_ranges(binary);
    guint next = first_above(ranges, address);
    return next < ranges->len ? (gint64)g_array_index(ranges, TcRange, next).low : G_MAXINT64;
}

const char *tc_binary_data_symbol(TcBinary *binary, guint64 address, gint64 *low, gint64 *high)
{
    if (!binary->data_symbols)
        binary->data_symbols =
            tc_elf_file_objects(binary->debug_file ? binary->debug_file : binary->file);
    const TcRange *symbol = tc_ranges_find(binary->data_symbols, address);
    if (!symbol)
        return NULL;
    *low = (gint64)symbol->low;
    *high = (gint64)symbol->high;
    return symbol->value;
}

gboolean tc_variable_is_in_scope(const TcVariable *variable, guint64 address)
{
    Dwarf_Die scope = variable->scope;
    int tag = dwarf_tag(&scope);
    return tag == DW_TAG_module || tag == DW_TAG_namespace ||
           (tag == DW_TAG_compile_unit && variable->is_external) ||
           dwarf_haspc(&scope, address) > 0;
}
