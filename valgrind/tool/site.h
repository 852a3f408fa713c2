/* The sites of a process, and which of their instances are checked. */
#pragma once

#include "valgrind/tool/instance.h"

extern Bool site_samples_instances;

/* Logs a check_doubt, if it is new. */
void site_doubt(Site *site, UInt doubt);

Site *site_of(const Event *begin);

/* Counts an instance, and says whether to check it. */
Bool site_is_due(Site *site);

void site_log(const Site *site);

/* With an instance that is still open, or NULL. */
void site_log_tally(const Site *site, const Instance *unfinished);
void site_log_tallies(void);
void site_forget_tallies(void);
