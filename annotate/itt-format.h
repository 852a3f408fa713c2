/* The counters of ITT tasks and frames. threadcast-result(5) describes them in prose.
 *
 * Times are nanoseconds. A wall clock is CLOCK_MONOTONIC less the process's pauses, and a CPU clock
 * is the thread's CPU time outside them. */
#pragma once

#include "annotate/trace-format.h"

enum {
    ITT_MAX_NAME = 255,
    ITT_MAX_HANDLES = 65536,   /* domains and string handles, in a process */
    ITT_MAX_OPEN_FRAMES = 256, /* with overlapped tasks, in a process */
    ITT_MAX_TASKS = 4096,      /* different ones, in a thread */
    ITT_MAX_FRAME_DOMAINS = 64,
    ITT_MAX_DEPTH = 1024,

    ITT_OCTAVE_BITS = 4,
    ITT_OCTAVE = 1 << ITT_OCTAVE_BITS, /* buckets for each doubling of a frame's time */
    ITT_BUCKETS = 45 * ITT_OCTAVE,     /* the last holds all from three days up */
    ITT_BUCKET_COUNTERS = ITT_BUCKETS / TRACE_VALUES,
};

union itt_values {
    union trace_values stored;
    struct {
        uint64_t wall, cpu; /* the clocks at the latest call */
        uint64_t exit;      /* the wall clock when this thread ended the process, or 0 */
        uint64_t dropped;   /* tasks and frames past a limit */
    } thread;
    struct {
        uint64_t count, wall, cpu;      /* of those that have ended */
        uint64_t open;                  /* more than 1 in a recursion */
        uint64_t wall_start, cpu_start; /* of the outermost open one */
    } task;
    struct {
        uint64_t count, wall, shortest, longest;
    } frames;
};

static inline uint32_t itt_bucket_of(uint64_t nanoseconds)
{
    if (nanoseconds < ITT_OCTAVE)
        return (uint32_t)nanoseconds;
    uint32_t shift = 63 - ITT_OCTAVE_BITS - (uint32_t)__builtin_clzll(nanoseconds);
    uint32_t bucket = shift * ITT_OCTAVE + (uint32_t)(nanoseconds >> shift);
    return bucket < ITT_BUCKETS ? bucket : ITT_BUCKETS - 1;
}

static inline uint64_t itt_bucket_start(uint32_t bucket)
{
    return bucket < ITT_OCTAVE
               ? bucket
               : (uint64_t)(ITT_OCTAVE + bucket % ITT_OCTAVE) << (bucket / ITT_OCTAVE - 1);
}
