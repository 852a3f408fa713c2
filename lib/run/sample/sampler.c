#include "lib/run/sample/sampler.h"

#include "lib/base/processes.h"
#include "lib/run/sample/refusal.h"
#include "lib/run/sample/stop.h"
#include "lib/run/sample/wait.h"
#include "lib/run/sample/writer.h"

#include <errno.h>
#include <poll.h>
#include <sys/prctl.h>

/* Microseconds. */
enum {
    WAIT_INTERVAL = 10000,
    MAPPINGS_INTERVAL = 50000,
    /* Inside sites, a short run gets enough samples and a long one is hardly disturbed. */
    FIRST_SITE_INTERVAL = 2000,
    LATER_SITE_INTERVAL = 10000,
};

enum {
    FIRST_SITE_SAMPLES = 300,
    ALWAYS_WATCHED = 16, /* threads; any others that are asleep are looked at only with the waits */
};

struct TcSampler {
    TcSampling sampling;
    GPid program;
    gboolean launched;
    struct control_page *page;
    GThread *thread;
    TcStackWriter *writer;
    TcCensus *census;
    TcSnapshot snapshot;
    TcStopper *stopper; /* NULL until it is needed */
    GArray *frames;
    gsize ring_bytes;
    GRand *random;
    struct control_pause pause;
    gint64 interval, started, last_wait_look;
    guint samples;
    /* Shared with the collector's main thread. */
    guint stopping, by_perf, by_ptrace, kernel_unseen, lost;
    char *cause, *remedy;
};

static gboolean is_paused(TcSampler *sampler, const TcProcess *process)
{
    const struct control_page *page = sampler->page;
    for (guint32 issued = __atomic_load_n(&page->issued, __ATOMIC_ACQUIRE);
         sampler->pause.obeyed != issued;)
        control_obey(&sampler->pause, page->commands[sampler->pause.obeyed % CONTROL_RING] & 3, 0);
    guint64 own = __atomic_load_n(&page->pauses[process->id % CONTROL_BEACONS], __ATOMIC_RELAXED);
    return own >> 1 == control_pause_notice(process->id, sampler->pause.obeyed, FALSE) >> 1
               ? own & 1
               : control_paused(&sampler->pause);
}

static struct control_beacon *beacon_of(const TcSampler *sampler, const TcThread *thread)
{
    struct control_beacon *newest = NULL;
    for (struct control_beacon *beacon = sampler->page->beacons;
         beacon < sampler->page->beacons + CONTROL_BEACONS; beacon++)
        if (beacon->thread == (guint32)thread->id && (!newest || beacon->id > newest->id))
            newest = beacon;
    return newest;
}

static gboolean is_followed(const TcSampler *sampler, const TcThread *thread)
{
    return sampler->sampling.rate ||
           (sampler->sampling.between_sites && thread->id == thread->process->id);
}

/* False if a sample of this thread is not wanted. `open` is what `beacon` showed at the time. */
static gboolean root_for(TcSampler *sampler, const TcThread *thread,
                         const struct control_beacon *beacon, guint64 open, TcStackRoot *root)
{
    *root = (TcStackRoot){thread->process->id, thread->id, thread->name, 0, 0};
    if (is_paused(sampler, thread->process))
        return FALSE;
    if (sampler->sampling.rate)
        return TRUE;
    if (!beacon || !(guint32)open || open >> 32 != beacon->id)
        return is_followed(sampler, thread) || (beacon && thread->perf); /* that costs it nothing */
    root->beacon = open >> 32;
    root->context = (guint32)open;
    return TRUE;
}

static gboolean find_root(TcSampler *sampler, const TcThread *thread, TcStackRoot *root)
{
    const struct control_beacon *beacon = beacon_of(sampler, thread);
    return root_for(sampler, thread, beacon,
                    beacon ? __atomic_load_n(&beacon->open, __ATOMIC_RELAXED) : 0, root);
}

static void unwind(TcSampler *sampler, const TcThread *thread, GArray *frames)
{
    TcProcess *process = thread->process;
    gint64 now = g_get_monotonic_time();
    if (!process->unwinder)
        process->unwinder = tc_unwinder_new(process->id);
    /* A program's first moments are when it loads its libraries. */
    if (now - process->refreshed > MIN(MAPPINGS_INTERVAL, (now - sampler->started) / 4)) {
        tc_unwinder_refresh(process->unwinder, thread->id);
        process->refreshed = now;
    }
    tc_unwind(process->unwinder, thread->id, &sampler->snapshot, frames);
}

