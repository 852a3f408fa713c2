/* threadcast's annotations for C and C++. SPDX-License-Identifier: MIT
 *
 *     ANNOTATE_SITE_BEGIN(rows);
 *     for (int i = 0; i < n; i++) {
 *         ANNOTATE_ITERATION_TASK(row);
 *         ...
 *     }
 *     ANNOTATE_SITE_END();
 *
 * This header is all that a program needs. Outside threadcast an annotation tests one flag.
 * In C it includes no other header, so it cannot disturb a program's feature macros.
 *
 * Every name that ends in _v1, and the ELF notes, are compiled into users' binaries. They are an
 * ABI: a change of meaning needs a new version beside them. */
#ifndef THREADCAST_ADVISOR_ANNOTATE_H
#define THREADCAST_ADVISOR_ANNOTATE_H

#define INTEL_ADVISOR_ANNOTATION_VERSION 1.0

#ifndef ANNOTATE_DECLARE
#define ANNOTATE_DECLARE
#endif
#ifndef ANNOTATE_DEFINE
#define ANNOTATE_DEFINE
#endif

#define THREADCAST_QUOTE(...) #__VA_ARGS__
#define THREADCAST_EXPAND_AND_QUOTE(text) THREADCAST_QUOTE(text)
#define THREADCAST_LINE THREADCAST_EXPAND_AND_QUOTE(__LINE__)

/* A note takes no part in the program's image, and survives strip and --gc-sections.
 * Type 1 is an annotation: its kind, line, name and file, as four strings.
 * Type 2 marks a file built with ANNOTATE_EXPAND_NULL, and type 3 the Fortran stub. */
#define THREADCAST_NOTE(type, body)                                                                \
    ".pushsection .note.threadcast,\"\",\"note\"\n.balign 4\n"                                     \
    ".4byte 11, 7402f-7401f, " #type "\n.asciz \"threadcast\"\n.balign 4\n"                        \
    "7401:\n" body "\n7402:\n.balign 4\n.popsection\n"

#ifdef ANNOTATE_EXPAND_NULL

__asm__(THREADCAST_NOTE(2, ""));

#define THREADCAST_SITE(name)
#define THREADCAST_TASK(kind, name, padding)
#define THREADCAST_TASK_END()
#define THREADCAST_OTHER(kind, address, size)
#define THREADCAST_RETURN_SLOT 0

#else

/* The recorder's kinds of event. They are spelled in lower case, as the notes spell them. */
enum threadcast_kind_v1 {
    threadcast_site_begin,
    threadcast_site_end,
    threadcast_task_begin,
    threadcast_task_end,
    threadcast_iteration_task,
    threadcast_lock_acquire,
    threadcast_lock_release,
    threadcast_aggregate_task,
    threadcast_record_allocation,
    threadcast_record_deallocation,
    threadcast_induction_uses,
    threadcast_reduction_uses,
    threadcast_observe_uses,
    threadcast_clear_uses,
    threadcast_disable_observation_push,
    threadcast_disable_observation_pop,
    threadcast_disable_collection_push,
    threadcast_disable_collection_pop,
    threadcast_disable_pop /* undoes the latest push of either kind */
};

/* How to read an event's name. */
enum threadcast_naming_v1 {
    threadcast_named_by_macro = 0,    /* a string literal, as the preprocessor quoted it */
    threadcast_named_at_run_time = 1, /* any C string */
    threadcast_named_in_fortran = 2,  /* `size` characters, padded with blanks */
    threadcast_tail_called = 4        /* a flag: the caller's own frame is already gone */
};

struct threadcast_event_v1 {
    int kind, naming;
    const char *name, *file;
    unsigned long line, address, size;
    const void *code, *stack; /* the caller's next instruction, and its stack pointer */
    const void *return_slot;  /* where the caller keeps its own return address, if known; if not, a
                                 site's `address` is the caller's frame pointer, or 0 */
};

/* One for each thread. It lets tasks too short to time go by without a call. */
struct threadcast_countdown_v1 {
    const void *expected; /* the name of the task that may skip, or this object for its end */
    const void *after_begin, *after_end;
    long left;
    unsigned long lock, acquisitions; /* meanwhile one lock is only counted */
    int lock_kind; /* its acquisition or its release, whichever may skip next; else 0 */
};

typedef struct threadcast_countdown_v1 *threadcast_recorder_v1(const struct threadcast_event_v1 *);
/* Announces the module that holds `inside`. Returns null if nothing is being collected. */
typedef threadcast_recorder_v1 *threadcast_attach_function_v1(const void *inside);

