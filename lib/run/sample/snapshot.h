/* A thread's registers and the top of its stack, at one moment. */
#pragma once

#include <glib.h>

#ifdef __x86_64__
enum { TC_REGISTERS = 16, TC_STACK_POINTER = 7 };
#else
enum { TC_REGISTERS = 32, TC_STACK_POINTER = 31 };
#endif

/* Frames beyond this are read from the running process, where outer frames seldom change. */
enum { TC_SNAPSHOT_STACK_BYTES = 16384 };

typedef struct {
    guint64 registers[TC_REGISTERS]; /* by DWARF's numbers */
    guint64 pc;
    gboolean only_stack_pointer; /* as for a thread that is asleep */
    guint64 kernel_nanoseconds;  /* of those that the sample stands for, if that is known */
    guint64 unseen_nanoseconds;  /* of those, spent in the kernel at some other place */
    gsize stack_size;
    guint8 stack[TC_SNAPSHOT_STACK_BYTES];
} TcSnapshot;

/* Returns how many bytes could be read. */
gsize tc_read_memory(GPid thread, guint64 address, void *buffer, gsize size);
