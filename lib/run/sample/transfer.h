/* Finishes a read or a write that a stop may have cut short. */
#pragma once

#include "lib/run/sample/descriptor.h"

#ifdef __x86_64__

typedef struct {
    TcDescriptor file;
    guint64 address, length; /* of the buffer; with `is_vector`, of the iovec array */
    gboolean is_vector;
    gint64 offset;     /* in the file, or -1 for its own position */
    int message_flags; /* MSG_*; MSG_DONTWAIT holds for any kind of file */
    gboolean
        takes_control; /* such as descriptors, into a buffer whose size the kernel has erased */
} TcTransfer;

/* Each takes the bytes that the call has moved, and returns those that it would have moved. */
guint64 tc_transfer_finish_write(TcTracee *tracee, TcTransfer transfer, guint64 done);
guint64 tc_transfer_finish_read(TcTracee *tracee, TcTransfer transfer, guint64 done);
guint64 tc_transfer_finish_vmsplice(TcTracee *tracee, TcTransfer transfer, guint64 done);

/* The bytes that it asks for, up to what the kernel moves in one call. */
guint64 tc_transfer_size(const TcTracee *tracee, TcTransfer transfer);

/* Copies up to `size` bytes out of its buffers, or into them. Returns how many. */
gsize tc_transfer_gather(const TcTracee *tracee, TcTransfer transfer, guint8 *data, gsize size);
gsize tc_transfer_scatter(const TcTracee *tracee, TcTransfer transfer, guint8 *data, gsize size);

/* The kernel's MAX_RW_COUNT. */
enum { TC_MOST_BYTES_A_CALL = 0x7ffff000 };

#endif