#ifndef THREADCAST_TYPES_ONLY /* which is for threadcast's own code */

/* Code written for Intel's header may use these without including anything else. ittnotify.h leaves
 * the types out once it sees this guard.
 * NOLINTBEGIN(bugprone-reserved-identifier) */
#define _ADVISOR_ANNOTATE_H_
#ifndef _ITTNOTIFY_H_
typedef void *__itt_model_site, *__itt_model_site_instance;
typedef void *__itt_model_task, *__itt_model_task_instance;
typedef enum {
    __itt_model_disable_observation,
    __itt_model_disable_collection
} __itt_model_disable;
#endif
/* NOLINTEND(bugprone-reserved-identifier) */
#ifdef __cplusplus
#include <stdlib.h>
#endif

#if defined __cplusplus && __cplusplus >= 201103L
#define THREADCAST_NULL nullptr
#define THREADCAST_WORD(value) threadcast_word(value)
extern "C++" {
template <typename Value> inline unsigned long threadcast_word(Value value)
{
    return static_cast<unsigned long>(value);
}
template <typename Target> inline unsigned long threadcast_word(Target *address)
{
    return reinterpret_cast<unsigned long>(address);
}
inline unsigned long threadcast_word(decltype(nullptr))
{
    return 0;
}
}
#elif defined __cplusplus /* C++98, whose templates take no local type */
#define THREADCAST_NULL NULL
#define THREADCAST_WORD(value) ((unsigned long)(value))
#else
#define THREADCAST_NULL ((void *)0)
#define THREADCAST_WORD(value) ((unsigned long)(value))
#endif

/* Weak and hidden: one copy in each executable or shared library. */
#define THREADCAST_SHARED __attribute__((weak, visibility("hidden")))
#define THREADCAST_INLINE extern __inline __attribute__((gnu_inline, always_inline))

