#include "lib/model/loop_locks.h"

/* The tasks of one item, up to the next stretch. The last one only marks the end. */
typedef struct {
    guint64 first;
    guint first_use;
    double held_before[TRACE_NESTINGS]; /* without the common locks */
} Stretch;

TcLoopLocks *tc_loop_locks_new(const TcTaskTree *tree)
{
    TcLoopLocks *locks = g_new(TcLoopLocks, 1);
    *locks = (TcLoopLocks){tc_lock_table_new(tree),
                           g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Stretch)), 1),
                           g_array_sized_new(FALSE, FALSE, sizeof(TcLockUse), tree->locks->len)};
    return locks;
}

void tc_loop_locks_free(TcLoopLocks *locks)
{
    tc_lock_table_free(locks->table);
    g_array_unref(locks->stretches);
    g_array_unref(locks->uses);
    g_free(locks);
}

/* A recursion takes the same few locks many times, so the first few are looked for again. */
static void add_use(GArray *uses, guint first, TcLockUse use)
{
    for (guint i = first; i < MIN(uses->len, first + TC_STEP_LOCKS); i++) {
        TcLockUse *known = &g_array_index(uses, TcLockUse, i);
        if (known->lock == use.lock && known->nesting == use.nesting) {
            known->held += use.held;
            known->acquisitions += use.acquisitions;
            return;
        }
    }
    g_array_append_val(uses, use);
}

void tc_loop_locks_append(TcLoopLocks *locks, const TcTaskTree *tree, const TcItem *top)
{
    Stretch next = g_array_index(locks->stretches, Stretch, locks->stretches->len - 1);
    g_autoptr(GPtrArray) pending = top->child_count ? g_ptr_array_new() : NULL;
    for (const TcItem *item = top; item;
         item = pending && pending->len ? g_ptr_array_steal_index(pending, pending->len - 1)
                                        : NULL) {
        for (guint i = item->first_lock; i < item->first_lock + item->lock_count; i++) {
            TcLockUse use = locks->table->uses[i];
            if (item != top) {
                use.first = 0;
                use.last = 1;
            }
            if (use.acquisitions > 0)
                add_use(locks->uses, next.first_use, use);
            next.held_before[use.nesting] += use.is_common ? 0 : use.held;
        }
        for (guint i = 0; i < item->child_count; i++) {
            const TcTraceNode *child = tc_tree_node(tree, item->first_child + i);
            for (guint k = 0; k < child->item_count; k++)
                g_ptr_array_add(pending, tc_tree_item(tree, child->first_item + k));
        }
    }
    next.first += top->count;
    next.first_use = locks->uses->len;
    g_array_append_val(locks->stretches, next);
}

static const Stretch *stretch_of(const TcLoopLocks *locks, guint64 task)
{
    const Stretch *stretch = (const Stretch *)locks->stretches->data;
    for (guint count = locks->stretches->len - 1; count > 1; count -= count / 2)
        stretch += stretch[count / 2].first <= task ? count / 2 : 0;
    return stretch;
}

static double share_before(const Stretch *stretch, guint64 task)
{
    return (double)(CLAMP(task, stretch->first, stretch[1].first) - stretch->first) /
           (double)(stretch[1].first - stretch->first);
}

void tc_loop_locks_uses(const TcLoopLocks *locks, guint64 first, guint64 end, TcLockUses *step)
{
    const Stretch *last = &g_array_index(locks->stretches, Stretch, locks->stretches->len - 1);
    step->count = step->is_mixed = 0;
    for (const Stretch *stretch = stretch_of(locks, first); stretch < last && stretch->first < end;
         stretch++)
        tc_lock_uses_add(step, &g_array_index(locks->uses, TcLockUse, stretch->first_use),
                         stretch[1].first_use - stretch->first_use, share_before(stretch, first),
                         share_before(stretch, end));
}

static double held_before(const Stretch *stretch, guint64 task, guint nesting)
{
    double before = stretch->held_before[nesting];
    return before + share_before(stretch, task) * (stretch[1].held_before[nesting] - before);
}

guint32 tc_loop_locks_pick(const TcLoopLocks *locks, guint64 first, guint64 end, guint nesting,
                           double place, double chance)
{
    const Stretch *stretch = stretch_of(locks, first), *last = stretch_of(locks, end - 1);
    double held = (1 - place) * held_before(stretch, first, nesting) +
                  place * held_before(last, end, nesting);
    for (gsize count = last - stretch + 1; count > 1; count -= count / 2)
        stretch += stretch[count / 2].held_before[nesting] <= held ? count / 2 : 0;
    return tc_lock_table_pick(locks->table,
                              &g_array_index(locks->uses, TcLockUse, stretch->first_use),
                              stretch[1].first_use - stretch->first_use, nesting, chance);
}
