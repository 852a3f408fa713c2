#include "annotate/probe_pause.h"

#include "annotate/process.h"

#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { LOOKS_PER_CLOCK_READ = 1000 };

static void add_trial(struct tcr_lane *lane, struct tcr_context *context, int64_t load)
{
    if (!context->memory_counter)
        context->memory_counter =
            tcr_store_add_counter(&lane->store, TRACE_MEMORY, 0, context->counter);
    context->memory.memory.trials++;
    context->memory.memory.sum += load;
    context->memory.memory.squares += (uint64_t)(load * load);
    if (context->memory_counter != TRACE_NONE)
        tcr_store_set_counter(&lane->store, context->memory_counter, &context->memory);
}

void tcr_probe_pause_collect(struct tcr_lane *lane)
{
    const struct control_trial *trial = &tcr_process.control->trial;
    uint64_t answer = __atomic_load_n(&trial->answer, __ATOMIC_ACQUIRE);
    if (!lane->trial_context || answer >> 32 != lane->trial_number)
        return;
    tcr_lane_begin_chore(lane);
    for (struct tcr_context *context = lane->trial_context; context;
         context = context->parent < TRACE_UNKNOWN_PARENT ? lane->contexts[context->parent] : NULL)
        add_trial(lane, context, (int32_t)answer);
    lane->trial_context = NULL;
}

static uint64_t in_ticks(uint64_t nanoseconds)
{
    return tcr_process.stretch_ticks * nanoseconds / TCR_PREEMPTION_STRETCH_NANOSECONDS;
}

/* Whether the time that follows is likely to be this site's. */
static bool fills_window(const struct tcr_context *context)
{
    uint64_t window = in_ticks(CONTROL_WINDOW_NANOSECONDS);
    return !context->last_duration || context->last_duration >= 2 * window ||
           context->last_idle <= context->last_duration / 2;
}

void tcr_probe_pause_if_asked(struct tcr_lane *lane)
{
    struct control_trial *trial = &tcr_process.control->trial;
    const struct tcr_frame *frame = tcr_lane_top(lane);
    uint32_t state = __atomic_load_n(&trial->state, __ATOMIC_ACQUIRE), still = state + 1;
    if (state % CONTROL_TRIAL_STEPS != CONTROL_TRIAL_ASKED) {
        lane->probe_pause_at = UINT64_MAX;
        return;
    }
    if (!frame || !frame->scope || control_paused(&lane->pause) || !fills_window(frame->scope))
        return;
    int64_t early = (int64_t)(trial->not_before - tcr_clock_nanoseconds());
    if (early > 0) {
        lane->probe_pause_at = lane->now + in_ticks((uint64_t)early);
        return;
    }
    tcr_lane_begin_chore(lane);
    lane->probe_pause_at = UINT64_MAX;
    __atomic_store_n(&trial->processor, sched_getcpu(), __ATOMIC_RELAXED);
    if (!__atomic_compare_exchange_n(&trial->state, &state, still, false, __ATOMIC_ACQ_REL,
                                     __ATOMIC_RELAXED))
        return;
    syscall(SYS_futex, &trial->state, FUTEX_WAKE, 1, NULL, NULL, 0);
    lane->trial_context = frame->scope;
    lane->trial_number = state / CONTROL_TRIAL_STEPS;
    /* The collector may be dead, or kept from its core. */
    uint64_t deadline = tcr_clock_nanoseconds() + CONTROL_PROBE_PAUSE_NANOSECONDS;
    while (__atomic_load_n(&trial->state, __ATOMIC_ACQUIRE) == still &&
           tcr_clock_nanoseconds() < deadline)
        for (int look = 0; look < LOOKS_PER_CLOCK_READ; look++)
            if (__atomic_load_n(&trial->echo, __ATOMIC_RELAXED))
                __atomic_store_n(&trial->echo, 0, __ATOMIC_RELAXED);
    __atomic_compare_exchange_n(&trial->state, &still, still + 1, false, __ATOMIC_ACQ_REL,
                                __ATOMIC_RELAXED);
}
