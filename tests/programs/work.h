#pragma once

/* A chain of dependent operations: a nanosecond or two a step, and no memory. */
__attribute__((noinline, unused)) static void work(long steps)
{
    double value = 1;
    for (long k = 0; k < steps; k++) {
        value = value * 0.999 + 1;
        __asm__ volatile("" : "+g"(k));
    }
    __asm__ volatile("" : : "g"(value));
}
