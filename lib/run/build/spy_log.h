/* From the spy's log of one command to steps. */
#pragma once

#include <glib.h>

/* Adds a TcStep for each source that the command compiled, and one for its link; none if it failed
 * or made nothing. */
void tc_spy_log_read(const char *path, GPtrArray *steps);
