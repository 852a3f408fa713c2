/* The program's parent is a reaper: a child of ours that adopts its orphans, and kills them all
 * once our end of a socket closes. That also happens when we are killed. */
#include "lib/run/trial/process_tree.h"

#include "lib/base/error.h"
#include "lib/base/processes.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* What a program leaves running, such as `tee` or MPI's daemon, has this long to finish. */
enum { GRACE_MICROSECONDS = 3000000 };

static const int interrupting[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

typedef struct {
    enum { LISTENER, NOT_GUARDED, NOT_STARTED, INTERRUPTED, FINISHED } kind;
    int cause; /* an errno */
    TcRunFacts facts;
    double seconds;
} Message;

typedef union {
    struct cmsghdr header;
    char space[CMSG_SPACE(sizeof(int))];
} Enclosure;

static void tell(int socket, Message message, int descriptor)
{
    Enclosure enclosure = {.space = {0}};
    struct msghdr packet = {.msg_iov = &(struct iovec){&message, sizeof message}, .msg_iovlen = 1};
    if (descriptor >= 0) {
        enclosure.header = (struct cmsghdr){
            .cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
        memcpy(CMSG_DATA(&enclosure.header), &descriptor, sizeof descriptor);
        packet.msg_control = &enclosure;
        packet.msg_controllen = sizeof enclosure;
    }
    sendmsg(socket, &packet, MSG_NOSIGNAL);
}

static gboolean receive(int socket, Message *message, int *descriptor)
{
    Enclosure enclosure;
    struct msghdr packet = {.msg_iov = &(struct iovec){message, sizeof *message},
                            .msg_iovlen = 1,
                            .msg_control = &enclosure,
                            .msg_controllen = sizeof enclosure};
    if (recvmsg(socket, &packet, MSG_CMSG_CLOEXEC) != sizeof *message)
        return FALSE;
    if (packet.msg_controllen)
        memcpy(descriptor, CMSG_DATA(&enclosure.header), sizeof *descriptor);
    return TRUE;
}

G_GNUC_NORETURN static void give_up(int socket, int kind)
{
    tell(socket, (Message){.kind = kind, .cause = errno}, -1);
    _exit(127);
}

G_GNUC_NORETURN static void become_program(const TcProcessTree *tree, int input, int socket)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* A wrong patch may crash it many times. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* They are moved up first, since any may be among the three. */
    int streams[] = {input, tree->output, tree->errors};
    socket = fcntl(socket, F_DUPFD_CLOEXEC, 3);
    for (int i = 0; i < 3; i++)
        streams[i] = fcntl(streams[i], F_DUPFD_CLOEXEC, 3);
    for (int i = 0; i < 3; i++)
        dup2(streams[i], i);
    if (chdir(tree->directory) != 0)
        give_up(socket, NOT_STARTED);
    if (tree->guard) {
        int listener = tc_guard_install();
        if (listener < 0)
            give_up(socket, NOT_GUARDED);
        tell(socket, (Message){.kind = LISTENER}, listener);
    }
    environ = tree->environment;
    execvp(tree->arguments[0], tree->arguments);
    give_up(socket, NOT_STARTED);
}

static void kill_descendants(void)
{
    while (waitpid(-1, NULL, WNOHANG) >= 0) {
        g_autoptr(GArray) living = tc_process_descendants(getpid());
        for (guint i = 0; i < living->len; i++)
            kill(g_array_index(living, GPid, i), SIGKILL);
        while (waitpid(-1, NULL, WNOHANG) > 0)
            continue;
        g_usleep(1000);
    }
}

static GPid newest_process_id(void)
{
    GPid child = vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork): it only exits */
    if (child == 0)
        _exit(0);
    waitpid(child, NULL, 0);
    return child;
}

