/* The routines that ran inside a site. */
#pragma once

#include "lib/survey/totals.h"
#include "lib/trace/recording.h"

typedef struct {
    GArray *times; /* TcCodeTime of functions, as shares of the site's samples */
    guint64 samples;
} TcRoutines;

TcRoutines tc_routines_of(const TcSamples *samples, const TcRecording *recording,
                          const TcSite *site);
