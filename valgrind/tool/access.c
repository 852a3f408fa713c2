#include "valgrind/tool/access.h"

#include "valgrind/tool/coverage.h"
#include "valgrind/tool/set.h"
#include "valgrind/tool/watch.h"

#include <pub_tool_machine.h>
#include <pub_tool_threadstate.h>

struct AccessBlinds access_blinds;
Span access_stack;
UInt access_locks;

static Table lock_ids;
static LIST(UInt) lock_stack;

void access_update(void)
{
    Bool blind = !checked_count || access_is_blind();
    trace_divert(blind);
    coverage_set_blind(blind);
}

void access_range(Addr code, Span span, Bool writes)
{
    trace_show();
    watch_touch(span.low, span.high - span.low, writes);
    if (!checked_count || access_is_blind())
        return;
    UWord *record = trace_append(writes ? RECORD_WRITE : RECORD_READ, context_stack);
    record[1] = code;
    record[2] = span.low;
    record[3] = span.high;
}

void access_free(const Block *block, Addr high)
{
    trace_show();
    watch_touch(block->extent.low, high - block->extent.low, True);
    if (!checked_count)
        return;
    UWord *record = trace_append(RECORD_FREE, context_stack);
    record[1] = access_is_blind() ? 0 : VG_(get_IP)(VG_(get_running_tid)());
    record[2] = block->extent.low;
    record[3] = high;
    record[4] = block->extent.high;
    record[5] = block->context;
}

static void hold(UInt locks)
{
    access_locks = locks;
    if (checked_count)
        trace_append(RECORD_LOCKS, locks);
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
    hold(set_with(access_locks, LAST(lock_stack)));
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
    UInt held = 0;
    for (UInt i = 0; i < lock_stack.length; i++)
        held = set_with(held, lock_stack.at[i]);
    hold(held);
}

void access_drop_locks(void)
{
    lock_stack.length = access_locks = 0;
}
