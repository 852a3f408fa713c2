/* Turns a snapshot of a thread into a call stack, by the unwind tables of its process's modules. */
#pragma once

#include "lib/run/sample/snapshot.h"
#include "lib/trace/catalog.h"

typedef struct {
    const TcTraceModule *module; /* NULL for code in no file; lives as long as the program does */
    guint64 address;             /* in the module, inside the instruction */
} TcStackFrame;

typedef struct TcUnwinder TcUnwinder;

TcUnwinder *tc_unwinder_new(GPid process);
void tc_unwinder_free(TcUnwinder *unwinder);

/* Reads the process's mappings again, through one of its threads. */
void tc_unwinder_refresh(TcUnwinder *unwinder, GPid thread);

/* Replaces `frames` by TcStackFrame, innermost first. */
void tc_unwind(TcUnwinder *unwinder, GPid thread, const TcSnapshot *snapshot, GArray *frames);
