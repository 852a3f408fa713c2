#include "lib/model/locks.h"

#include <math.h>

static gboolean names_all_its_locks(const TcTaskTree *tree, const TcItem *item)
{
    for (guint i = 0; i < item->lock_count; i++)
        if (tc_tree_lock(tree, item->first_lock + i)->lock == TRACE_SCATTERED_LOCK)
            return FALSE;
    return item->lock_count > 0;
}

/* Items with few locks show which locks there are. Those that another item had no room to name are
 * taken to be any of them. With no such item, they are taken to be always free. */
static void place_scattered(const TcTaskTree *tree, guint32 *indices, guint count)
{
    gboolean known = FALSE;
    for (guint i = 0; i < tree->items->len && !known; i++)
        known = names_all_its_locks(tree, tc_tree_item(tree, i));
    for (guint i = 0; known && i < tree->locks->len; i++)
        if (indices[i] == TRACE_SCATTERED_LOCK)
            indices[i] = trace_check(i, 0) % count;
}

guint tc_locks_index(const TcTaskTree *tree, guint32 **indices)
{
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    *indices = g_new(guint32, tree->locks->len + 1);
    for (guint i = 0; i < tree->locks->len; i++) {
        gpointer lock = GUINT_TO_POINTER(tc_tree_lock(tree, i)->lock), index = lock;
        if (tc_tree_lock(tree, i)->lock != TRACE_SCATTERED_LOCK &&
            !g_hash_table_lookup_extended(known, lock, NULL, &index)) {
            index = GUINT_TO_POINTER(g_hash_table_size(known));
            g_hash_table_insert(known, lock, index);
        }
        (*indices)[i] = GPOINTER_TO_UINT(index);
    }
    guint count = g_hash_table_size(known);
    if (count)
        place_scattered(tree, *indices, count);
    return MAX(count, tree->locks->len > 0);
}

/* With no room left, the lock that is held least also stands for the newcomer. Over many steps that
 * evens out. */
void tc_lock_uses_add(TcLockUses *uses, TcLockUse use)
{
    TcLockUse *place = NULL;
    for (TcLockUse *known = uses->uses;
         known < uses->uses + uses->count && (!place || place->lock != use.lock); known++)
        if (!place || known->lock == use.lock || known->held < place->held)
            place = known;
    if (!place || (place->lock != use.lock && uses->count < TC_STEP_LOCKS)) {
        uses->uses[uses->count++] = use;
        return;
    }
    if (use.held > place->held)
        place->lock = use.lock;
    place->held += use.held;
    place->acquisitions += use.acquisitions;
}

/* How far into its span a use is best held, from 0 to 1. Locks that are taken somewhere in the same
 * stretch go one after another, as far as they fit. */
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

void tc_hold_take(TcLock *locks, const TcHold *hold, guint thread, const TcReplay *replay,
                  double *now, TcReplayOutcome *outcome)
{

    double cost = hold->acquisitions * replay->costs.lock, wait = 0;
    if (hold->lock != TRACE_SCATTERED_LOCK && !replay->locks_never_wait) {
        TcLock *lock = &locks[hold->lock];
        wait = fmax(lock->free_at - *now, 0);
        if (lock->holder && lock->holder != thread + 1)
            wait += hold->acquisitions * replay->costs.handover;
        lock->holder = thread + 1;
        lock->free_at = *now + wait + cost + hold->seconds;
    }
    *now += wait + cost;
    outcome->losses[TC_LOSS_LOCKS] += wait + cost;
}
