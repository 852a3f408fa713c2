/* Turns the calls of Intel's advisor-annotate.h and Fortran module into ordinary events. */
#include "annotate/itt_guest.h"
#include "annotate/process.h"
#include "annotate/recorder.h"

#include <errno.h>

static threadcast_recorder_v1 *entry;
static bool absent;

static __thread struct {
    struct threadcast_countdown_v1 *countdown;
    const void *announced; /* code outside any module is looked for only once in a row */
} thread __attribute__((tls_model("initial-exec")));

static threadcast_recorder_v1 *announce(const void *code)
{
    if (__atomic_load_n(&absent, __ATOMIC_RELAXED))
        return NULL;
    int saved_errno = errno;
    threadcast_recorder_v1 *attached = tcr_itt_can_record() ? threadcast_attach_v1(code) : NULL;
    __atomic_store_n(&entry, attached, __ATOMIC_RELEASE);
    __atomic_store_n(&absent, !attached, __ATOMIC_RELAXED);
    thread.announced = code;
    errno = saved_errno;
    return attached;
}

/* Entry points are reached through pointers. After any other kind of call, the function that was
 * called has ended with a jump here. */
static bool follows_indirect_call(const unsigned char *code)
{
#ifdef __x86_64__
    enum { OPCODE = 0xff, CALL = 2, LONGEST = 7, WITH_INDEX = 4, RELATIVE = 5 };
    static const int displacement[] = {0, 1, 4, 0};
    for (int length = 2; length <= LONGEST; length++) {
        int operand = code[1 - length], mode = operand >> 6, base = operand & 7;
        if (code[-length] == OPCODE && (operand >> 3 & 7) == CALL &&
            length == 2 + displacement[mode] + (mode != 3 && base == WITH_INDEX) +
                          (mode == 0 && base == RELATIVE ? 4 : 0))
            return true;
    }
    return false;
#else
    uint32_t instruction;
    __builtin_memcpy(&instruction, code - sizeof instruction, sizeof instruction);
    return (instruction & 0xfffffc1f) == 0xd63f0000; /* blr */
#endif
}

static void send(tcr_event *event)
{
    threadcast_recorder_v1 *recorder = __atomic_load_n(&entry, __ATOMIC_ACQUIRE);
    /* Only begins announce a module: an end that is jumped to may return to a thread library. */
    if (event->name && event->code != thread.announced && !tcr_module_at(event->code))
        recorder = announce(event->code);
    else if (!recorder)
        recorder = announce(NULL);
    if (!recorder)
        return;
    if (!follows_indirect_call(event->code))
        event->naming |= threadcast_tail_called;
    thread.countdown = recorder(event);
}

/* These three count down as advisor-annotate.h does. */
static bool skips_begin(const char *name)
{
    struct threadcast_countdown_v1 *countdown = thread.countdown;
    if (!countdown || !name || countdown->expected != name || countdown->left <= 0)
        return false;
    countdown->left--;
    countdown->expected = countdown->after_begin;
    return true;
}

static bool skips_end(void)
{
    struct threadcast_countdown_v1 *countdown = thread.countdown;
    if (!countdown || countdown->expected != countdown)
        return false;
    countdown->expected = countdown->after_end;
    return true;
}

static bool skips_lock(int kind, const void *lock)
{
    struct threadcast_countdown_v1 *countdown = thread.countdown;
    if (!countdown || countdown->lock_kind != kind || countdown->lock != (uintptr_t)lock)
        return false;
    bool acquires = kind == threadcast_lock_acquire;
    countdown->acquisitions += acquires;
    countdown->lock_kind = acquires ? threadcast_lock_release : threadcast_lock_acquire;
    return true;
}

#define MODEL(symbol, parameters, skips, ...)                                                      \
    ITT_ENTRY(void, model_##symbol, parameters)                                                    \
    {                                                                                              \
        if (!(skips))                                                                              \
            send(&(tcr_event){.code = __builtin_return_address(0),                                 \
                              .stack = __builtin_dwarf_cfa(),                                      \
                              __VA_ARGS__});                                                       \
    }

#define UNNAMED(what) .kind = threadcast_##what, .naming = threadcast_named_at_run_time

/* Intel's Fortran module passes a length of 32 bits. */
#define BEGIN(what, skips, frame)                                                                  \
    MODEL(what##A, (const char *text), skips, .kind = threadcast_##what, .name = text,             \
          .naming = threadcast_named_at_run_time | TRACE_NAME_MAY_BE_QUOTED, .address = (frame))   \
    MODEL(what##AL, (const char *text, uint32_t length), skips, .kind = threadcast_##what,         \
          .name = text, .naming = threadcast_named_in_fortran, .size = length, .address = (frame))

#define LOCK(symbol, what)                                                                         \
    MODEL(symbol, (const void *lock), skips_lock(threadcast_##what, lock), UNNAMED(what),          \
          .address = (uintptr_t)lock)

#define ADDRESS(what)                                                                              \
    MODEL(what, (const void *start), false, UNNAMED(what), .address = (uintptr_t)start)

#define RANGE(what)                                                                                \
    MODEL(what, (const void *start, size_t bytes), false, UNNAMED(what),                           \
          .address = (uintptr_t)start, .size = bytes)

/* clang-format off */
BEGIN(site_begin, false, *(const uintptr_t *)__builtin_frame_address(0))
BEGIN(task_begin, skips_begin(text), 0)
BEGIN(iteration_task, skips_begin(text), 0)
MODEL(site_end_2, (void), false, UNNAMED(site_end))
MODEL(task_end_2, (void), skips_end(), UNNAMED(task_end))
LOCK(lock_acquire_2, lock_acquire)
LOCK(lock_release_2, lock_release)
MODEL(aggregate_task, (size_t count), false, UNNAMED(aggregate_task), .size = count)
RANGE(record_allocation)
ADDRESS(record_deallocation)
RANGE(induction_uses)
RANGE(reduction_uses)
RANGE(observe_uses)
ADDRESS(clear_uses)
MODEL(disable_push, (int collection), false,
      .kind = collection ? threadcast_disable_collection_push : threadcast_disable_observation_push)
MODEL(disable_pop, (void), false, UNNAMED(disable_pop))

/* The older forms, whose handles are not needed. */
#define HANDLES __attribute__((unused)) void *lexical, __attribute__((unused)) void *instance
MODEL(site_begin, (HANDLES, const char *text), false, UNNAMED(site_begin), .name = text)
MODEL(task_begin, (HANDLES, const char *text), skips_begin(text), UNNAMED(task_begin), .name = text)
MODEL(site_end, (HANDLES), false, UNNAMED(site_end))
MODEL(task_end, (HANDLES), skips_end(), UNNAMED(task_end))
LOCK(lock_acquire, lock_acquire)
LOCK(lock_release, lock_release)

/* Intel's header asks this once for each source file, so a library that is loaded where another
 * was is announced too. */
ITT_ENTRY(int, model_is_collection_disabled, (void))
/* clang-format on */
{
    if (!announce(__builtin_return_address(0)))
        return false;
    int saved_errno = errno;
    struct control_pause pause = tcr_process_pause(0);
    errno = saved_errno;
    return control_paused(&pause);
}
