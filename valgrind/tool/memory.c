#include "valgrind/tool/memory.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_vki.h>
#include <pub_tool_vkiscnums.h>

/* The margin is for the piece of the trace that is being replayed, and for logging what was found.
 */
enum {
    HUGE_PAGE = 2 << 20,
    SLAB_BYTES = 16 << 20,
    MARGIN_BYTES = 64 << 20,
    ADVISE_HUGE_PAGES = 14
};

Long memory_most_bytes;
Bool memory_is_short;

/* Page faults would take as long as the check. The first pages stay small, for a short process. */
static void ask_for_huge_pages(Addr start, SizeT size)
{
    UWord number = __NR_madvise;
    if (size > HUGE_PAGE)
        __asm__ __volatile__("syscall"
                             : "+a"(number)
                             : "D"(start + HUGE_PAGE), "S"(size - HUGE_PAGE), "d"(ADVISE_HUGE_PAGES)
                             : "rcx", "r11", "memory");
}

void *memory_map(SizeT size)
{
    void *memory = VG_(am_shadow_alloc)(size);
    if (!memory)
        VG_(out_of_memory_NORETURN)("threadcast", size);
    ask_for_huge_pages((Addr)memory, size);
    return memory;
}

void *memory_take(SizeT size)
{
    static Span slab;
    if (slab.high - slab.low < size) {
        slab.low = (Addr)memory_map(SLAB_BYTES);
        slab.high = slab.low + SLAB_BYTES;
        memory_measure();
    }
    slab.low += size;
    return (void *)(slab.low - size);
}

/* Negative if the file does not say. */
static Long bytes_in(const HChar *path, const HChar *label)
{
    HChar text[4096] = "";
    Int descriptor = VG_(fd_open)(path, VKI_O_RDONLY, 0);
    if (descriptor < 0)
        return -1;
    VG_(read)(descriptor, text, sizeof text - 1);
    VG_(close)(descriptor);
    const HChar *line = VG_(strstr)(text, label);
    return line ? 1024 * VG_(strtoll10)(line + VG_(strlen)(label), NULL) : -1;
}

void memory_measure(void)
{
    Long available = bytes_in("/proc/meminfo", "MemAvailable:");
    void *room = VG_(am_shadow_alloc)(MARGIN_BYTES); /* under `ulimit -v` */
    if (room)
        VG_(am_munmap_valgrind)((Addr)room, MARGIN_BYTES);
    memory_is_short |=
        !room || (available >= 0 && available < 4L * MARGIN_BYTES) ||
        (memory_most_bytes &&
         bytes_in("/proc/self/status", "RssAnon:") + MARGIN_BYTES > memory_most_bytes);
}
