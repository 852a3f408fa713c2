#include "lib/machine/measure_bandwidth.h"

#include "lib/base/quantile.h"
#include "lib/machine/load.h"

#include <math.h>

static const double bandwidth_seconds = 0.5, bandwidth_window = 0.5e-3;

static guint next_team(guint team, guint cores)
{
    return team < cores && 2 * team > cores ? cores : 2 * team;
}

/* Whatever else shares a machine only ever takes from it. So a team is judged in the rounds in
 * which one thread did best, by its gain over that thread; and of those, in the rounds in which its
 * threads were near. */
static double team_rate(const GArray *alone, const GArray *team, const GArray *trips, double near)
{
    g_autoptr(GArray) gains = g_array_new(FALSE, FALSE, sizeof(double));
    double good = tc_quantile(alone, 0.7);
    for (guint i = 0; i < team->len; i++) {
        double one = g_array_index(alone, double, i), gain = g_array_index(team, double, i) / one;
        if (one >= good && one > 0 && gain > 0 && g_array_index(trips, double, i) <= near)
            g_array_append_val(gains, gain);
    }
    return tc_quantile(alone, 0.85) * tc_quantile(gains, 0.5);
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
    g_autoptr(GArray) trips = g_array_new(FALSE, FALSE, sizeof(double));
    for (double until = tc_seconds_now() + bandwidth_seconds; tc_seconds_now() < until;) {
        for (guint team = 1, i = 0; team <= cores; team = next_team(team, cores), i++) {
            if (i == rates->len)
                g_ptr_array_add(rates, g_array_new(FALSE, FALSE, sizeof(double)));
            tc_load_rouse(load, processors, team);
            tc_load_run(load, bandwidth_window / 2);
            double rate = tc_load_run(load, bandwidth_window);
            g_array_append_val((GArray *)rates->pdata[i], rate);
            if (team == 2)
                g_array_append_vals(trips, &(double){tc_load_round_trip(load)}, 1);
        }
    }
    double round_trip = tc_quantile(trips, 0.25);
    g_autoptr(GArray) curve = g_array_new(FALSE, FALSE, sizeof(TcBandwidth));
    for (guint team = 1; curve->len < rates->len; team = next_team(team, cores)) {
        TcBandwidth point = {team, team_rate(rates->pdata[0], rates->pdata[curve->len], trips,
                                             TC_FARTHER * round_trip)};
        if (point.bytes_per_second <= 0)
            return NULL;
        g_array_append_val(curve, point);
    }
    if (curve->len < 2 || !isfinite(round_trip))
        return NULL;
    g_array_append_vals(g_array_set_size(job->machine->bandwidth, 0), curve->data, curve->len);
    job->machine->bandwidth_measured = TRUE;
    job->machine->round_trip = round_trip;
    return NULL;
}

void tc_measure_bandwidth(TcMachine *machine, const GArray *processors)
{
    machine->short_of_memory = !tc_load_fits(&machine->topology, processors->len, 1);
    if (!machine->short_of_memory)
        g_thread_join(
            g_thread_new("bandwidth", measure_bandwidth, &(BandwidthJob){machine, processors}));
}
