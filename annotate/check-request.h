/* What the recorder says to the dependence tool, as Valgrind client requests. */
#pragma once

enum check_request {
    /* Of an event, and whether collection is paused. The answer is 1 while every event is wanted.
     * The tool then ignores all accesses until the annotation returns. */
    CHECK_EVENT = 'T' << 24 | 'C' << 16,
    CHECK_ERRNO, /* the address of this thread's errno */
    CHECK_ATTACHED,
};
