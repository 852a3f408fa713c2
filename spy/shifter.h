/* The clock that the shifter shows a program. It moves only when it is read, by a set step, so a
 * program that is run twice with the same step prints the same timings. */
#pragma once

/* Three decimal integers, in microseconds: the date at the start, counted from 1970; the processor
 * time at the start; and the step. */
#define TC_SHIFTER_VARIABLE "THREADCAST_CLOCK"

/* The step is divided by this after each of these counts of readings, so that a program that reads
 * the clock in a loop neither overflows its counters nor meets its own time limit. */
enum { TC_SHIFTER_SLOWING = 64, TC_SHIFTER_FEW_READINGS = 256, TC_SHIFTER_MANY_READINGS = 1 << 18 };

/* The monotonic clocks start at the date modulo this many seconds. */
enum { TC_SHIFTER_UPTIME_SECONDS = 1000 };