static int watch_signals(void)
{
    sigset_t watched;
    sigemptyset(&watched);
    sigaddset(&watched, SIGCHLD);
    for (gsize i = 0; i < G_N_ELEMENTS(interrupting); i++) {
        struct sigaction action;
        if (sigaction(interrupting[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&watched, interrupting[i]);
    }
    signal(SIGCHLD, SIG_DFL);
    return signalfd(-1, &watched, SFD_CLOEXEC);
}

G_GNUC_NORETURN static void reap(const TcProcessTree *tree, int input, int socket)
{
    prctl(PR_SET_NAME, "tc-reaper");
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    int signals = watch_signals();
    Message message = {.kind = FINISHED, .facts = {.signal = SIGKILL, .began = time(NULL)}};
    gint64 began = g_get_monotonic_time(), ended = 0;
    gint64 deadline =
        tree->most_seconds > 0 ? began + (gint64)(tree->most_seconds * 1e6) : G_MAXINT64;
    GPid program = signals < 0 ? -1 : fork();
    if (program < 0)
        give_up(socket, NOT_STARTED);
    if (program == 0)
        become_program(tree, input, socket);
    for (GPid child = 0; child >= 0;) {
        gint64 left = deadline - g_get_monotonic_time();
        struct pollfd awaited[] = {{signals, POLLIN, 0}, {socket, POLLIN, 0}};
        poll(awaited, 2, CLAMP(left / 1000 + 1, 0, G_MAXINT));
        struct signalfd_siginfo got;
        if (awaited[0].revents && read(signals, &got, sizeof got) > 0 && got.ssi_signo != SIGCHLD)
            message.kind = INTERRUPTED;
        for (int status; (child = waitpid(-1, &status, WNOHANG)) > 0;) {
            if (child != program)
                continue;
            ended = g_get_monotonic_time();
            deadline = ended + GRACE_MICROSECONDS;
            message.facts.status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
            message.facts.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        }
        message.facts.was_ended = !ended && left <= 0;
        if (left <= 0 || awaited[1].revents || message.kind == INTERRUPTED)
            break;
    }
    message.seconds = ((ended ? ended : g_get_monotonic_time()) - began) / 1e6;
    kill_descendants();
    message.facts.ended = time(NULL);
    message.facts.first_process = program;
    message.facts.last_process = newest_process_id();
    tell(socket, message, -1);
    _exit(0);
}

/* Feeds and guards the program until the reaper's last message, or a failure. */
static gboolean attend(const TcProcessTree *tree, int socket, int *listener, Message *message,
                       GError **error)
{
    for (gboolean listens = TRUE;;) {
        struct pollfd awaited[] = {{socket, POLLIN, 0},
                                   {listens ? *listener : -1, POLLIN, 0},
                                   tc_same_input_awaited(tree->input)};
        if (poll(awaited, G_N_ELEMENTS(awaited), -1) < 0 && errno != EINTR)
            return tc_fail_with_errno(error, errno, "poll");
        if (awaited[0].revents) {
            if (!receive(socket, message, listener))
                message->kind = INTERRUPTED;
            if (message->kind != LISTENER)
                return TRUE;
        }
        if (awaited[1].revents & POLLIN) {
            if (!tc_guard_hear(tree->guard, *listener, error))
                return FALSE;
            if (tc_guard_has_found(tree->guard))
                shutdown(socket, SHUT_WR);
        } else if (awaited[1].revents) {
            listens = FALSE;
        }
        if (awaited[2].revents && !tc_same_input_feed(tree->input, error))
            return FALSE;
    }
}

static gboolean has_finished(const TcProcessTree *tree, const Message *message, GError **error)
{
    if (message->kind == NOT_STARTED)
        tc_fail_with_errno(error, message->cause, tree->arguments[0]);
    else if (message->kind == NOT_GUARDED)
        tc_fail_with_errno(error, message->cause,
                           "cannot watch what the program writes, as the kernel refuses seccomp");
    else if (message->kind != FINISHED)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INTR, "the run was interrupted");
    return message->kind == FINISHED;
}

gboolean tc_process_tree_run(const TcProcessTree *tree, TcRunFacts *facts, double *seconds,
                             GError **error)
{
    int ends[2], listener = -1, input = tc_same_input_begin(tree->input, error);
    if (input < 0)
        return FALSE;
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        tc_fail_with_errno(error, errno, "socketpair");
        tc_same_input_end(tree->input);
        return FALSE;
    }
    sigset_t all, old_mask;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &old_mask);
    GPid reaper = fork();
    if (reaper == 0) {
        close(ends[0]);
        input = fcntl(input, F_DUPFD_CLOEXEC, 3);
        tc_same_input_end(tree->input);
        reap(tree, input, ends[1]);
    }
    Message message = {.kind = NOT_STARTED, .cause = errno};
    sigprocmask(SIG_SETMASK, &old_mask, NULL);
    close(ends[1]);
    gboolean is_attended = reaper < 0 || attend(tree, ends[0], &listener, &message, error);
    close(ends[0]);
    while (reaper > 0 && waitpid(reaper, NULL, 0) < 0 && errno == EINTR)
        continue;
    if (listener >= 0)
        close(listener);
    tc_same_input_end(tree->input);
    *facts = message.facts;
    *seconds = message.seconds;
    return is_attended && has_finished(tree, &message, error);
}
