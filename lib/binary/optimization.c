/* Tells from DWARF whether code was built with -O0. */
#include "lib/binary/internal.h"
#include "lib/binary/producer.h"

#include <dwarf.h>
#include <string.h>

/* From this version on, clang marks every optimised function in DWARF 4 as well as in DWARF 5. */
enum { FIRST_CLANG_TO_MARK = 11, FIRST_DWARF_TO_MARK = 4, DEEPEST_SCOPE = 200 };

static gboolean has_gcc_switches(const char *producer)
{
    /* GIMPLE is the link step of -flto, whose switches are not those of the code. */
    return g_str_has_prefix(producer, "GNU ") && !g_str_has_prefix(producer, "GNU GIMPLE") &&
           strstr(producer, " -g");
}

gboolean tc_producer_is_gcc_without_optimization(const char *producer)
{
    if (!has_gcc_switches(producer))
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

static const char *producer_of(Dwarf_Die *function)
{
    Dwarf_Die origin = tc_die_origin(function), unit;
    return dwarf_diecu(&origin, &unit, NULL, NULL) ? tc_die_string(&unit, DW_AT_producer) : NULL;
}

static gboolean keeps_frame_pointer(Dwarf_Die *function)
{
    enum { X86_64_RBP = DW_OP_reg6, AARCH64_X29 = DW_OP_reg29 };
    Dwarf_Attribute attribute;
    Dwarf_Block base;
    return dwarf_formblock(dwarf_attr(function, DW_AT_frame_base, &attribute), &base) == 0 &&
           base.length == 1 && (base.data[0] == X86_64_RBP || base.data[0] == AARCH64_X29);
}

static gboolean describes_all_calls(Dwarf_Die *function)
{
    return dwarf_hasattr(function, DW_AT_call_all_calls) ||
           dwarf_hasattr(function, DW_AT_GNU_all_call_sites);
}

gboolean tc_function_is_built_by_gcc(Dwarf_Die *function)
{
    const char *producer = producer_of(function);
    return producer && g_str_has_prefix(producer, "GNU ");
}

/* clang records no switches, but describes a function's calls only when it optimises. */
static TcBuild clang_build(Dwarf_Die *function, guint clang_version)
{
    Dwarf_Half version;
    if (describes_all_calls(function))
        return TC_BUILD_OPTIMIZED;
    if (clang_version < FIRST_CLANG_TO_MARK ||
        dwarf_cu_info(function->cu, &version, NULL, NULL, NULL, NULL, NULL, NULL) != 0 ||
        version < FIRST_DWARF_TO_MARK || dwarf_hasattr_integrate(function, DW_AT_artificial))
        return TC_BUILD_UNRECORDED;
    return keeps_frame_pointer(function) ? TC_BUILD_UNOPTIMIZED : TC_BUILD_NO_FRAME_POINTER;
}

typedef struct {
    gboolean
        tracked; /* a call site or a list of locations, which only an optimiser gives rise to */
    guint in_frame, elsewhere; /* variables */
} Evidence;

static void weigh_variable(Evidence *evidence, Dwarf_Die *variable)
{
    Dwarf_Attribute location;
    Dwarf_Op *operations;
    size_t count = 0;
    if (dwarf_hasattr_integrate(variable, DW_AT_declaration) ||
        dwarf_hasattr_integrate(variable, DW_AT_artificial) ||
        dwarf_hasattr_integrate(variable, DW_AT_const_value))
        return;
    if (dwarf_attr(variable, DW_AT_location, &location) &&
        dwarf_getlocation(&location, &operations, &count) != 0)
        evidence->tracked = TRUE;
    else if (!count || operations->atom == DW_OP_regx ||
             (operations->atom >= DW_OP_reg0 && operations->atom <= DW_OP_reg31))
        evidence->elsewhere++;
    else if (operations->atom != DW_OP_addr)
        evidence->in_frame++;
}

static void weigh_scope(Evidence *evidence, Dwarf_Die *scope, int depth)
{
    Dwarf_Die child;
    for (int end = depth > DEEPEST_SCOPE || dwarf_child(scope, &child); !end && !evidence->tracked;
         end = dwarf_siblingof(&child, &child)) {
        const int tag = dwarf_tag(&child);
        if (tag == DW_TAG_call_site || tag == DW_TAG_GNU_call_site)
            evidence->tracked = TRUE;
        else if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter)
            weigh_variable(evidence, &child);
        else if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine)
            weigh_scope(evidence, &child, depth + 1);
    }
}

/* Without its switches, GCC's -O0 shows in that every variable has one place, in memory. */
static TcBuild gcc_build_by_variables(Dwarf_Die *function)
{
    Evidence evidence = {0};
    weigh_scope(&evidence, function, 0);
    if (evidence.tracked)
        return TC_BUILD_OPTIMIZED;
    return evidence.in_frame && !evidence.elsewhere ? TC_BUILD_UNOPTIMIZED : TC_BUILD_UNRECORDED;
}

static TcBuild find_build(Dwarf_Die *function)
{
    const char *producer = producer_of(function);
    if (!producer)
        return TC_BUILD_UNRECORDED;
    if (tc_producer_clang_version(producer))
        return clang_build(function, tc_producer_clang_version(producer));
    if (!g_str_has_prefix(producer, "GNU "))
        return TC_BUILD_OTHER_COMPILER;
    if (!has_gcc_switches(producer))
        return gcc_build_by_variables(function);
    return tc_producer_is_gcc_without_optimization(producer) ? TC_BUILD_UNOPTIMIZED
                                                             : TC_BUILD_OPTIMIZED;
}

TcBuild tc_binary_function_build(TcBinary *binary, Dwarf_Die *function)
{
    gpointer build;
    if (!g_hash_table_lookup_extended(binary->builds, function, NULL, &build))
        g_hash_table_insert(binary->builds, function,
                            build = GUINT_TO_POINTER(find_build(function)));
    return GPOINTER_TO_UINT(build);
}

gboolean tc_function_keeps_order_of_reals(Dwarf_Die *function)
{
    const char *producer = producer_of(function);
    return producer && has_gcc_switches(producer) &&
           !g_regex_match_simple(" -(Ofast|ffast-math|funsafe-math|fassociative-math|fopenmp)",
                                 producer, 0, 0);
}

gboolean tc_function_needs_known_count(Dwarf_Die *function)
{
    const char *producer = producer_of(function);
    return producer && has_gcc_switches(producer) && strstr(producer, " -O2") &&
           !g_regex_match_simple(" -(O3|Ofast|ftree-(loop-)?vectorize|fvect-cost-model)", producer,
                                 0, 0);
}
