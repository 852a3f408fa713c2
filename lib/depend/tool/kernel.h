/* What system calls do to memory and to files. */
#pragma once

void kernel_follow(void (*before_exec)(void));
