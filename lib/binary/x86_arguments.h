/* Finds the constants that x86-64 code passes to its calls. Private to lib/binary. */
#pragma once

#include <glib.h>

typedef struct {
    guint64 returns_to; /* the address after a suspected call or jump; the rest is filled in */
    gboolean refuted;   /* those bytes belong to other instructions */
    gboolean constant;  /* every path to it sets `rdi` and `rsi` to these values */
    guint64 rdi, rsi;
} TcX86Call;

/* `code` is one whole function, loaded at `address`. `calls` lie within it, in order. */
void tc_x86_find_arguments(const guint8 *code, gsize size, guint64 address, TcX86Call *calls,
                           gsize call_count);