#ifdef __cplusplus
extern "C" {
#endif

extern char *threadcast_getenv(const char *) __asm__("secure_getenv");
extern unsigned long threadcast_getauxval(unsigned long) __asm__("getauxval");
extern int *threadcast_errno(void) __asm__("__errno_location");

extern void *threadcast_dlsym(void *, const char *) __asm__("dlsym");
/* Defined only where the recorder is linked in. */
extern threadcast_attach_function_v1 threadcast_attach_v1
    __attribute__((weak, visibility("default")));

extern int threadcast_absent_v1 THREADCAST_SHARED;
extern threadcast_recorder_v1 *threadcast_entry_v1 THREADCAST_SHARED;
extern __thread struct threadcast_countdown_v1 *threadcast_thread_v1 THREADCAST_SHARED;
void threadcast_load_v1(void) THREADCAST_SHARED __attribute__((constructor));
void threadcast_send_v1(const struct threadcast_event_v1 *event) THREADCAST_SHARED;
void threadcast_notify_v1(int kind, const char *name, const char *file, unsigned long line,
                          unsigned long address, unsigned long size) THREADCAST_SHARED
    __attribute__((noinline));

int threadcast_absent_v1 = 0;
threadcast_recorder_v1 *threadcast_entry_v1 = THREADCAST_NULL;
__thread struct threadcast_countdown_v1 *threadcast_thread_v1 = THREADCAST_NULL;

void threadcast_load_v1(void)
{
    enum { interpreter_address = 7, bind_now = 2 }; /* AT_BASE and RTLD_NOW */
    threadcast_attach_function_v1 *attach = threadcast_attach_v1;
    threadcast_recorder_v1 *entry = THREADCAST_NULL;
    const char *path;
    int saved_errno;

    if (__atomic_load_n(&threadcast_absent_v1, __ATOMIC_RELAXED) ||
        __atomic_load_n(&threadcast_entry_v1, __ATOMIC_RELAXED))
        return;
    saved_errno = *threadcast_errno();
    path = threadcast_getenv("THREADCAST_RECORDER");
    /* A static program would get a second C library from dlopen. */
    if (!attach && path && threadcast_getauxval(interpreter_address)) {
        /* Naming dlopen here would draw a warning from every static link. */
        void *(*open_library)(const char *, int);
        void *symbol = threadcast_dlsym(THREADCAST_NULL, "dlopen");
        __builtin_memcpy(&open_library, &symbol, sizeof open_library);
        if (symbol)
            symbol = open_library(path, bind_now);
        if (symbol)
            symbol = threadcast_dlsym(symbol, "threadcast_attach_v1");
        __builtin_memcpy(&attach, &symbol, sizeof attach);
    }
    if (attach)
        entry = attach(&threadcast_absent_v1);
    if (entry)
        __atomic_store_n(&threadcast_entry_v1, entry, __ATOMIC_RELEASE);
    else
        __atomic_store_n(&threadcast_absent_v1, 1, __ATOMIC_RELAXED);
    *threadcast_errno() = saved_errno;
}

void threadcast_send_v1(const struct threadcast_event_v1 *event)
{
    threadcast_recorder_v1 *entry = __atomic_load_n(&threadcast_entry_v1, __ATOMIC_ACQUIRE);
    if (!entry) { /* reached from another constructor, before ours */
        threadcast_load_v1();
        entry = __atomic_load_n(&threadcast_entry_v1, __ATOMIC_ACQUIRE);
    }
    if (entry)
        threadcast_thread_v1 = entry(event);
}

/* Six arguments travel in registers, so `kind` carries the naming in its second byte, and a
 * site's `address` is its return slot. */
void threadcast_notify_v1(int kind, const char *name, const char *file, unsigned long line,
                          unsigned long address, unsigned long size)
{
    struct threadcast_event_v1 event;
    event.kind = kind & 0xff;
    event.naming = kind >> 8;
    event.name = name;
    event.file = file;
    event.line = line;
    event.address = address;
    event.size = size;
    event.code = __builtin_return_address(0);
    event.stack = __builtin_dwarf_cfa();
    __builtin_memcpy(&event.return_slot, &address, sizeof address);
    threadcast_send_v1(&event);
}

THREADCAST_INLINE int threadcast_wanted(void)
{
    return __builtin_expect(!__atomic_load_n(&threadcast_absent_v1, __ATOMIC_RELAXED), 0) != 0;
}

THREADCAST_INLINE int threadcast_skips_begin(const void *name)
{
    struct threadcast_countdown_v1 *countdown = threadcast_thread_v1;
    if (!countdown || countdown->expected != name || countdown->left <= 0)
        return 0;
    countdown->left--;
    if (countdown->after_begin != name) /* or the next task would have to wait for this store */
        countdown->expected = countdown->after_begin;
    return 1;
}

THREADCAST_INLINE int threadcast_skips_end(void)
{
    struct threadcast_countdown_v1 *countdown = threadcast_thread_v1;
    if (!countdown || countdown->expected != countdown)
        return 0;
    countdown->expected = countdown->after_end;
    return 1;
}

THREADCAST_INLINE int threadcast_skips_lock(int kind, unsigned long lock)
{
    struct threadcast_countdown_v1 *countdown = threadcast_thread_v1;
    if ((kind != threadcast_lock_acquire && kind != threadcast_lock_release) || !countdown ||
        countdown->lock_kind != kind || countdown->lock != lock)
        return 0;
    countdown->acquisitions += kind == threadcast_lock_acquire;
    countdown->lock_kind =
        kind == threadcast_lock_acquire ? threadcast_lock_release : threadcast_lock_acquire;
    return 1;
}

#ifdef __cplusplus
}
#endif

#ifdef __x86_64__
#define THREADCAST_RETURN_SLOT (THREADCAST_WORD(__builtin_dwarf_cfa()) - sizeof(void *))
#else
#define THREADCAST_RETURN_SLOT (THREADCAST_WORD(__builtin_frame_address(0)) + sizeof(void *))
#endif

/* GCC sizes an asm statement by its lines. A long one keeps a recursive function from being
 * inlined into itself, where the stack could no longer tell one level from the next. */
#define THREADCAST_4_TIMES(text) text text text text
#define THREADCAST_PADDING THREADCAST_4_TIMES(THREADCAST_4_TIMES("\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n"))

/* NOLINTBEGIN(bugprone-macro-parentheses): literals are joined */

/* It follows the call, so that the call is never a tail call. */
#define THREADCAST_MARK(kind, name, padding)                                                       \
    __asm__ __volatile__(THREADCAST_NOTE(                                                          \
        1, ".asciz \"" #kind "\", \"" THREADCAST_LINE                                              \
           "\", " THREADCAST_QUOTE(name) ", " THREADCAST_EXPAND_AND_QUOTE(__FILE__)) padding)

