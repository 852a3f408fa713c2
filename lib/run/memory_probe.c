#include "lib/run/memory_probe.h"

#include "annotate/trace-format.h"
#include "lib/base/processes.h"
#include "lib/machine/bandwidth.h"
#include "lib/machine/load.h"

#include <linux/futex.h>
#include <math.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    MOST_THREADS = 16,
    TRIALS_PER_DOUBLING = 64, /* of the time between trials, as the estimates firm up */
    MOST_WINDOWS = 4,         /* in one trial, where tasks are so long that trials are few */
    RATES_AVERAGED = 16,
    ASSUMED_CACHE_BYTES = 8 << 20,
};

/* Seconds. */
static const double window = 1e-9 * CONTROL_WINDOW_NANOSECONDS, warm_up = 20e-6;
static const double first_interval = 2e-3, longest_interval = 50e-3, watch_interval = 10e-3;
static const double long_task = 6e-3;

/* Trials may take this share of the run. Each costs the program its pause, and up to half as
 * much again while the load runs beside it. */
static const double allowed_share = 0.03, cost_per_probe_pause = 1.5;

/* If a streaming thread would take less than this from the probe, noise would hide it. */
static const double least_sensitivity = 0.03;

struct TcMemoryProbe {
    struct control_page *page;
    const TcMachine *machine;
    TcCgroup *cgroup;
    GThread *thread;
    guint state; /* a TcMemoryState */
    guint32 stopping;
    guint threads;
    guint ranks;        /* on this node, at least 1 */
    double sensitivity; /* the log of what a streaming thread takes from them */
    double usual_rate;  /* of the load, alone */
    guint answers;
    double affordable_at; /* when the trials so far will be within their share of the run */
    guint *processors, processor_count;
};

static void wait_while(guint32 *word, guint32 value, double seconds)
{
    struct timespec timeout = {0, (long)(1e9 * seconds)};
    syscall(SYS_futex, word, FUTEX_WAIT, value, &timeout, NULL, 0);
}

/* False once it is time to stop. */
static gboolean rest(TcMemoryProbe *probe, double seconds)
{
    wait_while(&probe->stopping, 0, seconds);
    return !g_atomic_int_get(&probe->stopping);
}

static void choose_threads(TcMemoryProbe *probe)
{
    for (guint threads = 1; threads < probe->processor_count && threads <= MOST_THREADS;
         threads++) {
        double sensitivity = log(tc_bandwidth_slowdown(probe->machine, 1, threads + 1) /
                                 tc_bandwidth_slowdown(probe->machine, 1, threads));
        if (sensitivity > 1.2 * probe->sensitivity) {
            probe->sensitivity = sensitivity;
            probe->threads = threads;
        }
    }
}

/* Moves the program's processor to the end of the list, where no load is put. */
static void keep_off(TcMemoryProbe *probe, guint processor)
{
    guint *last = &probe->processors[probe->processor_count - 1];
    for (guint *one = probe->processors; one < last; one++) {
        if (*one == processor) {
            *one = *last;
            *last = processor;
        }
    }
}

static void notify(struct control_page *page)
{
    __atomic_add_fetch(&page->news, 1, __ATOMIC_RELEASE);
}

/* Returns how late the program stood still, or a negative number if it is time to stop, as it is
 * when the program may need the load's memory. The program wakes this thread, as it would a worker,
 * so that a hypervisor places the two as it would place a team. */
static double ask_for_probe_pause(TcMemoryProbe *probe, const TcLoad *load, guint32 asked,
                                  double start)
{
    gboolean limited = tc_cgroup_memory_limit(probe->cgroup) < G_MAXUINT64;
    guint32 *state = &probe->page->trial.state;
    probe->page->trial.not_before = (guint64)(1e9 * start);
    __atomic_store_n(state, asked, __ATOMIC_RELEASE);
    notify(probe->page);
    while (__atomic_load_n(state, __ATOMIC_ACQUIRE) == asked) {
        if (g_atomic_int_get(&probe->stopping))
            return -1;
        if (tc_load_is_in_the_way(load, probe->cgroup) &&
            __atomic_compare_exchange_n(state, &(guint32){asked}, 0, FALSE, __ATOMIC_ACQ_REL,
                                        __ATOMIC_RELAXED)) {
            g_atomic_int_set(&probe->state, TC_MEMORY_NO_ROOM);
            return -1;
        }
        wait_while(state, asked, limited ? watch_interval : 2 * longest_interval);
    }
    return fmax(tc_seconds_now() - start, 0);
}

