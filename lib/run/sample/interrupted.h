/* To the kernel a ptrace stop is a pending signal, so it interrupts the system call that the thread
 * is in. Most calls then restart by themselves. This puts right those that do not. */
#pragma once

#include "lib/run/sample/tracee.h"

#ifdef __x86_64__

/* Gives the call the result that it would have had. That takes as long as the call would have. */
void tc_interrupted_call_finish(TcTracee *tracee);

#endif
