/* Time spent waiting, by the user's call that waited and by kind. */
#pragma once

#include "lib/survey/code.h"

typedef struct {
    const TcSampledCode
        *caller;      /* the innermost function that is not the system's, if there is one */
    const char *file; /* of its call */
    guint line;
    const TcSampledCode *called; /* the system's routine that it called; may be NULL */
    enum trace_wait kind;        /* TRACE_WAITS while it is not known */
    double seconds;
} TcWait;

#define TC_WAIT_NOWHERE ((TcWait){.kind = TRACE_WAITS})

/* Follows a stack one frame inward. */
TcWait tc_wait_descend(TcWait wait, const TcCodeAt *frame);

/* `place` is where a whole stack led, and `kind` is what the kernel saw. */
void tc_waits_add(GArray *waits, TcWait place, enum trace_wait kind, double seconds);

/* Adds up equal places, the longest first. The caller owns the array. */
GArray *tc_waits_ranked(const GArray *stored);
