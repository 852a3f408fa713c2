/* A thread that is held with ptrace, by the calling thread. x86-64 only. */
#pragma once

#include <glib.h>

#ifdef __x86_64__

#include <sys/user.h>

/* The kernel's codes for a call that it may restart. */
enum { TC_ERESTARTSYS = 512, TC_ERESTARTNOHAND = 514, TC_ERESTART_RESTARTBLOCK = 516 };

enum { TC_CALL_ARGUMENTS = 6 };

typedef struct {
    GPid thread;
    gboolean reaped_elsewhere; /* its exit status is for another thread of this process */
    guint32 *stops;            /* counts each time that it stops; may be NULL */
    const gint *give_up;       /* once this is set, a signal to the caller ends any wait */

    struct user_regs_struct registers; /* with which it will go on */
    int signal;                        /* that it is about to receive */
    gboolean held;
    gboolean must_go; /* it has a signal to act on or is ending, so it can make no more calls */
} TcTracee;

/* Attaches and waits for it to stop. Returns 0 or an errno value; ESRCH if it has ended. */
int tc_tracee_hold(TcTracee *tracee);
void tc_tracee_release(TcTracee *tracee);

/* Makes it run a system call, and returns the kernel's result. It must have stopped on its way out
 * of one. Gives -EINTR only if the program is due a signal that would interrupt it anyway. */
long tc_tracee_call(TcTracee *tracee, long number, const guint64 arguments[TC_CALL_ARGUMENTS]);
#define TC_SYSTEM_CALL(tracee, number, ...)                                                        \
    tc_tracee_call(tracee, number, (const guint64[TC_CALL_ARGUMENTS]){__VA_ARGS__})

gboolean tc_tracee_read(const TcTracee *tracee, guint64 address, void *data, gsize size);
gboolean tc_tracee_write(const TcTracee *tracee, guint64 address, const void *data, gsize size);

/* Copies `data` to the unused part of its stack, `skip` bytes down. Returns the address, or 0. */
guint64 tc_tracee_push(const TcTracee *tracee, gsize skip, const void *data, gsize size);

#endif
