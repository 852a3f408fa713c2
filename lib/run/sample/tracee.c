#include "lib/run/sample/tracee.h"

#ifdef __x86_64__

#include "lib/run/sample/census.h"

#include <errno.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/wait.h>

enum {
    SYSCALL_BYTES = 2,
    RED_ZONE_BYTES = 128,
    SYSCALL_STOP = SIGTRAP | 0x80,
    INTERRUPT_STOP = SIGTRAP | PTRACE_EVENT_STOP << 8,
    /* A thread that is on a processor stops sooner than a sleeping tracer can be woken. */
    SPIN_MICROSECONDS = 30,
};

/* The kernel discards such a signal, unless the thread is traced. */
static gboolean is_ignored(GPid thread, int number)
{
    guint64 bit = G_GUINT64_CONSTANT(1) << (number - 1);
    if (tc_status_field(thread, "SigIgn", 16) & bit)
        return TRUE;
    return (number == SIGCHLD || number == SIGWINCH || number == SIGURG || number == SIGCONT) &&
           !(tc_status_field(thread, "SigCgt", 16) & bit);
}

/* Returns the stop's code, or 0 if there will be none. */
static int await_stop(TcTracee *tracee, gboolean in_call)
{
    const int whose = __WALL | __WNOTHREAD;
    gint64 spin_until = g_get_monotonic_time() + SPIN_MICROSECONDS;
    siginfo_t info = {0};
    tracee->held = FALSE;
    while (!info.si_pid) {
        int patience = g_get_monotonic_time() < spin_until ? WNOHANG : 0;
        if (waitid(P_PID, tracee->thread, &info, WSTOPPED | WEXITED | WNOWAIT | whose | patience) ==
            0)
            continue;
        if (errno != EINTR || (g_atomic_int_get(tracee->give_up) && !in_call))
            return 0;
        if (g_atomic_int_get(tracee->give_up)) {
            tracee->must_go = TRUE;
            ptrace(PTRACE_INTERRUPT, tracee->thread, NULL, NULL);
        }
    }
    if (info.si_code != CLD_TRAPPED) {
        /* Its parent is not told of its death until its tracer has waited for it. */
        if (!tracee->reaped_elsewhere)
            waitpid(tracee->thread, NULL, WNOHANG | whose);
        return 0;
    }
    tracee->held = TRUE;
    if (tracee->stops)
        __atomic_add_fetch(tracee->stops, 1, __ATOMIC_RELEASE);
    int code = info.si_status;
    if (code == SYSCALL_STOP || code == INTERRUPT_STOP)
        return code;
    if (code >> 8) {
        tracee->must_go = TRUE;
    } else if (!is_ignored(tracee->thread, code)) {
        tracee->must_go = TRUE;
        tracee->signal = code;
    }
    return code;
}

int tc_tracee_hold(TcTracee *tracee)
{
    if (ptrace(PTRACE_SEIZE, tracee->thread, NULL,
               (void *)(PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEEXIT)) != 0)
        return errno;
    ptrace(PTRACE_INTERRUPT, tracee->thread, NULL, NULL);
    while (await_stop(tracee, FALSE))
        if (ptrace(PTRACE_GETREGS, tracee->thread, NULL, &tracee->registers) == 0)
            return 0;
    return ESRCH;
}

void tc_tracee_release(TcTracee *tracee)
{
    /* These fail only if it has been killed, and it must then be seen to its end. */
    while (tracee->held &&
           (ptrace(PTRACE_SETREGS, tracee->thread, NULL, &tracee->registers) != 0 ||
            ptrace(PTRACE_DETACH, tracee->thread, NULL, (void *)(long)tracee->signal) != 0))
        await_stop(tracee, FALSE);
    tracee->held = FALSE;
}

static long call_once(TcTracee *tracee, long number, const guint64 *arguments)
{
    struct user_regs_struct r = tracee->registers;
    r.rip -= SYSCALL_BYTES;
    r.rax = number;
    r.rdi = arguments[0], r.rsi = arguments[1], r.rdx = arguments[2];
    r.r10 = arguments[3], r.r8 = arguments[4], r.r9 = arguments[5];
    ptrace(PTRACE_SETREGS, tracee->thread, NULL, &r);
    for (int stops = 0; stops < 2;) { /* its entry and its exit */
        ptrace(PTRACE_SYSCALL, tracee->thread, NULL, NULL);
        if (await_stop(tracee, TRUE) == SYSCALL_STOP)
            stops++;
        else if (!tracee->held || tracee->must_go)
            return -EINTR;
    }
    return ptrace(PTRACE_GETREGS, tracee->thread, NULL, &r) == 0 ? (long)r.rax : -EINTR;
}

long tc_tracee_call(TcTracee *tracee, long number, const guint64 arguments[TC_CALL_ARGUMENTS])
{
    /* Whatever signal interrupted one attempt shows itself before the next can start. */
    while (tracee->held && !tracee->must_go) {
        long result = call_once(tracee, number, arguments);
        if (result != -EINTR && (result > -TC_ERESTARTSYS || result < -TC_ERESTART_RESTARTBLOCK))
            return result;
    }
    return -EINTR;
}

gboolean tc_tracee_read(const TcTracee *tracee, guint64 address, void *data, gsize size)
{
    return tc_read_memory(tracee->thread, address, data, size) == size;
}

gboolean tc_tracee_write(const TcTracee *tracee, guint64 address, const void *data, gsize size)
{
    return process_vm_writev(tracee->thread, &(struct iovec){(void *)data, size}, 1,
                             &(struct iovec){(void *)address, size}, 1, 0) == (ssize_t)size;
}

guint64 tc_tracee_push(const TcTracee *tracee, gsize skip, const void *data, gsize size)
{
    guint64 address = (tracee->registers.rsp - RED_ZONE_BYTES - skip - size) & ~(guint64)7;
    return tc_tracee_write(tracee, address, data, size) ? address : 0;
}

#endif
