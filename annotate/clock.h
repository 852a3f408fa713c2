/* The cheapest steady clock that the machine has. Its rate is measured against CLOCK_MONOTONIC. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

extern bool tcr_clock_in_hardware __attribute__((visibility("hidden")));

void tcr_clock_choose(void);
uint64_t tcr_clock_nanoseconds(void);

static inline uint64_t tcr_clock_ticks(void)
{
    if (__builtin_expect(!tcr_clock_in_hardware, 0))
        return tcr_clock_nanoseconds();
#ifdef __x86_64__
    return __builtin_ia32_rdtsc();
#else
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
#endif
}

struct tcr_instant {
    uint64_t ticks, nanoseconds;
};

/* Both clocks, read with no interruption between them. */
struct tcr_instant tcr_clock_instant(void);
