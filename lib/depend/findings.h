/* A site's conflicts, as a report shows them. */
#pragma once

#include "lib/depend/storage.h"
#include "lib/report/document.h"

/* Source files that have been read, by path. */
GHashTable *tc_source_cache_new(void);

/* The line's text, or NULL. The caller frees it. */
char *tc_source_cache_line(GHashTable *sources, const char *path, guint line);

/* Appends those of one storage, with repeats of a pair of lines merged. */
void tc_findings_add(json_t *findings, const TcStorage *storage, GHashTable *sources);

void tc_findings_drop_source(json_t *findings);
