#include "lib/machine/topology.h"

#include "lib/machine/cgroup.h"

#include <hwloc.h>
#include <unistd.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

static void read_caches(hwloc_topology_t machine, TcTopology *topology)
{
    const hwloc_obj_type_t levels[] = {HWLOC_OBJ_L3CACHE, HWLOC_OBJ_L2CACHE, HWLOC_OBJ_L1CACHE};
    for (gsize i = 0; i < G_N_ELEMENTS(levels) && !topology->cache_bytes; i++) {
        for (hwloc_obj_t cache = NULL;
             (cache = hwloc_get_next_obj_by_type(machine, levels[i], cache));) {
            topology->cache_bytes += cache->attr->cache.size;
            topology->near_cache_bytes = cache->attr->cache.size;
        }
    }
}

static guint64 own_cache_bytes(hwloc_topology_t machine)
{
    hwloc_obj_t cache = hwloc_get_obj_by_type(machine, HWLOC_OBJ_L2CACHE, 0);
    return cache ? cache->attr->cache.size : 0;
}

static gboolean has_hypervisor(void)
{
    unsigned features = 0;
#ifdef __x86_64__
    unsigned unused;
    __get_cpuid(1, &unused, &unused, &features, &unused);
#endif
    return features >> 31 != 0;
}

static guint reversed_bits(guint number, guint bits)
{
    guint reversed = 0;
    for (; bits--; number >>= 1)
        reversed = reversed << 1 | (number & 1);
    return reversed;
}

/* hwloc lists cores by nearness, so halving that list again and again spreads them. */
static void read_allowed_cores(hwloc_topology_t machine, hwloc_const_cpuset_t allowed,
                               TcTopology *topology, GArray *spread)
{
    g_autoptr(GArray) in_order = g_array_new(FALSE, FALSE, sizeof(guint));
    int depth = hwloc_get_type_or_below_depth(machine, HWLOC_OBJ_CORE);
    for (hwloc_obj_t core = NULL; (core = hwloc_get_next_obj_by_depth(machine, depth, core));
         topology->cores++) {
        int thread = hwloc_bitmap_first(core->cpuset);
        while (thread >= 0 && !hwloc_bitmap_isset(allowed, thread))
            thread = hwloc_bitmap_next(core->cpuset, thread);
        if (thread >= 0)
            g_array_append_val(in_order, thread);
    }
    topology->bound_cores = in_order->len;
    guint bits = g_bit_storage(in_order->len);
    for (guint i = 0; spread && i < 1u << bits; i++)
        if (reversed_bits(i, bits) < in_order->len)
            g_array_append_val(spread, g_array_index(in_order, guint, reversed_bits(i, bits)));
}

void tc_topology_read(TcTopology *topology, GArray *spread)
{
    g_autoptr(TcCgroup) cgroup = tc_cgroup_new("/");
    guint64 installed = (guint64)sysconf(_SC_PHYS_PAGES) * (guint64)getpagesize();
    *topology = (TcTopology){.memory_bytes = MIN(installed, tc_cgroup_memory_limit(cgroup)),
                             .is_virtual = has_hypervisor()};
    hwloc_topology_t machine;
    hwloc_topology_init(&machine);
    hwloc_topology_set_flags(machine, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
    if (hwloc_topology_load(machine) == 0) {
        hwloc_bitmap_t allowed = hwloc_bitmap_dup(hwloc_topology_get_allowed_cpuset(machine));
        hwloc_get_cpubind(machine, allowed, HWLOC_CPUBIND_THREAD);
        hwloc_obj_t package = hwloc_get_obj_by_type(machine, HWLOC_OBJ_PACKAGE, 0);
        topology->processor =
            g_strdup(package ? hwloc_obj_get_info_by_name(package, "CPUModel") : NULL);
        topology->hardware_threads = hwloc_get_nbobjs_by_type(machine, HWLOC_OBJ_PU);
        topology->memory_nodes = hwloc_get_nbobjs_by_type(machine, HWLOC_OBJ_NUMANODE);
        hwloc_bitmap_list_asprintf(&topology->allowed, allowed);
        read_caches(machine, topology);
        topology->own_cache_bytes = own_cache_bytes(machine);
        read_allowed_cores(machine, allowed, topology, spread);
        hwloc_bitmap_free(allowed);
    }
    hwloc_topology_destroy(machine);
    topology->allowed_cores = MIN(topology->bound_cores, tc_cgroup_cores(cgroup));
    if (spread)
        g_array_set_size(spread, topology->allowed_cores);
    topology->processor =
        g_strstrip(topology->processor ? topology->processor : g_strdup("unknown processor"));
}

void tc_topology_clear(TcTopology *topology)
{
    g_clear_pointer(&topology->processor, g_free);
    g_clear_pointer(&topology->allowed, g_free);
}
