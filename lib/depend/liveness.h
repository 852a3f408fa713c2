/* Whether machine code may go on to read a value. */
#pragma once

#include "lib/binary/x86_function.h"

/* Bytes that an operand names directly. */
typedef struct {
    int base; /* TC_RBP, TC_RSP, or TC_NO_REGISTER for static storage */
    gint64 low, high;
    gboolean is_indexed; /* an array or a record in the frame */
} TcSlot;

/* Whether an instruction reads, writes or takes the address of any of it. */
gboolean tc_operation_names(const TcOperation *operation, TcSlot slot);
gboolean tc_code_names(const TcOperation *first, const TcOperation *last, TcSlot slot);

/* On some path from `start` that does not pass `barrier`, which may be NULL. */
gboolean tc_slot_is_live(const TcFunction *function, const TcOperation *start, TcSlot slot,
                         const TcOperation *barrier);

/* Without optimisation, a later statement loads its arguments afresh. So the only call that can
 * take what is left in a register is one around the statement that ended before `start`. */
gboolean tc_register_is_live(const TcFunction *function, const TcOperation *start, int number);
