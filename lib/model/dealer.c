#include "lib/model/dealer.h"

#include "lib/model/cyclic.h"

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
} Hand;

struct TcDealer {
    const TcLoop *loop;
    const TcReplay *replay;
    gboolean (*deal)(TcDealer *, guint, TcDeal *);
    guint threads;
    guint64 chunk, chunks;
    guint64 next;        /* from the shared counter: a chunk, or for guided a task */
    guint64 chunks_left; /* in all hands */
    double seconds_left;
    gboolean exact;
    Hand *hands;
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

static void set_chunks(const TcDealer *dealer, guint64 first, guint64 count, TcDeal *deal)
{
    deal->first = first * dealer->chunk;
    deal->end = MIN((first + count) * dealer->chunk, dealer->loop->tasks);
}

static gboolean deal_static(TcDealer *dealer, guint thread, TcDeal *deal)
{
    deal->first = even_start(dealer->loop->tasks, dealer->threads, thread);
    deal->end = even_start(dealer->loop->tasks, dealer->threads, thread + 1);
    return !dealer->hands[thread].next++ && deal->first < deal->end;
}

static gboolean deal_cyclic(TcDealer *dealer, guint thread, TcDeal *deal)
{
    guint64 chunk = dealer->hands[thread].next++ * dealer->threads + thread;
    set_chunks(dealer, chunk, 1, deal);
    return chunk < dealer->chunks;
}

static gboolean deal_cyclic_share(TcDealer *dealer, guint thread, TcDeal *deal)
{
    const TcLoop *loop = dealer->loop;
    guint stretches =
        loop->locks ? CLAMP(MIN(loop->tasks, CYCLIC_STEPS) / dealer->threads, 1, CYCLIC_STRETCHES)
                    : 1;
    guint stretch = (guint)dealer->hands[thread].next++;
    deal->first = even_start(loop->tasks, stretches, stretch);
    deal->end = even_start(loop->tasks, stretches, stretch + 1);
    deal->share = loop->task_seconds > 0 ? dealer->cyclic_seconds[thread] / loop->task_seconds : 0;
    return stretch < stretches;
}

/* Deals as many of the `available` chunks from `first` as can go together without changing how the
 * loop ends, and returns how many. */
static guint64 deal_group(TcDealer *dealer, guint64 first, guint64 available, TcDeal *deal)
{
    guint parts = dealer->threads * GROUPS_PER_SHARE;
    guint64 count = dealer->exact ? 1 : CLAMP(dealer->chunks_left / parts, 1, available);
    set_chunks(dealer, first, count, deal);
    while (!dealer->exact) {
        double seconds = tc_loop_seconds(dealer->loop, deal->first, deal->end);
        if (count == 1 ||
            seconds <= fmax(dealer->seconds_left / parts, 1e-12 * dealer->loop->task_seconds)) {
            dealer->seconds_left -= seconds;
            break;
        }
        set_chunks(dealer, first, count /= 2, deal);
    }
    dealer->chunks_left -= count;
    return count;
}

static gboolean deal_dynamic(TcDealer *dealer, guint thread, TcDeal *deal)
{
    (void)thread;
    if (!dealer->chunks_left)
        return FALSE;
    guint64 count = deal_group(dealer, dealer->next, dealer->chunks_left, deal);
    dealer->next += count;
    deal->cost = (double)count * dealer->replay->costs.chunk;
    deal->shared = (double)count * dealer->replay->costs.shared_chunk;
    return TRUE;
}

static gboolean deal_stealing(TcDealer *dealer, guint thread, TcDeal *deal)
{
    Hand *hand = &dealer->hands[thread];
    if (!dealer->chunks_left)
        return FALSE;
    while (hand->next == hand->end) {
        Hand *victim = &dealer->hands[hand->victim];
        guint64 left = victim->end - victim->next;
        if (!left) {
            hand->victim = (hand->victim + 1) % dealer->threads;
            continue;
        }
        hand->end = victim->end;
        hand->next = victim->end -= left > LIBOMP_SMALL_REMAINDER ? left / 4 : 1;
        deal->cost = dealer->replay->costs.shared_task;
    }
    guint64 count = deal_group(dealer, hand->next, hand->end - hand->next, deal);
    hand->next += count;
    deal->cost += (double)count * dealer->replay->costs.own_chunk;
    return TRUE;
}

static gboolean deal_guided(TcDealer *dealer, guint thread, TcDeal *deal)
{
    (void)thread;
    guint64 left = dealer->loop->tasks - dealer->next, halves = 2 * (guint64)dealer->threads, size;
    if (dealer->replay->runtime == TC_LIBGOMP)
        size = MAX(dealer->chunk, divide_up(left, dealer->threads));
    else
        size = left >= halves * (dealer->chunk + 1) ? left / halves : dealer->chunk;
    deal->first = dealer->next;
    deal->end = dealer->next += MIN(size, left);
    deal->cost = dealer->replay->costs.chunk;
    deal->shared = dealer->replay->costs.shared_chunk;
    return left > 0;
}

TcDealer *tc_dealer_new(const TcLoop *loop, const TcReplay *replay)
{
    TcSchedule schedule = replay->schedule;
    guint threads = replay->costs.threads;
    guint64 chunk = MAX(schedule.chunk, 1), chunks = divide_up(loop->tasks, chunk);
    TcDealer *dealer = g_new(TcDealer, 1);
    *dealer = (TcDealer){.loop = loop,
                         .replay = replay,
                         .threads = threads,
                         .chunk = chunk,
                         .chunks = chunks,
                         .chunks_left = chunks,
                         .seconds_left = loop->task_seconds,
                         .exact = chunks <= MAX(replay->exact_steps, GROUPS_PER_SHARE * threads),
                         .hands = g_new0(Hand, threads)};
    if (schedule.kind == TC_GUIDED) {
        dealer->deal = deal_guided;
    } else if (schedule.kind == TC_STATIC && !schedule.chunk) {
        dealer->deal = deal_static;
    } else if (schedule.kind == TC_STATIC && dealer->exact) {
        dealer->deal = deal_cyclic;
    } else if (schedule.kind == TC_STATIC) {
        dealer->deal = deal_cyclic_share;
        dealer->cyclic_seconds = g_new(double, threads);
        tc_cyclic_work(loop, threads, chunk, dealer->cyclic_seconds);
    } else if (replay->runtime == TC_LIBOMP && !replay->built_by_gcc && !schedule.monotonic &&
               chunks >= threads) {
        dealer->deal = deal_stealing;
        for (guint i = 0; i < threads; i++)
            dealer->hands[i] = (Hand){even_start(chunks, threads, i),
                                      even_start(chunks, threads, i + 1), (i + 1) % threads};
    } else {
        dealer->deal = deal_dynamic;
    }
    return dealer;
}

void tc_dealer_free(TcDealer *dealer)
{
    g_free(dealer->hands);
    g_free(dealer->cyclic_seconds);
    g_free(dealer);
}

gboolean tc_dealer_next(TcDealer *dealer, guint thread, TcDeal *deal)
{
    *deal = (TcDeal){.share = 1};
    return dealer->deal(dealer, thread, deal);
}
