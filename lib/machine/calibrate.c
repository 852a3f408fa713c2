#include "lib/machine/calibrate.h"

#include "lib/error.h"
#include "lib/machine/load.h"

#include <sched.h>
#include <time.h>

/* Seconds. With starting the probes and filling the buffer, they keep within three. */
static const double busy_check_seconds = 0.06, runtime_seconds = 0.8, bandwidth_seconds = 0.6;
static const double bandwidth_window = 0.5e-3;

/* A thread that gets less of its core than this is sharing it. */
static const double quiet_share = 0.8;

static double thread_seconds(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

static gpointer spin(gpointer processor)
{
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(*(const guint *)processor, &only);
    sched_setaffinity(0, sizeof only, &only);
    double start = tc_seconds_now(), used = thread_seconds(), now;
    while ((now = tc_seconds_now()) < start + busy_check_seconds)
        continue;
    return GINT_TO_POINTER(thread_seconds() - used < quiet_share * (now - start));
}

static gboolean is_busy(const GArray *processors)
{
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    for (guint i = 0; i < processors->len; i++)
        g_ptr_array_add(threads, g_thread_new("spin", spin, &g_array_index(processors, guint, i)));
    gboolean busy = FALSE;
    for (guint i = 0; i < threads->len; i++)
        busy |= GPOINTER_TO_INT(g_thread_join(threads->pdata[i]));
    return busy;
}

/* One passing process does not make a machine busy. */
static gboolean check_quiet(const GArray *processors, GError **error)
{
    for (int attempt = 0; attempt < 2; attempt++)
        if (!is_busy(processors))
            return TRUE;
    g_set_error(error, TC_ERROR, TC_ERROR_FAILED,
                "other programs are using the cores, so the machine could not be calibrated");
    return FALSE;
}

static guint next_team(guint team, guint cores)
{
    return team < cores && 2 * team > cores ? cores : 2 * team;
}

/* The user's OpenMP settings are for their program, not for this. */
static GStrv plain_environment(const char *preload)
{
    GStrv environment = g_get_environ();
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "OMP_") || g_str_has_prefix(*name, "GOMP_") ||
            g_str_has_prefix(*name, "KMP_"))
            environment = g_environ_unsetenv(environment, *name);
    return preload ? g_environ_setenv(environment, "LD_PRELOAD", preload, TRUE) : environment;
}

static GStrv run_probe(const char *probe, const GArray *processors, const char *preload)
{
    g_autoptr(GPtrArray) command = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(command, g_strdup(probe));
    g_ptr_array_add(command, g_strdup_printf("%g", runtime_seconds));
    for (guint i = 0; i < processors->len; i++)
        g_ptr_array_add(command, g_strdup_printf("%u", g_array_index(processors, guint, i)));
    g_ptr_array_add(command, NULL);
    g_auto(GStrv) environment = plain_environment(preload);
    g_autofree char *output = NULL;
    int status = 1;
    g_spawn_sync(NULL, (char **)command->pdata, environment, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                 &output, NULL, &status, NULL);
    return status == 0 ? g_strsplit(g_strchomp(output), "\n", -1) : NULL;
}

/* Returns false if the probe failed, or ran with a runtime that was measured already. */
static gboolean measure_runtime(TcMachine *machine, const char *probe, const GArray *processors,
                                const char *preload)
{
    g_auto(GStrv) lines = run_probe(probe, processors, preload);
    TcRuntime runtime;
    if (!lines || g_strv_length(lines) < 3 || !tc_runtime_parse(lines[0], &runtime) ||
        machine->runtime_measured[runtime])
        return FALSE;
    g_array_set_size(machine->teams[runtime], 0);
    for (char **line = lines + 1; *line; line++) {
        TcCosts costs = tc_costs_parse(*line);
        g_array_append_val(machine->teams[runtime], costs);
    }
    return machine->runtime_measured[runtime] = TRUE;
}

static int rising(gconstpointer first, gconstpointer second)
{
    return (*(const double *)first > *(const double *)second) -
           (*(const double *)first < *(const double *)second);
}

static double quantile(const GArray *values, double share)
{
    g_autoptr(GArray) sorted = g_array_copy((GArray *)values);
    g_array_sort(sorted, rising);
    return sorted->len ? g_array_index(sorted, double, (guint)(share * (sorted->len - 1))) : 0;
}

