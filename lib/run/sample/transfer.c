#include "lib/run/sample/transfer.h"

#ifdef __x86_64__

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>

typedef enum { READ, WRITE, VMSPLICE } Operation;

static GArray *read_buffers(const TcTracee *tracee, TcTransfer transfer)
{
    GArray *buffers = g_array_new(FALSE, FALSE, sizeof(struct iovec));
    g_array_set_size(buffers, transfer.is_vector ? MIN(transfer.length, UIO_MAXIOV) : 1);
    if (!transfer.is_vector)
        g_array_index(buffers, struct iovec, 0) =
            (struct iovec){(void *)transfer.address, transfer.length};
    else if (!tc_tracee_read(tracee, transfer.address, buffers->data,
                             buffers->len * sizeof(struct iovec)))
        g_array_set_size(buffers, 0);
    return buffers;
}

guint64 tc_transfer_size(const TcTracee *tracee, TcTransfer transfer)
{
    g_autoptr(GArray) buffers = read_buffers(tracee, transfer);
    guint64 size = 0;
    for (guint i = 0; i < buffers->len; i++)
        size += MIN(g_array_index(buffers, struct iovec, i).iov_len, TC_MOST_BYTES_A_CALL);
    return MIN(size, TC_MOST_BYTES_A_CALL);
}

static gsize copy(const TcTracee *tracee, TcTransfer transfer, struct iovec own, gboolean inwards)
{
    g_autoptr(GArray) buffers = read_buffers(tracee, transfer);
    ssize_t copied = (inwards ? process_vm_writev : process_vm_readv)(
        tracee->thread, &own, 1, (const struct iovec *)buffers->data, buffers->len, 0);
    return MAX(copied, 0);
}

gsize tc_transfer_gather(const TcTracee *tracee, TcTransfer transfer, guint8 *data, gsize size)
{
    return copy(tracee, transfer, (struct iovec){data, size}, FALSE);
}

gsize tc_transfer_scatter(const TcTracee *tracee, TcTransfer transfer, guint8 *data, gsize size)
{
    return copy(tracee, transfer, (struct iovec){data, size}, TRUE);
}

/* A peek gives 0 for bytes that come with control data. */
static long receive(TcTracee *tracee, TcTransfer transfer, guint64 at)
{
    long got =
        TC_SYSTEM_CALL(tracee, SYS_recvmsg, transfer.file.number, at, transfer.message_flags);
    struct msghdr message;
    if (!transfer.takes_control || !(transfer.message_flags & MSG_PEEK))
        return got;
    return tc_tracee_read(tracee, at, &message, sizeof message) && !(message.msg_flags & MSG_CTRUNC)
               ? got
               : 0;
}

/* `vector` is the address of `count` iovecs, and may be the first thing pushed on the stack. */
static long move_vector(TcTracee *tracee, TcTransfer transfer, Operation operation, guint64 vector,
                        guint64 count, guint64 done)
{
    guint32 file = transfer.file.number;
    if (operation == VMSPLICE)
        return TC_SYSTEM_CALL(tracee, SYS_vmsplice, file, vector, count, SPLICE_F_NONBLOCK);
    if (transfer.file.kind == TC_FILE_SOCKET) {
        struct msghdr message = {.msg_iov = (struct iovec *)vector, .msg_iovlen = count};
        guint64 at = tc_tracee_push(tracee, sizeof(struct iovec), &message, sizeof message);
        /* A call that has sent anything raises no SIGPIPE, and is already connected. */
        return operation == WRITE
                   ? TC_SYSTEM_CALL(tracee, SYS_sendmsg, file, at,
                                    (transfer.message_flags & ~MSG_FASTOPEN) | MSG_NOSIGNAL)
                   : receive(tracee, transfer, at);
    }
    if (transfer.offset < 0)
        return TC_SYSTEM_CALL(tracee, operation == WRITE ? SYS_writev : SYS_readv, file, vector,
                              count);
    return TC_SYSTEM_CALL(tracee, operation == WRITE ? SYS_pwritev : SYS_preadv, file, vector,
                          count, transfer.offset + done);
}

