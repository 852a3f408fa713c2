/* The routines that ran inside a site. */
#pragma once

#include "lib/survey/totals.h"
#include "lib/trace/recording.h"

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