static void keep_accesses(TcSampler *sampler, const TcThread *thread, guint64 nanoseconds)
{
#ifdef __x86_64__
    const TcSnapshot *snapshot = &sampler->snapshot;
    guint8 code[2 * TC_NEARBY_CODE_BYTES];
    TcNearbyAccess found[TC_MOST_NEARBY];
    if (tc_read_memory(thread->id, snapshot->pc - TC_NEARBY_CODE_BYTES, code, sizeof code) <
        sizeof code)
        return;
    for (guint i = tc_accesses_nearby(code, snapshot->pc, snapshot->registers, found); i-- > 0;)
        tc_stack_writer_add_access(sampler->writer, &found[i], nanoseconds);
#else
    (void)sampler, (void)thread, (void)nanoseconds;
#endif
}

static void keep_sample(TcSampler *sampler, TcThread *thread, const TcStackRoot *root,
                        guint64 nanoseconds)
{
    const TcSnapshot *snapshot = &sampler->snapshot;
    /* Unseen time is a site's only if the samples on both sides of it are. */
    guint64 in_kernel = snapshot->kernel_nanoseconds +
                        (thread->last_context == root->context ? snapshot->unseen_nanoseconds : 0);
    thread->last_context = root->context;
    if (snapshot->unseen_nanoseconds)
        g_atomic_int_set(&sampler->kernel_unseen, TRUE);
    unwind(sampler, thread, sampler->frames);
    sampler->samples += root->beacon != 0;
    if (!tc_stack_writer_add_cpu(sampler->writer, root, sampler->frames, nanoseconds, in_kernel))
        g_atomic_int_inc(&sampler->lost);
    else if (!sampler->sampling.rate && !snapshot->kernel_nanoseconds)
        keep_accesses(sampler, thread, nanoseconds - snapshot->unseen_nanoseconds);
}

static void drain(TcSampler *sampler, TcThread *thread)
{
    TcStackRoot root;
    guint64 nanoseconds;
    /* A bounded batch, so that one busy thread cannot keep the others waiting. */
    for (int left = 32;
         left && thread->perf && tc_perf_next(thread->perf, &sampler->snapshot, &nanoseconds);
         left--)
        if (find_root(sampler, thread, &root))
            keep_sample(sampler, thread, &root, nanoseconds);
}

/* `number` is the errno value from perf events, or 0. */
static void note_refusal(TcSampler *sampler, const TcThread *thread, int number)
{
    char *cause;
    if (sampler->cause || number == ESRCH || !tc_thread_is_alive(thread->id))
        return;
    if (!tc_refusal_explain_limit(number, &cause, &sampler->remedy))
        tc_refusal_explain(thread->id, &cause, &sampler->remedy);
    g_atomic_pointer_set(&sampler->cause, cause);
}

static void begin_stop(TcSampler *sampler, TcThread *thread)
{
    TcStackRoot root;
    guint64 turns, cpu = tc_thread_cpu(thread, &turns);
    if (!thread->running)
        thread->turns_at_rest = turns;
    if (!find_root(sampler, thread, &root)) {
        thread->cpu = cpu;
        return;
    }
    /* One that has had no processor since it rested has done nothing new. It may also be in a call
     * whose timeout has just run out, which a stop would start afresh. */
    if (!thread->running || (turns && turns == thread->turns_at_rest))
        return;
    if (!sampler->stopper)
        sampler->stopper = tc_stopper_new(sampler->launched ? sampler->program : 0);
    thread->stop = tc_stop_begin(sampler->stopper, thread->id, beacon_of(sampler, thread));
}

static void collect_stop(TcSampler *sampler, TcThread *thread)
{
    TcStopSample sample;
    TcStopState state = tc_stop_collect(sampler->stopper, thread->stop, &sample);
    if (state >= TC_STOP_TAKEN)
        thread->stop = NULL;
    if (state == TC_STOP_REFUSED)
        note_refusal(sampler, thread, thread->perf_error == ENOBUFS ? ENOBUFS : 0);
    if (state != TC_STOP_TAKEN)
        return;
    guint64 spent = sample.cpu && sampler->sampling.rate ? sample.cpu - MIN(sample.cpu, thread->cpu)
                                                         : 1000 * (guint64)sampler->interval;
    thread->cpu = sample.cpu;
    thread->turns_at_rest = sample.turns;
    g_atomic_int_set(&sampler->by_ptrace, TRUE);
    sampler->snapshot = sample.snapshot;
    sampler->snapshot.kernel_nanoseconds = sampler->snapshot.unseen_nanoseconds = 0;
    TcStackRoot root;
    if (root_for(sampler, thread, beacon_of(sampler, thread), sample.open, &root))
        keep_sample(sampler, thread, &root, spent);
}

