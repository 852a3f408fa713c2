#include "lib/binary/names.h"

#include <criterion/criterion.h>

Test(binary_names, symbols)
{
    static const char *const cases[][2] = {
        {"solve", "solve"},
        {"solve.part.0.cold", "solve"},
        {"solve.constprop.0.isra.0", "solve"},
        {"memcpy@GLIBC_2.14", "memcpy"},
        {"runtime.main", "runtime.main"},
        {"__grid_MOD_relax", "grid::relax"},
        {"_ZN4mesh6refineEid.cold", "mesh::refine"},
        {"_ZNK1AclEi", "A::operator()"},
        {"_Z3sumIdET_PS0_", "sum<double>"},
        {"_ZN12_GLOBAL__N_14workEv", "(anonymous namespace)::work"},
        {"_ZZ4mainENKUliE_clEi", "main::{lambda(int)#1}::operator()"},
        {"_Znwm", "operator new"},
        {"_Z", "_Z"},
        {"", ""},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = tc_name_from_symbol(cases[i][0]);
        cr_expect_str_eq(name, cases[i][1]);
    }
}
