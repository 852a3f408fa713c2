/* What a held thread's file descriptor leads to, which decides how long a call on it would wait. */
#pragma once

#include "lib/run/sample/tracee.h"

#ifdef __x86_64__

typedef enum {
    TC_FILE_STORED,  /* on a file system or a disk, or unknown */
    TC_FILE_ENDLESS, /* such as /dev/zero and /dev/urandom */
    TC_FILE_DEVICE,  /* any other character device */
    TC_FILE_PIPE,
    TC_FILE_SOCKET,
} TcFileKind;

typedef struct {
    guint32 number;
    TcFileKind kind;
    gboolean blocks, read_only;
} TcDescriptor;

TcDescriptor tc_descriptor_examine(const TcTracee *tracee, guint32 number);

/* An integer option at the level SOL_SOCKET, or -1. */
int tc_descriptor_option(TcTracee *tracee, TcDescriptor socket, int name);

/* Waits for input, and returns poll's `revents`. */
int tc_descriptor_poll(TcTracee *tracee, TcDescriptor file, int milliseconds);

/* The bytes for which a terminal's read waits, or 0, and how long it waits between them, or -1. */
guint tc_descriptor_terminal_minimum(TcTracee *tracee, TcDescriptor device, int *milliseconds);

#endif
