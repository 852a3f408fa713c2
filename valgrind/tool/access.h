/* Holds each load and store against what the other tasks did. */
#pragma once

#include "valgrind/tool/instance.h"

/* One load or store of one instruction. */
typedef struct {
    UWord seen; /* its last address plus access_salt. A repeat tells nothing, and makes no call */
    Addr code;
    UInt size;
    UInt stack, context;
    UInt history_before, history_after;
    UWord reached_in; /* a hash of the open sites, when the log was last told of it */
    UWord stores;
    Bool is_users, stores_outside_frame;
} Access;

extern UWord access_salt;

/* Why accesses are not being looked at. */
extern struct AccessBlinds {
    UInt unobserved;       /* pushes by the program */
    Addr annotation_stack; /* of the caller of an annotation that has yet to return, or 0 */
    Bool other_thread;
} access_blinds;

extern Addr access_errno, access_stack_floor;

Access *access_of(Addr code, UInt size, UInt ordinal);

void access_log_stores(void);

/* Call it when a checked instance begins or ends. */
void access_sites_changed(void);

/* Logs for each open site that this instruction ran. `target` is that of an indirect call, or 0. */
void access_log_reached(Addr code, Bool stores_outside_frame, Addr target);

/* Makes every access count again. */
void access_new_epoch(void);

void access_read(Access *access, Addr address);
void access_write(Access *access, Addr address);

/* For what the kernel does on the program's behalf. */
void access_range(Addr code, Span span, Bool writes);

/* Counts as a write to the cells that were touched. Returns whether any has a conflict. */
Bool access_release(Instance *instance, Span span);

/* Returns whether more than one lock is then held. */
Bool access_acquire(UWord lock);
void access_unlock(UWord lock);
void access_drop_locks(void);
