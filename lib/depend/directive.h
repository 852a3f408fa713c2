/* Writes a site's OpenMP directives in its source form. */
#pragma once

#include "lib/report/document.h"

/* Replaces the verdict's "plan" with "directive", any "task_directive", and their "edits".
 * `schedule` is as OMP_SCHEDULE spells it, or NULL. */
void tc_directive_complete(json_t *verdict, const char *schedule);
