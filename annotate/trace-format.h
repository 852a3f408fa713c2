/* The trace of one thread, as stored. threadcast-result(5) describes it in prose.
 *
 * A file is a header and four areas of 16-byte records. A record counts only once its area's
 * anchor covers it, and an anchor changes in one store, so a kill never leaves a bad checksum. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define TRACE_MAGIC "thrdcast"
#define TRACE_SUFFIX ".trace"
#define TRACE_SAMPLES_SUFFIX ".samples" /* the collector's, in the same format */

enum {
    TRACE_VERSION = 1,
    TRACE_ALIGNMENT = 128, /* of areas, in bytes */
    TRACE_MAX_BYTES = 1 << 26,
    TRACE_MAX_DEPTH = 32768,
    TRACE_MAX_SITES = 4096,
    TRACE_MAX_POINTS = 16384,
    TRACE_MAX_CONTEXTS = 8192,
    TRACE_MAX_NAME = 1024,
    TRACE_MAX_PATH = 4096,
    TRACE_MAX_THREADS = 1024,
    TRACE_SAMPLE_QUOTA = 256, /* instances kept for a context, on average, while there is room */
    TRACE_RUN_TASKS = 128,    /* consecutive tasks that keep their exact times among merged ones */
};

enum trace_area {
    TRACE_CATALOG,  /* modules and annotations */
    TRACE_COUNTERS, /* exact totals */
    TRACE_JOURNAL,  /* the instances that are open */
    TRACE_ARCHIVE,  /* a sample of the finished ones */
    TRACE_AREAS
};

/* Each anchor is kept twice. Either copy describes a valid state. */
struct trace_header {
    char magic[8];
    uint32_t version, version_check; /* these three fields keep their place in every version */
    uint64_t anchors[TRACE_AREAS][2];
    uint64_t end[2]; /* an anchor whose start is the size of the file */
};

enum trace_kind {
    /* Catalog. `value` bytes follow in TEXT records; `argument` is the entry's number. */
    TRACE_MODULE = 1, /* build id in hex, NUL, path */
    TRACE_POINT,      /* struct trace_point, name, NUL, file */
    TRACE_TEXT,       /* 7 bytes in `value`, 4 in `argument` */

    /* Counters. */
    TRACE_CLOCK,
    TRACE_STATUS,
    TRACE_CONTEXT, /* value: the site's point; argument: the enclosing context */
    TRACE_FAULT,   /* value: a point; argument: enum trace_fault */

    TRACE_MEMORY, /* argument: a context */

    /* Journal and archive. Times are clock ticks, less pauses, preemption and the recorder's cost.
     */
    TRACE_SAMPLE, /* value: priority; argument: how many records follow */
    TRACE_SITE,   /* value: start; argument: context */
    TRACE_SPAWN,  /* the same for a task begun inside a task, which nothing waits for */
    TRACE_OFFSET, /* value: where the ending instance began in its parent's current item */
    TRACE_IDLE,   /* value: the time from its site's last end to this instance; 0 for the first */
    TRACE_END,    /* value: duration; argument: TRACE_ENDED_ flags */

    /* Each of these closes an item. value: ticks, with those of any instance nested in it. */
    TRACE_OWN_CODE,
    TRACE_TASK,
    TRACE_BLOCK, /* argument: the number of tasks */
    TRACE_GROUP, /* the same, for tasks that were not timed one by one */

    /* Each of these adds to the next item that is closed. */
    TRACE_COUNT,    /* value: the number of tasks, where 32 bits are too few */
    TRACE_SPREAD,   /* value: own code between the tasks; argument: their variance, a float */
    TRACE_PEAK,     /* value: the longest task; argument: its place */
    TRACE_NESTED,   /* value: tasks in nested instances that were folded; argument: instances */
    TRACE_LOCK,     /* value: ticks held; argument: the lock */
    TRACE_LOCK_USE, /* value: acquisitions; argument: first and last 65535th of a task they span */
    /* TRACE_LOCK_USE + a nesting takes its place for a lock that was held with others. */
    TRACE_LOCK_SAMPLE = TRACE_LOCK_USE + 4, /* two of the scattered locks of the next TRACE_LOCK */
    TRACE_PEAK_OF_GROUP, /* as TRACE_PEAK, but the mean and the start of the slowest group */