/* While other tenants of a host slow every stream, two streams hinder each other that much less. */
static double sensitivity_now(const TcMemoryProbe *probe)
{
    double calibrated = tc_bandwidth_of_one(probe->machine) * probe->threads /
                        tc_bandwidth_slowdown(probe->machine, 1, probe->threads);
    return probe->sensitivity * CLAMP(probe->usual_rate / calibrated, 0.25, 1);
}

static gboolean run_trial(TcMemoryProbe *probe, TcLoad *load, guint32 number)
{
    struct control_trial *trial = &probe->page->trial;
    guint32 asked = number * CONTROL_TRIAL_STEPS + CONTROL_TRIAL_ASKED, still = asked + 1;
    double interval =
        fmin(first_interval * exp2((double)number / TRIALS_PER_DOUBLING), longest_interval);
    double waited = ask_for_probe_pause(probe, load, asked,
                                        fmax(tc_seconds_now() + interval, probe->affordable_at));
    if (waited < 0)
        return FALSE;
    keep_off(probe, __atomic_load_n(&trial->processor, __ATOMIC_RELAXED));
    tc_load_rouse(load, probe->processors, probe->threads);
    double seconds = window * CLAMP(waited / long_task, 1, MOST_WINDOWS);
    probe->affordable_at += fmin(waited, window) / allowed_share;
    /* A hypervisor may have put the two where they share nothing, which says nothing of the site.
     */
    if (tc_round_trip(&trial->echo) > TC_FARTHER * probe->machine->round_trip) {
        __atomic_compare_exchange_n(&trial->state, &still, asked + 2, FALSE, __ATOMIC_ACQ_REL,
                                    __ATOMIC_RELAXED);
        tc_load_rouse(load, probe->processors, 1);
        return TRUE;
    }
    probe->affordable_at += cost_per_probe_pause * (warm_up + seconds) / allowed_share;
    tc_load_run(load, warm_up);
    double alone = tc_load_run(load, seconds);
    gboolean stood = __atomic_compare_exchange_n(&trial->state, &still, asked + 2, FALSE,
                                                 __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);
    /* The first moments of a long task may not be typical of it. */
    for (double until = tc_seconds_now() + g_random_double() * fmin(waited, long_task) / 2;
         tc_seconds_now() < until;)
        continue;
    tc_load_run(load, warm_up);
    double shared = tc_load_run(load, seconds);
    tc_load_rouse(load, probe->processors, 1);
    if (stood && alone > 0 && shared > 0) {
        probe->answers += probe->answers < RATES_AVERAGED;
        probe->usual_rate += (alone - probe->usual_rate) / probe->answers;
        gint32 answer = (gint32)lround(TRACE_FULL_LOAD * CLAMP(log(alone / shared), -1, 1.5) /
                                       sensitivity_now(probe));
        __atomic_store_n(&trial->answer, (guint64)number << 32 | (guint32)answer, __ATOMIC_RELEASE);
        notify(probe->page);
    }
    return TRUE;
}

/* Half, since the cache also holds code, and other programs' data. */
static gboolean outgrows_cache(const TcMemoryProbe *probe, const TcTopology *topology)
{
    guint64 cache = topology->near_cache_bytes ? topology->near_cache_bytes : ASSUMED_CACHE_BYTES;
    cache = MIN(cache, MAX(cache, topology->cache_bytes) / probe->ranks);
    return tc_process_data_bytes((GPid)__atomic_load_n(&probe->page->process, __ATOMIC_RELAXED)) >
           cache / 2;
}

