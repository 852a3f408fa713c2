#include "lib/model/chunk_dispatch.h"

#include "lib/model/cyclic.h"
#include "lib/model/resonance.h"

#include <math.h>

enum {
    /* A group of chunks is at most this fraction of a thread's share of what is left. */
    GROUPS_PER_SHARE = 8,
    /* A long static,c loop with locks is replayed in this many stretches, or in fewer if its
     * threads would together take more steps than a static loop's do. */
    CYCLIC_STRETCHES = 256,
    CYCLIC_STEPS = 256 * CYCLIC_STRETCHES,
    LIBOMP_SMALL_REMAINDER = 7, /* a thief takes one chunk of this many or fewer, else a quarter */
};

typedef struct {
    guint64 next, end; /* its own chunks, or stretches */
    guint victim;
} ThreadShare;

struct TcChunkDispatch {
    const TcLoopCosts *loop;
    const TcReplay *replay;
    gboolean (*next_chunk)(TcChunkDispatch *, guint, TcDispatchedChunk *);
    guint threads;
    guint64 chunk, chunks;
    guint64 next;        /* from the shared counter: a chunk, or for guided a task */
    guint64 chunks_left; /* in all shares */
    double seconds_left;
    gboolean exact;
    ThreadShare *shares;
    double *cyclic_seconds;
};

static guint64 divide_up(guint64 number, guint64 by)
{
    return (number + by - 1) / by;
}

static guint64 even_start(guint64 count, guint parts, guint part)
{
    return part * (count / parts) + MIN(part, count % parts);
}

static void set_chunks(const TcChunkDispatch *dispatch, guint64 first, guint64 count,
                       TcDispatchedChunk *given)
{
    given->first = first * dispatch->chunk;
    given->end = MIN((first + count) * dispatch->chunk, dispatch->loop->tasks);
}

static gboolean next_static(TcChunkDispatch *dispatch, guint thread, TcDispatchedChunk *given)
{
    given->first = even_start(dispatch->loop->tasks, dispatch->threads, thread);
    given->end = even_start(dispatch->loop->tasks, dispatch->threads, thread + 1);
    return !dispatch->shares[thread].next++ && given->first < given->end;
}

static gboolean next_cyclic(TcChunkDispatch *dispatch, guint thread, TcDispatchedChunk *given)
{
    guint64 chunk = dispatch->shares[thread].next++ * dispatch->threads + thread;
    set_chunks(dispatch, chunk, 1, given);
    return chunk < dispatch->chunks;
}

static gboolean next_cyclic_share(TcChunkDispatch *dispatch, guint thread, TcDispatchedChunk *given)
{
    const TcLoopCosts *loop = dispatch->loop;
    guint stretches =
        loop->locks ? CLAMP(MIN(loop->tasks, CYCLIC_STEPS) / dispatch->threads, 1, CYCLIC_STRETCHES)
                    : 1;
    guint stretch = (guint)dispatch->shares[thread].next++;
    given->first = even_start(loop->tasks, stretches, stretch);
    given->end = even_start(loop->tasks, stretches, stretch + 1);
    given->share =
        loop->task_seconds > 0 ? dispatch->cyclic_seconds[thread] / loop->task_seconds : 0;
    return stretch < stretches;
}

/* Deals as many of the `available` chunks from `first` as can go together without changing how the
 * loop ends, and returns how many. */
static guint64 next_group(TcChunkDispatch *dispatch, guint64 first, guint64 available,
                          TcDispatchedChunk *given)
{
    guint parts = dispatch->threads * GROUPS_PER_SHARE;
    guint64 count = dispatch->exact ? 1 : CLAMP(dispatch->chunks_left / parts, 1, available);
    set_chunks(dispatch, first, count, given);
    while (!dispatch->exact) {
        double seconds = tc_loop_costs_seconds(dispatch->loop, given->first, given->end);
        if (count == 1 ||
            seconds <= fmax(dispatch->seconds_left / parts, 1e-12 * dispatch->loop->task_seconds)) {
            dispatch->seconds_left -= seconds;
            break;
        }
        set_chunks(dispatch, first, count /= 2, given);
    }
    dispatch->chunks_left -= count;
    return count;
}

static gboolean next_dynamic(TcChunkDispatch *dispatch, guint thread, TcDispatchedChunk *given)
{
    (void)thread;
    if (!dispatch->chunks_left)
        return FALSE;
    guint64 count = next_group(dispatch, dispatch->next, dispatch->chunks_left, given);
    dispatch->next += count;
    given->cost = (double)count * dispatch->replay->costs.chunk;
    given->shared = (double)count * dispatch->replay->costs.shared_chunk;
    return TRUE;
}

