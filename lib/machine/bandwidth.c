#include "lib/machine/bandwidth.h"

#include <math.h>

/* The ECM model's gradual saturation: the share of the machine's bandwidth that `threads` use, when
 * one uses `share`. */
static double utilisation(double share, double threads)
{
    double used = fmin(share, 1), previous = 0;
    guint count = 1;
    for (; count < threads && used < 1; count++) {
        previous = used;
        used = fmin(1, (count + 1) * share / (1 + count * used * share / 2));
        used = fmax(used, previous);
    }
    return count > threads ? used - (used - previous) * (count - threads) : used;
}

/* The share for which that model gives what was measured. */
static double streaming_share(TcBandwidth one, TcBandwidth team)
{
    double gain = team.bytes_per_second / one.bytes_per_second, low = 0, high = 1;
    for (int step = 0; step < 40; step++) {
        double share = (low + high) / 2;
        *(utilisation(share, team.threads) / share > gain ? &low : &high) = share;
    }
    return high;
}

double tc_bandwidth_slowdown(const TcMachine *machine, double load, double threads)
{
    const TcBandwidth *curve = (const TcBandwidth *)machine->bandwidth->data;
    if (load <= 0 || threads <= 1)
        return 1;
    guint point = 1;
    while (point + 1 < machine->bandwidth->len && curve[point].threads < threads)
        point++;
    double share = fmin(load * streaming_share(curve[0], curve[point]), 1);
    return fmax(threads * share / utilisation(share, threads), 1);
}

double tc_bandwidth_of_one(const TcMachine *machine)
{
    return g_array_index(machine->bandwidth, TcBandwidth, 0).bytes_per_second;
}
