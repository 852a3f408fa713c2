/* Edits as a unified diff. */
#pragma once

#include "lib/source/edit.h"

/* Appends the diff of one file, under the relative path `name`. `edits` are of that file, and are
 * sorted here; equal ones count once. New lines end as the file's own do. Fails if two overlap. */
gboolean tc_diff_append(GString *diff, const TcSourceText *text, const char *name,
                        GPtrArray *edits);
