/* The shape of this machine, and the part of it that this process may use. */
#pragma once

#include <glib.h>

typedef struct {
    char *processor;
    guint cores, hardware_threads, memory_nodes;
    guint bound_cores;        /* those of the cpuset and the affinity mask */
    guint allowed_cores;      /* as many of those as a CPU quota lets run at once */
    char *allowed;            /* the hardware threads, as a list such as 0-3,8 */
    guint64 cache_bytes;      /* the last level, of the whole machine */
    guint64 near_cache_bytes; /* the part of it that one core can use */
    guint64 memory_bytes;     /* the machine's, or a control group's limit if that is less */
    guint64 own_cache_bytes;  /* of one core; 0 if it is not known */
    gboolean is_virtual;      /* so its cores may be moved about on the host */
} TcTopology;

/* Fills in what hwloc can tell. If `spread` is given, it receives one allowed hardware thread of
 * each allowed core, as guint, ordered so that any first few lie as far apart as they can. */
void tc_topology_read(TcTopology *topology, GArray *spread);
void tc_topology_clear(TcTopology *topology);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TcTopology, tc_topology_clear)
