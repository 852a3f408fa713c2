#include "lib/model/lock_table.h"

#include <math.h>

/* What the items show of one lock. A sighting is its time in one task, or in one item's samples. */
typedef struct {
    double seconds, squares; /* of its sightings */
    double scattered[TRACE_NESTINGS];
    double takers[TRACE_NESTINGS]; /* tasks that named it */
    guint common;                  /* a bit for each nesting */
    const TcItem *latest_item;
    double latest; /* the sighting in that item so far */
} Evidence;

typedef struct {
    double up_to; /* from 0 to 1 */
    guint32 lock;
} Share;

typedef struct {
    const TcTaskTree *tree;
    TcLockTable *table;
    GHashTable *numbers;
    GArray *evidence;
    double scattered[TRACE_NESTINGS];
} Builder;

static guint32 number_of(Builder *builder, guint32 lock)
{
    gpointer number;
    if (g_hash_table_lookup_extended(builder->numbers, GUINT_TO_POINTER(lock), NULL, &number))
        return GPOINTER_TO_UINT(number);
    guint32 next = builder->evidence->len;
    g_hash_table_insert(builder->numbers, GUINT_TO_POINTER(lock), GUINT_TO_POINTER(next));
    g_array_set_size(builder->evidence, next + 1);
    return next;
}

static Evidence *note_sighting(Builder *builder, const TcItem *item, guint32 number, double seconds,
                               double tasks)
{
    Evidence *evidence = &g_array_index(builder->evidence, Evidence, number);
    double before = evidence->latest_item == item ? evidence->latest : 0;
    evidence->seconds += seconds;
    evidence->squares += seconds * (seconds + 2 * before) / tasks;
    evidence->latest_item = item;
    evidence->latest = before + seconds / tasks;
    return evidence;
}

static void read_samples(Builder *builder, const TcItem *item, const TcLockUse *use)
{
    double each = use->held / TRACE_LOCK_SAMPLES;
    for (guint i = 0; i < TRACE_LOCK_SAMPLES; i++) {
        guint32 lock = g_array_index(builder->tree->lock_samples, guint32, use->first_sample + i);
        if (lock != TRACE_SCATTERED_LOCK)
            note_sighting(builder, item, number_of(builder, lock), each, 1)
                ->scattered[use->nesting] += each;
    }
    builder->scattered[use->nesting] += use->held;
}

/* Which locks a block had room to name is an accident. Were they replayed as they are, all of its
 * tasks would queue at those few. */
static void scatter(Builder *builder, TcLockUse *use, TcLockUse *scattered)
{
    g_array_index(builder->evidence, Evidence, use->lock).scattered[use->nesting] += use->held;
    builder->scattered[use->nesting] += use->held;
    scattered->held += use->held;
    scattered->acquisitions += use->acquisitions;
    use->held = use->acquisitions = 0;
}

static void read_item(Builder *builder, const TcItem *item)
{
    TcLockUse *first = builder->table->uses + item->first_lock;
    for (TcLockUse *use = first; use < first + item->lock_count; use++) {
        if (use->lock == TRACE_SCATTERED_LOCK) {
            read_samples(builder, item, use);
            continue;
        }
        double tasks = fmax(fmin(use->acquisitions, (double)item->count), 1);
        use->lock = number_of(builder, use->lock);
        note_sighting(builder, item, use->lock, use->held, tasks)->takers[use->nesting] += tasks;
    }
}

static void find_common_locks(Builder *builder, double tasks)
{
    guint found = 0;
    for (guint lock = 0; lock < builder->evidence->len; lock++) {
        Evidence *evidence = &g_array_index(builder->evidence, Evidence, lock);
        for (guint nesting = 0; nesting < TRACE_NESTINGS; nesting++)
            if (evidence->takers[nesting] > 0.6 * tasks && found++ < TC_COMMON_LOCKS)
                evidence->common |= 1 << nesting;
    }
}

