/* Whether the program's accesses are looked at, and those that its instructions do not show. */
#pragma once

#include "valgrind/tool/instance.h"

/* Why accesses are not being looked at. */
extern struct AccessBlinds {
    UInt unobserved;       /* pushes by the program */
    Addr annotation_stack; /* of the caller of an annotation that has yet to return, or 0 */
    Bool other_thread;
} access_blinds;

extern Span access_stack; /* of the thread that is checked */
extern UInt access_locks; /* the set that is held */

static inline Bool access_is_blind(void)
{
    return access_blinds.unobserved || access_blinds.annotation_stack || access_blinds.other_thread;
}

/* Call it when a blind or the number of checked instances has changed. */
void access_update(void);

/* For what the kernel does on the program's behalf. */
void access_range(Addr code, Span span, Bool writes);

/* `high` is the end of the bytes that the allocator had set aside. */
void access_free(const Block *block, Addr high);

/* Returns whether more than one lock is then held. */
Bool access_acquire(UWord lock);
void access_unlock(UWord lock);
void access_drop_locks(void);
