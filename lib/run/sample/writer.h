/* Stores samples as a tree of call stacks, in the recorder's file format and so as safely. It grows
 * with the number of different stacks, not with time. */
#pragma once

#include "annotate/trace-format.h"
#include "lib/binary/nearby.h"
#include "lib/run/sample/unwinder.h"

/* What a stack hangs from: a thread, or the context that a thread had open. */
typedef struct {
    GPid process, thread;
    const char *name;
    guint32 beacon, context;
} TcStackRoot;

typedef struct TcStackWriter TcStackWriter;

/* It makes no file until there is something to put in one. */
TcStackWriter *tc_stack_writer_new(const char *directory);
void tc_stack_writer_free(TcStackWriter *writer);

/* `frames` is innermost first. Both return false if there was no room. */
gboolean tc_stack_writer_add_cpu(TcStackWriter *writer, const TcStackRoot *root,
                                 const GArray *frames, guint64 nanoseconds, guint64 in_kernel);
gboolean tc_stack_writer_add_wait(TcStackWriter *writer, const TcStackRoot *root,
                                  const GArray *frames, enum trace_wait kind, guint64 nanoseconds);

/* For the sample that was just added. */
void tc_stack_writer_add_access(TcStackWriter *writer, const TcNearbyAccess *access,
                                guint64 nanoseconds);

/* `running` threads were running for `nanoseconds`, ending `elapsed` after collection began. */
void tc_stack_writer_add_activity(TcStackWriter *writer, guint running, guint64 nanoseconds,
                                  guint64 elapsed);
