/* Machine code, reduced to where each instruction sends control. Private to lib/binary. */
#pragma once

#include <capstone.h>
#include <glib.h>

/* Compilers prefer 32 even where there are 64. */
enum { TC_PLAIN_VECTOR_BYTES = 16, TC_WIDE_VECTOR_BYTES = 32 };

typedef enum {
    TC_STEP_PLAIN,
    TC_STEP_PADDING,
    TC_STEP_CALL,
    TC_STEP_BRANCH, /* conditional */
    TC_STEP_JUMP,
    TC_STEP_RETURN,
    TC_STEP_TRAP,
} TcStep;

typedef struct {
    guint64 address;
    guint64 target; /* of a direct call, branch or jump; otherwise 0 */
    guint64 slot;   /* where an indirect one reads its target, if that is one fixed place */
    guint64 table;  /* or the jump table that it seems to use */
    TcStep step;
    guint stack_bytes; /* that a push, or a step by a constant, takes */
    gboolean sets_frame_pointer;
    guint8 size;
    guint8 entry_size;      /* of `table`: 8 for addresses, 4 for offsets from its start */
    gboolean never_returns; /* of a call; left for the caller to fill in */
} TcInstruction;

/* Appends the TcInstruction of `size` bytes loaded at `address`, for an ELF `machine`. FALSE if
 * some bytes were no instruction; those are then plain steps. */
gboolean tc_instructions_decode(GArray *instructions, guint machine, const guint8 *code, gsize size,
                                guint64 address);

/* `decoded` is NULL for an instruction that Capstone lacks. */
typedef void TcX86Visitor(const TcInstruction *instruction, csh decoder, const cs_insn *decoded,
                          gpointer data);

/* Visits x86-64 instructions up to the first that cannot be decoded, and returns their size. */
gsize tc_instructions_visit_x86(const guint8 *code, gsize size, guint64 address,
                                TcX86Visitor *visit, gpointer data);

/* The index of the one that holds `address`, or -1. They must be in order of address. */
int tc_instructions_find(const GArray *instructions, guint64 address);
