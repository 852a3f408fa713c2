/* Keeps the collector alive through the signals that end its program, and passes on those that were
 * sent to the collector alone. */
#pragma once

#include <glib.h>

typedef struct TcSignals TcSignals;

TcSignals *tc_signals_new(GError **error);
void tc_signals_free(TcSignals *signals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcSignals, tc_signals_free)

/* For a child, between fork and exec: back to what the collector was started with. */
void tc_signals_restore(const TcSignals *signals);

/* Waits for a signal or a child's exit. Returns the signal, or 0, and says whether the rest of the
 * process group was sent it too, as it is by Ctrl-C. */
int tc_signals_wait(TcSignals *signals, int milliseconds, gboolean *reached_group);

/* A child of the collector that is not part of the program. */
GPid tc_signals_witness(const TcSignals *signals);