static void sample_wait(TcSampler *sampler, TcThread *thread, guint64 nanoseconds)
{
    TcStackRoot root;
    guint64 cpu = tc_thread_cpu(thread, NULL);
    if (!thread->wait_stack || !cpu || cpu != thread->cpu_at_wait) {
        enum trace_wait kind;
        if (!tc_wait_read(thread, &sampler->snapshot, &kind))
            return;
        if (!thread->wait_stack)
            thread->wait_stack = g_array_new(FALSE, FALSE, sizeof(TcStackFrame));
        unwind(sampler, thread, thread->wait_stack);
        thread->wait_kind = kind;
        thread->cpu_at_wait = cpu;
    }
    if (find_root(sampler, thread, &root))
        tc_stack_writer_add_wait(sampler->writer, &root, thread->wait_stack, thread->wait_kind,
                                 nanoseconds);
}

static void open_perf(TcSampler *sampler, TcThread *thread)
{
    thread->perf = tc_perf_open(thread->id, 1000 * (guint64)sampler->interval, sampler->ring_bytes);
    thread->perf_error = thread->perf ? 0 : errno;
}

/* Makes room for more threads under the limit on locked memory. */
static void shrink_rings(TcSampler *sampler, const GPtrArray *threads)
{
    sampler->ring_bytes /= 2;
    for (guint i = 0; i < threads->len; i++) {
        TcThread *thread = threads->pdata[i];
        if (!thread->perf)
            continue;
        drain(sampler, thread);
        tc_perf_close(thread->perf);
        open_perf(sampler, thread);
        thread->cpu = tc_thread_cpu(thread, NULL);
    }
}

static void meet(TcSampler *sampler, const GPtrArray *threads, TcThread *thread)
{
    if (thread->tried_perf || (!is_followed(sampler, thread) && !beacon_of(sampler, thread)))
        return;
    thread->tried_perf = TRUE;
    /* What it used before it was noticed counts too, unless that may have been during a pause. */
    if (!sampler->launched || __atomic_load_n(&sampler->page->issued, __ATOMIC_RELAXED))
        thread->cpu = tc_thread_cpu(thread, NULL);
    if (sampler->sampling.method == TC_SAMPLE_BY_PTRACE)
        return;
    open_perf(sampler, thread);
    while (thread->perf_error == ENOBUFS && sampler->ring_bytes > TC_PERF_SMALL_RING) {
        shrink_rings(sampler, threads);
        open_perf(sampler, thread);
    }
    if (thread->perf)
        g_atomic_int_set(&sampler->by_perf, TRUE);
    else if (sampler->sampling.method == TC_SAMPLE_BY_PERF)
        note_refusal(sampler, thread, thread->perf_error);
}

static void tick(TcSampler *sampler, const GPtrArray *threads, gint64 now)
{
    gboolean surveying = sampler->sampling.rate > 0, collecting = FALSE;
    guint64 waited = now - sampler->last_wait_look >= WAIT_INTERVAL
                         ? 1000 * (guint64)(now - sampler->last_wait_look)
                         : 0;
    guint running = 0;
    for (guint i = threads->len; i-- > 0;) {
        TcThread *thread = threads->pdata[i];
        meet(sampler, threads, thread);
        if (thread->stop)
            collect_stop(sampler, thread);
        gboolean stops =
            thread->tried_perf && !thread->perf && sampler->sampling.method != TC_SAMPLE_BY_PERF;
        if (!waited && thread->name[0] && !(stops && (thread->running || i < ALWAYS_WATCHED)))
            continue;
        if (!tc_thread_look(thread)) {
            drain(sampler, thread);
            if (!thread->stop)
                tc_census_forget(sampler->census, i);
            continue;
        }
        if (stops && !thread->stop)
            begin_stop(sampler, thread);
        if (!is_followed(sampler, thread) || !waited || is_paused(sampler, thread->process))
            continue;
        collecting = surveying;
        running += thread->running;
        if (!thread->running)
            sample_wait(sampler, thread, waited);
    }
    if (collecting)
        tc_stack_writer_add_activity(sampler->writer, running, waited,
                                     1000 * (guint64)(now - sampler->started));
    if (waited)
        sampler->last_wait_look = now;
}

static void slow_down(TcSampler *sampler, const GPtrArray *threads)
{
    sampler->interval = LATER_SITE_INTERVAL;
    for (guint i = 0; i < threads->len; i++)
        if (((TcThread *)threads->pdata[i])->perf)
            tc_perf_set_period(((TcThread *)threads->pdata[i])->perf,
                               1000 * (guint64)LATER_SITE_INTERVAL);
}

