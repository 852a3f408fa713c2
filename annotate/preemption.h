/* Finds the time that a thread spent runnable but not running. It is no part of a task, and one
 * preemption inside a short task would look like imbalance. Time spent blocked is left in. */
#pragma once

#include <stdint.h>

/* All in nanoseconds, as of the last look. */
struct tcr_preemption {
    uint64_t wall, cpu;
    uint64_t run_delay;
    uint64_t unexplained; /* off the CPU since `run_delay` was read */
    long blocks;
};

/* Looking costs about a microsecond, so it is done only after a stretch this long. */
enum { TCR_PREEMPTION_STRETCH_NANOSECONDS = 50000 };

/* The nanoseconds lost since the last call. The first call's answer means nothing. `stops` counts
 * the times that the sampler has stopped the thread. */
uint64_t tcr_preemption_since(struct tcr_preemption *last, uint32_t stops);
