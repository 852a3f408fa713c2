/* usage: whole_calls CALL. Repeats a system call that a pending signal would cut short, and prints
 * how often its result or its data was wrong. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

enum { BYTES = 1 << 20, PIECE = 1 << 14, BATCH = 64, TYPED = 200 };

static char pattern[BYTES], buffer[BYTES];
static const char *call;
static int ends[2], file, copy;

static int is(const char *name)
{
    return strcmp(call, name) == 0;
}

/* The next two run in a child. SIGWINCH is ignored, so it should interrupt nothing. */
static int consume(void)
{
    long at = 0, wrong = 0;
    for (ssize_t got; (got = read(ends[1], buffer, BYTES - at)) > 0; at = (at + got) % BYTES) {
        wrong += memcmp(buffer, pattern + at, got) != 0;
        kill(getppid(), SIGWINCH);
    }
    return wrong || at;
}

static int produce(long piece, long whole)
{
    for (long at = 0; write(ends[1], pattern + at, piece) == piece; at = (at + piece) % whole)
        if (is("terminal"))
            usleep(1);
    return 0;
}

/* The last piece of each whole comes with a descriptor. */
static int produce_descriptors(void)
{
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof file)];
    *(struct cmsghdr *)control = (struct cmsghdr){CMSG_LEN(sizeof file), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA((struct cmsghdr *)control), &file, sizeof file);
    for (long at = 0;; at = (at + PIECE) % BYTES) {
        struct msghdr message = {.msg_iov = &(struct iovec){pattern + at, PIECE},
                                 .msg_iovlen = 1,
                                 .msg_control = control,
                                 .msg_controllen = at + PIECE == BYTES ? sizeof control : 0};
        if (sendmsg(ends[1], &message, 0) != PIECE)
            return 0;
    }
}

/* It may take several calls, but the descriptor must not be lost. */
static int receives_descriptor(void)
{
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof file)];
    int passed = -1;
    for (long at = 0, got; at < BYTES; at += got) {
        struct msghdr message = {.msg_iov = &(struct iovec){buffer + at, BYTES - at},
                                 .msg_iovlen = 1,
                                 .msg_control = control,
                                 .msg_controllen = sizeof control};
        if ((got = recvmsg(ends[0], &message, MSG_WAITALL)) <= 0)
            return 0;
        if (message.msg_controllen)
            memcpy(&passed, CMSG_DATA((struct cmsghdr *)control), sizeof passed);
    }
    return close(passed) == 0 && memcmp(buffer, pattern, BYTES) == 0;
}

static int sends_whole(void)
{
    struct iovec parts[] = {{pattern, 1000}, {pattern, 0}, {pattern + 1000, BYTES - 1000}};
    struct mmsghdr messages[] = {{.msg_hdr = {.msg_iov = parts, .msg_iovlen = 3}},
                                 {.msg_hdr = {.msg_iov = parts, .msg_iovlen = 3}}};
    if (is("sendmmsg"))
        return sendmmsg(ends[0], messages, 2, 0) == 2 && messages[0].msg_len == BYTES &&
               messages[1].msg_len == BYTES;
    return BYTES == (is("writev")    ? writev(ends[0], parts, 3)
                     : is("sendmsg") ? sendmsg(ends[0], &messages[0].msg_hdr, 0)
                                     : sendfile(ends[0], file, &(off_t){0}, BYTES));
}

static int receives_whole(void)
{
    struct iovec parts[BATCH];
    struct mmsghdr messages[BATCH];
    for (long i = 0; i < BATCH; i++) {
        parts[i] = (struct iovec){buffer + i * PIECE, PIECE};
        messages[i] = (struct mmsghdr){.msg_hdr = {.msg_iov = parts + i, .msg_iovlen = 1}};
    }
    struct msghdr all = {.msg_iov = parts, .msg_iovlen = BATCH};
    char control[64];
    if (is("recvmsg-control"))
        all.msg_control = control, all.msg_controllen = sizeof control;
    memset(buffer, 0, BYTES);
    if (is("recvmsg-descriptor"))
        return receives_descriptor();
    long got = is("recv")                ? recv(ends[0], buffer, BYTES, MSG_WAITALL)
               : strstr(call, "recvmsg") ? recvmsg(ends[0], &all, MSG_WAITALL)
               : strstr(call, "recvmmsg")
                   ? (long)PIECE *
                         recvmmsg(ends[0], messages, BATCH, is("recvmmsg") ? 0 : MSG_WAITALL, NULL)
                   : read(ends[0], buffer, BYTES);
    return got == BYTES && memcmp(buffer, pattern, BYTES) == 0;
}

static long list_directory(void)
{
    lseek(file, 0, SEEK_SET);
    return syscall(SYS_getdents64, file, buffer, BYTES);
}

static int is_whole(void)
{
    if (is("getdents"))
        return list_directory() > 0 && syscall(SYS_getdents64, file, buffer, BYTES) == 0;
    if (is("terminal")) /* the kernel hands over 64 bytes at a time, and waits only for those */
        return read(ends[0], buffer, BATCH) == BATCH;
    return BYTES == (is("getrandom") ? getrandom(buffer, BYTES, 0)
                     : is("copy") ? copy_file_range(file, &(off_t){0}, copy, &(off_t){0}, BYTES, 0)
                                  : read(file, buffer, BYTES));
}

static int open_ends(void)
{
    if (is("writev")) {
        int both[2];
        if (pipe(both) != 0)
            return -1;
        ends[0] = both[1], ends[1] = both[0];
        return 0;
    }
    if (is("terminal")) {
        struct termios modes = {0};
        ends[1] = posix_openpt(O_RDWR | O_NOCTTY);
        unlockpt(ends[1]);
        ends[0] = open(ptsname(ends[1]), O_RDWR | O_NOCTTY);
        cfmakeraw(&modes);
        modes.c_cc[VMIN] = TYPED;
        return tcsetattr(ends[0], TCSANOW, &modes);
    }
    return socketpair(AF_UNIX, is("recvmmsg") ? SOCK_SEQPACKET : SOCK_STREAM, 0, ends) ||
           (is("lowat") &&
            setsockopt(ends[0], SOL_SOCKET, SO_RCVLOWAT, &(int){BYTES}, sizeof(int)));
}

int main(int count, char **arguments)
{
    call = count > 1 ? arguments[1] : "";
    for (long i = 0; i < BYTES; i++)
        pattern[i] = (char)(i % 251);
    int sends = is("writev") || strstr(call, "send"),
        receives = is("lowat") || strstr(call, "recv");
    file = call[0] == '/'   ? open(call, O_RDONLY)
           : is("getdents") ? open("/usr/bin", O_RDONLY)
                            : fileno(tmpfile());
    copy = fileno(tmpfile());
    if (open_ends() != 0 || ((sends || is("copy")) && write(file, pattern, BYTES) != BYTES))
        return 1;
    pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        _exit(sends                      ? consume()
              : is("recvmsg-descriptor") ? produce_descriptors()
              : is("recvmmsg-stream")    ? produce(PIECE / 16, BYTES)
              : receives                 ? produce(PIECE, BYTES)
              : is("terminal")           ? produce(BATCH / 4, BYTES)
                                         : 0);
    }
    close(ends[1]);
    int wrong = 0, status = 0;
    while (clock() < CLOCKS_PER_SEC / 20)
        wrong += !(sends ? sends_whole() : receives ? receives_whole() : is_whole());
    if (!sends)
        kill(child, SIGKILL);
    close(ends[0]);
    wait(&status);
    printf("%d\n", wrong + (sends && status));
    return 0;
}