static void drain_until(TcSampler *sampler, const GPtrArray *threads, gint64 until)
{
    g_autofree struct pollfd *sources = g_new(struct pollfd, threads->len + 1);
    for (guint i = 0; i < threads->len; i++) {
        const TcThread *thread = threads->pdata[i];
        sources[i] = (struct pollfd){.fd = thread->perf ? tc_perf_descriptor(thread->perf) : -1,
                                     .events = POLLIN};
    }
    gint64 left = until - g_get_monotonic_time();
    do {
        left = MAX(left, 0);
        ppoll(sources, threads->len,
              &(struct timespec){left / G_USEC_PER_SEC, left % G_USEC_PER_SEC * 1000}, NULL);
        for (guint i = 0; i < threads->len; i++) {
            drain(sampler, threads->pdata[i]);
            if (sources[i].revents & ~POLLIN)
                sources[i].fd = -1;
        }
    } while ((left = until - g_get_monotonic_time()) > 0);
}

static gpointer run(gpointer data)
{
    TcSampler *sampler = data;
    prctl(PR_SET_TIMERSLACK, 1000);
    sampler->census = tc_census_new(sampler->program, sampler->launched);
    for (gint64 next = g_get_monotonic_time(); !g_atomic_int_get(&sampler->stopping);) {
        const GPtrArray *threads = tc_census_update(sampler->census);
        gint64 now = g_get_monotonic_time();
        tick(sampler, threads, now);
        if (!sampler->sampling.rate && sampler->samples >= FIRST_SITE_SAMPLES &&
            sampler->interval != LATER_SITE_INTERVAL)
            slow_down(sampler, threads);
        /* Uneven, so as not to keep step with a loop. */
        next = MAX(next, now - sampler->interval) +
               (gint64)(g_rand_double_range(sampler->random, 0.5, 1.5) *
                        (double)MIN(sampler->interval, WAIT_INTERVAL * 10));
        drain_until(sampler, threads, next);
    }
    g_clear_pointer(&sampler->stopper, tc_stopper_free);
    tc_census_free(sampler->census);
    return NULL;
}

/* The machine's first perf event takes the kernel some 20 ms, in which the program would run
 * unseen. For a second after that, others open at once. */
void tc_sampler_prepare(TcSampling sampling)
{
    const guint64 second = 1000 * (guint64)G_USEC_PER_SEC;
    TcPerf *own = sampling.method == TC_SAMPLE_BY_PTRACE ? NULL : tc_perf_open(0, second, 0);
    g_clear_pointer(&own, tc_perf_close);
}

TcSampler *tc_sampler_start(TcSampling sampling, GPid program, gboolean launched,
                            const char *directory, struct control_page *page)
{
    TcSampler *sampler = g_new0(TcSampler, 1);
    sampler->sampling = sampling;
    sampler->program = program;
    sampler->launched = launched;
    sampler->page = page;
    sampler->writer = tc_stack_writer_new(directory);
    sampler->frames = g_array_new(FALSE, FALSE, sizeof(TcStackFrame));
    sampler->ring_bytes = TC_PERF_LARGE_RING;
    sampler->random = g_rand_new();
    sampler->pause = CONTROL_PAUSE_INIT;
    sampler->interval = sampling.rate ? G_USEC_PER_SEC / sampling.rate : FIRST_SITE_INTERVAL;
    sampler->started = sampler->last_wait_look = g_get_monotonic_time();
    sampler->thread = g_thread_try_new("sampler", run, sampler, NULL);
    return sampler;
}

void tc_sampler_report(TcSampler *sampler, TcManifest *manifest)
{
    manifest->sample_rate = sampler->sampling.rate;
    manifest->by_perf = g_atomic_int_get(&sampler->by_perf);
    manifest->by_ptrace = g_atomic_int_get(&sampler->by_ptrace);
    manifest->kernel_unseen = g_atomic_int_get(&sampler->kernel_unseen);
    manifest->lost_samples = g_atomic_int_get(&sampler->lost);
    if (!manifest->refusal && g_atomic_pointer_get(&sampler->cause)) {
        manifest->refusal = g_strdup(sampler->cause);
        manifest->refusal_remedy = g_strdup(sampler->remedy);
    }
}

void tc_sampler_stop(TcSampler *sampler, TcManifest *manifest)
{
    g_atomic_int_set(&sampler->stopping, TRUE);
    if (sampler->thread)
        g_thread_join(sampler->thread);
    tc_sampler_report(sampler, manifest);
    tc_stack_writer_free(sampler->writer);
    g_array_unref(sampler->frames);
    g_rand_free(sampler->random);
    g_free(sampler->cause);
    g_free(sampler->remedy);
    g_free(sampler);
}
