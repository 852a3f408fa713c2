#include "lib/result/mpi_time.h"

#include "lib/base/each.h"
#include "lib/result/sharing.h"
#include "lib/survey/mpi.h"

#include <math.h>

TcMpiTime tc_mpi_time(const TcResult *rank)
{
    double outside = fmax(rank->seconds - tc_recording_seconds(rank->recording), 0), inside;
    g_free(tc_mpi_in_sites(rank->samples, rank->recording, &inside));
    TcMpiShares shares = tc_mpi_shares(rank->samples);
    return (TcMpiTime){.seconds = inside + outside * shares.in_mpi,
                       .doubtful_seconds = outside * (isnan(shares.asleep) ? 1 : shares.asleep)};
}

void tc_find_mpi_time(const TcResult *result, const TcRecording *all, TcContention *contention)
{
    double seconds;
    g_autofree TcSiteInMpi *found = tc_mpi_in_sites(result->samples, result->recording, &seconds);
    TC_EACH (const TcSite, site, result->recording->sites) {
        const TcSite *same = g_hash_table_lookup(all->site_of_place, site->place);
        if (!same)
            continue;
        TcCause *cause = &contention[same->index].causes[TC_CAUSE_MPI];
        *cause = (TcCause){.share = found[site->index].share};
        if (cause->share > 0)
            tc_cause_locate(cause, result->samples, found[site->index].node, NULL);
    }
}

gboolean tc_result_holds_launcher(const TcResult *result)
{
    const GPtrArray *arguments = result->manifest->arguments;
    if (result->parts || result->manifest->ranks || result->recording->processes < 2)
        return FALSE;
    return (arguments->len && g_regex_match_simple("(^|/)(mpirun|mpiexec|srun|aprun)([._][^/]*)?$",
                                                   arguments->pdata[0], G_REGEX_RAW, 0)) ||
           tc_mpi_was_sampled(result->samples);
}