#define THREADCAST_CALL(kind, name, address, size)                                                 \
    threadcast_notify_v1(threadcast_##kind, name, __FILE__, __LINE__, address, size)

#define THREADCAST_SITE(name)                                                                      \
    {                                                                                              \
        if (threadcast_wanted()) {                                                                 \
            THREADCAST_CALL(site_begin, name, THREADCAST_RETURN_SLOT, 0);                          \
            THREADCAST_MARK(site_begin, name, THREADCAST_PADDING);                                 \
        }                                                                                          \
    }

/* The line after the name's end gives each task a string, and so an address, of its own. */

#define THREADCAST_TASK(kind, name, padding)                                                       \
    {                                                                                              \
        if (threadcast_wanted()) {                                                                 \
            const char *threadcast_name = name "\0" THREADCAST_LINE;                               \
            if (!threadcast_skips_begin(threadcast_name)) {                                        \
                THREADCAST_CALL(kind, threadcast_name, 0, 0);                                      \
                THREADCAST_MARK(kind, name, padding);                                              \
            }                                                                                      \
        }                                                                                          \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

#define THREADCAST_TASK_END()                                                                      \
    {                                                                                              \
        if (threadcast_wanted() && !threadcast_skips_end()) {                                      \
            THREADCAST_CALL(task_end, "", 0, 0);                                                   \
            THREADCAST_MARK(task_end, "", "");                                                     \
        }                                                                                          \
    }

/* The arguments are evaluated once, with or without threadcast. */
#define THREADCAST_OTHER(kind, address, size)                                                      \
    {                                                                                              \
        unsigned long threadcast_address = THREADCAST_WORD(address);                               \
        unsigned long threadcast_size = THREADCAST_WORD(size);                                     \
        if (threadcast_wanted() &&                                                                 \
            !threadcast_skips_lock(threadcast_##kind, threadcast_address)) {                       \
            THREADCAST_CALL(kind, "", threadcast_address, threadcast_size);                        \
            THREADCAST_MARK(kind, "", "");                                                         \
        }                                                                                          \
    }

#endif /* THREADCAST_TYPES_ONLY */
#endif /* ANNOTATE_EXPAND_NULL */

#define ANNOTATE_SITE_BEGIN(...) THREADCAST_SITE(#__VA_ARGS__)
#define ANNOTATE_SITE_END(...) THREADCAST_OTHER(site_end, 0, 0)
#define ANNOTATE_ITERATION_TASK(...) THREADCAST_TASK(iteration_task, #__VA_ARGS__, "")
#define ANNOTATE_TASK_BEGIN(...) THREADCAST_TASK(task_begin, #__VA_ARGS__, THREADCAST_PADDING)
#define ANNOTATE_TASK_END(...) THREADCAST_TASK_END()
#define ANNOTATE_AGGREGATE_TASK(count) THREADCAST_OTHER(aggregate_task, 0, count)
#define ANNOTATE_LOCK_ACQUIRE(lock) THREADCAST_OTHER(lock_acquire, lock, 0)
#define ANNOTATE_LOCK_RELEASE(lock) THREADCAST_OTHER(lock_release, lock, 0)
#define ANNOTATE_RECORD_ALLOCATION(address, size) THREADCAST_OTHER(record_allocation, address, size)
#define ANNOTATE_RECORD_DEALLOCATION(address) THREADCAST_OTHER(record_deallocation, address, 0)
#define ANNOTATE_INDUCTION_USES(address, size) THREADCAST_OTHER(induction_uses, address, size)
#define ANNOTATE_REDUCTION_USES(address, size) THREADCAST_OTHER(reduction_uses, address, size)
#define ANNOTATE_OBSERVE_USES(address, size) THREADCAST_OTHER(observe_uses, address, size)
#define ANNOTATE_CLEAR_USES(address) THREADCAST_OTHER(clear_uses, address, 0)
#define ANNOTATE_DISABLE_OBSERVATION_PUSH THREADCAST_OTHER(disable_observation_push, 0, 0)
#define ANNOTATE_DISABLE_OBSERVATION_POP THREADCAST_OTHER(disable_observation_pop, 0, 0)
#define ANNOTATE_DISABLE_COLLECTION_PUSH THREADCAST_OTHER(disable_collection_push, 0, 0)
#define ANNOTATE_DISABLE_COLLECTION_POP THREADCAST_OTHER(disable_collection_pop, 0, 0)

#ifdef __cplusplus

#ifdef ANNOTATE_EXPAND_NULL
#define THREADCAST_MEMBER(kind, name, address, size, skips)                                        \
    {                                                                                              \
        static_cast<void>(name), static_cast<void>(address), static_cast<void>(size);              \
        static_cast<void>(file), static_cast<void>(line);                                          \
    }
#else
#define THREADCAST_MEMBER(kind, name, address, size, skips)                                        \
    {                                                                                              \
        if (threadcast_wanted() && !(skips)) {                                                     \
            threadcast_notify_v1(threadcast_##kind | threadcast_named_at_run_time << 8, name,      \
                                 file, line, THREADCAST_WORD(address), THREADCAST_WORD(size));     \
            __asm__ __volatile__(THREADCAST_NOTE(4, ""));                                          \
        }                                                                                          \
    }
#endif
#define THREADCAST_STATIC __attribute__((always_inline)) static void
#define THREADCAST_HERE const char *file = __builtin_FILE(), unsigned line = __builtin_LINE()

/* The same annotations, with names chosen at run time. A note of type 4 marks their use. */
class Annotate
{
    typedef const volatile void *Address;
    typedef __SIZE_TYPE__ Size;

  public:
    /* clang-format off */
    THREADCAST_STATIC SiteBegin(const char *name, THREADCAST_HERE)
        THREADCAST_MEMBER(site_begin, name, THREADCAST_RETURN_SLOT, 0, false)
    THREADCAST_STATIC SiteEnd(const char * = "", THREADCAST_HERE)
        THREADCAST_MEMBER(site_end, "", 0, 0, false)
    THREADCAST_STATIC IterationTask(const char *name, THREADCAST_HERE)
        THREADCAST_MEMBER(iteration_task, name, 0, 0, threadcast_skips_begin(name))
    THREADCAST_STATIC TaskBegin(const char *name, THREADCAST_HERE)
        THREADCAST_MEMBER(task_begin, name, 0, 0, threadcast_skips_begin(name))
    THREADCAST_STATIC TaskEnd(const char * = "", THREADCAST_HERE)
        THREADCAST_MEMBER(task_end, "", 0, 0, threadcast_skips_end())
    THREADCAST_STATIC AggregateTask(Size count, THREADCAST_HERE)
        THREADCAST_MEMBER(aggregate_task, "", 0, count, false)
    THREADCAST_STATIC LockAcquire(Address lock, THREADCAST_HERE)
        THREADCAST_MEMBER(lock_acquire, "", lock, 0,
                          threadcast_skips_lock(threadcast_lock_acquire, THREADCAST_WORD(lock)))
    THREADCAST_STATIC LockRelease(Address lock, THREADCAST_HERE)
        THREADCAST_MEMBER(lock_release, "", lock, 0,
                          threadcast_skips_lock(threadcast_lock_release, THREADCAST_WORD(lock)))
    THREADCAST_STATIC RecordAllocation(Address address, Size size, THREADCAST_HERE)
        THREADCAST_MEMBER(record_allocation, "", address, size, false)
    THREADCAST_STATIC RecordDeallocation(Address address, THREADCAST_HERE)
        THREADCAST_MEMBER(record_deallocation, "", address, 0, false)
    THREADCAST_STATIC InductionUses(Address address, Size size, THREADCAST_HERE)
        THREADCAST_MEMBER(induction_uses, "", address, size, false)
    THREADCAST_STATIC ReductionUses(Address address, Size size, THREADCAST_HERE)
        THREADCAST_MEMBER(reduction_uses, "", address, size, false)
    THREADCAST_STATIC ObserveUses(Address address, Size size, THREADCAST_HERE)
        THREADCAST_MEMBER(observe_uses, "", address, size, false)
    THREADCAST_STATIC ClearUses(Address address, THREADCAST_HERE)
        THREADCAST_MEMBER(clear_uses, "", address, 0, false)
    THREADCAST_STATIC DisableObservationPush(THREADCAST_HERE)
        THREADCAST_MEMBER(disable_observation_push, "", 0, 0, false)
    THREADCAST_STATIC DisableObservationPop(THREADCAST_HERE)
        THREADCAST_MEMBER(disable_observation_pop, "", 0, 0, false)
    THREADCAST_STATIC DisableCollectionPush(THREADCAST_HERE)
        THREADCAST_MEMBER(disable_collection_push, "", 0, 0, false)
    THREADCAST_STATIC DisableCollectionPop(THREADCAST_HERE)
        THREADCAST_MEMBER(disable_collection_pop, "", 0, 0, false)
    THREADCAST_STATIC DisablePop(THREADCAST_HERE)
        THREADCAST_MEMBER(disable_pop, "", 0, 0, false)
        /* clang-format on */
        THREADCAST_STATIC DisablePush(int collection, THREADCAST_HERE)
    {
        if (collection)
            DisableCollectionPush(file, line);
        else
            DisableObservationPush(file, line);
    }
};

#endif /* __cplusplus */

#endif
