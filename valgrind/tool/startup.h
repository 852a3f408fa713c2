/* Learns from the functions that a process runs whether it can be checked. */
#pragma once

#include "valgrind/tool/base.h"

extern Bool startup_has_recorder;

/* By a sanitizer or -pg, whose own accesses would pass for dependences. */
extern Bool startup_is_instrumented;

/* For code that is about to run for the first time. */
void startup_see_code(Addr code);

/* Leaves a message if the process is annotated and has no recorder. */
void startup_conclude(void);
