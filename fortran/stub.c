/* The Fortran annotations as plain externals: libadvisor. SPDX-License-Identifier: MIT
 *
 * A project may keep its own copy of this file, advisor-annotate.h and advisor_annotate.f90. */
#undef ANNOTATE_EXPAND_NULL
#include "advisor-annotate.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

__asm__(THREADCAST_NOTE(3, ""));

/* Hidden, so each shared library calls its own copy directly. */
#define ROUTINE __attribute__((visibility("hidden"), noinline))

/* gfortran adds one underscore to a name, -ff2c two, and -fno-underscoring none. */
#define SPELLINGS(name)                                                                            \
    extern __typeof__(annotate_##name##_) annotate_##name##__ ROUTINE                              \
        __attribute__((alias("annotate_" #name "_")));                                             \
    extern __typeof__(annotate_##name##_) annotate_##name ROUTINE                                  \
        __attribute__((alias("annotate_" #name "_")))

/* A routine that ends with an annotation may jump to it. The return address and the stack are
 * then those of that routine's caller, which shows in where the last call went. */
static int was_called(const unsigned char *returns_to, uintptr_t routine)
{
    int32_t operand;
    memcpy(&operand, returns_to - sizeof operand, sizeof operand);
#ifdef __x86_64__
    return (uintptr_t)returns_to + (uintptr_t)(intptr_t)operand == routine;
#else
    int32_t words = (int32_t)((uint32_t)operand << 6) >> 6;
    return (uintptr_t)returns_to - 4 + (uintptr_t)((intptr_t)words * 4) == routine;
#endif
}

#define SEND(routine, text, where, how_many)                                                       \
    do {                                                                                           \
        const void *code = __builtin_return_address(0);                                            \
        int called = was_called(code, (uintptr_t)annotate_##routine##_);                           \
        const struct threadcast_event_v1 event = {                                                 \
            .kind = threadcast_##routine,                                                          \
            .naming = threadcast_named_in_fortran | (called ? 0 : threadcast_tail_called),         \
            .name = (text),                                                                        \
            .address = (where),                                                                    \
            .size = (how_many),                                                                    \
            .code = code,                                                                          \
            .stack = __builtin_dwarf_cfa(),                                                        \
        };                                                                                         \
        threadcast_send_v1(&event);                                                                \
    } while (0)

/* Older compilers pass a 32-bit length, and leave the rest of the register undefined. */
#define NAMED(routine, skips, where)                                                               \
    ROUTINE void annotate_##routine##_(const char *name, size_t length);                           \
    void annotate_##routine##_(const char *name, size_t length)                                    \
    {                                                                                              \
        if (threadcast_wanted() && !(skips))                                                       \
            SEND(routine, name, where, (uint32_t)length);                                          \
    }                                                                                              \
    SPELLINGS(routine)

#define PLAIN(routine, skips)                                                                      \
    ROUTINE void annotate_##routine##_(void);                                                      \
    void annotate_##routine##_(void)                                                               \
    {                                                                                              \
        if (threadcast_wanted() && !(skips))                                                       \
            SEND(routine, NULL, 0, 0);                                                             \
    }                                                                                              \
    SPELLINGS(routine)

/* Both supported machines are little-endian, so the low half of an 8-byte integer reads as the
 * same number. That makes -fdefault-integer-8 work. */
#define WITH_ARGUMENT(routine, where, how_many)                                                    \
    ROUTINE void annotate_##routine##_(const int32_t *argument);                                   \
    void annotate_##routine##_(const int32_t *argument)                                            \
    {                                                                                              \
        if (threadcast_wanted() && !threadcast_skips_lock(threadcast_##routine, where))            \
            SEND(routine, NULL, where, how_many);                                                  \
    }                                                                                              \
    SPELLINGS(routine)

/* The caller's frame pointer leads the recorder to its return address. */
NAMED(site_begin, 0, *(const unsigned long *)__builtin_frame_address(0));
NAMED(task_begin, threadcast_skips_begin(name), 0);
NAMED(iteration_task, threadcast_skips_begin(name), 0);
PLAIN(site_end, 0);
PLAIN(task_end, threadcast_skips_end());
PLAIN(disable_observation_push, 0);
PLAIN(disable_observation_pop, 0);
PLAIN(disable_collection_push, 0);
PLAIN(disable_collection_pop, 0);
WITH_ARGUMENT(lock_acquire, (uint32_t)*argument, 0);
WITH_ARGUMENT(lock_release, (uint32_t)*argument, 0);
WITH_ARGUMENT(aggregate_task, 0, *argument > 0 ? (unsigned long)*argument : 0);
/* A size of 0 means the whole variable at that address. */
WITH_ARGUMENT(induction_uses, (uintptr_t)argument, 0);
WITH_ARGUMENT(reduction_uses, (uintptr_t)argument, 0);
WITH_ARGUMENT(observe_uses, (uintptr_t)argument, 0);
WITH_ARGUMENT(clear_uses, (uintptr_t)argument, 0);

/* For the module's 8-byte integers. */
extern __typeof__(annotate_lock_acquire_) annotate_lock_acquire_64 ROUTINE
    __attribute__((alias("annotate_lock_acquire_")));
extern __typeof__(annotate_lock_release_) annotate_lock_release_64 ROUTINE
    __attribute__((alias("annotate_lock_release_")));

ROUTINE void annotate_aggregate_task_64(const int64_t *count);
void annotate_aggregate_task_64(const int64_t *count)
{
    if (threadcast_wanted())
        SEND(aggregate_task, NULL, 0, *count > 0 ? (unsigned long)*count : 0);
}
