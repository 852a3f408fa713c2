/* The limits that this process's control groups, of version 1 or 2, and their ancestors put on CPU
 * time and memory. A cpuset needs no reading, since it shows in the affinity mask. */
#pragma once

#include <glib.h>

typedef struct TcCgroup TcCgroup;

/* `root` is the directory that holds proc and the mount points: "/", or a mock. */
TcCgroup *tc_cgroup_new(const char *root);
void tc_cgroup_free(TcCgroup *cgroup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcCgroup, tc_cgroup_free)

/* How many threads can run without being throttled, but at least 1. G_MAXUINT with no quota. */
guint tc_cgroup_cores(const TcCgroup *cgroup);

/* Bytes; G_MAXUINT64 with no limit. */
guint64 tc_cgroup_memory_limit(const TcCgroup *cgroup);

/* Whether that many more bytes could be used now. Idle file cache counts as free. */
gboolean tc_cgroup_has_room(const TcCgroup *cgroup, guint64 bytes);