/* Moves some of the bytes from `done` to `wanted`: whole buffers, or else a part of one. */
static long move_some(TcTracee *tracee, TcTransfer transfer, Operation operation, guint64 done,
                      guint64 wanted)
{
    g_autoptr(GArray) buffers = read_buffers(tracee, transfer);
    const struct iovec *all = (const struct iovec *)buffers->data;
    guint64 skip = done, left = wanted - done;
    guint first = 0, whole = 0;
    while (first < buffers->len && skip >= all[first].iov_len)
        skip -= all[first++].iov_len;
    if (first == buffers->len)
        return 0;
    while (transfer.is_vector && !skip && first + whole < buffers->len &&
           all[first + whole].iov_len <= left)
        left -= all[first + whole++].iov_len;
    if (whole)
        return move_vector(tracee, transfer, operation, transfer.address + first * sizeof *all,
                           whole, done);
    struct iovec part = {(char *)all[first].iov_base + skip, MIN(all[first].iov_len - skip, left)};
    return move_vector(tracee, transfer, operation, tc_tracee_push(tracee, 0, &part, sizeof part),
                       1, done);
}

/* Leaves bytes that come with descriptors for the program's next call, which has room for those. */
static long receive_plain(TcTracee *tracee, TcTransfer transfer, guint64 done, guint64 wanted)
{
    TcTransfer peek = transfer;
    peek.message_flags |= MSG_PEEK;
    long seen = move_some(tracee, peek, READ, done, wanted);
    return seen > 0 ? move_some(tracee, transfer, READ, done, done + seen) : seen;
}

/* Waits up to `patience` milliseconds for input before each step, unless that is 0. */
static guint64 move_rest(TcTracee *tracee, TcTransfer transfer, Operation operation, guint64 done,
                         guint64 wanted, int patience)
{
    while (done < wanted) {
        int state = patience || transfer.file.kind == TC_FILE_SOCKET
                        ? tc_descriptor_poll(tracee, transfer.file, patience)
                        : 0;
        /* A socket reports an error once, and that is for the program's next call. */
        if (state & POLLERR || (patience && !state))
            break;
        long moved = transfer.takes_control ? receive_plain(tracee, transfer, done, wanted)
                                            : move_some(tracee, transfer, operation, done, wanted);
        if (moved <= 0)
            break;
        done += moved;
    }
    return done;
}

static gboolean waits(TcTransfer transfer)
{
    return transfer.file.blocks && !(transfer.message_flags & MSG_DONTWAIT);
}

guint64 tc_transfer_finish_write(TcTracee *tracee, TcTransfer transfer, guint64 done)
{
    /* Only a fatal signal interrupts a stored file's reads and writes. */
    if (transfer.file.kind == TC_FILE_STORED ||
        (transfer.file.kind != TC_FILE_ENDLESS && !waits(transfer)))
        return done;
    return move_rest(tracee, transfer, WRITE, done, tc_transfer_size(tracee, transfer), 0);
}

static guint64 finish_receive(TcTracee *tracee, TcTransfer transfer, guint64 done, guint64 size)
{
    if (transfer.message_flags & (MSG_OOB | MSG_ERRQUEUE))
        return done;
    int mark = transfer.message_flags & MSG_WAITALL
                   ? (int)size
                   : tc_descriptor_option(tracee, transfer.file, SO_RCVLOWAT);
    guint64 wanted = MIN(size, (guint64)MAX(mark, 0));
    if (done >= wanted || tc_descriptor_option(tracee, transfer.file, SO_TYPE) != SOCK_STREAM)
        return done;
    if (transfer.takes_control && (transfer.message_flags & MSG_PEEK ||
                                   tc_descriptor_option(tracee, transfer.file, SO_PEEK_OFF) >= 0))
        return done;
    if (!(transfer.message_flags & MSG_PEEK))
        return move_rest(tracee, transfer, READ, done, wanted, 0);
    long seen = move_some(tracee, transfer, READ, 0, size);
    return MAX((long)done, seen);
}

guint64 tc_transfer_finish_read(TcTracee *tracee, TcTransfer transfer, guint64 done)
{
    guint64 size = tc_transfer_size(tracee, transfer);
    if (transfer.file.kind == TC_FILE_ENDLESS)
        return move_rest(tracee, transfer, READ, done, size, 0);
    if (done >= size || !waits(transfer))
        return done;
    if (transfer.file.kind == TC_FILE_SOCKET)
        return finish_receive(tracee, transfer, done, size);
    if (transfer.file.kind != TC_FILE_DEVICE)
        return done;
    int patience = 0;
    guint minimum = tc_descriptor_terminal_minimum(tracee, transfer.file, &patience);
    return move_rest(tracee, transfer, READ, done, MIN(size, minimum), MAX(patience, 0));
}

/* Into a pipe it takes what fits, signal or not. Out of one it looks for signals as it copies. */
guint64 tc_transfer_finish_vmsplice(TcTracee *tracee, TcTransfer transfer, guint64 done)
{
    return transfer.file.read_only
               ? move_rest(tracee, transfer, VMSPLICE, done, tc_transfer_size(tracee, transfer), 0)
               : done;
}

#endif
