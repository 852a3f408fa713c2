#include "lib/model/locks.h"

#include <math.h>

guint tc_locks_index(const TcTaskTree *tree, guint32 **indices)
{
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    *indices = g_new(guint32, tree->locks->len + 1);
    for (guint i = 0; i < tree->locks->len; i++) {
        guint32 lock = tc_tree_lock(tree, i)->lock;
        gpointer index;
        if (!g_hash_table_lookup_extended(known, GUINT_TO_POINTER(lock), NULL, &index)) {
            index = GUINT_TO_POINTER(g_hash_table_size(known));
            g_hash_table_insert(known, GUINT_TO_POINTER(lock), index);
        }
        (*indices)[i] = lock == TRACE_SCATTERED_LOCK ? lock : GPOINTER_TO_UINT(index);
    }
    return g_hash_table_size(known);
}

void tc_lock_uses_add(TcLockUses *uses, TcLockUse use)
{
    TcLockUse *least = NULL;
    for (TcLockUse *known = uses->uses; known < uses->uses + uses->count; known++) {
        if (known->lock == use.lock) {
            known->held += use.held;
            known->acquisitions += use.acquisitions;
            return;
        }
        if (known->lock != TRACE_SCATTERED_LOCK && (!least || known->held < least->held))
            least = known;
    }
    /* The last place is kept for the locks that find none. */
    if (!least || uses->count < TC_STEP_LOCKS - 1 || use.lock == TRACE_SCATTERED_LOCK) {
        uses->uses[uses->count++] = use;
        return;
    }
    TcLockUse displaced = *least;
    *least = use;
    displaced.lock = TRACE_SCATTERED_LOCK;
    tc_lock_uses_add(uses, displaced);
}

/* How far into its span a use is best held, from 0 to 1. Locks that are taken somewhere in the same
 * stretch go one after another, as far as they fit: overlapping holds would count as nested. */
static double place_in_span(const TcLockUses *uses, const TcLockUse *use, double span)
{
    double before = 0, after = 0, room = span - use->held;
    for (const TcLockUse *other = uses->uses; other < uses->uses + uses->count; other++)
        if (other != use && other->first < use->last && use->first < other->last)
            *(other < use ? &before : &after) += other->held;
    double slack = fmax(room - before - after, 0), all = before + slack + after;
    return all > 0 ? (before + slack / 2) / all : 0;
}

guint tc_holds_plan(const TcLockUses *uses, double seconds, double tasks, guint most, TcHold *holds)
{
    guint count = 0;
    most = CLAMP(most, 1, TC_STEP_HOLDS / MAX(uses->count, 1));
    for (const TcLockUse *use = uses->uses; use < uses->uses + uses->count; use++) {
        guint events = (guint)CLAMP(round(use->acquisitions / fmax(tasks, 1)), 1, most);
        double held = fmin(use->held, seconds);
        double span = fmax(held, (use->last - use->first) * seconds);
        double from = fmin(use->first * seconds, seconds - span);
        double lead = (span - held) * place_in_span(uses, use, span);
        for (guint i = 0; i < events; i++) {
            TcHold hold = {.start = from + (i * span + lead) / events,
                           .seconds = held / events,
                           .acquisitions = use->acquisitions / events,
                           .lock = use->lock};
            guint at = count++;
            for (; at && holds[at - 1].start > hold.start; at--)
                holds[at] = holds[at - 1];
            holds[at] = hold;
        }
    }
    return count;
}

/* The threads queued for a lock go on before they learn of its holder's delays, and may then meet
 * the same delay. Each stretch of time is added once, or delays would feed on each other. */
static void stall(TcLock *lock, double from, double to)
{
    lock->free_at += fmax(to - fmax(from, lock->stalled_until), 0);
    lock->stalled_until = fmax(lock->stalled_until, to);
}

void tc_hold_take(TcLock *locks, const TcHold *holds, guint index, guint thread,
                  const TcReplay *replay, double *now, TcOutcome *outcome)
{
    const TcHold *hold = &holds[index];
    double cost = hold->acquisitions * replay->costs.lock, wait = 0;
    if (hold->lock != TRACE_SCATTERED_LOCK && !replay->locks_never_wait) {
        TcLock *lock = &locks[hold->lock];
        wait = fmax(lock->free_at - *now, 0);
        if (lock->holder && lock->holder != thread + 1)
            wait += hold->acquisitions * replay->costs.handover;
        lock->holder = thread + 1;
        lock->free_at = *now + wait + cost + hold->seconds;
    }
    /* A lock that this thread holds meanwhile stays taken for that much longer. */
    for (guint i = 0; i < index && !replay->locks_never_wait; i++)
        if (holds[i].lock != TRACE_SCATTERED_LOCK && holds[i].lock != hold->lock &&
            holds[i].start + holds[i].seconds >= hold->start + hold->seconds)
            stall(&locks[holds[i].lock], *now, *now + wait + cost);
    *now += wait + cost;
    outcome->losses[TC_LOSS_LOCKS] += wait + cost;
}
