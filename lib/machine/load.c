#include "lib/machine/load.h"

#include <math.h>
#include <sched.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

enum {
    LINE_BYTES = 64,
    STRIDE_BYTES = 32 << 10, /* between looks at the clock */
    HUGE_PAGE_BYTES = 2 << 20,
    CACHES_IN_BUFFER = 4,
    LEAST_BUFFER_BYTES = 64 << 20,
    SHARE_OF_MEMORY = 8,
    SPARE_BUFFERS = 2, /* room for a program to grow in before the load can be freed */
};

/* No stride takes this long unless its thread is off its processor. */
static const double longest_stride = 100e-6;

typedef struct {
    TcLoad *load;
    GThread *thread;
    guint8 *memory;
    gsize position;
    guint index, processor, bound_to;
    double rate;
    char apart[2 * LINE_BYTES]; /* from the next thread's */
} Streamer;

struct TcLoad {
    guint8 *mapping;
    gsize mapped_bytes, bytes_each;
    Streamer *streamers;
    guint count, ready;
    GMutex mutex;
    GCond roused;
    gboolean closing;
    double until;
    guint round, finished;
    guint32 echo;
};

double tc_seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void bind_streamer(Streamer *streamer)
{
    cpu_set_t only;
    guint processor = g_atomic_int_get(&streamer->processor);
    if (streamer->bound_to == processor + 1)
        return;
    CPU_ZERO(&only);
    CPU_SET(processor, &only);
    sched_setaffinity(0, sizeof only, &only);
    streamer->bound_to = processor + 1;
}

/* Not instrumented, so that a checked build measures the same machine. */
__attribute__((no_sanitize("address", "undefined"))) static void stream_stride(guint8 *memory)
{
    /* Three lines read for one written, as in most loops that stream. */
    const gsize line = LINE_BYTES / sizeof(guint64);
    volatile guint64 *words = (volatile guint64 *)memory;
    for (gsize at = 0; at < STRIDE_BYTES / sizeof *words; at += 4 * line)
        words[at] = words[at + line] + words[at + 2 * line] + words[at + 3 * line];
}

static void stream_until(Streamer *streamer, double until)
{
    double start = tc_seconds_now(), now = start, bytes = 0, lost = 0;
    do {
        stream_stride(streamer->memory + streamer->position);
        streamer->position = (streamer->position + STRIDE_BYTES) % streamer->load->bytes_each;
        bytes += STRIDE_BYTES;
        double before = now;
        now = tc_seconds_now();
        lost += now - before > longest_stride ? now - before : 0;
    } while (now < until);
    streamer->rate = start < until && lost < (now - start) / 10 ? bytes / (now - start - lost) : 0;
}

/* Each thread touches its own memory first, which places it on its own node. */
static void settle_in(Streamer *streamer)
{
    bind_streamer(streamer);
    memset(streamer->memory, 1, streamer->load->bytes_each);
}

static gpointer serve(gpointer data)
{
    Streamer *streamer = data;
    TcLoad *load = streamer->load;
    settle_in(streamer);
    g_atomic_int_inc(&load->finished);
    for (guint served = 0;;) {
        g_mutex_lock(&load->mutex);
        while (streamer->index >= load->ready && !load->closing)
            g_cond_wait(&load->roused, &load->mutex);
        gboolean closing = load->closing;
        g_mutex_unlock(&load->mutex);
        if (closing)
            return NULL;
        while (streamer->index < (guint)g_atomic_int_get(&load->ready)) {
            bind_streamer(streamer);
            if (streamer->index == 1 && g_atomic_int_get(&load->echo))
                __atomic_store_n(&load->echo, 0, __ATOMIC_RELAXED);
            guint round =
                g_atomic_int_get(&load->round); /* its remainder says how many take part */
            if (round == served || streamer->index >= round % (load->count + 1))
                continue;
            served = round;
            stream_until(streamer, load->until);
            g_atomic_int_inc(&load->finished);
        }
    }
}

static void await(TcLoad *load, guint others)
{
    while ((guint)g_atomic_int_get(&load->finished) < others)
        sched_yield();
    g_atomic_int_set(&load->finished, 0);
}