/* Chooses the load's threads, or says why there can be none. */
static TcMemoryState plan_load(TcMemoryProbe *probe, const TcTopology *topology)
{
    if (!probe->machine)
        return TC_MEMORY_NOT_WANTED;
    /* Unless each rank is bound to cores of its own, the load would land on another rank. Ranks may
     * also share a quota, and using that up would stop them all. */
    probe->processor_count =
        MIN(probe->processor_count, tc_cgroup_cores(probe->cgroup) / probe->ranks);
    if (probe->processor_count < 2 ||
        (guint64)probe->ranks * topology->bound_cores > topology->cores)
        return TC_MEMORY_NO_SPARE_CORE;
    if (!probe->machine->bandwidth_measured)
        return probe->machine->short_of_memory ? TC_MEMORY_NO_ROOM : TC_MEMORY_NOT_CALIBRATED;
    choose_threads(probe);
    if (probe->sensitivity < least_sensitivity)
        return TC_MEMORY_NO_SPARE_CORE;
    keep_off(probe, tc_process_processor((GPid)probe->page->process));
    return tc_load_fits(topology, probe->threads, probe->ranks) ? TC_MEMORY_PROBED
                                                                : TC_MEMORY_NO_ROOM;
}

static gpointer run(gpointer data)
{
    TcMemoryProbe *probe = data;
    g_auto(TcTopology) topology = {0};
    g_autoptr(GArray) processors = g_array_new(FALSE, FALSE, sizeof(guint));
    if (!rest(probe, watch_interval))
        return NULL;
    tc_topology_read(&topology, processors);
    while (!outgrows_cache(probe, &topology))
        if (!rest(probe, watch_interval))
            return NULL;

    probe->processors = (guint *)processors->data;
    probe->processor_count = processors->len;
    G_GNUC_UNUSED g_autoptr(TcCgroup) cgroup = probe->cgroup = tc_cgroup_new("/");
    g_atomic_int_set(&probe->state, plan_load(probe, &topology));
    if (probe->state != TC_MEMORY_PROBED)
        return NULL;
    g_autoptr(TcLoad) load = tc_load_new(&topology, probe->processors, probe->threads);
    if (!load)
        g_atomic_int_set(&probe->state, TC_MEMORY_NO_ROOM);
    for (guint32 number = 1; load && run_trial(probe, load, number); number++)
        continue;
    return NULL;
}

TcMemoryProbe *tc_memory_probe_start(struct control_page *page, const TcMachine *machine,
                                     gboolean wanted, guint node_ranks)
{
    TcMemoryProbe *probe = g_new(TcMemoryProbe, 1);
    *probe = (TcMemoryProbe){.page = page,
                             .machine = wanted ? machine : NULL,
                             .ranks = MAX(node_ranks, 1),
                             .state = TC_MEMORY_IN_CACHE,
                             .affordable_at = tc_seconds_now()};
    probe->thread = g_thread_try_new("memory", run, probe, NULL);
    if (!probe->thread)
        probe->state = TC_MEMORY_NO_SPARE_CORE;
    return probe;
}

void tc_memory_probe_stop(TcMemoryProbe *probe)
{
    g_atomic_int_set(&probe->stopping, 1);
    syscall(SYS_futex, &probe->stopping, FUTEX_WAKE, 1, NULL, NULL, 0);
    __atomic_store_n(&probe->page->trial.state, 0, __ATOMIC_RELEASE);
    syscall(SYS_futex, &probe->page->trial.state, FUTEX_WAKE, 1, NULL, NULL, 0);
    if (probe->thread)
        g_thread_join(probe->thread);
    __atomic_store_n(&probe->page->trial.state, 0, __ATOMIC_RELEASE);
    g_free(probe);
}

void tc_memory_probe_report(TcMemoryProbe *probe, TcManifest *manifest)
{
    manifest->memory = g_atomic_int_get(&probe->state);
}
