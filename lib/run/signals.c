#include "lib/run/signals.h"

#include "lib/base/error.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* A batch system signals a job's processes one after another. */
enum { WITNESS_PATIENCE_NANOSECONDS = 50000000, ANSWER_MILLISECONDS = 1000 };

static const int relayed[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU};
static const int taken_over[] = {SIGCHLD, SIGXFSZ};

/* A signal does not say whether it was sent to a group. So a witness in the same group keeps its
 * signals pending, and is asked whether it got this one too. */
struct TcSignals {
    sigset_t watched, old_mask;
    struct sigaction old_actions[G_N_ELEMENTS(taken_over)];
    GPid witness;
    int socket;
};

G_GNUC_NORETURN static void bear_witness(int socket)
{
    prctl(PR_SET_NAME, "tc-witness");
    for (int standard = 0; standard <= STDERR_FILENO; standard++)
        if (standard != socket)
            close(standard);
    for (char number; read(socket, &number, 1) == 1;) {
        sigset_t asked;
        sigemptyset(&asked);
        sigaddset(&asked, number);
        char got =
            sigtimedwait(&asked, NULL, &(struct timespec){0, WITNESS_PATIENCE_NANOSECONDS}) > 0;
        send(socket, &got, 1, MSG_NOSIGNAL);
    }
    _exit(0);
}

TcSignals *tc_signals_new(GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        tc_fail_with_errno(error, errno, "socketpair");
        return NULL;
    }
    TcSignals *signals = g_new0(TcSignals, 1);
    sigemptyset(&signals->watched);
    sigaddset(&signals->watched, SIGCHLD);
    for (gsize i = 0; i < G_N_ELEMENTS(relayed); i++)
        sigaddset(&signals->watched, relayed[i]);
    sigprocmask(SIG_BLOCK, &signals->watched, &signals->old_mask);
    for (gsize i = 0; i < G_N_ELEMENTS(taken_over); i++)
        sigaction(taken_over[i],
                  &(struct sigaction){.sa_handler = taken_over[i] == SIGCHLD ? SIG_DFL : SIG_IGN,
                                      .sa_flags = SA_NOCLDSTOP},
                  &signals->old_actions[i]);
    signals->witness = fork();
    if (signals->witness == 0) {
        close(ends[0]);
        bear_witness(ends[1]);
    }
    close(ends[1]);
    signals->socket = ends[0];
    return signals;
}

/* A file-size limit stays harmless, since the report is still to be written. */
void tc_signals_free(TcSignals *signals)
{
    close(signals->socket);
    if (signals->witness > 0 && waitpid(signals->witness, NULL, WNOHANG) == 0) {
        kill(signals->witness, SIGKILL);
        waitpid(signals->witness, NULL, 0);
    }
    tc_signals_discard(signals);
    sigprocmask(SIG_SETMASK, &signals->old_mask, NULL);
    g_free(signals);
}

gboolean tc_signal_interrupts(int number)
{
    return number == SIGINT || number == SIGTERM || number == SIGHUP;
}

void tc_signals_discard(TcSignals *signals)
{
    while (sigtimedwait(&signals->watched, NULL, &(struct timespec){0, 0}) > 0)
        continue;
}

void tc_signals_release(const TcSignals *signals)
{
    sigset_t released;
    sigemptyset(&released);
    for (gsize i = 0; i < G_N_ELEMENTS(relayed); i++)
        if ((tc_signal_interrupts(relayed[i]) || relayed[i] == SIGQUIT) &&
            !sigismember(&signals->old_mask, relayed[i]))
            sigaddset(&released, relayed[i]);
    sigprocmask(SIG_UNBLOCK, &released, NULL);
}

void tc_signals_restore(const TcSignals *signals)
{
    for (gsize i = 0; i < G_N_ELEMENTS(taken_over); i++)
        sigaction(taken_over[i], &signals->old_actions[i], NULL);
    sigprocmask(SIG_SETMASK, &signals->old_mask, NULL);
}

int tc_signals_wait(TcSignals *signals, int milliseconds, gboolean *reached_group)
{
    struct timespec timeout = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    int number = sigtimedwait(&signals->watched, NULL, &timeout);
    if (number <= 0 || number == SIGCHLD)
        return 0;
    char question = (char)number, answer = 0;
    *reached_group = send(signals->socket, &question, 1, MSG_NOSIGNAL) == 1 &&
                     poll(&(struct pollfd){.fd = signals->socket, .events = POLLIN}, 1,
                          ANSWER_MILLISECONDS) == 1 &&
                     read(signals->socket, &answer, 1) == 1 && answer;
    return number;
}

GPid tc_signals_witness(const TcSignals *signals)
{
    return signals->witness;
}
