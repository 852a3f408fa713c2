#include "valgrind/tool/clock.h"

#include <pub_tool_libcproc.h>

enum { CYCLES_BETWEEN_SYSTEM_CALLS = 1 << 20 };

UInt clock_milliseconds(void)
{
    static ULong read_at;
    static UInt milliseconds;
    ULong cycles = __builtin_ia32_rdtsc();
    if (cycles - read_at >= CYCLES_BETWEEN_SYSTEM_CALLS) {
        read_at = cycles;
        milliseconds = VG_(read_millisecond_timer)();
    }
    return milliseconds;
}
