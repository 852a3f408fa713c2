#include "annotate/item.h"

#include <string.h>

static uint32_t saturated(uint64_t value)
{
    return value > UINT32_MAX ? UINT32_MAX : (uint32_t)value;
}

/* Each sample is replaced with the newcomer's share of the time as its chance. */
static void draw_samples(struct tcr_lock_use *scattered, const struct tcr_lock_use *use,
                         uint64_t seed)
{
    uint32_t chance =
        trace_check(seed + use->lock, scattered->acquisitions ^ scattered->held << 24);
    double all = (double)(int64_t)(scattered->held + scattered->acquisitions),
           own = (double)(int64_t)(use->held + use->acquisitions) * 0x1p32;
    if (chance % (UINT32_MAX / TRACE_LOCK_SAMPLES) * all >= own) /* the usual case: none is */
        return;
    for (int i = 0; i < TRACE_LOCK_SAMPLES; i++, chance += UINT32_MAX / TRACE_LOCK_SAMPLES)
        if (chance * all < own)
            scattered->samples[i] = use->lock == TRACE_SCATTERED_LOCK ? use->samples[i] : use->lock;
}

static struct tcr_lock_use *join_same_lock(struct tcr_item *item, uint32_t lock,
                                           const struct tcr_lock_use *use, uint64_t seed)
{
    for (uint32_t i = 0; i < item->lock_count; i++) {
        struct tcr_lock_use *known = &item->locks[i];
        if (known->lock == lock && known->nesting == use->nesting) {
            known->held += use->held;
            known->acquisitions += use->acquisitions;
            if (lock == TRACE_SCATTERED_LOCK)
                draw_samples(known, use, seed);
            return known;
        }
    }
    return NULL;
}

/* By its share of the time and its share of the acquisitions, so that a brief lock that every task
 * takes keeps its name among longer ones that come and go. An overflow only makes
 * a worse choice. */
static struct tcr_lock_use *least_used(struct tcr_item *item)
{
    struct tcr_lock_use *least = NULL, *end = item->locks + TCR_ITEM_LOCKS;
    uint64_t held = 1, acquisitions = 0, lowest = 0;
    for (const struct tcr_lock_use *use = item->locks; use < end; use++) {
        held += use->held;
        acquisitions += use->acquisitions;
    }
    for (struct tcr_lock_use *use = item->locks; use < end; use++) {
        uint64_t weight = use->held * acquisitions + use->acquisitions * held;
        if (use->lock != TRACE_SCATTERED_LOCK && (!least || weight < lowest)) {
            least = use;
            lowest = weight;
        }
    }
    return least;
}

struct tcr_lock_use *tcr_item_add_lock(struct tcr_item *item, const struct tcr_lock_use *use,
                                       uint64_t seed)
{
    struct tcr_lock_use *place = join_same_lock(item, use->lock, use, seed);
    if (place)
        return place;
    if (item->lock_count < TCR_ITEM_LOCKS) {
        place = &item->locks[item->lock_count++];
        *place = *use;
        return place;
    }
    /* The newcomer always gets a place, or a busy lock that came late could never earn one. */
    place = least_used(item);
    if (!join_same_lock(item, TRACE_SCATTERED_LOCK, place, seed)) {
        for (int i = 0; i < TRACE_LOCK_SAMPLES; i++)
            place->samples[i] = place->lock;
        place->lock = TRACE_SCATTERED_LOCK;
        return tcr_item_add_lock(item, use, seed);
    }
    *place = *use;
    return place;
}

static void add_extras(struct tcr_item *item, const struct tcr_item *from, uint64_t seed)
{
    item->nested_tasks += from->nested_tasks;
    item->nested_sites += from->nested_sites;
    for (uint32_t i = 0; i < from->lock_count; i++)
        tcr_item_add_lock(item, &from->locks[i], seed);
}

static uint64_t longest_task(const struct tcr_item *item)
{
    if (item->peak)
        return item->peak;
    return item->count == 1 ? item->ticks : item->ticks / item->count;
}

static bool longest_is_mean(const struct tcr_item *item)
{
    return item->peak ? item->peak_is_mean : item->count != 1;
}

void tcr_item_merge(struct tcr_item *block, const struct tcr_item *next)
{
    add_extras(block, next, block->ticks);
    if (next->kind == TRACE_OWN_CODE) {
        block->gaps += next->ticks;
        return;
    }
    double before = (double)block->count, added = (double)next->count, all = before + added;
    double step = (double)next->ticks / added - (double)block->ticks / before;
    block->variance = (before * block->variance + added * next->variance) / all +
                      step * step * before * added / (all * all);
    block->peak_is_mean = longest_is_mean(block);
    block->peak = longest_task(block);
    if (longest_task(next) > block->peak) {
        block->peak_is_mean = longest_is_mean(next);
        block->peak = longest_task(next);
        block->peak_at = block->count + next->peak_at;
    }
    bool grouped = block->kind == TRACE_GROUP || next->kind == TRACE_GROUP;
    block->kind = grouped ? TRACE_GROUP : TRACE_BLOCK;
    block->count += next->count;
    block->ticks += next->ticks;
    block->gaps += next->gaps;
}