/* Together they outgrow the caches. */
static guint64 bytes_for_each(const TcTopology *topology, guint threads)
{
    guint64 reachable = MIN(topology->cache_bytes, threads * topology->near_cache_bytes);
    guint64 each = MAX(CACHES_IN_BUFFER * reachable, LEAST_BUFFER_BYTES) / threads;
    each = MAX(each, CACHES_IN_BUFFER * topology->near_cache_bytes / MIN(threads, 2));
    return (each / HUGE_PAGE_BYTES + 1) * HUGE_PAGE_BYTES;
}

gboolean tc_load_fits(const TcTopology *topology, guint threads, guint loads)
{
    g_autoptr(TcCgroup) cgroup = tc_cgroup_new("/");
    guint64 bytes = (bytes_for_each(topology, threads) * threads + HUGE_PAGE_BYTES) * loads;
    return bytes <= topology->memory_bytes / SHARE_OF_MEMORY &&
           tc_cgroup_has_room(cgroup, (1 + SPARE_BUFFERS) * bytes);
}

gboolean tc_load_is_in_the_way(const TcLoad *load, const TcCgroup *cgroup)
{
    return !tc_cgroup_has_room(cgroup, SPARE_BUFFERS * (guint64)load->mapped_bytes);
}

TcLoad *tc_load_new(const TcTopology *topology, const guint *processors, guint threads)
{
    guint64 each = bytes_for_each(topology, threads);
    gsize bytes = each * threads + HUGE_PAGE_BYTES;
    guint8 *mapping = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    madvise(mapping, bytes, MADV_HUGEPAGE);

    TcLoad *load = g_new(TcLoad, 1);
    *load = (TcLoad){.mapping = mapping,
                     .mapped_bytes = bytes,
                     .bytes_each = each,
                     .streamers = g_new(Streamer, threads),
                     .count = threads,
                     .ready = 1};
    g_mutex_init(&load->mutex);
    g_cond_init(&load->roused);
    guint8 *aligned = mapping + (HUGE_PAGE_BYTES - (guintptr)mapping % HUGE_PAGE_BYTES);
    for (guint i = 0; i < threads; i++) {
        load->streamers[i] = (Streamer){
            .load = load, .memory = aligned + i * each, .index = i, .processor = processors[i]};
        if (i)
            load->streamers[i].thread = g_thread_new("load", serve, &load->streamers[i]);
    }
    settle_in(load->streamers);
    await(load, threads - 1);
    return load;
}

void tc_load_rouse(TcLoad *load, const guint *processors, guint threads)
{
    for (guint i = 0; i < threads; i++)
        g_atomic_int_set(&load->streamers[i].processor, processors[i]);
    g_mutex_lock(&load->mutex);
    g_atomic_int_set(&load->ready, threads);
    g_cond_broadcast(&load->roused);
    g_mutex_unlock(&load->mutex);
    bind_streamer(load->streamers);
}

double tc_load_run(TcLoad *load, double seconds)
{
    guint rounds = load->round / (load->count + 1) + 1;
    load->until = tc_seconds_now() + seconds;
    g_atomic_int_set(&load->round, rounds * (load->count + 1) + load->ready);
    stream_until(load->streamers, load->until);
    await(load, load->ready - 1);
    double total = 0;
    for (guint i = 0; i < load->ready; i++) {
        if (load->streamers[i].rate <= 0)
            return 0;
        total += load->streamers[i].rate;
    }
    return total;
}

double tc_round_trip(guint32 *echo)
{
    enum { TRIPS = 16, PATIENCE = 20000 };
    double start = tc_seconds_now();
    for (int trip = 0; trip < TRIPS; trip++) {
        __atomic_store_n(echo, 1, __ATOMIC_RELAXED);
        for (int look = 0; __atomic_load_n(echo, __ATOMIC_RELAXED); look++)
            if (look == PATIENCE)
                return INFINITY;
    }
    return (tc_seconds_now() - start) / TRIPS;
}

double tc_load_round_trip(TcLoad *load)
{
    return tc_round_trip(&load->echo);
}

void tc_load_free(TcLoad *load)
{
    g_mutex_lock(&load->mutex);
    load->closing = TRUE;
    g_atomic_int_set(&load->ready, 0);
    g_cond_broadcast(&load->roused);
    g_mutex_unlock(&load->mutex);
    for (guint i = 1; i < load->count; i++)
        g_thread_join(load->streamers[i].thread);
    munmap(load->mapping, load->mapped_bytes);
    g_mutex_clear(&load->mutex);
    g_cond_clear(&load->roused);
    g_free(load->streamers);
    g_free(load);
}