static void settle_item(Builder *builder, const TcItem *item)
{
    TcLockUse *first = builder->table->uses + item->first_lock, *end = first + item->lock_count,
              *scattered[TRACE_NESTINGS] = {0};
    for (TcLockUse *use = first; use < end; use++)
        if (use->lock == TRACE_SCATTERED_LOCK)
            scattered[use->nesting] = use;
    for (TcLockUse *use = first; use < end; use++) {
        if (use->lock == TRACE_SCATTERED_LOCK)
            continue;
        use->is_common =
            g_array_index(builder->evidence, Evidence, use->lock).common >> use->nesting & 1;
        if (item->count > 1 && scattered[use->nesting] && !use->is_common)
            scatter(builder, use, scattered[use->nesting]);
    }
}

/* Two threads meet at a lock as often as the square of its share. Leaving out each sighting's
 * meeting with itself makes that an unbiased estimate, and 0 for a lock that was seen once. */
static double shared_part(const Evidence *evidence)
{
    double all = evidence->seconds * evidence->seconds;
    return all > evidence->squares * (1 + 1e-9) ? sqrt(1 - evidence->squares / all) : 0;
}

static void share_out(Builder *builder)
{
    TcLockTable *table = builder->table;
    double up_to[TRACE_NESTINGS] = {0};
    for (guint lock = 0; lock < table->count; lock++) {
        const Evidence *evidence = &g_array_index(builder->evidence, Evidence, lock);
        double part = shared_part(evidence), seconds = evidence->seconds;
        for (guint nesting = 0; nesting < TRACE_NESTINGS; nesting++) {
            double scattered = evidence->scattered[nesting];
            seconds -= scattered * (1 - part);
            if (scattered * part <= 0)
                continue;
            up_to[nesting] += scattered * part / builder->scattered[nesting];
            g_array_append_val(table->scattered[nesting], ((Share){up_to[nesting], lock}));
        }
        table->busiest_seconds = fmax(table->busiest_seconds, seconds);
    }
}

TcLockTable *tc_lock_table_new(const TcTaskTree *tree)
{
    TcLockTable *table = g_new0(TcLockTable, 1);
    for (guint nesting = 0; nesting < TRACE_NESTINGS; nesting++)
        table->scattered[nesting] = g_array_new(FALSE, FALSE, sizeof(Share));
    if (!tree->locks->len)
        return table;
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) evidence = g_array_new(FALSE, TRUE, sizeof(Evidence));
    Builder builder = {.tree = tree, .table = table, .numbers = numbers, .evidence = evidence};
    table->uses = g_memdup2(tree->locks->data, tree->locks->len * sizeof *table->uses);
    double tasks = 0;
    for (guint i = 0; i < tree->items->len; i++) {
        read_item(&builder, tc_tree_item(tree, i));
        tasks += (double)tc_tree_item(tree, i)->count;
    }
    find_common_locks(&builder, tasks);
    for (guint i = 0; i < tree->items->len; i++)
        settle_item(&builder, tc_tree_item(tree, i));
    table->count = evidence->len;
    share_out(&builder);
    table->count = MAX(table->count, 1);
    return table;
}

void tc_lock_table_free(TcLockTable *table)
{
    for (guint nesting = 0; nesting < TRACE_NESTINGS; nesting++)
        g_array_unref(table->scattered[nesting]);
    g_free(table->uses);
    g_free(table);
}

guint32 tc_lock_table_draw(const TcLockTable *table, guint nesting, double chance)
{
    const GArray *shares = table->scattered[nesting];
    guint low = 0, high = shares->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (g_array_index(shares, Share, middle).up_to <= chance)
            low = middle + 1;
        else
            high = middle;
    }
    return low < shares->len ? g_array_index(shares, Share, low).lock : TC_UNSHARED_LOCK;
}

guint32 tc_lock_table_pick(const TcLockTable *table, const TcLockUse *uses, guint count,
                           guint nesting, double chance)
{
    double left = 0;
    for (guint i = 0; i < count; i++)
        left += uses[i].nesting == nesting && !uses[i].is_common ? uses[i].held * chance : 0;
    for (const TcLockUse *use = uses; use < uses + count; use++) {
        if (use->nesting != nesting || use->is_common)
            continue;
        if (left < use->held)
            return use->lock == TRACE_SCATTERED_LOCK
                       ? tc_lock_table_draw(table, nesting, left / use->held)
                       : use->lock;
        left -= use->held;
    }
    return TC_UNSHARED_LOCK;
}
