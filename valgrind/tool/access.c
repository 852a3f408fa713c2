#include "valgrind/tool/access.h"

#include "valgrind/tool/log.h"
#include "valgrind/tool/set.h"
#include "valgrind/tool/watch.h"

#include <pub_tool_machine.h>
#include <pub_tool_threadstate.h>

#define EPOCH (1UL << 40) /* above every address that Valgrind gives out */

UWord access_salt = EPOCH;
struct AccessBlinds access_blinds;
Addr access_errno, access_stack_floor;

static Table accesses, lock_ids;
static LIST(UInt) lock_stack;
static UInt held;
static UWord open_sites;

Access *access_of(Addr code, UInt size, UInt ordinal)
{
    UWord which = (UWord)size << 32 | ordinal;
    Access *access = (Access *)table_get(&accesses, code, which);
    if (!access) {
        access = VG_(perm_malloc)(sizeof *access, _Alignof(Access));
        *access = (Access){.code = code, .size = size};
        table_put(&accesses, code, which, (UWord)access);
    }
    return access;
}

void access_new_epoch(void)
{
    if ((access_salt += EPOCH))
        return;
    access_salt = EPOCH;
    for (UWord i = 0; i < accesses.room; i++)
        if (accesses.entries[i].value)
            ((Access *)accesses.entries[i].value)->seen = 0;
}

void access_sites_changed(void)
{
    open_sites = 0;
    for (UInt i = 0; i < checked_count; i++)
        if (!i || checked[i]->site != checked[i - 1]->site)
            open_sites = table_mix(open_sites, checked[i]->site->id);
    access_new_epoch();
}

void access_log_reached(Addr code, Bool stores_outside_frame, Addr target)
{
    for (UInt i = 0; i < checked_count; i++) {
        UInt site = checked[i]->site->id;
        if (log_lacks(CHECK_REACHED,
                      table_mix(table_mix(site, code), target + stores_outside_frame)))
            LOG(CHECK_REACHED, site, log_code(code), stores_outside_frame, log_code(target));
    }
}

void access_log_stores(void)
{
    for (UWord i = 0; i < accesses.room; i++) {
        Access *access = (Access *)accesses.entries[i].value;
        if (access && access->stores) {
            LOG(CHECK_STORES, log_code(access->code), access->stores);
            access->stores = 0;
        }
    }
}

/* What a task did before it began the running one came first, also with threads. */
static Bool is_ancestor(const Instance *instance, UInt task)
{
    UInt low = 0, high = instance->open_tasks.length;
    while (high - low > 1) {
        UInt middle = (low + high) / 2;
        *(instance->open_tasks.at[middle].number <= task ? &low : &high) = middle;
    }
    return high && instance->open_tasks.at[low].number == task;
}

static inline Bool runs_beside(const Instance *instance, Touch earlier)
{
    return earlier.task && earlier.task != instance->task &&
           (instance->open_tasks.length < 2 || !is_ancestor(instance, earlier.task));
}

static void conflict(const Instance *instance, Cell *cell, enum check_order order, Touch first,
                     Touch second)
{
    cell->use |= CHECK_CONFLICT;
    cell->history =
        set_with(cell->history, finding_count(instance->site->id, order, first, second));
}

static inline void remember(Cell *cell, Access *access)
{
    if (cell->history != access->history_before || !access->history_after) {
        access->history_before = cell->history;
        access->history_after = set_with(cell->history, context_member(access->context));
    }
    cell->history = access->history_after;
}

static inline void meet_locks(Cell *cell)
{
    if (!(cell->use & (CHECK_WRITTEN | CHECK_EXPOSED)))
        cell->locks = held;
    else if (cell->locks != held)
        cell->locks = set_intersection(cell->locks, held);
}

static inline void write_cell(const Instance *instance, Cell *cell, Access *access)
{
    Touch now = {instance->task, access->context};
    if (now.task || cell->read.task || cell->write.task)
        meet_locks(cell);
    remember(cell, access);
    if (runs_beside(instance, cell->read))
        conflict(instance, cell, CHECK_WRITE_AFTER_READ, cell->read, now);
    if (runs_beside(instance, cell->write))
        conflict(instance, cell, CHECK_WRITE_AFTER_WRITE, cell->write, now);
    if (now.task && cell->write.task != now.task && cell->write.task != now.task - 1)
        cell->use |= CHECK_SKIPPED;
    cell->use |= now.task ? CHECK_WRITTEN : CHECK_OWN_WROTE;
    cell->write = now;
    cell->read.task = 0;
}

