#include "lib/machine/bandwidth.h"
#include "lib/model/memory.h"
#include "lib/model/what_if.h"
#include "tests/unit/synthetic.h"

#include <criterion/criterion.h>

static TcMachine *saturating_at(double gain)
{
    TcMachine *machine = tc_machine_new();
    const TcBandwidth curve[] = {{1, 10e9}, {64, gain * 10e9}};
    g_array_append_vals(machine->bandwidth, curve, 2);
    return machine;
}

Test(bandwidth, streaming_gains_what_was_measured_and_no_more)
{
    g_autoptr(TcMachine) machine = saturating_at(5);
    cr_expect_float_eq(64 / tc_bandwidth_slowdown(machine, 1, 64), 5, 1e-6);
    cr_expect_float_eq(4096 / tc_bandwidth_slowdown(machine, 1, 4096), 5, 1e-6);
    cr_expect_float_eq(4096 / tc_bandwidth_slowdown(machine, 0.25, 4096), 20, 1e-6);
    cr_expect_eq(tc_bandwidth_slowdown(machine, 0, 4096), 1);
}

Test(bandwidth, saturation_is_gradual)
{
    g_autoptr(TcMachine) machine = saturating_at(5);
    cr_expect_float_eq(tc_bandwidth_slowdown(machine, 1, 2), 1 + 0.2 * 0.2 / 2, 1e-6);
}

static TcMemoryTrials trials_of(double count, double mean, double deviation)
{
    return (TcMemoryTrials){count, count * mean,
                            count * mean * mean + (count - 1) * deviation * deviation};
}

Test(traffic, noise_does_not_pass_for_traffic_but_widens_the_range)
{
    TcTraffic traffic = tc_traffic_estimate(trials_of(100, 0.1, 0.4), TC_MEMORY_PROBED, 1);
    cr_expect_eq(traffic.load[TC_LIKELY], 0);
    cr_expect_float_eq(traffic.load[TC_LOW], 0.2, 1e-9);
    traffic = tc_traffic_estimate(trials_of(100, 0.8, 0.4), TC_MEMORY_PROBED, 0.5);
    cr_expect_float_eq(traffic.load[TC_LIKELY], 0.4, 1e-9);
    cr_expect_float_eq(traffic.load[TC_HIGH], 0.35, 1e-9);
}

Test(traffic, with_no_trials_only_a_program_that_fits_the_cache_has_none)
{
    cr_expect_eq(tc_traffic_estimate(trials_of(0, 0, 0), TC_MEMORY_IN_CACHE, 1).load[TC_LOW], 0);
    cr_expect_eq(tc_traffic_estimate(trials_of(0, 0, 0), TC_MEMORY_PROBED, 1).load[TC_LOW], 1);
}

Test(traffic, a_sweep_replaces_an_estimate_of_its_order_and_no_other)
{
    static const struct {
        double trials, probed, swept, load;
    } cases[] = {{0, 0, 0.5, 0.5}, {100, 1.2, 0.5, 0.5}, {100, 1.2, 0.3, 1.2},
                 {100, 0, 0.5, 0}, {100, 0.8, 2, 0.8},   {0, 0, 0.1, 0}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        TcTraffic probed = tc_traffic_estimate(trials_of(cases[i].trials, cases[i].probed, 0.4),
                                               TC_MEMORY_PROBED, 1);
        cr_expect_float_eq(tc_traffic_of_sweep(probed, cases[i].swept).load[TC_LIKELY],
                           cases[i].load, 1e-9, "case %zu", i);
    }
}

Test(what_if, scaling_keeps_the_shape_and_leaves_own_code_alone)
{
    const double factors[] = {0.25, 10};
    for (int i = 0; i < 2; i++) {
        GArray *records = synthetic_site();
        synthetic_add(records, TRACE_OWN_CODE, 500, 0);
        synthetic_tasks(records, 40, 100);
        synthetic_tasks(records, 40, 300);
        g_autoptr(TcTaskTree) tree = synthetic_tree(records);
        tc_what_if_scale(&(TcWhatIf){.iterations = factors[i], .time = 2}, tree);
        cr_expect_float_eq(synthetic_ticks(tree, "static", TC_LIBGOMP, 2),
                           500 + factors[i] * 40 * 600, 1e-3);
        cr_expect_float_eq(synthetic_ticks(tree, "dynamic", TC_LIBGOMP, 4096), 500 + 600, 1e-3);
    }
}
