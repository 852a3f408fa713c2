#include "lib/machine/calibrate.h"

#include "lib/base/error.h"
#include "lib/machine/busy.h"
#include "lib/machine/load.h"
#include "lib/machine/measure_bandwidth.h"

/* Seconds. With starting the probes and filling the buffer, they keep within three. */
static const double runtime_seconds = 0.18;

enum { LAUNCHES = 6 };

static gboolean check_quiet(GError **error)
{
    if (!tc_machine_is_busy())
        return TRUE;
    g_set_error(error, TC_ERROR, TC_ERROR_FAILED,
                "other programs are using the cores, so the machine could not be calibrated");
    return FALSE;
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

/* A hypervisor places each new process afresh, so the probe is started several times. Returns false
 * if it failed, or ran with a runtime that was measured already. */
static gboolean measure_runtime(TcMachine *machine, const char *probe, const GArray *processors,
                                const char *preload)
{
    TcRuntime runtime = TC_LIBGOMP;
    g_autoptr(GPtrArray) teams = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (int launch = 0; launch < (preload ? LAUNCHES / 2 : LAUNCHES); launch++) {
        g_auto(GStrv) lines = run_probe(probe, processors, preload);
        if (!lines || g_strv_length(lines) < 3 || !tc_runtime_parse(lines[0], &runtime) ||
            machine->runtime_measured[runtime])
            return FALSE;
        for (guint i = 0; lines[i + 1]; i++) {
            TcCosts costs = tc_costs_parse(lines[i + 1]);
            if (i == teams->len)
                g_ptr_array_add(teams, g_array_new(FALSE, FALSE, sizeof(TcCosts)));
            g_array_append_val((GArray *)teams->pdata[i], costs);
        }
    }
    g_array_set_size(machine->teams[runtime], teams->len);
    for (guint i = 0; i < teams->len; i++)
        g_array_index(machine->teams[runtime], TcCosts, i) = tc_costs_of_launches(teams->pdata[i]);
    return machine->runtime_measured[runtime] = TRUE;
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
    tc_measure_bandwidth(machine, processors);
    return check_quiet(error);
}

TcMachine *tc_calibrate(const TcCalibration *calibration, GError **error)
{
    g_autoptr(TcMachine) machine = tc_machine_built_in();
    g_autoptr(GArray) processors = g_array_new(FALSE, FALSE, sizeof(guint));
    tc_topology_read(&machine->topology, processors);
    if (!calibration->probe || processors->len < 2) {
        g_set_error(error, TC_ERROR, TC_ERROR_FAILED, "%s, so the machine could not be calibrated",
                    !calibration->probe                 ? "threadcast was built without OpenMP"
                    : machine->topology.bound_cores > 1 ? "the CPU quota is less than two cores"
                                                        : "only one core is allowed");
        return NULL;
    }
    if (!check_quiet(error))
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