static inline void read_cell(const Instance *instance, Cell *cell, Access *access)
{
    Touch now = {instance->task, access->context};
    remember(cell, access);
    if (!now.task && !cell->write.task) {
        cell->use |= CHECK_OWN_SAW;
        return;
    }
    meet_locks(cell);
    if (cell->write.task != now.task) {
        cell->use |= now.task ? CHECK_EXPOSED : CHECK_OWN_READ;
        if (runs_beside(instance, cell->write))
            conflict(instance, cell, CHECK_READ_AFTER_WRITE, cell->write, now);
    }
    if (now.task && !runs_beside(instance, cell->read))
        cell->read = now;
}

static inline __attribute__((always_inline)) void touch(Instance *instance, Access *access,
                                                        Addr address, UWord size, Bool writes)
{
    for (Addr end = address + size; address < end;) {
        Chunk *chunk = shadow_chunk(instance->shadow, address, end - address);
        Cell *cell = &chunk->cells[address % CHUNK_BYTES >> chunk->shift];
        if (writes)
            write_cell(instance, cell, access);
        else
            read_cell(instance, cell, access);
        address += 1UL << chunk->shift;
    }
}

static inline Bool is_blind(void)
{
    return access_blinds.unobserved || access_blinds.annotation_stack || access_blinds.other_thread;
}

static inline __attribute__((always_inline)) void observe(Access *access, Addr address, UWord size,
                                                          Bool writes)
{
    if (watch_filter[watch_slot(address)])
        watch_touch(address, size, writes);
    if (is_blind() || address == access_errno)
        return;
    access->seen = address + access_salt;
    finding_occasion++;
    if (access->reached_in != open_sites) {
        access->reached_in = open_sites;
        if (access->is_users)
            access_log_reached(access->code, access->stores_outside_frame, 0);
    }
    for (UInt i = 0; i < checked_count; i++) {
        Instance *instance = checked[i];
        if (!instance->tasks ||
            span_holds((Span){access_stack_floor, instance->live_stack}, address))
            continue;
        if (access->stack != context_stack || !access->context) {
            access->stack = context_stack;
            access->context = context_of(context_stack, access->code);
            access->history_after = 0;
        }
        touch(instance, access, address, size, writes);
    }
}

void access_read(Access *access, Addr address)
{
    observe(access, address, access->size, False);
}

void access_write(Access *access, Addr address)
{
    observe(access, address, access->size, True);
}

void access_range(Addr code, Span span, Bool writes)
{
    watch_touch(span.low, span.high - span.low, writes);
    if (checked_count)
        observe(&(Access){.code = code}, span.low, span.high - span.low, writes);
}

typedef struct {
    const Instance *instance;
    Access access;
    Bool conflicts;
} Release;

static void release_cell(Cell *cell, Span bytes, void *data)
{
    (void)bytes;
    Release *release = data;
    if (!is_blind() &&
        (runs_beside(release->instance, cell->read) || runs_beside(release->instance, cell->write)))
        write_cell(release->instance, cell, &release->access);
    release->conflicts |= (cell->use & CHECK_CONFLICT) != 0;
}

Bool access_release(Instance *instance, Span span)
{
    Addr code = VG_(get_IP)(VG_(get_running_tid)());
    Release release = {instance, {.context = context_of(context_stack, code)}, False};
    finding_occasion++;
    shadow_visit(instance->shadow, span, release_cell, &release);
    return release.conflicts;
}

static UInt lock_id(UWord lock)
{
    if (!table_get(&lock_ids, lock, 0))
        table_put(&lock_ids, lock, 0, lock_ids.used + 1);
    return table_get(&lock_ids, lock, 0);
}

Bool access_acquire(UWord lock)
{
    APPEND(lock_stack, lock_id(lock));
    held = set_with(held, LAST(lock_stack));
    access_new_epoch();
    return lock_stack.length > 1;
}

void access_unlock(UWord lock)
{
    for (UInt i = lock_stack.length; i-- > 0;) {
        if (lock_stack.at[i] == lock_id(lock)) {
            lock_stack.at[i] = lock_stack.at[--lock_stack.length];
            break;
        }
    }
    held = 0;
    for (UInt i = 0; i < lock_stack.length; i++)
        held = set_with(held, lock_stack.at[i]);
    access_new_epoch();
}

void access_drop_locks(void)
{
    lock_stack.length = held = 0;
}
