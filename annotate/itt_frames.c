#include "annotate/itt_frames.h"

#include "annotate/process.h"

#include <string.h>

struct key {
    uint64_t domain_hash;
    struct itt_id id;
};

static struct {
    struct key key;
    uint64_t start;
} frames[ITT_MAX_OPEN_FRAMES];
static uint32_t lock, count, owner;

static struct key key_of(const char *domain, const struct itt_id *id)
{
    return (struct key){tcr_itt_hash(0, domain), id ? *id : (struct itt_id){{0}}};
}

/* Returns `count` if the frame is not open. */
static uint32_t lock_and_find(const struct key *key)
{
    tcr_itt_lock(&lock, tcr_process.id);
    if (owner != tcr_process.id) /* those open at a fork are the parent's */
        count = 0;
    owner = tcr_process.id;
    uint32_t index = 0;
    while (index < count && memcmp(&frames[index].key, key, sizeof *key) != 0)
        index++;
    return index;
}

void tcr_itt_frame_begin(struct tcr_ledger *ledger, const char *domain, const struct itt_id *id)
{
    const struct key key = key_of(domain, id);
    uint32_t index = lock_and_find(&key);
    if (index == ITT_MAX_OPEN_FRAMES) {
        tcr_ledger_drop(ledger);
    } else if (index == count) {
        frames[count].key = key;
        frames[count++].start = tcr_ledger_now(ledger);
    }
    tcr_itt_unlock(&lock);
}

void tcr_itt_frame_end(struct tcr_ledger *ledger, const char *domain, const struct itt_id *id)
{
    const struct key key = key_of(domain, id);
    uint32_t index = lock_and_find(&key);
    bool open = index < count;
    uint64_t end = tcr_ledger_now(ledger), start = open ? frames[index].start : end;
    if (open)
        frames[index] = frames[--count];
    tcr_itt_unlock(&lock);
    if (open)
        tcr_ledger_add_frame(ledger, domain, end > start ? end - start : 0);
}