    /* ITT: a catalog entry, then counters as in itt-format.h. value: the entry's number. */
    TRACE_ITT_NAME = 40, /* domain, NUL, name */
    TRACE_ITT_THREAD = 41,
    TRACE_ITT_TASK = 42,
    TRACE_ITT_FRAMES = 43,
    TRACE_ITT_FRAME_TIMES = 44, /* argument: the first of its six buckets */

    /* More counters. The first is a thread's; the rest are in files of samples. */
    TRACE_BEACON = 60, /* argument: its id in the control page */
    TRACE_THREAD_ROOT, /* argument: a thread */
    TRACE_SITE_ROOT,   /* argument: a context; its first value is a beacon */
    TRACE_STACK,       /* value: a module, or 0; argument: the counter of its caller or root */
    TRACE_WAIT,        /* value: enum trace_wait; argument: the counter of its stack */
    TRACE_CONCURRENCY, /* argument: a number of threads running */
    TRACE_PERIOD,      /* argument: its place in the run */
    TRACE_ACCESS,      /* the memory that one instruction used; value and argument as for a stack */
};

enum trace_wait {
    TRACE_WAIT_LOCK,
    TRACE_WAIT_CONDITION,
    TRACE_WAIT_IO,
    TRACE_WAIT_SLEEP,
    TRACE_WAITS
};

/* A lock's nesting: it was taken while another was held, or another was taken while it was. */
enum { TRACE_INSIDE_LOCK = 1, TRACE_AROUND_LOCK = 2, TRACE_NESTINGS = 4 };

enum { TRACE_LOCK_SAMPLES = 4 }; /* of an item's scattered locks, drawn by the time held */

enum { TRACE_ENDED_EXPLICIT_TASKS = 1, TRACE_ENDED_AGGREGATED = 2 };

struct trace_record {
    uint64_t word; /* kind in the top byte, value below */
    uint32_t argument, check;
};

#define TRACE_MAX_VALUE ((UINT64_C(1) << 56) - 1)
#define TRACE_NONE UINT32_MAX
#define TRACE_UNKNOWN_PARENT (UINT32_MAX - 1) /* nested, but past TRACE_MAX_CONTEXTS */
#define TRACE_SCATTERED_LOCK UINT32_MAX       /* stands for many locks, each seldom held */

/* A flag in `naming`: the name came at run time, but maybe from one of Intel's macros. */
enum { TRACE_NAME_MAY_BE_QUOTED = 1 << 7 };

struct trace_point {
    uint64_t address; /* in its module, of the instruction after the call */
    uint32_t module, line;
    uint32_t kind, naming; /* as in advisor-annotate.h */
};

enum trace_fault {
    TRACE_SITE_NOT_ENDED,
    TRACE_SITE_OPEN_AT_EXIT,
    TRACE_TASK_NOT_ENDED,
    TRACE_TASK_OUTSIDE_SITE,
    TRACE_UNMATCHED_END,
    TRACE_LOCK_NOT_RELEASED,
    TRACE_RAN_WHILE_PAUSED,
    TRACE_CROSSED_PAUSE,
    TRACE_FAULTS
};

enum trace_flag {
    TRACE_EXITED = 1 << 0,
    TRACE_DISK_FULL = 1 << 1,
    TRACE_UNWRITABLE = 1 << 2,
    TRACE_TOO_DEEP = 1 << 3,
    TRACE_TOO_MANY_SITES = 1 << 4,
    TRACE_NAME_CUT = 1 << 5,
    TRACE_ANNOTATED = 1 << 6, /* the thread reached a site or a task */
};

enum { TRACE_VALUES = 6, TRACE_FULL_LOAD = 1024, TRACE_CACHE_LINE = 64 };

union trace_values {
    uint64_t all[TRACE_VALUES];
    struct {
        uint64_t ticks, nanoseconds;      /* the same stretch, from the start of the process */
        uint64_t first_event, last_event; /* CLOCK_MONOTONIC; the last is up to 10 ms behind */
        uint64_t
            own_ticks; /* the recorder's, and those lost to preemption: taken out of all times */
        uint64_t event_ticks; /* the cost of one timed event */
    } clock;
    struct {
        uint32_t flags, quota, threads;
        uint32_t process;  /* the same in all threads of one process */
        uint64_t pause[4]; /* struct control_pause */
    } status;
    struct {
        uint64_t instances, outermost, tasks;
        uint64_t ticks;                /* of the outermost instances */
        uint64_t last_start, last_end; /* of the latest one counted, which may still look open */
    } context;
    struct {
        uint64_t count;
    } fault;
    struct { /* of estimates of its memory traffic; a streaming thread's is TRACE_FULL_LOAD */
        uint64_t trials;
        int64_t sum;
        uint64_t squares;
    } memory;
    struct {
        uint64_t process;
        char name[16];
    } thread;
    struct {
        uint64_t address, nanoseconds, samples;
        uint64_t kernel; /* of those nanoseconds */
    } stack;
    struct {
        uint64_t address;         /* of the instruction */
        uint64_t low, high, last; /* of the data */
        uint32_t microseconds, samples;
        uint32_t repeats; /* samples that found it in the same cache line as the one before */
        uint8_t size, reads : 1, writes : 1, is_atomic : 1, on_stack : 1;
    } access;
    struct {
        uint64_t start, nanoseconds, running; /* the last is summed over the threads */
    } activity;
};

