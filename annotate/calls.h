/* Reads the calling thread's stack by its unwind tables. That takes microseconds, so callers keep
 * what they learn. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A function that is running. */
struct tcr_call {
    uintptr_t low, high;     /* its part of the stack */
    uintptr_t frame_pointer; /* that register, whatever the function uses it for */
    uintptr_t return_address;
};

/* Finds the call whose part of the stack holds `address`. False if the tables end before it. */
bool tcr_unwind_to(uintptr_t address, struct tcr_call *call);
