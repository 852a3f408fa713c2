#include "lib/machine/cache.h"

#include "lib/machine/load.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

/* On this node, for the lock and for when the home directory is read-only. NULL if someone else
 * has made it. */
static char *node_directory(void)
{
    g_autofree char *path = g_strdup_printf("%s/threadcast-%u", g_get_tmp_dir(), (guint)geteuid());
    GStatBuf status;
    g_mkdir(path, 0700);
    gboolean ours = g_lstat(path, &status) == 0 && S_ISDIR(status.st_mode) &&
                    status.st_uid == geteuid() && !(status.st_mode & 077);
    return ours ? g_steal_pointer(&path) : NULL;
}

static GStrv cache_directories(void)
{
    GStrv directories = g_new0(char *, 3);
    directories[0] = g_build_filename(g_get_user_cache_dir(), "threadcast", NULL);
    directories[1] = node_directory();
    return directories;
}

static char *short_hash(const char *text)
{
    char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text ? text : "", -1);
    hash[12] = 0;
    return hash;
}

static char *name_prefix(const TcTopology *topology)
{
    g_autofree char *kind =
        g_strdup_printf("%s %u %u %u %" G_GUINT64_FORMAT, topology->processor, topology->cores,
                        topology->hardware_threads, topology->memory_nodes, topology->cache_bytes);
    g_autofree char *hash = short_hash(kind);
    return g_strconcat("machine-", hash, "-", NULL);
}

/* A profile made under a limit never replaces one made without it. */
static char *file_name(const TcTopology *topology, gboolean short_of_memory)
{
    g_autofree char *prefix = name_prefix(topology), *allowed = short_hash(topology->allowed);
    GString *name = g_string_append(g_string_new(prefix), allowed);
    if (topology->allowed_cores < topology->bound_cores)
        g_string_append_printf(name, "-quota-%u", topology->allowed_cores);
    g_string_append(name, short_of_memory ? "-no-bandwidth.xml" : ".xml");
    return g_string_free(name, FALSE);
}

/* Whether it holds all that calibrating here would give. */
static gboolean covers(const TcMachine *machine, const TcTopology *topology)
{
    return machine && machine->topology.allowed_cores >= topology->allowed_cores &&
           !(machine->short_of_memory &&
             tc_load_fits(topology, MAX(topology->allowed_cores, 1), 1));
}

static gboolean is_better(const TcMachine *machine, const TcMachine *other,
                          const TcTopology *topology)
{
    if (covers(machine, topology) != covers(other, topology))
        return covers(machine, topology);
    if (machine->short_of_memory != other->short_of_memory)
        return other->short_of_memory;
    return machine->topology.allowed_cores > other->topology.allowed_cores;
}

/* The whole one for exactly these CPUs, or else the one that measured most. */
static TcMachine *find_cached(const TcTopology *topology)
{
    g_auto(GStrv) directories = cache_directories();
    g_autofree char *prefix = name_prefix(topology), *exact = file_name(topology, FALSE);
    g_autoptr(TcMachine) best = NULL;
    for (char **directory = directories; *directory; directory++) {
        g_autoptr(GDir) listing = g_dir_open(*directory, 0, NULL);
        for (const char *name; listing && (name = g_dir_read_name(listing));) {
            g_autofree char *path = g_build_filename(*directory, name, NULL);
            g_autoptr(TcMachine) machine =
                g_str_has_prefix(name, prefix) && g_str_has_suffix(name, ".xml")
                    ? tc_machine_load(path, TRUE, NULL)
                    : NULL;
            if (machine && g_str_equal(name, exact))
                return g_steal_pointer(&machine);
            if (machine && (!best || is_better(machine, best, topology))) {
                g_clear_pointer(&best, tc_machine_free);
                best = g_steal_pointer(&machine);
            }
        }
    }
    return g_steal_pointer(&best);
}

static char *store(const TcMachine *machine)
{
    g_auto(GStrv) directories = cache_directories();
    g_autofree char *name = file_name(&machine->topology, machine->short_of_memory);
    for (char **directory = directories; *directory; directory++) {
        g_autofree char *path = g_build_filename(*directory, name, NULL);
        if (g_mkdir_with_parents(*directory, 0700) == 0 && tc_machine_save(machine, path, NULL))
            return g_steal_pointer(&path);
    }
    return NULL;
}

/* Returns a descriptor to close, or -1. */
static int lock_node(void)
{
    g_autofree char *directory = node_directory();
    int descriptor = directory ? g_open(directory, O_RDONLY | O_CLOEXEC, 0) : -1;
    if (descriptor >= 0)
        flock(descriptor, LOCK_EX);
    return descriptor;
}

TcMachine *tc_machine_obtain(const TcCalibration *calibration)
{
    g_auto(TcTopology) topology = {0};
    tc_topology_read(&topology, NULL);
    TcMachine *machine = find_cached(&topology);
    if (covers(machine, &topology))
        return machine;

    int lock = lock_node();
    g_clear_pointer(&machine, tc_machine_free);
    machine = find_cached(&topology);
    g_autoptr(GError) error = NULL;
    TcMachine *measured = covers(machine, &topology) ? NULL : tc_calibrate(calibration, &error);
    if (measured) {
        g_free(store(measured));
        g_clear_pointer(&machine, tc_machine_free);
        machine = measured;
    }
    if (lock >= 0)
        close(lock);
    if (!machine)
        machine = tc_machine_built_in();
    if (error)
        machine->caveat = g_strdup(error->message);
    return machine;
}

TcMachine *tc_machine_cached(const char *caveat)
{
    g_auto(TcTopology) topology = {0};
    tc_topology_read(&topology, NULL);
    TcMachine *machine = find_cached(&topology);
    if (covers(machine, &topology))
        return machine;
    if (!machine)
        machine = tc_machine_built_in();
    machine->caveat = g_strdup(caveat);
    return machine;
}

TcMachine *tc_machine_refresh(const TcCalibration *calibration, char **path, GError **error)
{
    int lock = lock_node();
    TcMachine *machine = tc_calibrate(calibration, error);
    *path = machine ? store(machine) : NULL;
    if (lock >= 0)
        close(lock);
    return machine;
}
