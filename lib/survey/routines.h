/* The routines that ran inside a site. */
#pragma once

#include "lib/survey/totals.h"
#include "lib/trace/recording.h"

/* Fewer say little of where the time goes. */
enum { TC_FEWEST_SITE_SAMPLES = 20 };

typedef struct {
    GArray *times; /* TcCodeTime of functions, as shares of the site's samples */
    guint64 samples;
} TcSiteRoutines;

/* The samples, sorted by the sites that they were taken in. Both arguments must outlive it. */
typedef struct TcSiteSamples TcSiteSamples;
TcSiteSamples *tc_site_samples_new(const TcSamples *samples, const TcRecording *recording);
void tc_site_samples_free(TcSiteSamples *sorted);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcSiteSamples, tc_site_samples_free)

TcSiteRoutines tc_site_routines(TcSiteSamples *sorted, const TcSite *site);

/* The share of its samples that are under a loop that has this line. 1 if it has too
 * few to tell. */
double tc_site_loop_share(const TcSiteSamples *sorted, const TcSite *site, guint line);
