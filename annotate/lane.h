/* A lane is all that the recorder keeps for one thread. Only that thread touches it. */
#pragma once

#include "annotate/clock.h"
#include "annotate/control-format.h"
#include "annotate/event.h"
#include "annotate/item.h"
#include "annotate/module.h"
#include "annotate/preemption.h"
#include "annotate/store.h"
#include "annotate/system.h"

#define tcr_unlikely(condition) __builtin_expect(!!(condition), 0)

/* A site, as reached through one chain of enclosing sites. */
struct tcr_context {
    union trace_values totals;
    struct tcr_context *next_of_site;
    uint32_t counter, parent; /* a context's number is that of its counter */
    uint64_t last_duration, last_idle, last_outermost_end, best_priority;
    uint32_t memory_counter; /* 0 until needed */
    union trace_values memory;
};

/* Where a function keeps its return address. */
enum tcr_slot_rule { TCR_SLOT_NOT_SOUGHT, TCR_SLOT_UNKNOWN, TCR_SLOT_BY_STACK, TCR_SLOT_BY_FRAME };

/* One annotation in the program. */
struct tcr_point {
    struct tcr_point *next_in_bucket;
    struct tcr_point *original;          /* the first point with the same meaning; maybe itself */
    const void *name_key, *place_key;    /* by which it was last recognised */
    const struct tcr_module *recognised; /* the newest module at that time */
    struct trace_point stored;
    const char *name, *file;
    uint32_t name_length, number;
    uint32_t fault_counters[TRACE_FAULTS]; /* 0 until needed */
    uint64_t faults[TRACE_FAULTS];

    /* A bit for each of the ways, hashed, in which it was found to be called from an open site. */
    uint64_t confirmed_callers;

    /* For a site. */
    enum tcr_slot_rule slot_rule; /* if its events do not give the return slot */
    uintptr_t slot_offset;        /* from the stack pointer */
    bool bound;                   /* one of its instances was */
    struct tcr_context *contexts;
    uint32_t open_depth; /* of its innermost open instance, or 0 */
    bool detached;       /* it goes on after the function that begins it has returned */
    const void *end_code;
    int64_t credit;      /* ticks that may be spent on timing single tasks */
    uint64_t mean_ticks; /* of its recent tasks, in 16ths */
    uint64_t timed_own_code, timed_tasks;
    uint64_t paused_group, paused_at; /* the latest group let by during a pause, and when */

    /* For a lock's acquisition. */
    uint64_t timed_holds, timed_hold_ticks, mean_hold;
};

enum tcr_activity { TCR_OWN_CODE, TCR_ITERATION, TCR_EXPLICIT_TASK, TCR_AFTER_UNTIMED_END };

/* Where an annotation was reached. The stack grows down. */
struct tcr_position {
    const void *code;
    uintptr_t stack; /* 0 if not on the thread's own stack */
};

/* An open site instance, or a task begun inside a task. */
struct tcr_frame {
    struct tcr_point *site;      /* NULL past the limit on sites */
    struct tcr_context *context; /* NULL if it is not counted */
    struct tcr_context
        *scope; /* of the innermost frame, from here outward, that is not recursive */
    uint64_t start, tasks;
    uint64_t last_seen; /* the latest time at which it was surely open */
    uint64_t grain;     /* a nested instance shorter than this is folded into it */
    uint32_t chance;    /* uniform; the lower, the likelier it is to be sampled */
    uint32_t first_record, shadowed_depth, transitions;
    uint32_t end_flags;
    bool spawned, recursive, woven, has_locks;

    struct tcr_position begun, task;
    struct tcr_point *task_point;
    uintptr_t anchor; /* the shallowest stack position at which it was begun or ran a task */
    const uintptr_t *return_slot;
    uintptr_t return_address;
    bool tail_called;
    bool bound; /* its tasks run while the function that began it does */

    enum tcr_activity activity;
    uint32_t item_transitions, run_left;
    uint64_t item_start, item_tasks;
    uint64_t aggregated, latest_aggregate, aggregated_task;
    struct tcr_item item; /* so far, only its locks and what was folded into it */
    struct {
        uint64_t first, last;
    } lock_spans[TCR_ITEM_LOCKS];
};

struct tcr_hold {
    struct tcr_point *point;
    uintptr_t lock;
    uint64_t since;
    uint32_t depth, repeats; /* acquisitions that are not yet released */
    uint8_t nesting;
    bool timed;
};

enum { TCR_BUCKETS = 1024, TCR_MAX_HOLDS = 64, TCR_CLOCK_COUNTER = 0, TCR_STATUS_COUNTER = 1 };

/* What a timed event costs, in ticks. */
struct tcr_costs {
    uint64_t task, site;
};

struct tcr_lane {
    struct threadcast_countdown_v1 countdown;
    long armed; /* what `countdown.left` started from; 0 if it is off */
    bool busy;