/* Whatever else shares a machine only ever takes from it. So a team is judged in the rounds in
 * which one thread did best, by its gain over that thread. */
static double team_rate(const GArray *alone, const GArray *team)
{
    g_autoptr(GArray) gains = g_array_new(FALSE, FALSE, sizeof(double));
    double good = quantile(alone, 0.7);
    for (guint i = 0; i < team->len; i++) {
        double one = g_array_index(alone, double, i), gain = g_array_index(team, double, i) / one;
        if (one >= good && one > 0 && gain > 0)
            g_array_append_val(gains, gain);
    }
    return quantile(alone, 0.85) * quantile(gains, 0.5);
}

typedef struct {
    TcMachine *machine;
    const GArray *processors;
} BandwidthJob;

/* The teams take turns, so that all see the same conditions. This runs in a thread of its own,
 * which the load binds to a processor. */
static gpointer measure_bandwidth(gpointer data)
{
    const BandwidthJob *job = data;
    const guint *processors = (const guint *)job->processors->data;
    guint cores = job->processors->len;
    g_autoptr(TcLoad) load = tc_load_new(&job->machine->topology, processors, cores);
    if (!load)
        return NULL;
    g_autoptr(GPtrArray) rates = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (double until = tc_seconds_now() + bandwidth_seconds; tc_seconds_now() < until;) {
        for (guint team = 1, i = 0; team <= cores; team = next_team(team, cores), i++) {
            if (i == rates->len)
                g_ptr_array_add(rates, g_array_new(FALSE, FALSE, sizeof(double)));
            tc_load_rouse(load, processors, team);
            tc_load_run(load, bandwidth_window / 2);
            double rate = tc_load_run(load, bandwidth_window);
            g_array_append_val((GArray *)rates->pdata[i], rate);
        }
    }
    g_autoptr(GArray) curve = g_array_new(FALSE, FALSE, sizeof(TcBandwidth));
    for (guint team = 1; curve->len < rates->len; team = next_team(team, cores)) {
        TcBandwidth point = {team, team_rate(rates->pdata[0], rates->pdata[curve->len])};
        if (point.bytes_per_second <= 0)
            return NULL;
        g_array_append_val(curve, point);
    }
    if (curve->len < 2)
        return NULL;
    g_array_append_vals(g_array_set_size(job->machine->bandwidth, 0), curve->data, curve->len);
    job->machine->bandwidth_measured = TRUE;
    return NULL;
}

static gboolean measure(TcMachine *machine, const TcCalibration *calibration,
                        const GArray *processors, GError **error)
{
    calibration->progress("the OpenMP runtime");
    if (!measure_runtime(machine, calibration->probe, processors, NULL)) {
        g_set_error(error, TC_ERROR, TC_ERROR_FAILED,
                    "%s did not run, so the machine could not be calibrated", calibration->probe);
        return FALSE;
    }
    calibration->progress("libomp");
    if (!machine->runtime_measured[TC_LIBOMP] &&
        !measure_runtime(machine, calibration->probe, processors, "libomp.so.5"))
        measure_runtime(machine, calibration->probe, processors, "libomp.so");
    calibration->progress("memory bandwidth");
    g_thread_join(
        g_thread_new("bandwidth", measure_bandwidth, &(BandwidthJob){machine, processors}));
    return check_quiet(processors, error);
}

TcMachine *tc_calibrate(const TcCalibration *calibration, GError **error)
{
    g_autoptr(TcMachine) machine = tc_machine_built_in();
    g_autoptr(GArray) processors = g_array_new(FALSE, FALSE, sizeof(guint));
    tc_topology_read(&machine->topology, processors);
    if (!calibration->probe || processors->len < 2) {
        g_set_error(error, TC_ERROR, TC_ERROR_FAILED, "%s, so the machine could not be calibrated",
                    calibration->probe ? "only one core is allowed"
                                       : "threadcast was built without OpenMP");
        return NULL;
    }
    if (!check_quiet(processors, error))
        return NULL;
    gboolean measured = measure(machine, calibration, processors, error);
    calibration->progress(NULL);
    if (!measured)
        return NULL;
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_free(machine->name);
    machine->name = g_strdup_printf("%s, %u cores", machine->topology.processor, processors->len);
    machine->date = g_date_time_format(now, "%F");
    return g_steal_pointer(&machine);
}
