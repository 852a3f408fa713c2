/* Keeps the collector alive through the signals that end its program, and passes on those that were
 * sent to the collector alone. */
#pragma once

#include <glib.h>

typedef struct TcSignals TcSignals;

TcSignals *tc_signals_new(GError **error);
void tc_signals_free(TcSignals *signals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcSignals, tc_signals_free)

/* Whether it asks a process to end, as Ctrl-C does. */
gboolean tc_signal_interrupts(int number);

/* Forgets the signals that have arrived, which were meant for the program. */
void tc_signals_discard(TcSignals *signals);

/* From now on, a signal that interrupts acts on the collector itself. */
void tc_signals_release(const TcSignals *signals);

/* For a child, between fork and exec: back to what the collector was started with. */
void tc_signals_restore(const TcSignals *signals);

/* Waits for a signal or a child's exit. Returns the signal, or 0, and says whether the rest of the
 * process group was sent it too, as it is by Ctrl-C. */
int tc_signals_wait(TcSignals *signals, int milliseconds, gboolean *reached_group);

/* A child of the collector that is not part of the program. */
GPid tc_signals_witness(const TcSignals *signals);
