#include "valgrind/tool/heap.h"

#include "valgrind/tool/access.h"
#include "valgrind/tool/watch.h"

#include <pub_tool_libcprint.h>
#include <pub_tool_machine.h>
#include <pub_tool_oset.h>
#include <pub_tool_replacemalloc.h>
#include <pub_tool_threadstate.h>
#include <pub_tool_tooliface.h>

enum { ALLOCATION_FRAMES = 8, BLOCKS_IN_A_POOL = 1000 };

UWord heap_frees;

static OSet *blocks;
static Table recorded_sizes;

static Word compare(const void *key, const void *element)
{
    Addr address = *(const Addr *)key;
    Span extent = ((const Block *)element)->extent;
    return address < extent.low ? -1 : address >= extent.high;
}

const Block *heap_block_at(Addr address)
{
    return VG_(OSetGen_Lookup)(blocks, &address);
}

/* Inside a check the calls are followed anyway, which saves unwinding them again. */
static UInt allocating_context(void)
{
    static Table known;
    Bool is_followed = checked_count && !access_blinds.other_thread;
    Addr code = VG_(get_IP)(VG_(get_running_tid)());
    UInt context = is_followed ? table_get(&known, context_stack, code) : 0;
    if (context)
        return context;
    Frame frames[ALLOCATION_FRAMES];
    context = context_of_frames(frames, context_unwind(frames, ALLOCATION_FRAMES));
    if (is_followed && context)
        table_put(&known, context_stack, code, context);
    return context;
}

static void *allocate(SizeT size, SizeT alignment)
{
    if ((SSizeT)size < 0)
        return NULL;
    void *memory = VG_(cli_malloc)(alignment, size);
    if (!memory) {
        VG_(umsg)(CHECK_NO_ROOM_FOR_BLOCK "\n");
        return NULL;
    }
    Block *block = VG_(OSetGen_AllocNode)(blocks, sizeof *block);
    *block = (Block){{(Addr)memory, (Addr)memory + GREATER(size, 1)}, allocating_context()};
    VG_(OSetGen_Insert)(blocks, block);
    return memory;
}

static void release(ThreadId thread, void *memory)
{
    (void)thread;
    const Block *block = heap_block_at((Addr)memory);
    if (!block || block->extent.low != (Addr)memory)
        return;
    access_free(block, (Addr)memory + VG_(cli_malloc_usable_size)(memory));
    heap_frees++;
    VG_(OSetGen_FreeNode)(blocks, VG_(OSetGen_Remove)(blocks, &memory));
    VG_(cli_free)(memory);
}

static void *allocate_plain(ThreadId thread, SizeT size)
{
    (void)thread;
    return allocate(size, VG_(clo_alignment));
}

#if VALGRIND_RELEASE >= 322
static void *allocate_aligned(ThreadId thread, SizeT alignment, SizeT asked_alignment, SizeT size)
{
    (void)asked_alignment;
#else
static void *allocate_aligned(ThreadId thread, SizeT alignment, SizeT size)
{
#endif
    (void)thread;
    return allocate(size, GREATER(alignment, VG_(clo_alignment)));
}

static void *allocate_zeroed(ThreadId thread, SizeT count, SizeT size)
{
    void *memory = allocate_plain(thread, count * size);
    return memory ? VG_(memset)(memory, 0, count * size) : NULL;
}

static SizeT usable_size(ThreadId thread, void *memory)
{
    (void)thread;
    const Block *block = heap_block_at((Addr)memory);
    return block ? block->extent.high - block->extent.low : 0;
}

static void *reallocate(ThreadId thread, void *old, SizeT size)
{
    SizeT kept = LESSER(usable_size(thread, old), size);
    void *memory = allocate_plain(thread, size);
    if (!memory)
        return NULL;
    VG_(memcpy)(memory, old, kept);
    trace_show();
    watch_touch((Addr)old, kept, False);
    release(thread, old);
    return memory;
}

void heap_replace_allocator(void)
{
    blocks = VG_(OSetGen_Create_With_Pool)(0, compare, VG_(malloc), "threadcast", VG_(free),
                                           BLOCKS_IN_A_POOL, sizeof(Block));
    VG_(needs_malloc_replacement)
    (allocate_plain, NULL, NULL, NULL, NULL, allocate_aligned, allocate_zeroed, release, NULL, NULL,
     NULL, NULL, reallocate, usable_size, 0);
}

void heap_record_allocation(Addr address, SizeT size)
{
    table_put(&recorded_sizes, address, 0, size + 1);
    instance_renew((Span){address, address + size});
}

void heap_record_deallocation(Addr address)
{
    UWord size = table_get(&recorded_sizes, address, 0);
    if (size > 1) {
        instance_renew((Span){address, address + size - 1});
        table_put(&recorded_sizes, address, 0, 1);
    }
}
