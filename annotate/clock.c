#include "annotate/clock.h"

#include <time.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

bool tcr_clock_in_hardware;

void tcr_clock_choose(void)
{
#ifdef __x86_64__
    enum { POWER_LEAF = 0x7, INVARIANT_TSC = 1 << 8 };
    unsigned unused, features = 0;
    __get_cpuid(0x80000000u | POWER_LEAF, &unused, &unused, &unused, &features);
    tcr_clock_in_hardware = features & INVARIANT_TSC;
#else
    tcr_clock_in_hardware = true;
#endif
}

uint64_t tcr_clock_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
}

struct tcr_instant tcr_clock_instant(void)
{
    struct tcr_instant best = {0, 0};
    uint64_t narrowest = UINT64_MAX;
    for (int attempt = 0; attempt < 2; attempt++) {
        uint64_t before = tcr_clock_ticks();
        uint64_t nanoseconds = tcr_clock_nanoseconds();
        uint64_t width = tcr_clock_ticks() - before;
        if (width < narrowest) {
            narrowest = width;
            best = (struct tcr_instant){before + width / 2, nanoseconds};
        }
    }
    return best;
}
