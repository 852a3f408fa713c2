#include "lib/run/sample/interrupted.h"

#ifdef __x86_64__

#include "lib/run/sample/transfer.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/aio_abi.h>
#include <poll.h>
#include <stddef.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>

/* Newer than the headers of some supported systems. */
enum { IO_PGETEVENTS = 333, IO_URING_ENTER = 426, URING_GETEVENTS = 1 };

typedef struct {
    TcTracee *tracee;
    long number;
    guint64 arguments[TC_CALL_ARGUMENTS];
} Call;

static TcDescriptor descriptor(const Call *call, int argument)
{
    return tc_descriptor_examine(call->tracee, (guint32)call->arguments[argument]);
}

/* For read, write and their relatives, whose first three arguments are alike. */
static TcTransfer transfer_of(const Call *call)
{
    long number = call->number;
    const guint64 *arguments = call->arguments;
    gboolean has_flags = number == SYS_preadv2 || number == SYS_pwritev2,
             is_message = number == SYS_sendto || number == SYS_recvfrom,
             is_placed = number == SYS_pread64 || number == SYS_pwrite64,
             is_placed_vector = has_flags || number == SYS_preadv || number == SYS_pwritev;
    return (TcTransfer){.file = descriptor(call, 0),
                        .address = arguments[1],
                        .length = arguments[2],
                        .is_vector = is_placed_vector || number == SYS_readv ||
                                     number == SYS_writev || number == SYS_vmsplice,
                        .offset = is_placed || is_placed_vector ? (gint64)arguments[3] : -1,
                        .message_flags = is_message ? (int)arguments[3]
                                         : has_flags && arguments[5] & RWF_NOWAIT ? MSG_DONTWAIT
                                                                                  : 0};
}

static TcTransfer transfer_of_message(const Call *call, const struct msghdr *message, guint64 flags)
{
    return (TcTransfer){.file = descriptor(call, 0),
                        .address = (guint64)message->msg_iov,
                        .length = message->msg_iovlen,
                        .is_vector = TRUE,
                        .offset = -1,
                        .message_flags = (int)flags};
}

/* On a Unix socket, control data ends a read, and an interrupted one has none. */
static guint64 finish_receipt(const Call *call, const struct msghdr *message, guint64 flags,
                              guint64 done)
{
    TcTransfer transfer = transfer_of_message(call, message, flags);
    gboolean has_control = message->msg_controllen || message->msg_flags & MSG_CTRUNC;
    if ((message->msg_control || has_control) &&
        tc_descriptor_option(call->tracee, transfer.file, SO_DOMAIN) == AF_UNIX) {
        if (has_control)
            return done;
        transfer.takes_control = TRUE;
    }
    return tc_transfer_finish_read(call->tracee, transfer, done);
}

static guint64 finish_message(const Call *call, guint64 done)
{
    struct msghdr message;
    if (!tc_tracee_read(call->tracee, call->arguments[1], &message, sizeof message))
        return done;
    if (call->number == SYS_recvmsg)
        return finish_receipt(call, &message, call->arguments[2], done);
    return tc_transfer_finish_write(call->tracee,
                                    transfer_of_message(call, &message, call->arguments[2]), done);
}

/* Calls again for the items that are left. The argument at `count` counts them, and the one at
 * `array`, unless that is negative, points at them. */
static long call_for_rest(const Call *call, int array, gsize item_size, int count, guint64 done)
{
    Call rest = *call;
    if (array >= 0)
        rest.arguments[array] += done * item_size;
    rest.arguments[count] -= done;
    return tc_tracee_call(call->tracee, call->number, rest.arguments);
}

static guint64 finish_bytes(Call call, int buffer, int count, guint64 done)
{
    call.arguments[count] = MIN(call.arguments[count], TC_MOST_BYTES_A_CALL);
    for (long more;
         done < call.arguments[count] && (more = call_for_rest(&call, buffer, 1, count, done)) > 0;)
        done += more;
    return done;
}

/* For sendfile and splice, which advance their own offsets. */
static guint64 finish_splice(Call call, TcDescriptor from, TcDescriptor to, int count, guint64 done)
{
    if (call.number == SYS_splice) {
        call.arguments[5] |= SPLICE_F_NONBLOCK; /* it waits for its pipe only before it starts */
        if (to.kind == TC_FILE_PIPE)
            return from.kind == TC_FILE_ENDLESS ? finish_bytes(call, -1, count, done) : done;
    }
    gboolean takes_all = to.kind != TC_FILE_PIPE && (to.blocks || to.kind == TC_FILE_STORED);
    if (!takes_all || from.kind == TC_FILE_SOCKET || from.kind == TC_FILE_DEVICE ||
        (to.kind == TC_FILE_SOCKET && tc_descriptor_poll(call.tracee, to, 0) & (POLLERR | POLLHUP)))
        return done;
    return finish_bytes(call, -1, count, done);
}

