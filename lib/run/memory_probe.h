/* Estimates each site's memory traffic while the program runs, with no counters and no privilege.
 *
 * Now and then spare cores stream through memory as fast as they can: first while the recorder
 * holds the program still, then while it runs. What they lose is what the program takes. */
#pragma once

#include "lib/machine/profile.h"
#include "lib/store/manifest.h"

typedef struct TcMemoryProbe TcMemoryProbe;

/* Starts a thread. `page` and `machine` must outlive it. Unless `wanted`, it only watches the size
 * of the program. */
TcMemoryProbe *tc_memory_probe_start(struct control_page *page, const TcMachine *machine,
                                     gboolean wanted, guint node_ranks);
void tc_memory_probe_stop(TcMemoryProbe *probe);

/* Notes whether the program outgrew the cache, and if so whether it could be probed. */
void tc_memory_probe_report(TcMemoryProbe *probe, TcManifest *manifest);
