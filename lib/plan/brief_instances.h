/* Which instances of a site are over too soon for threads, as at the coarse levels of a multigrid.
 */
#pragma once

#include "lib/machine/profile.h"
#include "lib/trace/recording.h"

/* The most tasks that such an instance has, where those that gain have more; otherwise 0. `machine`
 * may be NULL. */
guint64 tc_tasks_of_brief_instances(const TcSite *site, const TcMachine *machine, guint threads);
