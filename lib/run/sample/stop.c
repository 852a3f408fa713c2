#include "lib/run/sample/stop.h"

#include "lib/run/sample/census.h"
#include "lib/run/sample/interrupted.h"
#include "lib/run/sample/refusal.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>

enum {
    MOST_WORKERS = 64,                /* they count against the user's limit on processes */
    LAST_CALL_MICROSECONDS = 2000000, /* for a call to finish, once sampling is over */
    WAKE_SIGNAL = SIGURG,
};

struct TcStopper {
    GPid child;
    GThreadPool *workers;
    GHashTable *stops;
    struct sigaction old_action;
    gint closing, give_up;
};

struct TcStop {
    GPid thread;
    struct control_beacon *beacon;
    pthread_t worker;
    gint state;
    TcStopSample sample;
};

#ifdef __x86_64__

static void take_snapshot(const TcTracee *tracee, TcSnapshot *snapshot)
{
    const struct user_regs_struct *r = &tracee->registers;
    const guint64 registers[] = {r->rax, r->rdx, r->rcx, r->rbx, r->rsi, r->rdi, r->rbp, r->rsp,
                                 r->r8,  r->r9,  r->r10, r->r11, r->r12, r->r13, r->r14, r->r15};
    for (int i = 0; i < TC_REGISTERS; i++)
        snapshot->registers[i] = registers[i];
    snapshot->pc = r->rip;
    snapshot->only_stack_pointer = FALSE;
    snapshot->stack_size =
        tc_read_memory(tracee->thread, r->rsp, snapshot->stack, sizeof snapshot->stack);
}

static TcStopState take(TcStopper *stopper, TcStop *stop)
{
    TcTracee tracee = {.thread = stop->thread,
                       .reaped_elsewhere = stop->thread == stopper->child,
                       .stops = stop->beacon ? &stop->beacon->stops : NULL,
                       .give_up = &stopper->give_up};
    if (tc_refusal_to_stop(stop->thread))
        return TC_STOP_REFUSED;
    TcThread seen = {.id = stop->thread};
    if (!tc_thread_look(&seen) || !seen.running)
        return TC_STOP_MISSED;
    int error = tc_tracee_hold(&tracee);
    if (error)
        return error == ESRCH ? TC_STOP_MISSED : TC_STOP_REFUSED;
    take_snapshot(&tracee, &stop->sample.snapshot);
    stop->sample.open = stop->beacon ? __atomic_load_n(&stop->beacon->open, __ATOMIC_RELAXED) : 0;
    tc_interrupted_call_finish(&tracee);
    stop->sample.cpu = tc_thread_cpu(&seen, &stop->sample.turns);
    tc_tracee_release(&tracee);
    return TC_STOP_TAKEN;
}

#else /* an interrupted system call cannot be restarted there, since its first argument is lost */

static TcStopState take(TcStopper *stopper, TcStop *stop)
{
    (void)stopper, (void)stop;
    return TC_STOP_REFUSED;
}

#endif

static void work(gpointer item, gpointer data)
{
    TcStop *stop = item;
    TcStopper *stopper = data;
    sigset_t wake;
    sigemptyset(&wake);
    sigaddset(&wake, WAKE_SIGNAL);
    pthread_sigmask(SIG_UNBLOCK, &wake, NULL);
    stop->worker = pthread_self();
    g_atomic_int_set(&stop->state, TC_STOP_UNDER_WAY);
    TcStopState state = g_atomic_int_get(&stopper->closing) ? TC_STOP_MISSED : take(stopper, stop);
    g_atomic_int_set(&stop->state, state);
}

static void wake_up(int number)
{
    (void)number;
}

TcStopper *tc_stopper_new(GPid child)
{
    TcStopper *stopper = g_new0(TcStopper, 1);
    stopper->child = child;
    stopper->workers = g_thread_pool_new(work, stopper, MOST_WORKERS, FALSE, NULL);
    stopper->stops = g_hash_table_new_full(NULL, NULL, g_free, NULL);
    sigaction(WAKE_SIGNAL, &(struct sigaction){.sa_handler = wake_up}, &stopper->old_action);
    return stopper;
}

void tc_stopper_free(TcStopper *stopper)
{
    g_atomic_int_set(&stopper->closing, TRUE);
    gint64 deadline = g_get_monotonic_time() + LAST_CALL_MICROSECONDS;
    GHashTableIter all;
    g_hash_table_iter_init(&all, stopper->stops);
    for (TcStop *stop; g_hash_table_iter_next(&all, (gpointer *)&stop, NULL);) {
        for (; g_atomic_int_get(&stop->state) == TC_STOP_UNDER_WAY; g_usleep(1000)) {
            if (g_get_monotonic_time() < deadline)
                continue;
            g_atomic_int_set(&stopper->give_up, TRUE);
            pthread_kill(stop->worker, WAKE_SIGNAL);
        }
    }
    g_thread_pool_free(stopper->workers, TRUE, TRUE);
    sigaction(WAKE_SIGNAL, &stopper->old_action, NULL);
    g_hash_table_unref(stopper->stops);
    g_free(stopper);
}

TcStop *tc_stop_begin(TcStopper *stopper, GPid thread, struct control_beacon *beacon)
{
    TcStop *stop = g_new0(TcStop, 1);
    stop->thread = thread;
    stop->beacon = beacon;
    g_hash_table_add(stopper->stops, stop);
    g_thread_pool_push(stopper->workers, stop, NULL);
    return stop;
}

TcStopState tc_stop_collect(TcStopper *stopper, TcStop *stop, TcStopSample *sample)
{
    TcStopState state = g_atomic_int_get(&stop->state);
    if (state == TC_STOP_TAKEN)
        *sample = stop->sample;
    if (state >= TC_STOP_TAKEN)
        g_hash_table_remove(stopper->stops, stop);
    return state;
}
