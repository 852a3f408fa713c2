#include "lib/sample/stop.h"

#ifdef __x86_64__

#include "lib/collect/processes.h"

#include <errno.h>
#include <sched.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>

enum {
    RESTART_UNLESS_HANDLED = 514, /* the kernel's ERESTARTNOHAND */
    SYSCALL_BYTES = 2,
    SYSCALL_STOP = SIGTRAP | 0x80,
    EAGER_LOOKS = 500,
};

/* Returns the stop's code, or 0 if the thread is dying. An exit is left for whoever reaps it, and a
 * main thread's is not reported while others live, so this cannot simply block. */
static int await_stop(GPid thread)
{
    for (int look = 0;; look++) {
        siginfo_t info = {0};
        if (waitid(P_PID, thread, &info, WSTOPPED | WNOHANG | __WALL) != 0)
            return 0;
        if (info.si_pid)
            return info.si_status;
        if (look < EAGER_LOOKS)
            sched_yield();
        else if (tc_thread_is_alive(thread))
            g_usleep(100);
        else
            return 0;
    }
}

TcStopResult tc_stop_take(TcStop *stop, GPid thread, TcSnapshot *snapshot)
{
    if (ptrace(PTRACE_SEIZE, thread, NULL, (void *)PTRACE_O_TRACESYSGOOD) != 0)
        return errno == ESRCH ? TC_STOP_MISSED : TC_STOP_REFUSED;
    ptrace(PTRACE_INTERRUPT, thread, NULL, NULL);
    int code = await_stop(thread);
    struct user_regs_struct r;
    if (!code || ptrace(PTRACE_GETREGS, thread, NULL, &r) != 0)
        return TC_STOP_DYING;
    *stop = (TcStop){thread, code >> 8 ? 0 : code};
    const guint64 registers[] = {r.rax, r.rdx, r.rcx, r.rbx, r.rsi, r.rdi, r.rbp, r.rsp,
                                 r.r8,  r.r9,  r.r10, r.r11, r.r12, r.r13, r.r14, r.r15};
    for (int i = 0; i < TC_REGISTERS; i++)
        snapshot->registers[i] = registers[i];
    snapshot->pc = r.rip;
    snapshot->only_stack_pointer = FALSE;
    snapshot->stack_size = tc_read_memory(thread, r.rsp, snapshot->stack, sizeof snapshot->stack);
    return TC_STOP_HELD;
}

/* The stop cut a write short where it would have waited for room. Writes the rest. */
static gboolean finish_write(TcStop *stop, struct user_regs_struct done)
{
    struct user_regs_struct again = done;
    again.rsi += done.rax;
    again.rdx -= done.rax;
    again.rax = done.orig_rax;
    again.rip -= SYSCALL_BYTES;
    ptrace(PTRACE_SETREGS, stop->thread, NULL, &again);
    int code = SYSCALL_STOP;
    for (int stops = 0; stops < 2 && code == SYSCALL_STOP; stops++) /* its entry and its exit */
        code = ptrace(PTRACE_SYSCALL, stop->thread, NULL, NULL) == 0 ? await_stop(stop->thread) : 0;
    if (code == SYSCALL_STOP && ptrace(PTRACE_GETREGS, stop->thread, NULL, &again) == 0 &&
        (long)again.rax > 0)
        done.rax += again.rax;
    stop->signal = code == SYSCALL_STOP || code >> 8 ? 0 : code;
    return code && ptrace(PTRACE_SETREGS, stop->thread, NULL, &done) == 0;
}

gboolean tc_stop_release(TcStop *stop)
{
    struct user_regs_struct r;
    if (ptrace(PTRACE_GETREGS, stop->thread, NULL, &r) != 0)
        return FALSE;
    long call = (long)r.orig_rax, result = (long)r.rax;
    if (call >= 0 && call != SYS_close && result == -EINTR) {
        r.rax = -RESTART_UNLESS_HANDLED;
        ptrace(PTRACE_SETREGS, stop->thread, NULL, &r);
    } else if ((call == SYS_write || call == SYS_sendto) && result > 0 && r.rax < r.rdx &&
               !stop->signal && !finish_write(stop, r)) {
        return FALSE;
    }
    return ptrace(PTRACE_DETACH, stop->thread, NULL, (void *)(long)stop->signal) == 0;
}

#else /* an interrupted system call cannot be restarted there, since its first argument is lost */

TcStopResult tc_stop_take(TcStop *stop, GPid thread, TcSnapshot *snapshot)
{
    (void)stop, (void)thread, (void)snapshot;
    return TC_STOP_REFUSED;
}

gboolean tc_stop_release(TcStop *stop)
{
    (void)stop;
    return TRUE;
}

#endif
