#include "annotate/itt_frames.h"

#include "annotate/process.h"

#include <string.h>

struct key {
    uint64_t domain_hash;
    struct itt_id id;
};

static struct span {
    struct key key;
    uint64_t start, own_start;
    char name[ITT_MAX_NAME + 1]; /* a copy, since a library may take its handles along */
} spans[ITT_MAX_OPEN_FRAMES];
static uint32_t lock, count, owner;

static struct key key_of(enum trace_kind kind, const char *domain, const struct itt_id *id)
{
    return (struct key){tcr_itt_hash(kind, domain), id ? *id : (struct itt_id){{0}}};
}

/* Returns `count` if it is not open. */
static uint32_t lock_and_find(const struct key *key)
{
    tcr_itt_lock(&lock, tcr_process.id);
    if (owner != tcr_process.id) /* those open at a fork are the parent's */
        count = 0;
    owner = tcr_process.id;
    uint32_t index = 0;
    while (index < count && memcmp(&spans[index].key, key, sizeof *key) != 0)
        index++;
    return index;
}

static void begin(struct tcr_ledger *ledger, struct key key, const char *name, uint64_t own_time)
{
    uint32_t index = lock_and_find(&key);
    if (index == ITT_MAX_OPEN_FRAMES) {
        tcr_ledger_drop(ledger);
    } else if (index == count) {
        struct span *span = &spans[count++];
        size_t length = strnlen(name, ITT_MAX_NAME);
        span->key = key;
        span->start = tcr_ledger_now(ledger);
        span->own_start = own_time;
        memcpy(span->name, name, length);
        span->name[length] = 0;
    }
    tcr_itt_unlock(&lock);
}

/* False if it is not open. */
static bool end(struct key key, struct span *ended)
{
    uint32_t index = lock_and_find(&key);
    bool open = index < count;
    if (open)
        *ended = spans[index];
    if (open && index != --count)
        spans[index] = spans[count];
    tcr_itt_unlock(&lock);
    return open;
}

static uint64_t time_since(const struct tcr_ledger *ledger, const struct span *span)
{
    return tcr_itt_duration(span->start, tcr_ledger_now(ledger), 0);
}

void tcr_itt_frame_begin(struct tcr_ledger *ledger, const char *domain, const struct itt_id *id)
{
    begin(ledger, key_of(TRACE_ITT_FRAMES, domain, id), "", ITT_NO_TIME);
}

void tcr_itt_frame_end(struct tcr_ledger *ledger, const char *domain, const struct itt_id *id)
{
    struct span frame;
    if (end(key_of(TRACE_ITT_FRAMES, domain, id), &frame))
        tcr_ledger_add_frame(ledger, domain, time_since(ledger, &frame));
}

void tcr_itt_overlapped_begin(struct tcr_ledger *ledger, const char *domain,
                              const struct itt_id *id, const char *name, uint64_t own_time)
{
    begin(ledger, key_of(TRACE_ITT_TASK, domain, id), name, own_time);
}

void tcr_itt_overlapped_end(struct tcr_ledger *ledger, const char *domain, const struct itt_id *id,
                            uint64_t own_time)
{
    struct span task;
    if (!end(key_of(TRACE_ITT_TASK, domain, id), &task))
        return;
    uint64_t timed = time_since(ledger, &task); /* 0 within a pause */
    tcr_ledger_add_task(ledger, domain, task.name,
                        timed ? tcr_itt_duration(task.own_start, own_time, timed) : 0);
}
