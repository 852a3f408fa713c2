/* Which instances of a site are over too soon for threads, as at the coarse levels of a multigrid.
 */
#pragma once

#include "lib/machine/profile.h"
#include "lib/trace/recording.h"

/* The most tasks that an instance has, or would have, if it is too brief to gain from threads; 0 if
 * that does not tell it from those that gain. Its time is taken to grow as the number of tasks to
 * the power `depth`. `machine` may be NULL. */
guint64 tc_tasks_of_brief_instances(const TcSite *site, const TcMachine *machine, guint threads,
                                    guint depth);
