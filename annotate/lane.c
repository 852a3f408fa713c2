#include "annotate/lane.h"

#include "annotate/catalog.h"
#include "annotate/process.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { FIRST_FRAMES = 8, UPKEEP_NANOSECONDS = 10000000 };

/* Counters are shared with faults, of which each point may have a few. */
static const size_t contexts_size = TCR_AREA_MAX_RECORDS / TRACE_COUNTER_RECORDS * sizeof(void *);

static int fill(struct tcr_lane *lane)
{
    lane->frames = tcr_pages_new(FIRST_FRAMES * sizeof *lane->frames);
    lane->contexts = tcr_pages_new(contexts_size);
    if (!lane->frames || !lane->contexts)
        return ENOMEM;
    int error = tcr_store_create(&lane->store);
    if (error)
        return error;
    tcr_store_add_counter(&lane->store, TRACE_CLOCK, 0, 0);
    tcr_store_add_counter(&lane->store, TRACE_STATUS, 0, 0);
    tcr_lane_store_status(lane);
    return lane->store.path[0] ? tcr_store_publish(&lane->store) : 0;
}

struct tcr_lane *tcr_lane_new(const char *path, struct tcr_costs costs)
{
    struct tcr_lane *lane = tcr_pages_new(sizeof *lane);
    if (!lane)
        return NULL;
    lane->costs = costs;
    lane->beacon = &lane->private_beacon;
    lane->pause = CONTROL_PAUSE_INIT;
    lane->skipped = tcr_clock_ticks();
    /* In a threaded run, the other threads go on meanwhile. */
    bool discounts =
        path && tcr_process.stretch_ticks && tcr_process.control->detail == CONTROL_ALL_TASKS;
    lane->long_stretch = discounts ? tcr_process.stretch_ticks : INT64_MAX;
    lane->frame_capacity = FIRST_FRAMES;
    lane->random = 0x853c49e6748fea9bu;
    lane->quota = TRACE_SAMPLE_QUOTA;
    lane->sample_limit = TCR_AREA_MAX_RECORDS / 4 - 1;
    if (path)
        memcpy(lane->store.path, path, strlen(path) + 1);
    int error = fill(lane);
    if (error) {
        tcr_lane_free(lane);
        errno = error;
        return NULL;
    }
    return lane;
}

void tcr_lane_free(struct tcr_lane *lane)
{
    tcr_store_unmap(&lane->store);
    tcr_pages_free(lane->frames, lane->frame_capacity * sizeof *lane->frames);
    tcr_pages_free(lane->contexts, contexts_size);
    tcr_pages_free(lane, sizeof *lane);
}

static uint64_t look_for_preemption(struct tcr_lane *lane)
{
    return tcr_preemption_since(&lane->preemption,
                                __atomic_load_n(&lane->beacon->stops, __ATOMIC_ACQUIRE));
}

static void light_beacon(struct tcr_lane *lane)
{
    struct control_page *control = tcr_process.control;
    if (!lane->beacon_tag) {
        uint32_t id = __atomic_add_fetch(&control->beacons_issued, 1, __ATOMIC_RELAXED);
        tcr_store_add_counter(&lane->store, TRACE_BEACON, 0, id);
        lane->beacon = &control->beacons[id % CONTROL_BEACONS];
        lane->beacon_tag = (uint64_t)id << 32;
    }
    lane->beacon->id = lane->beacon_tag >> 32;
    lane->beacon->thread = (uint32_t)syscall(SYS_gettid);
    tcr_lane_show(lane, NULL);
}

void tcr_lane_adopt(struct tcr_lane *lane)
{
    pthread_attr_t attributes;
    void *low = NULL;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &low, &size);
        pthread_attr_destroy(&attributes);
    }
    lane->stack_low = (uintptr_t)low;
    lane->stack_size = size;
    lane->flags &= ~(uint32_t)TRACE_EXITED;
    lane->threads++;
    light_beacon(lane);
    look_for_preemption(lane);
}

static struct tcr_instant since_process_start(void)
{
    struct tcr_instant now = tcr_clock_instant(), start = tcr_process.start;
    return (struct tcr_instant){now.ticks - start.ticks, now.nanoseconds - start.nanoseconds + 1};
}

