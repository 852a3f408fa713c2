/* What the OpenMP directives among a site's own lines do with its tasks. */
#pragma once

#include "lib/source/file.h"

typedef struct {
    gboolean has_threading; /* some directive starts threads or shares out work */
    gboolean has_tasks, has_inner_site;
    /* As OMP_SCHEDULE spells it, or "tasks", or "runtime"; NULL if the directives do not tell. A
     * chunk size may be any expression. */
    char *schedule;
} TcSiteDirective;

/* For the site from line `begin` to `last`, less the sites inside it. The caller frees `schedule`.
 */
TcSiteDirective tc_site_directive(const TcSourceFile *file, guint begin, guint last);
