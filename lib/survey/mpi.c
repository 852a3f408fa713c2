#include "lib/survey/mpi.h"

#include <math.h>
#include <string.h>

/* libmpi, libmpich, libmpifort and so on, but not the arithmetic of libmpir. A static library shows
 * only by the names that the standard reserves. */
static gboolean is_mpi(const TcSampledCode *code)
{
    const char *file = strrchr(code->module->path, '/'), *name = code->function;
    return (file && g_str_has_prefix(file, "/libmpi") && !g_str_has_prefix(file, "/libmpir.")) ||
           (name && (g_str_has_prefix(name, "MPI_") || g_str_has_prefix(name, "PMPI_")));
}

double tc_mpi_share(const TcSamples *samples)
{
    g_autofree gboolean *inside = g_new0(gboolean, samples->nodes->len + 1);
    g_autofree double *all = g_new0(double, samples->roots->len + 1),
                      *in_mpi = g_new0(double, samples->roots->len + 1);
    for (guint i = 0; i < samples->nodes->len; i++) {
        const TcCallNode *node = tc_call_node(samples, i);
        inside[i] = node->code && (inside[node->parent] || is_mpi(node->code));
        all[node->root] += node->self + node->waited;
        in_mpi[node->root] += inside[i] ? node->self + node->waited : 0;
    }
    /* The others are wrapper scripts and helpers. */
    double share = NAN, most = -1;
    for (guint i = 0; i < samples->roots->len; i++) {
        const TcCallRoot *root = &g_array_index(samples->roots, TcCallRoot, i);
        if (root->thread && root->thread == root->process && all[i] > 0 && in_mpi[i] > most) {
            most = in_mpi[i];
            share = in_mpi[i] / all[i];
        }
    }
    return share;
}
