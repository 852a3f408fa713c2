#include "lib/diagnose/checks.h"

#include "lib/base/words.h"
#include "lib/result/mpi_time.h"

enum { MOST_RANGES_NAMED = 12 };

/* "rank 2", "ranks 0-3, 7". */
static char *name_ranks(const GArray *ranges)
{
    const TcRankRange *first = &g_array_index(ranges, TcRankRange, 0);
    g_autofree char *list = tc_words_ranges(ranges, MOST_RANGES_NAMED);
    return g_strconcat(ranges->len == 1 && first->first == first->last ? "rank " : "ranks ", list,
                       NULL);
}

char *tc_check_name_program(const TcResult *result)
{
    const TcManifest *manifest = result->manifest;
    const char *program = manifest->arguments->len ? manifest->arguments->pdata[0] : "the program";
    g_autoptr(GArray) alike = g_array_new(FALSE, FALSE, sizeof(TcRankRange));
    for (guint i = 0; result->parts && i < result->parts->len; i++) {
        const TcPart *part = &g_array_index(result->parts, TcPart, i);
        if (part->ending != manifest->ending || part->status != manifest->status ||
            part->running != result->running)
            continue;
        TcRankRange *last = alike->len ? &g_array_index(alike, TcRankRange, alike->len - 1) : NULL;
        if (last && last->last + 1 == part->rank)
            last->last++;
        else
            g_array_append_vals(alike, &(TcRankRange){part->rank, part->rank}, 1);
    }
    g_autofree char *ranks = alike->len ? name_ranks(alike) : NULL;
    return ranks ? g_strdup_printf("%s on %s", program, ranks) : g_strdup(program);
}

void tc_check_launcher(GPtrArray *diagnoses, const TcResult *result)
{
    if (tc_result_holds_launcher(result))
        tc_diagnose(diagnoses, "launcher-inside", NULL, "%u MPI ranks were recorded as one program",
                    result->recording->processes)
            ->note = g_strdup("the program's gain is for this node's ranks added up, with their "
                              "waits as work; the slowest rank may gain more or less");
}

void tc_check_missing_ranks(GPtrArray *diagnoses, const TcResult *result)
{
    g_autoptr(GArray) missing = tc_result_missing_ranks(result);
    if (!missing->len)
        return;
    g_autofree char *ranks = name_ranks(missing);
    TcDiagnosis *diagnosis =
        tc_diagnose(diagnoses, "ranks-missing", NULL, "%s of %u left no part in this result", ranks,
                    result->manifest->ranks);
    diagnosis->count = result->manifest->ranks - result->parts->len;
    diagnosis->note = g_strdup("all figures are of the other ranks; a missing one may be slower");
}

void tc_check_shared_cores(GPtrArray *diagnoses, const TcResult *result, const TcQuestion *question)
{
    guint ranks = result->manifest->node_ranks,
          threads = g_array_index(question->threads, guint, question->focus);
    guint cores = question->machine->topology.cores ? question->machine->topology.cores
                                                    : result->manifest->node_cores;
    if (ranks < 2 || !cores || (guint64)ranks * threads <= cores)
        return;
    g_autofree char *has = tc_words_count(cores, "core"), *each = tc_words_count(threads, "thread");
    TcDiagnosis *diagnosis = tc_diagnose(
        diagnoses, "ranks-share-cores", NULL,
        "%u ranks share a node of %s, and with %s each they would need %" G_GUINT64_FORMAT, ranks,
        has, each, (guint64)ranks * threads);
    diagnosis->note = g_strdup("the speedups suppose a core for each thread");
    if (cores / ranks > 1)
        diagnosis->help = g_strdup_printf(
            "see what these nodes would give with --threads %u, or put fewer ranks on each",
            cores / ranks);
}