static guint64 finish_sendmmsg(Call call, guint64 done)
{
    call.arguments[2] = MIN((guint32)call.arguments[2], UIO_MAXIOV);
    call.arguments[3] |= MSG_NOSIGNAL;
    for (long more = 1; more > 0; done += MAX(more, 0)) {
        struct mmsghdr last;
        guint64 at = call.arguments[1] + (done - 1) * sizeof last;
        if (!tc_tracee_read(call.tracee, at, &last, sizeof last))
            break;
        TcTransfer transfer = transfer_of_message(&call, &last.msg_hdr, call.arguments[3]);
        last.msg_len = tc_transfer_finish_write(call.tracee, transfer, last.msg_len);
        tc_tracee_write(call.tracee, at + offsetof(struct mmsghdr, msg_len), &last.msg_len,
                        sizeof last.msg_len);
        if (done == call.arguments[2] || !transfer.file.blocks ||
            call.arguments[3] & MSG_DONTWAIT ||
            last.msg_len < tc_transfer_size(call.tracee, transfer))
            break;
        more = call_for_rest(&call, 1, sizeof last, 2, done);
    }
    return done;
}

/* An interrupted batch goes on, and each message takes what bytes there are. This moves them up to
 * fill the earlier messages, and returns how many then hold any. */
static guint close_gaps(const Call *call, struct mmsghdr *messages, guint count)
{
    TcTransfer transfer = transfer_of_message(call, &messages->msg_hdr, 0);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    guint first = count;
    for (guint i = 0; i < count; i++) {
        transfer.address = (guint64)messages[i].msg_hdr.msg_iov;
        transfer.length = messages[i].msg_hdr.msg_iovlen;
        guint length = messages[i].msg_len, start = bytes->len;
        if (first == count && length == tc_transfer_size(call->tracee, transfer))
            continue;
        first = MIN(first, i);
        if (messages[i].msg_hdr.msg_control || messages[i].msg_hdr.msg_flags & MSG_CTRUNC ||
            length > G_MAXUINT - start)
            return count;
        g_byte_array_set_size(bytes, start + length);
        if (tc_transfer_gather(call->tracee, transfer, bytes->data + start, length) != length)
            return count;
    }
    guint used = first;
    for (guint at = 0; at < bytes->len && used < count; at += messages[used++].msg_len) {
        transfer.address = (guint64)messages[used].msg_hdr.msg_iov;
        transfer.length = messages[used].msg_hdr.msg_iovlen;
        messages[used].msg_len =
            tc_transfer_scatter(call->tracee, transfer, bytes->data + at, bytes->len - at);
    }
    return bytes->len ? used : count;
}

/* For MSG_WAITALL on a stream. Returns how many messages are then finished. */
static guint64 fill_messages(const Call *call, guint64 done)
{
    g_autofree struct mmsghdr *messages = g_new(struct mmsghdr, done);
    if (!tc_tracee_read(call->tracee, call->arguments[1], messages, done * sizeof *messages))
        return done;
    done = close_gaps(call, messages, done);
    struct mmsghdr *last = &messages[done - 1];
    last->msg_len = finish_receipt(call, &last->msg_hdr, call->arguments[3], last->msg_len);
    tc_tracee_write(call->tracee, call->arguments[1], messages, done * sizeof *messages);
    return done;
}

/* Some kernels leave an interruption after the first message on the socket, as its pending error.
 */
static guint64 finish_recvmmsg(const Call *call, guint64 done)
{
    TcDescriptor socket = descriptor(call, 0);
    guint64 flags = call->arguments[3], wanted = (guint32)call->arguments[2];
    if (!socket.blocks || flags & (MSG_DONTWAIT | MSG_WAITFORONE))
        return done;
    gboolean fills = (flags & (MSG_WAITALL | MSG_PEEK | MSG_TRUNC)) == MSG_WAITALL &&
                     tc_descriptor_option(call->tracee, socket, SO_TYPE) == SOCK_STREAM;
    for (long more = 1; more > 0; done += MAX(more, 0)) {
        int error = done < wanted ? tc_descriptor_option(call->tracee, socket, SO_ERROR) : 0;
        if (error && error != TC_ERESTARTSYS && error != EINTR)
            break;
        if (fills)
            done = fill_messages(call, done);
        struct timespec left;
        if (done == wanted ||
            (call->arguments[4] &&
             tc_tracee_read(call->tracee, call->arguments[4], &left, sizeof left) && !left.tv_sec &&
             !left.tv_nsec))
            break;
        more = call_for_rest(call, 1, sizeof(struct mmsghdr), 2, done);
    }
    return done;
}

