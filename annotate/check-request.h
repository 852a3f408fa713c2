/* What the recorder says to the dependence tool, as Valgrind client requests. */
#pragma once

enum check_request {
    /* Of an event, and whether collection is paused. The answer is 1 while every event is wanted.
     * After a site's begin or end, or a push or pop, the tool looks away until CHECK_RESUME. */
    CHECK_EVENT = 'T' << 24 | 'C' << 16,
    CHECK_RESUME, /* with the address of errno */
};
