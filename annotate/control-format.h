/* The page that the collector shares with every recorder of one collection. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define CONTROL_FILE "control"
#define CONTROL_DIRECTORY_VARIABLE "THREADCAST_TRACES"
#define CONTROL_RECORDER_VARIABLE "THREADCAST_RECORDER"

enum { CONTROL_VERSION = 1, CONTROL_RING = 200 };

enum control_command { CONTROL_START_PAUSED, CONTROL_PAUSE, CONTROL_RESUME, CONTROL_STOP };

enum {
    CONTROL_WINDOW_NANOSECONDS = 150000,       /* of one measurement of bandwidth */
    CONTROL_PROBE_PAUSE_NANOSECONDS = 1500000, /* the longest that a program is held */
};

/* A trial is asked for, then a thread stands still, then either side ends that. */
enum { CONTROL_TRIAL_ASKED = 1, CONTROL_TRIAL_STEPS = 4 };

struct control_trial {
    uint32_t state;        /* its number times CONTROL_TRIAL_STEPS, plus its step */
    uint32_t processor;    /* on which the thread stands */
    uint32_t echo, unused; /* a standing thread clears `echo` whenever it is set */
    uint64_t not_before;   /* CLOCK_MONOTONIC nanoseconds */
    uint64_t answer;       /* its number << 32 | the load, signed, in parts of TRACE_FULL_LOAD */
};

enum control_detail {
    CONTROL_ALL_TASKS,
    CONTROL_SITES_ONLY,
    CONTROL_NO_SITES,
    CONTROL_DEPENDENCES
};

enum { CONTROL_BEACONS = 32 };

/* Tells the sampler which site a thread is in. With more threads than beacons, the newest wins. */
struct control_beacon {
    _Alignas(64) uint64_t open; /* its id << 32 | the innermost context, or 0 */
    uint32_t id, thread;
    uint32_t stops; /* by the sampler, which are not the thread's own blocking */
};

/* How a process tells the sampler of pauses of its own. */
static inline uint64_t control_pause_notice(uint32_t process, uint32_t obeyed, bool paused)
{
    return (uint64_t)process << 32 | obeyed << 1 | paused;
}

struct control_page {
    uint32_t version;
    uint32_t detail;  /* enum control_detail */
    uint32_t news;    /* changes whenever recorders should look at this page */
    uint32_t process; /* the latest to have been recorded */
    struct control_trial trial;
    uint32_t lost_threads; /* those that could get no trace file */
    uint32_t lost_errno;   /* why; 0 for too many threads */
    uint32_t issued;       /* how many commands so far */
    uint32_t beacons_issued;
    uint64_t pauses[CONTROL_BEACONS];
    struct control_beacon beacons[CONTROL_BEACONS];
    uint64_t commands[CONTROL_RING]; /* CLOCK_MONOTONIC nanoseconds << 2 | command */
};

/* Whether one process is paused, and for how long it has been. */
struct control_pause {
    uint64_t total, since; /* nanoseconds; `total` leaves out the pause that began at `since` */
    uint32_t transitions;  /* odd while paused */
    uint32_t obeyed;       /* commands */
    uint32_t pushes;       /* by the program */
    uint32_t command;      /* the one in force */
};

#define CONTROL_PAUSE_INIT ((struct control_pause){.command = CONTROL_RESUME})

static inline bool control_paused(const struct control_pause *pause)
{
    return pause->transitions & 1;
}

static inline uint64_t control_paused_time(const struct control_pause *pause, uint64_t now)
{
    return pause->total + (control_paused(pause) && now > pause->since ? now - pause->since : 0);
}

/* Call after changing `pushes` or `command`. */
static inline void control_settle(struct control_pause *pause, uint64_t now)
{
    if (control_paused(pause) == (pause->pushes || pause->command != CONTROL_RESUME))
        return;
    pause->total = control_paused_time(pause, now);
    pause->since = now;
    pause->transitions++;
}

static inline void control_obey(struct control_pause *pause, enum control_command command,
                                uint64_t when)
{
    pause->obeyed++;
    if (pause->command == CONTROL_STOP)
        return;
    pause->command = command;
    if (command == CONTROL_RESUME)
        pause->pushes = 0;
    control_settle(pause, when);
}