static guint64 finish_getevents(Call call, guint64 done)
{
    guint64 least = call.arguments[1], timeout = call.arguments[4];
    for (long more = 1; more > 0 && done < least;) {
        call.arguments[1] = least - done;
        more = call_for_rest(&call, 3, sizeof(struct io_event), 2, done);
        done += MAX(more, 0);
        if (timeout)
            break;
    }
    return done;
}

/* It returns how many it submitted, even if its wait was interrupted. */
static void finish_uring_wait(Call call, guint64 submitted)
{
    if (submitted != (guint32)call.arguments[1] || !(guint32)call.arguments[2] ||
        !(call.arguments[3] & URING_GETEVENTS))
        return;
    call.arguments[1] = 0;
    tc_tracee_call(call.tracee, call.number, call.arguments);
}

/* These are the calls that return what they have done so far when any signal is pending. Others
 * that count (tee, process_vm_readv, process_madvise, io_submit) heed only a fatal one, or wait
 * only before they start. */
static guint64 finish_count(Call call, guint64 done)
{
    switch (call.number) {
    case SYS_write:
    case SYS_writev:
    case SYS_pwrite64:
    case SYS_pwritev:
    case SYS_pwritev2:
    case SYS_sendto:
        return tc_transfer_finish_write(call.tracee, transfer_of(&call), done);
    case SYS_read:
    case SYS_readv:
    case SYS_pread64:
    case SYS_preadv:
    case SYS_preadv2:
    case SYS_recvfrom:
        return tc_transfer_finish_read(call.tracee, transfer_of(&call), done);
    case SYS_vmsplice:
        return tc_transfer_finish_vmsplice(call.tracee, transfer_of(&call), done);
    case SYS_sendmsg:
    case SYS_recvmsg:
        return finish_message(&call, done);
    case SYS_sendmmsg:
        return finish_sendmmsg(call, done);
    case SYS_recvmmsg:
        return finish_recvmmsg(&call, done);
    case SYS_getrandom:
        return finish_bytes(call, 0, 1, done);
    case SYS_getdents:
    case SYS_getdents64:
        call.arguments[2] = (guint32)call.arguments[2];
        return finish_bytes(call, 1, 2, done);
    case SYS_copy_file_range:
        return finish_bytes(call, -1, 4, done);
    case SYS_sendfile:
        return finish_splice(call, descriptor(&call, 1), descriptor(&call, 0), 3, done);
    case SYS_splice:
        return finish_splice(call, descriptor(&call, 0), descriptor(&call, 2), 4, done);
    case SYS_io_getevents:
    case IO_PGETEVENTS:
        return finish_getevents(call, done);
    default:
        return done;
    }
}

/* For a call that gave EINTR, as those with a timeout do where others ask to be restarted. */
static long finish_failure(const Call *call)
{
    if (call->number == SYS_close) /* the descriptor is closed regardless */
        return 0;
    if (call->number == SYS_connect) { /* a second attempt has another name for its timeout */
        long result = tc_tracee_call(call->tracee, call->number, call->arguments);
        return result == -EALREADY ? -EINPROGRESS : result;
    }
    return -TC_ERESTARTNOHAND; /* which becomes EINTR again if a handler runs */
}

void tc_interrupted_call_finish(TcTracee *tracee)
{
    struct user_regs_struct *r = &tracee->registers;
    /* The syscall instruction leaves its return address in rcx. They differ once the kernel has
     * pointed the thread at a signal handler, or back at the call. */
    if ((long)r->orig_rax < 0 || r->rcx != r->rip)
        return;
    Call call = {tracee, (long)r->orig_rax, {r->rdi, r->rsi, r->rdx, r->r10, r->r8, r->r9}};
    long result = (long)r->rax;
    if (result == -EINTR && !tracee->must_go)
        r->rax = finish_failure(&call);
    else if (result >= 0 && call.number == IO_URING_ENTER)
        finish_uring_wait(call, result);
    else if (result > 0)
        r->rax = finish_count(call, result);
}

#endif
