#include "lib/binary/code.h"

#include "lib/binary/function.h"
#include "lib/binary/ranges.h"

/* Programs that are built without OpenMP may still call omp_get_wtime and its like. */
gboolean tc_name_is_openmp(const char *name)
{
    return g_str_has_prefix(name, "GOMP_") || g_str_has_prefix(name, "__kmpc_") ||
           g_str_has_prefix(name, "__nvomp_");
}

static gboolean names_openmp(const GArray *symbols)
{
    for (guint i = 0; i < symbols->len; i++) {
        const char *name = g_array_index(symbols, TcRange, i).value;
        if (name && tc_name_is_openmp(name))
            return TRUE;
    }
    return FALSE;
}

gboolean tc_binary_may_use_openmp(TcBinary *binary)
{
    const GArray *imports = tc_machine_functions(binary)->slots;
    return names_openmp(imports) || names_openmp(binary->functions) ||
           (!imports->len && !binary->has_symbols);
}