static uint64_t in_ticks(uint64_t nanoseconds, struct tcr_instant elapsed)
{
    return (uint64_t)((double)nanoseconds * (double)elapsed.ticks / (double)elapsed.nanoseconds);
}

void tcr_lane_store_status(struct tcr_lane *lane)
{
    struct tcr_instant elapsed = since_process_start();
    if (lane->depth) {
        lane->last_event = tcr_process.start.nanoseconds + elapsed.nanoseconds;
        if (!lane->first_event)
            lane->first_event = lane->last_event;
    }
    union trace_values clock = {.clock = {.ticks = elapsed.ticks,
                                          .nanoseconds = elapsed.nanoseconds,
                                          .first_event = lane->first_event,
                                          .last_event = lane->last_event,
                                          .own_ticks = lane->own_ticks,
                                          .event_ticks = lane->costs.task}};
    tcr_store_set_counter(&lane->store, TCR_CLOCK_COUNTER, &clock);

    lane->stored_flags = lane->flags | lane->store.failures;
    union trace_values status = {
        .status = {.flags = lane->stored_flags,
                   .quota = lane->quota,
                   .process = trace_check(tcr_process.start.nanoseconds, tcr_process.id),
                   .threads = lane->threads}};
    _Static_assert(sizeof status.status.pause == sizeof lane->pause, "the pause state fits");
    memcpy(status.status.pause, &lane->pause, sizeof lane->pause);
    tcr_store_set_counter(&lane->store, TCR_STATUS_COUNTER, &status);

    /* Sooner while the process is young, so that the rate is precise even if it dies young. */
    uint64_t wait = in_ticks(UPKEEP_NANOSECONDS, elapsed);
    lane->next_upkeep = tcr_clock_ticks() + (elapsed.ticks < wait ? elapsed.ticks : wait);
}

uint64_t tcr_lane_take_out_preemption(struct tcr_lane *lane, uint64_t elapsed)
{
    tcr_lane_begin_chore(lane);
    uint64_t lost = look_for_preemption(lane);
    lost = lost ? in_ticks(lost, since_process_start()) : 0;
    if (lost > elapsed)
        lost = elapsed;
    lane->skipped += lost;
    lane->own_ticks += lost;
    return lost;
}

void tcr_lane_follow_pause(struct tcr_lane *lane, const struct control_pause *pause)
{
    struct tcr_instant elapsed = since_process_start();
    uint64_t paused =
        control_paused_time(pause, tcr_process.start.nanoseconds + elapsed.nanoseconds);
    bool was_paused = paused > lane->paused_nanoseconds;
    if (was_paused) {
        lane->skipped += in_ticks(paused - lane->paused_nanoseconds, elapsed);
        lane->paused_nanoseconds = paused;
    }
    uint64_t ticks = tcr_process.start.ticks + elapsed.ticks;
    int64_t ran = (int64_t)(ticks - lane->skipped - lane->now);
    tcr_lane_take_out_preemption(
        lane, ran > (int64_t)lane->long_stretch && !was_paused ? (uint64_t)ran : 0);
    if ((int64_t)(ticks - lane->skipped - lane->now) > 0)
        lane->now = ticks - lane->skipped;
    else
        lane->skipped = ticks - lane->now;
}

void tcr_lane_upkeep(struct tcr_lane *lane)
{
    tcr_lane_begin_chore(lane);
    /* Or many brief preemptions would all be taken out of the next long stretch. */
    look_for_preemption(lane);
    tcr_lane_store_status(lane);
}

void tcr_lane_finish_chore(struct tcr_lane *lane)
{
    if ((lane->flags | lane->store.failures) != lane->stored_flags)
        tcr_lane_store_status(lane);
    /* Any preemption in it is about to be taken out with it, and must not be found again. Looking
     * may itself be preempted; the last time, that is left for the next stretch. */
    enum { MOST_LOOKS = 3 };
    uint64_t looked = lane->chore_start, end = tcr_clock_ticks();
    for (int i = 1; end - looked > lane->long_stretch; i++) {
        looked = end;
        look_for_preemption(lane);
        end = i < MOST_LOOKS ? tcr_clock_ticks() : end;
    }
    uint64_t spent = end - lane->chore_start;
    lane->chore_start = 0;
    if (control_paused(&lane->pause))
        return;
    lane->skipped += spent;
    lane->own_ticks += spent;
}
