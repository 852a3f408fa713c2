/* What system calls do to memory and to files. */
#pragma once

#include "valgrind/tool/base.h"

/* False if the process is ending because of a signal. */
extern Bool kernel_saw_exit;

void kernel_follow(void (*before_exec)(void));