    /* Lane time is the clock less `skipped`. */
    uint64_t now, skipped, own_ticks;
    uint64_t chore_start, next_upkeep;
    struct tcr_costs costs;
    struct control_pause pause;
    uint64_t paused_nanoseconds;
    uint32_t seen_news, seen_changes;
    uint64_t long_stretch; /* ticks after which it looks for preemption */
    struct tcr_preemption preemption;
    struct tcr_context *trial_context;
    uint32_t trial_number;
    uint64_t probe_pause_at; /* when next to look for a request to stand still */
    uint64_t pushed_kinds;   /* a bit for each open push: 1 for observation */

    struct control_beacon *beacon, private_beacon;
    uint64_t beacon_tag;

    struct tcr_frame *frames;
    uint32_t depth, frame_capacity;
    uint32_t beyond_depth; /* open sites past TRACE_MAX_DEPTH */
    uint32_t stray_tasks;  /* begun outside any site */
    uint32_t inherited;    /* sites that were open when this process was forked */
    tcr_event inherited_site;
    uintptr_t stack_low, stack_size;
    uint64_t random;

    uint32_t quota, sample_limit;
    uint64_t least_priority; /* of any sample; 0 until there are too many contexts for one each */
    bool archive_closed;
    uint32_t flags, stored_flags, threads;
    uint64_t first_event, last_event;

    uint32_t hold_count;
    int32_t untimed_holds;          /* left before one is timed whatever the credit */
    struct tcr_point *counted_lock; /* the acquisition that the countdown may stand in for */
    bool has_forced_release;
    uintptr_t forced_release;
    struct tcr_hold holds[TCR_MAX_HOLDS];

    const struct tcr_module *newest_module;
    uint32_t modules, points, sites, context_count;
    struct tcr_arena arena;
    struct tcr_context **contexts; /* by number */
    struct tcr_point *buckets[TCR_BUCKETS];

    /* Of ITT tasks and frames. Through a pointer, since the static recorder leaves ITT out. */
    struct tcr_ledger *ledger;
    void (*close_ledger)(struct tcr_lane *lane);

    struct tcr_lane *next_idle;
    struct tcr_store store;
};

/* With a NULL path the lane is in memory. Returns NULL and sets errno on failure. */
struct tcr_lane *tcr_lane_new(const char *path, struct tcr_costs costs);
void tcr_lane_free(struct tcr_lane *lane);

/* Gives the lane to the calling thread. */
void tcr_lane_adopt(struct tcr_lane *lane);

/* Stores the clock's rate and the lane's status. */
void tcr_lane_store_status(struct tcr_lane *lane);

/* Catches up with the pauses in `pause`. */
void tcr_lane_follow_pause(struct tcr_lane *lane, const struct control_pause *pause);

/* Takes out, and returns, the ticks lost to preemption in the last `elapsed`. */
uint64_t tcr_lane_take_out_preemption(struct tcr_lane *lane, uint64_t elapsed);

void tcr_lane_upkeep(struct tcr_lane *lane);
void tcr_lane_finish_chore(struct tcr_lane *lane);

/* Call before slow work. The time from here to the end of the event is taken out. */
static inline void tcr_lane_begin_chore(struct tcr_lane *lane)
{
    if (!lane->chore_start)
        lane->chore_start = tcr_clock_ticks();
}

static inline struct tcr_frame *tcr_lane_top(struct tcr_lane *lane)
{
    return lane->depth ? &lane->frames[lane->depth - 1] : NULL;
}

/* Shows the sampler which site is now the innermost. */
static inline void tcr_lane_show(struct tcr_lane *lane, const struct tcr_context *context)
{
    __atomic_store_n(&lane->beacon->open, lane->beacon_tag | (context ? context->counter : 0),
                     __ATOMIC_RELAXED);
}

/* Advances lane time, and takes `cost` out of the stretch that follows. */
static inline void tcr_lane_read_clock(struct tcr_lane *lane, uint64_t cost)
{
    if (tcr_unlikely(lane->chore_start))
        tcr_lane_finish_chore(lane);
    if (tcr_unlikely(control_paused(&lane->pause)))
        return;
    uint64_t ticks = tcr_clock_ticks();
    int64_t elapsed = (int64_t)(ticks - lane->skipped - lane->now);
    if (tcr_unlikely(elapsed > (int64_t)lane->long_stretch))
        elapsed -= (int64_t)tcr_lane_take_out_preemption(lane, (uint64_t)elapsed);
    if (elapsed > 0) {
        lane->now += (uint64_t)elapsed;
    } else if (elapsed < -(int64_t)cost) {
        /* Too much was taken out. A small debt is the clock's coarseness, and evens out. */
        lane->skipped += (uint64_t)elapsed + cost;
        lane->own_ticks += (uint64_t)elapsed + cost;
    }
    lane->skipped += cost;
    lane->own_ticks += cost;
    if (tcr_unlikely(ticks >= lane->next_upkeep))
        tcr_lane_upkeep(lane);
}
