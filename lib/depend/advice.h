/* What to write in the source of a site whose tasks can run at once. */
#pragma once

#include "lib/depend/storage.h"
#include "lib/report/document.h"

/* As the site's language spells it, or NULL. */
const char *tc_operator_of(const TcOutline *outline, const TcStorage *storage);

/* Sets the verdict's "changes", "edits" and "plan", from which lib/depend/directive.h makes the
 * directive once the schedule is known. */
void tc_advise(json_t *verdict, const TcOutline *outline, const GPtrArray *storages,
               gboolean as_tasks);
