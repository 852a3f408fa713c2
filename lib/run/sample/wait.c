#include "lib/run/sample/wait.h"

#include <linux/futex.h>
#include <sys/syscall.h>

/* A wait with a timeout goes on as restart_syscall after a stop. Its arguments are still the
 * first call's: a clock's number, a futex and its operation, or descriptors and their count. */
static guint64 restarted_call(const guint64 *arguments)
{
    enum { CLOCKS = 16 };
    guint32 operation = (guint32)arguments[1];
    if (arguments[0] < CLOCKS)
        return SYS_clock_nanosleep;
    return operation == FUTEX_WAIT_PRIVATE || (operation & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET
               ? SYS_futex
               : SYS_ppoll;
}

static enum trace_wait kind_of(guint64 call, const guint64 *arguments)
{
    switch (call == SYS_restart_syscall ? restarted_call(arguments) : call) {
    case SYS_futex: /* the names on the stack correct this later, where there are any */
        return (arguments[1] & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET ? TRACE_WAIT_CONDITION
                                                                    : TRACE_WAIT_LOCK;
    case SYS_flock:
    case SYS_fcntl:
    case SYS_semop:
    case SYS_semtimedop:
        return TRACE_WAIT_LOCK;
    case SYS_wait4:
    case SYS_waitid:
        return TRACE_WAIT_CONDITION;
    case SYS_nanosleep:
    case SYS_clock_nanosleep:
    case SYS_rt_sigsuspend:
    case SYS_rt_sigtimedwait:
#ifdef SYS_pause
    case SYS_pause:
#endif
        return TRACE_WAIT_SLEEP;
    case SYS_pselect6:
        return (guint32)arguments[0] ? TRACE_WAIT_IO : TRACE_WAIT_SLEEP;
    case SYS_ppoll:
#ifdef SYS_poll
    case SYS_poll:
#endif
        return (guint32)arguments[1] ? TRACE_WAIT_IO : TRACE_WAIT_SLEEP;
    default:
        return TRACE_WAIT_IO;
    }
}

gboolean tc_wait_read(const TcThread *thread, TcSnapshot *snapshot, enum trace_wait *kind)
{
    enum { ARGUMENTS = 6 };
    char text[256], *rest;
    if (!tc_read_proc(text, sizeof text, "/proc/%d/task/%d/syscall", thread->process->id,
                      thread->id) ||
        !g_ascii_isdigit(text[0]))
        return FALSE;
    guint64 call = g_ascii_strtoull(text, &rest, 10), arguments[ARGUMENTS];
    for (int i = 0; i < ARGUMENTS; i++)
        arguments[i] = g_ascii_strtoull(rest, &rest, 16);
    snapshot->registers[TC_STACK_POINTER] = g_ascii_strtoull(rest, &rest, 16);
    snapshot->pc = g_ascii_strtoull(rest, NULL, 16);
    snapshot->only_stack_pointer = TRUE;
    snapshot->stack_size = 0;
    *kind = kind_of(call, arguments);
    return TRUE;
}
