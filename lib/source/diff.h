/* Edits, made or written as a unified diff. */
#pragma once

#include "lib/source/edit.h"

/* Appends the diff of one file, under the relative path `name`. `edits` are of that file, and are
 * sorted here; equal ones count once. New lines end as the file's own do. Fails if two overlap. */
gboolean tc_diff_append(GString *diff, const TcSourceText *text, const char *name,
                        GPtrArray *edits);

/* Where an edit's text lies, before and after it is made. */
typedef struct {
    guint old_start, old_end, new_start, new_end;
} TcMove;

/* The text that the diff would give, or NULL if it fails. `moves`, unless it is NULL, gets a TcMove
 * for each edit, in order. The caller owns the result. */
GBytes *tc_edits_apply(const TcSourceText *text, GPtrArray *edits, GArray *moves);
