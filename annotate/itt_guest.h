/* What the ITT entry points share. They are only in the shared recorder, which Intel's headers and
 * libittnotify.a open by the name in INTEL_LIBITTNOTIFY64. */
#pragma once

#include "annotate/itt-format.h"

#include <sched.h>
#include <sys/auxv.h>

/* Declares and begins an entry point. Its symbol is reserved in C, so only the assembler sees it.
 */
#define ITT_ENTRY(type, name, parameters)                                                          \
    __attribute__((visibility("default"))) type itt_##name parameters __asm__("__itt_" #name);     \
    type itt_##name parameters

#define ITT_NO_TIME UINT64_MAX

/* From one time to another on a clock of the program's own if both are known, or else `timed`. */
static inline uint64_t tcr_itt_duration(uint64_t own_start, uint64_t own_end, uint64_t timed)
{
    if (own_start == ITT_NO_TIME || own_end == ITT_NO_TIME)
        return timed;
    return own_end > own_start ? own_end - own_start : 0;
}

struct itt_id {
    uint64_t parts[3];
};

/* In a static program dlopen brings a second C library, which knows nothing of the first's threads.
 */
static inline bool tcr_itt_can_record(void)
{
    return getauxval(AT_BASE) != 0;
}

/* A lock holds its owner's process id, so a child of fork takes over one that its parent held. */
static inline void tcr_itt_lock(uint32_t *lock, uint32_t process)
{
    while (__atomic_exchange_n(lock, process, __ATOMIC_ACQUIRE) == process)
        sched_yield();
}

static inline void tcr_itt_unlock(uint32_t *lock)
{
    __atomic_store_n(lock, 0, __ATOMIC_RELEASE);
}

/* Of the part of `name` that is kept. */
static inline uint64_t tcr_itt_hash(uint64_t seed, const char *name)
{
    for (int i = 0; i < ITT_MAX_NAME && name[i]; i++)
        seed = (seed + (unsigned char)name[i]) * 0x9e3779b97f4a7c15u;
    return seed ^ seed >> 32;
}
