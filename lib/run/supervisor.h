/* Watches a running program until it, and whatever it left recording in the background, has ended.
 */
#pragma once

#include "lib/run/check_progress.h"
#include "lib/run/collector.h"
#include "lib/run/control.h"
#include "lib/run/memory_probe.h"
#include "lib/run/result_updater.h"
#include "lib/run/signals.h"

typedef struct {
    const TcCollection *collection;
    TcManifest *manifest;
    TcSignals *signals;
    TcControl *control;
    TcResultUpdater *updater;
    TcMemoryProbe *memory; /* these three may be NULL */
    TcCheckProgress *progress;
    TcSampler *sampler;
    GPid program;
    int interruption; /* a signal to end that came during the updater's present round, or 0 */
} TcSupervisor;

/* Call before the program starts, so that a daemon stays a descendant. */
void tc_supervisor_adopt_orphans(void);

/* Sets the manifest's ending, status and end. */
void tc_supervise(TcSupervisor *supervisor);