void tcr_item_fold(struct tcr_item *item, const struct trace_record *records, size_t count)
{
    struct tcr_item inner;
    tcr_item_clear(&inner);
    for (size_t i = 0; i < count; i++) {
        item->nested_sites += trace_kind_of(&records[i]) == TRACE_SITE;
        if (!tcr_item_read(&inner, records, i))
            continue;
        item->nested_tasks += inner.count;
        for (uint32_t k = 0; k < inner.lock_count; k++) {
            inner.locks[k].first = 0;
            inner.locks[k].last = UINT16_MAX;
        }
        add_extras(item, &inner, trace_value_of(records) + i);
        tcr_item_clear(&inner);
    }
}

/* `index` is that of the use, which follows its lock. */
static void read_lock(struct tcr_item *item, const struct trace_record *records, size_t index)
{
    const struct trace_record *record = &records[index];
    if (!index || !trace_value_of(record) || trace_kind_of(record - 1) != TRACE_LOCK)
        return;
    struct tcr_lock_use use = {.lock = record[-1].argument,
                               .first = record->argument >> 16,
                               .last = record->argument & 0xffff,
                               .held = trace_value_of(record - 1),
                               .acquisitions = trace_value_of(record),
                               .nesting = trace_kind_of(record) - TRACE_LOCK_USE};
    for (size_t i = 0; use.lock == TRACE_SCATTERED_LOCK && i < TRACE_LOCK_SAMPLES; i += 2) {
        size_t back = 2 + i / 2;
        bool stored = back <= index && trace_kind_of(record - back) == TRACE_LOCK_SAMPLE;
        use.samples[i] = stored ? (uint32_t)trace_value_of(record - back) : TRACE_SCATTERED_LOCK;
        use.samples[i + 1] = stored ? (record - back)->argument : TRACE_SCATTERED_LOCK;
    }
    tcr_item_add_lock(item, &use, index);
}

bool tcr_item_read(struct tcr_item *item, const struct trace_record *records, size_t index)
{
    const struct trace_record *record = &records[index];
    enum trace_kind kind = trace_kind_of(record);
    uint64_t value = trace_value_of(record);
    float variance;

    switch (kind) {
    case TRACE_OWN_CODE:
    case TRACE_TASK:
    case TRACE_BLOCK:
    case TRACE_GROUP:
        item->kind = kind;
        item->ticks = value;
        if (kind == TRACE_OWN_CODE || kind == TRACE_TASK)
            item->count = kind == TRACE_TASK;
        else if (!item->count)
            item->count = record->argument ? record->argument : 1;
        return true;
    case TRACE_COUNT:
        item->count = value;
        break;
    case TRACE_SPREAD:
        memcpy(&variance, &record->argument, sizeof variance);
        item->gaps = value;
        item->variance = variance >= 0 ? variance : 0;
        break;
    case TRACE_PEAK:
    case TRACE_PEAK_OF_GROUP:
        item->peak_is_mean = kind == TRACE_PEAK_OF_GROUP;
        item->peak = value;
        item->peak_at = record->argument;
        break;
    case TRACE_NESTED:
        item->nested_tasks += value;
        item->nested_sites += record->argument;
        break;
    default:
        if (kind >= TRACE_LOCK_USE && kind < TRACE_LOCK_USE + TRACE_NESTINGS)
            read_lock(item, records, index);
        break;
    }
    return false;
}

size_t tcr_item_write_extras(const struct tcr_item *item, struct trace_record *out)
{
    size_t n = 0;
    if (item->nested_tasks || item->nested_sites)
        out[n++] = trace_record(TRACE_NESTED, item->nested_tasks, saturated(item->nested_sites));
    for (uint32_t i = 0; i < item->lock_count; i++) {
        const struct tcr_lock_use *use = &item->locks[i];
        for (int k = use->lock == TRACE_SCATTERED_LOCK ? TRACE_LOCK_SAMPLES : 0; k; k -= 2)
            out[n++] = trace_record(TRACE_LOCK_SAMPLE, use->samples[k - 2], use->samples[k - 1]);
        out[n++] = trace_record(TRACE_LOCK, use->held, use->lock);
        out[n++] = trace_record(TRACE_LOCK_USE + use->nesting, use->acquisitions,
                                (uint32_t)use->first << 16 | use->last);
    }
    return n;
}

size_t tcr_item_write(const struct tcr_item *item, struct trace_record *out)
{
    size_t n = tcr_item_write_extras(item, out);
    if (item->count > UINT32_MAX)
        out[n++] = trace_record(TRACE_COUNT, item->count, 0);
    if (item->gaps || item->variance > 0) {
        float variance = (float)item->variance;
        uint32_t bits;
        memcpy(&bits, &variance, sizeof bits);
        out[n++] = trace_record(TRACE_SPREAD, item->gaps, bits);
    }
    if (item->peak)
        out[n++] = trace_record(item->peak_is_mean ? TRACE_PEAK_OF_GROUP : TRACE_PEAK, item->peak,
                                saturated(item->peak_at));
    out[n++] = trace_record(item->kind, item->ticks, saturated(item->count));
    return n;
}
