/* Notes when a child exits. The collector's main thread may be reading symbols just then, and the
 * time until it looked would count as the program's. */
#pragma once

#include <glib.h>

/* The caller still reaps the child. NULL if no thread could be started. */
GThread *tc_exit_timer_start(GPid child);

/* Call once the child has exited. Frees the timer, and returns CLOCK_MONOTONIC nanoseconds. */
guint64 tc_exit_timer_finish(GThread *timer);
