#pragma once

#include <glib.h>

/* Names the settings that keep this process from sampling another, and what would mend them. The
 * caller frees both. */
void tc_refusal_explain(GPid process, char **cause, char **remedy);
