#include "annotate/compact.h"

#include <string.h>

enum {
    RECORDS_PER_GRAIN = 6, /* a block takes three records, and is half full at worst */
    RECORDS_PER_RUN = 8 * TRACE_RUN_TASKS, /* so exact runs take an eighth of the room */
};

struct pass {
    struct trace_record *out;
    size_t count, limit;
    bool overflowed;
    uint64_t grain;
    struct tcr_item block; /* being filled, if it has any task */
    uint64_t run_interval, since_run;
    uint32_t run_length, run_allowance;
};

static void emit(struct pass *pass, const struct trace_record *records, size_t count)
{
    if (pass->count + count > pass->limit) {
        pass->overflowed = true;
        return;
    }
    memcpy(pass->out + pass->count, records, count * sizeof *records);
    pass->count += count;
}

static void emit_item(struct pass *pass, const struct tcr_item *item)
{
    struct trace_record records[TCR_ITEM_MAX_RECORDS];
    emit(pass, records, tcr_item_write(item, records));
}

static void flush(struct pass *pass)
{
    if (pass->block.count)
        emit_item(pass, &pass->block);
    pass->block.count = 0;
}

/* Every so often, a run of exact tasks is left as it is. One that is cut short is tried again. */
static bool belongs_to_run(struct pass *pass, const struct tcr_item *item)
{
    if (pass->since_run >= pass->run_interval && !pass->run_allowance) {
        pass->run_allowance = 2 * TRACE_RUN_TASKS;
        pass->run_length = 0;
        pass->since_run = 0;
    }
    pass->since_run += item->ticks + item->gaps;
    if (!pass->run_allowance)
        return false;
    if (item->kind == TRACE_OWN_CODE)
        return pass->run_length > 0;
    if (item->kind != TRACE_TASK) {
        pass->run_length = 0;
        return false;
    }
    pass->run_allowance = ++pass->run_length == TRACE_RUN_TASKS ? 0 : pass->run_allowance - 1;
    return true;
}

static void feed(struct pass *pass, const struct tcr_item *item)
{
    struct tcr_item *block = &pass->block;
    bool alone = belongs_to_run(pass, item) || item->ticks + item->gaps >= pass->grain;
    if (!alone && block->count &&
        block->ticks + block->gaps + item->ticks + item->gaps <= pass->grain) {
        tcr_item_merge(block, item);
        return;
    }
    flush(pass);
    if (alone || item->kind == TRACE_OWN_CODE)
        emit_item(pass, item);
    else
        *block = *item;
}

static void emit_extras(struct pass *pass, struct tcr_item *item)
{
    struct trace_record records[TCR_ITEM_MAX_RECORDS];
    flush(pass);
    emit(pass, records, tcr_item_write_extras(item, records));
    tcr_item_clear(item);
}

static void run_pass(struct pass *pass, const struct trace_record *records, size_t count,
                     const uint32_t *ends)
{
    struct tcr_item item;
    tcr_item_clear(&item);
    for (size_t i = 0; i < count && !pass->overflowed; i++) {
        enum trace_kind kind = trace_kind_of(&records[i]);
        bool opens = kind == TRACE_SITE || kind == TRACE_SPAWN;
        if (opens && i > 0 && ends[i] && trace_value_of(&records[ends[i]]) < pass->grain) {
            tcr_item_fold(&item, records + i, ends[i] - i);
            i = ends[i];
        } else if (opens || (kind >= TRACE_OFFSET && kind <= TRACE_END)) {
            emit_extras(pass, &item);
            emit(pass, &records[i], 1);
        } else if (tcr_item_read(&item, records, i)) {
            feed(pass, &item);
            tcr_item_clear(&item);
        }
    }
    emit_extras(pass, &item);
}

/* Sets ends[i] for each record that opens an instance, to 0 if it is still open. Until an instance
 * ends, its entry links to the enclosing one. */
static void match_ends(const struct trace_record *records, size_t count, uint32_t *ends)
{
    uint32_t open = TRACE_NONE;
    for (uint32_t i = 0; i < count; i++) {
        enum trace_kind kind = trace_kind_of(&records[i]);
        if (kind == TRACE_SITE || kind == TRACE_SPAWN) {
            ends[i] = open;
            open = i;
        } else if (kind == TRACE_END && open != TRACE_NONE) {
            uint32_t enclosing = ends[open];
            ends[open] = i;
            open = enclosing;
        }
    }
    while (open != TRACE_NONE) {
        uint32_t enclosing = ends[open];
        ends[open] = 0;
        open = enclosing;
    }
}

static uint64_t time_covered(const struct trace_record *records, size_t count, const uint32_t *ends)
{
    uint64_t total = 0, nested = 0; /* `nested` is in the item that has not been closed yet */
    for (size_t i = 1; i < count; i++) {
        enum trace_kind kind = trace_kind_of(&records[i]);
        if ((kind == TRACE_SITE || kind == TRACE_SPAWN) && ends[i]) {
            i = ends[i];
            nested += trace_value_of(&records[i]);
        } else if (kind == TRACE_SITE || kind == TRACE_SPAWN) {
            total += nested;
            nested = 0;
        } else if ((kind >= TRACE_OWN_CODE && kind <= TRACE_GROUP) || kind == TRACE_SPREAD) {
            total += trace_value_of(&records[i]);
            nested = 0;
        }
    }
    return total + nested;
}

struct tcr_compacted tcr_compact(const struct trace_record *records, size_t count,
                                 struct trace_record *out, size_t limit, uint32_t *scratch)
{
    match_ends(records, count, scratch);
    uint64_t total = time_covered(records, count, scratch);
    size_t runs = (limit + RECORDS_PER_RUN / 2) / RECORDS_PER_RUN;
    for (uint64_t grain = total / (limit / RECORDS_PER_GRAIN + 1) + 1;; grain *= 2) {
        bool last_try = grain > total;
        struct pass pass = {.out = out, .limit = limit, .run_interval = UINT64_MAX};
        pass.grain = last_try ? TRACE_MAX_VALUE : grain;
        if (runs && !last_try)
            pass.since_run = pass.run_interval = total / runs + 1;
        run_pass(&pass, records, count, scratch);
        if (!pass.overflowed || last_try)
            return (struct tcr_compacted){pass.overflowed ? 0 : pass.count, grain};
        runs -= runs / 4;
    }
}
