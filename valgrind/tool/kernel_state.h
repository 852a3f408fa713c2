/* Each thing that the kernel keeps for the process stands as one byte at an address that no program
 * has, so tasks conflict over it as they do over memory. */
#pragma once

#include "valgrind/tool/base.h"

#define KERNEL_STATE ((Span){1UL << 62, 1UL << 63})

typedef enum {
    STATE_WORKING_DIRECTORY,
    STATE_UMASK,
    STATE_SIGNAL_ACTION, /* for each signal */
    STATE_TIMER,
    STATE_DESCRIPTOR, /* for each: that it is open */
    STATE_CONTENTS,   /* for each descriptor: its position and its data */
    STATE_NAME,       /* these three are for each path */
    STATE_LISTED,
    STATE_ENTRIES_CHANGED,
} StateKind;

Span kernel_state(StateKind kind, UWord which);

/* The running system call reads these bytes, of that kind or of memory, and may change them. */
void kernel_state_use(Span span, Bool changes);

/* By any open instance. */
Bool kernel_state_is_used(Span span);
