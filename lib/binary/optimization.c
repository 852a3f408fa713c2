/* Tells from DWARF whether code was built with -O0. */
#include "lib/binary/internal.h"
#include "lib/binary/producer.h"

#include <dwarf.h>
#include <string.h>

/* From this version on, clang marks every optimised function in DWARF 4 as well as in DWARF 5. */
enum { FIRST_CLANG_TO_MARK = 11, FIRST_DWARF_TO_MARK = 4, LONGEST_ORIGIN_CHAIN = 8 };

gboolean tc_producer_is_gcc_without_optimization(const char *producer)
{
    /* GIMPLE is the link step of -flto, whose switches are not those of the code. */
    if (!g_str_has_prefix(producer, "GNU ") || g_str_has_prefix(producer, "GNU GIMPLE") ||
        !strstr(producer, " -g"))
        return FALSE;
    const char *level = g_strrstr(producer, " -O");
    return !level || g_str_equal(level, " -O0") || g_str_has_prefix(level, " -O0 ");
}

guint tc_producer_clang_version(const char *producer)
{
    static const char lead[] = "clang version ";
    const char *found = strstr(producer, lead);
    return found ? (guint)g_ascii_strtoull(found + strlen(lead), NULL, 10) : 0;
}

/* Under -flto, a function's origin lies in the unit that compiled its source. */
static const char *producer_of(Dwarf_Die function)
{
    Dwarf_Attribute attribute;
    Dwarf_Die other;
    for (int i = 0; i < LONGEST_ORIGIN_CHAIN; i++) {
        if (!dwarf_formref_die(dwarf_attr(&function, DW_AT_abstract_origin, &attribute), &other))
            break;
        function = other;
    }
    return dwarf_diecu(&function, &other, NULL, NULL) ? tc_die_string(&other, DW_AT_producer)
                                                      : NULL;
}

static gboolean keeps_frame_pointer(Dwarf_Die *function)
{
    enum { X86_64_RBP = DW_OP_reg6, AARCH64_X29 = DW_OP_reg29 };
    Dwarf_Attribute attribute;
    Dwarf_Block base;
    return dwarf_formblock(dwarf_attr(function, DW_AT_frame_base, &attribute), &base) == 0 &&
           base.length == 1 && (base.data[0] == X86_64_RBP || base.data[0] == AARCH64_X29);
}

/* clang records no switches, but describes a function's calls only when it optimises. */
static gboolean clang_left_unmarked(Dwarf_Die *function)
{
    Dwarf_Half version;
    return dwarf_cu_info(function->cu, &version, NULL, NULL, NULL, NULL, NULL, NULL) == 0 &&
           version >= FIRST_DWARF_TO_MARK && !dwarf_hasattr(function, DW_AT_call_all_calls) &&
           !dwarf_hasattr(function, DW_AT_GNU_all_call_sites) &&
           !dwarf_hasattr_integrate(function, DW_AT_artificial) && keeps_frame_pointer(function);
}

gboolean tc_function_is_built_by_gcc(Dwarf_Die *function)
{
    const char *producer = producer_of(*function);
    return producer && g_str_has_prefix(producer, "GNU ");
}

gboolean tc_function_is_unoptimized(Dwarf_Die *function)
{
    const char *producer = producer_of(*function);
    if (!producer)
        return FALSE;
    if (tc_producer_clang_version(producer) >= FIRST_CLANG_TO_MARK)
        return clang_left_unmarked(function);
    return tc_producer_is_gcc_without_optimization(producer);
}
