#pragma once

#include <glib.h>

/* Names the settings that keep this process from sampling another, and what would mend them. The
 * caller frees both. */
void tc_refusal_explain(GPid thread, char **cause, char **remedy);

/* The same, for a `number` from tc_perf_open that means a limit was reached. False for any other.
 */
gboolean tc_refusal_explain_limit(int number, char **cause, char **remedy);

/* Why a stop could harm this thread, or NULL if it could not. */
const char *tc_refusal_to_stop(GPid thread);
