/* What instrumented code calls when the program calls or returns. */
#pragma once

#include "valgrind/tool/base.h"

/* The stack pointer is that after the instruction. */
void calls_enter(Addr code, Addr stack_pointer);
void calls_return(Addr stack_pointer);
