/* One function's x86-64 instructions with their operands, and its variables. */
#pragma once

#include "lib/binary/build.h"
#include "lib/binary/instructions.h"
#include "lib/binary/variables.h"

/* Registers are numbered as the processor does, then come the vector registers and the flags. */
enum {
    TC_NO_REGISTER = -1,
    TC_RAX,
    TC_RCX,
    TC_RDX,
    TC_RBX,
    TC_RSP,
    TC_RBP,
    TC_RSI,
    TC_RDI,
    TC_R8,
    TC_R9,
    TC_R10,
    TC_R11,
    TC_XMM0 = 16,
    TC_FLAGS = 32,
};

#define TC_BIT(number) ((guint64)1 << (number))
#define TC_ARGUMENT_REGISTERS                                                                      \
    (TC_BIT(TC_RDI) | TC_BIT(TC_RSI) | TC_BIT(TC_RDX) | TC_BIT(TC_RCX) | TC_BIT(TC_R8) |           \
     TC_BIT(TC_R9) | (guint64)0xff << TC_XMM0)
#define TC_CLOBBERED_REGISTERS                                                                     \
    (TC_ARGUMENT_REGISTERS | TC_BIT(TC_RAX) | TC_BIT(TC_R10) | TC_BIT(TC_R11) |                    \
     (guint64)0x1ffff << TC_XMM0)

typedef struct {
    enum { TC_ABSENT, TC_REGISTER, TC_IMMEDIATE, TC_MEMORY } kind;
    int base, index, scale; /* a register operand is its `base` */
    gint64 value;           /* for an address relative to the instruction, the address itself */
    guint size;
} TcOperand;

typedef struct {
    guint64 address, target;
    char name[16]; /* its mnemonic, without a prefix or AVX's "v" */
    TcStep step;
    guint count;
    TcOperand operands[3];
    const TcOperand *memory; /* one of them, or NULL */
    gboolean loads, stores;  /* through `memory`; an lea does neither */
    gboolean reads_first;
    guint64 reads, writes; /* a bit for each register */
    const char *callee;    /* its symbol, or NULL */
    gboolean is_jump_target;
    gboolean is_switch, is_case; /* a jump through a table that was found, and a target of one */
    guint line;                  /* once tc_function_line has looked it up */
} TcOperation;

typedef struct {
    TcBinary *binary;
    const char *symbol; /* or NULL */
    guint64 entry;
    TcOperation *operations;
    guint count; /* 0 if its code cannot be decoded */
    GPtrArray *variables;
    GArray *slots; /* TcRange: those that count from the frame pointer */
    TcBuild build;
    gboolean has_debug_info, is_unoptimized, has_inner_functions;
    guint64 result_registers;
    gint64 lowest_slot; /* that its code names. Below it lie arrays of variable length */
} TcFunction;

/* The function that holds `address`, or NULL. Owned by `binary`. */
const TcFunction *tc_binary_function(TcBinary *binary, guint64 address);

/* The instruction that holds `address`, or NULL. */
const TcOperation *tc_function_operation(const TcFunction *function, guint64 address);

/* A variable in that slot of its frame, or NULL. */
const TcVariable *tc_function_variable_at(const TcFunction *function, gint64 frame_offset);

guint tc_function_line(const TcFunction *function, const TcOperation *operation);

/* Its line and column, as one number that rises through the file. */
guint64 tc_function_position(const TcFunction *function, const TcOperation *operation);

/* The first instruction of the straight line of code that leads to this one. */
const TcOperation *tc_function_block_start(const TcFunction *function,
                                           const TcOperation *operation);

static inline gboolean tc_operation_is(const TcOperation *operation, const char *name)
{
    return g_str_equal(operation->name, name);
}

static inline gboolean tc_operation_jumps(const TcOperation *operation)
{
    return operation->step == TC_STEP_JUMP || operation->step == TC_STEP_BRANCH;
}

/* Whether it stores in a slot of the frame that is no variable's. */
static inline gboolean tc_operation_sets_temporary(const TcFunction *function,
                                                   const TcOperation *operation)
{
    return operation->stores && operation->memory->base == TC_RBP &&
           !tc_function_variable_at(function, operation->memory->value);
}
