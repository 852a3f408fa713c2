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

/* The public headers' forms of these two differ between releases. */
SysRes VG_(am_mmap_anon_float_valgrind)(SizeT size);
_Noreturn void out_of_memory(const HChar *who, SizeT size,
                             UWord error) __asm__("vgPlain_out_of_memory_NORETURN");

Long memory_most_bytes;
Bool memory_is_short;

static void system_call(UWord number, Addr start, SizeT size, UWord third, UWord fourth)
{
    register UWord flags __asm__("r10") = fourth, descriptor __asm__("r8") = -1,
                         offset __asm__("r9") = 0;
    __asm__ __volatile__("syscall"
                         : "+a"(number)
                         : "D"(start), "S"(size), "d"(third), "r"(flags), "r"(descriptor),
                           "r"(offset)
                         : "rcx", "r11", "memory");
}

/* With small pages, faults would take as long as the check. The first stay small, for a short one.
 */
void *memory_map(SizeT size)
{
    SysRes mapped = VG_(am_mmap_anon_float_valgrind)(size);
    if (sr_isError(mapped))
        out_of_memory("threadcast", size, sr_Err(mapped));
    void *memory = (void *)sr_Res(mapped);
    if (size > HUGE_PAGE)
        system_call(__NR_madvise, (Addr)memory + HUGE_PAGE, size - HUGE_PAGE, ADVISE_HUGE_PAGES, 0);
    return memory;
}

void *memory_map_shared(SizeT size)
{
    void *memory = memory_map(size);
    system_call(__NR_mmap, (Addr)memory, size, VKI_PROT_READ | VKI_PROT_WRITE,
                VKI_MAP_SHARED | VKI_MAP_ANONYMOUS | VKI_MAP_FIXED);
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
    SysRes room = VG_(am_mmap_anon_float_valgrind)(MARGIN_BYTES); /* under `ulimit -v` */
    if (!sr_isError(room))
        VG_(am_munmap_valgrind)(sr_Res(room), MARGIN_BYTES);
    memory_is_short |=
        sr_isError(room) || (available >= 0 && available < 4L * MARGIN_BYTES) ||
        (memory_most_bytes &&
         bytes_in("/proc/self/status", "RssAnon:") + MARGIN_BYTES > memory_most_bytes);
}
