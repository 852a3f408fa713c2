#include "advisor/ranks.h"

#include "advisor/options.h"
#include "lib/result/parts.h"

static char *chosen;

const GOptionEntry tc_rank_options[] = {
    TC_TEXT_OPTION("mpi-rank", &chosen, "RANK", "only this rank of an MPI launch (default all)"),
    {0}};

gboolean tc_ranks_choose(char **result, GError **error)
{
    guint64 rank;
    if (!chosen)
        return TRUE;
    if (!g_ascii_string_to_unsigned(chosen, 10, 0, TC_MOST_RANKS, &rank, NULL)) {
        tc_usage_error(error, "--mpi-rank takes the number of a rank, not '%s'", chosen);
        return FALSE;
    }
    if (!*result)
        return TRUE;
    g_autoptr(GArray) ranks = tc_parts_list(*result);
    g_autofree char *part = tc_part_path(*result, (guint)rank);
    if (!ranks->len && rank == 0) /* a launch of one rank leaves an ordinary result */
        return TRUE;
    if (!ranks->len)
        tc_usage_error(error, "--mpi-rank: %s is not the result of an MPI launch", *result);
    else if (!g_file_test(part, G_FILE_TEST_IS_DIR))
        tc_usage_error(error, "--mpi-rank: %s has no rank %s; it has %u, from %u to %u", *result,
                       chosen, ranks->len, g_array_index(ranks, guint, 0),
                       g_array_index(ranks, guint, ranks->len - 1));
    if (*error)
        return FALSE;
    g_free(*result);
    *result = g_steal_pointer(&part);
    return TRUE;
}

const TcRank *tc_ranks_own(void)
{
    static TcRank rank;
    static gboolean known, is_rank;
    if (!known) {
        g_auto(GStrv) environment = g_get_environ();
        is_rank = tc_rank_read(&rank, environment);
        known = TRUE;
    }
    return is_rank ? &rank : NULL;
}

/* A launcher ends the whole job when one rank fails, so a rank that merely has no data must not. */
gboolean tc_ranks_gather(char **path, TcManifest **manifest, TcExit *status)
{
    if (!tc_ranks_own())
        return TRUE;
    g_autoptr(TcManifest) own = g_steal_pointer(manifest);
    g_autofree char *part = g_steal_pointer(path);
    *path = g_path_get_dirname(part);
    gboolean failed = own->status || own->ending == TC_ENDING_NOT_STARTED,
             early = failed || own->ending != TC_ENDING_EXITED;
    if (tc_part_finish(part, tc_ranks_own(), early))
        return TRUE;
    gboolean has_data = !early || tc_parts_await_summary(*path);
    *status = !has_data ? TC_EXIT_NO_DATA : failed ? TC_EXIT_PROGRAM_FAILED : TC_EXIT_DATA;
    return FALSE;
}