struct trace_slot {
    union trace_values values;
    uint64_t check;
};

/* An update fills the idle slot and then selects it. The key's checksum covers all but `selector`.
 */
struct trace_counter {
    uint32_t kind_and_value, argument, check, selector;
    struct trace_slot slots[2];
};

enum { TRACE_COUNTER_RECORDS = sizeof(struct trace_counter) / sizeof(struct trace_record) };

/* They differ in every byte, so damage does not turn one into the other. */
#define TRACE_SELECT_FIRST 0x35c396a9u
#define TRACE_SELECT_SECOND 0xca3c6956u

static inline uint32_t trace_check(uint64_t first, uint64_t second)
{
    uint64_t mixed = (first ^ 0x243f6a8885a308d3u) * 0x9e3779b97f4a7c15u;
    mixed = ((mixed ^ mixed >> 32) + second) * 0xd6e8feb86659fd93u;
    return (uint32_t)(mixed >> 32) ^ (uint32_t)mixed;
}

static inline uint64_t trace_slot_check(const union trace_values *values, uint32_t key_check)
{
    /* Odd factors: a change in any one value changes the sum. */
    const uint64_t *v = values->all;
    return (v[0] ^ v[0] >> 29) * 0x9e3779b97f4a7c15u + (v[1] ^ v[1] >> 29) * 0xd6e8feb86659fd93u +
           (v[2] ^ v[2] >> 29) * 0xbf58476d1ce4e5b9u + (v[3] ^ v[3] >> 29) * 0x94d049bb133111ebu +
           (v[4] ^ v[4] >> 29) * 0xff51afd7ed558ccdu + (v[5] ^ v[5] >> 29) * 0xc4ceb9fe1a85ec53u +
           key_check + 1;
}

static inline struct trace_record trace_record(enum trace_kind kind, uint64_t value,
                                               uint32_t argument)
{
    return (struct trace_record){(uint64_t)kind << 56 | (value & TRACE_MAX_VALUE), argument, 0};
}

static inline enum trace_kind trace_kind_of(const struct trace_record *record)
{
    return (enum trace_kind)(record->word >> 56);
}

static inline uint64_t trace_value_of(const struct trace_record *record)
{
    return record->word & TRACE_MAX_VALUE;
}

/* The checksum includes the record's place in its area. */
static inline uint32_t trace_record_check(const struct trace_record *record, uint32_t index)
{
    return trace_check(record->word, index * (UINT64_C(1) << 32) | record->argument);
}

static inline uint32_t trace_counter_check(const struct trace_counter *counter, uint32_t index)
{
    return trace_check(counter->kind_and_value, index * (UINT64_C(1) << 32) | counter->argument);
}

/* 20 bits of start, 20 of length in records, and 24 of checksum. */
static inline uint64_t trace_anchor(uint64_t start_byte, uint32_t length)
{
    uint64_t place = start_byte / TRACE_ALIGNMENT << 20 | length;
    return place << 24 | ((place + 1) * 0x9e3779b97f4a7c15u) >> 40;
}

static inline uint64_t trace_anchor_start(uint64_t anchor)
{
    return (anchor >> 44) * TRACE_ALIGNMENT;
}

static inline uint32_t trace_anchor_length(uint64_t anchor)
{
    return anchor >> 24 & 0xfffff;
}

/* Priority sampling. An instance's priority is its duration over a uniform random number, and it
 * is kept while that is at least this threshold: always, if it is that long itself. */
static inline uint64_t trace_sample_threshold(uint64_t instances, uint64_t ticks, uint32_t quota)
{
    return instances <= quota ? 0 : ticks >> __builtin_ctz(quota); /* a quota is a power of two */
}
