/* What the threads of one process share: the collection that it belongs to, and its pauses. */
#pragma once

#include "annotate/lane.h"

struct tcr_process {
    struct control_page *control;
    /* Counts module loads and the program's own pauses, from 1. A fork wipes it to 0. */
    uint32_t *changes;
    struct tcr_instant start;
    uint64_t stretch_ticks; /* TCR_PREEMPTION_STRETCH_NANOSECONDS */
    uint32_t id;
};

extern struct tcr_process tcr_process __attribute__((visibility("hidden")));

/* Joins the collection, if there is one, and announces the module that holds `inside`. */
bool tcr_process_attach(const void *inside);

/* Call in a child of fork, which must not write to its parent's traces. */
void tcr_process_renew(void);

/* NULL if the thread cannot be recorded, which the collector is told. */
struct tcr_lane *tcr_process_take_lane(void);
void tcr_process_return_lane(struct tcr_lane *lane);

/* Adds `pushes`, which is -1, 0 or 1, and returns the state with every command obeyed. */
struct control_pause tcr_process_pause(int pushes);