static gboolean next_stealing(TcChunkDispatch *dispatch, guint thread, TcDispatchedChunk *given)
{
    ThreadShare *share = &dispatch->shares[thread];
    if (!dispatch->chunks_left)
        return FALSE;
    while (share->next == share->end) {
        ThreadShare *victim = &dispatch->shares[share->victim];
        guint64 left = victim->end - victim->next;
        if (!left) {
            share->victim = (share->victim + 1) % dispatch->threads;
            continue;
        }
        share->end = victim->end;
        share->next = victim->end -= left > LIBOMP_SMALL_REMAINDER ? left / 4 : 1;
        given->cost = dispatch->replay->costs.shared_task;
    }
    guint64 count = next_group(dispatch, share->next, share->end - share->next, given);
    share->next += count;
    given->cost += (double)count * dispatch->replay->costs.own_chunk;
    return TRUE;
}

static gboolean next_guided(TcChunkDispatch *dispatch, guint thread, TcDispatchedChunk *given)
{
    (void)thread;
    guint64 left = dispatch->loop->tasks - dispatch->next, halves = 2 * (guint64)dispatch->threads,
            size;
    if (dispatch->replay->runtime == TC_LIBGOMP)
        size = MAX(dispatch->chunk, divide_up(left, dispatch->threads));
    else
        size = left >= halves * (dispatch->chunk + 1) ? left / halves : dispatch->chunk;
    given->first = dispatch->next;
    given->end = dispatch->next += MIN(size, left);
    given->cost = dispatch->replay->costs.chunk;
    given->shared = dispatch->replay->costs.shared_chunk;
    return left > 0;
}

/* Chunk by chunk, merged tasks pass for equal, so that will not do where they resonate. It needs
 * chunks to come round several times. */
static void choose_cyclic(TcChunkDispatch *dispatch)
{
    const TcLoopCosts *loop = dispatch->loop;
    double *seconds = dispatch->cyclic_seconds = g_new0(double, dispatch->threads);
    gboolean resonates = dispatch->chunks >= (guint64)GROUPS_PER_SHARE * dispatch->threads &&
                         tc_resonance_add(loop->resonance, dispatch->threads, dispatch->chunk,
                                          dispatch->replay->is_best_case, seconds);
    dispatch->next_chunk = dispatch->exact && !resonates ? next_cyclic : next_cyclic_share;
    if (dispatch->next_chunk == next_cyclic_share)
        tc_cyclic_work(loop, dispatch->threads, dispatch->chunk, seconds);
}

TcChunkDispatch *tc_chunk_dispatch_new(const TcLoopCosts *loop, const TcReplay *replay)
{
    TcSchedule schedule = replay->schedule;
    guint threads = replay->costs.threads;
    guint64 chunk = MAX(schedule.chunk, 1), chunks = divide_up(loop->tasks, chunk);
    TcChunkDispatch *dispatch = g_new(TcChunkDispatch, 1);
    *dispatch =
        (TcChunkDispatch){.loop = loop,
                          .replay = replay,
                          .threads = threads,
                          .chunk = chunk,
                          .chunks = chunks,
                          .chunks_left = chunks,
                          .seconds_left = loop->task_seconds,
                          .exact = chunks <= MAX(replay->exact_steps, GROUPS_PER_SHARE * threads),
                          .shares = g_new0(ThreadShare, threads)};
    if (schedule.kind == TC_GUIDED) {
        dispatch->next_chunk = next_guided;
    } else if (schedule.kind == TC_STATIC && !schedule.chunk) {
        dispatch->next_chunk = next_static;
    } else if (schedule.kind == TC_STATIC) {
        choose_cyclic(dispatch);
    } else if (replay->runtime == TC_LIBOMP && !replay->built_by_gcc && !schedule.monotonic &&
               chunks >= threads) {
        dispatch->next_chunk = next_stealing;
        for (guint i = 0; i < threads; i++)
            dispatch->shares[i] =
                (ThreadShare){even_start(chunks, threads, i), even_start(chunks, threads, i + 1),
                              (i + 1) % threads};
    } else {
        dispatch->next_chunk = next_dynamic;
    }
    return dispatch;
}

void tc_chunk_dispatch_free(TcChunkDispatch *dispatch)
{
    g_free(dispatch->shares);
    g_free(dispatch->cyclic_seconds);
    g_free(dispatch);
}

gboolean tc_chunk_dispatch_next(TcChunkDispatch *dispatch, guint thread, TcDispatchedChunk *given)
{
    *given = (TcDispatchedChunk){.share = 1};
    return dispatch->next_chunk(dispatch, thread, given);
}
