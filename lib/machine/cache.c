#include "lib/machine/cache.h"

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

static char *file_name(const TcTopology *topology)
{
    g_autofree char *prefix = name_prefix(topology), *allowed = short_hash(topology->allowed);
    return g_strconcat(prefix, allowed, ".xml", NULL);
}

/* The one for exactly these CPUs, or else the widest. */
static TcMachine *find_cached(const TcTopology *topology)
{
    g_auto(GStrv) directories = cache_directories();
    g_autofree char *prefix = name_prefix(topology), *exact = file_name(topology);
    g_autoptr(TcMachine) widest = NULL;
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
            if (machine &&
                (!widest || machine->topology.allowed_cores > widest->topology.allowed_cores)) {
                g_clear_pointer(&widest, tc_machine_free);
                widest = g_steal_pointer(&machine);
            }
        }
    }
    return g_steal_pointer(&widest);
}

static char *store(const TcMachine *machine)
{
    g_auto(GStrv) directories = cache_directories();
    g_autofree char *name = file_name(&machine->topology);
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

static gboolean covers(const TcMachine *machine, const TcTopology *topology)
{
    return machine && machine->topology.allowed_cores >= topology->allowed_cores;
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
