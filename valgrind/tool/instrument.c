#include "valgrind/tool/instrument.h"

#include "valgrind/tool/calls.h"
#include "valgrind/tool/coverage.h"
#include "valgrind/tool/shortcut.h"
#include "valgrind/tool/stretches.h"

#include <pub_tool_debuginfo.h>
#include <pub_tool_machine.h>
#include <pub_tool_transtab.h>

enum { DIRECT_CALL_OPCODE = 0xe8 };

/* More pointers are seldom all to the stack. Beyond the guard page lies other memory. */
enum { MOST_WORDS_DROPPED = 3, GUARD_BYTES = 4096 };

typedef struct {
    IRSB *out;
    const IRSB *original;
    const VexGuestLayout *layout;
    Int next;  /* the statement of the original to copy */
    Addr code; /* of the last instruction that was copied */
    Addr end;
    Bool is_users;
} Translation;

static Bool is_on;

void instrument_from_now_on(void)
{
    if (!is_on)
        VG_(discard_translations_safely)(0x1000, ~(SizeT)0xfff, "threadcast");
    is_on = True;
}

/* The loader binds symbols lazily, and Intel's interfaces call the recorder directly. */
static Bool is_ignored(Addr code)
{
    const DebugInfo *module = VG_(find_DebugInfo)(VG_(current_DiEpoch)(), code);
    if (!module)
        return False;
    const HChar *file = VG_(strrchr)(VG_(DebugInfo_get_filename)(module), '/');
    return VG_STREQ(VG_(DebugInfo_get_soname)(module), "ld-linux-x86-64.so.2") ||
           VG_STREQ(file, "/threadcast-recorder.so");
}

/* It only spares the log: the system's libraries have no source to be held against. */
static Bool may_be_users(Addr code)
{
    const HChar *file;
    return VG_(get_objname)(VG_(current_DiEpoch)(), code, &file) && !VG_STREQN(4, file, "/lib") &&
           !VG_STREQN(8, file, "/usr/lib");
}

static void add(Translation *block, IRStmt *statement)
{
    addStmtToIRSB(block->out, statement);
}

static IRExpr *assign(Translation *block, IRType type, IRExpr *value)
{
    IRTemp temporary = newIRTemp(block->out->tyenv, type);
    add(block, IRStmt_WrTmp(temporary, value));
    return IRExpr_RdTmp(temporary);
}

static IRExpr *word(UWord value)
{
    return mkIRExpr_HWord(value);
}

static IRExpr *sum(Translation *block, IRExpr *first, IRExpr *second)
{
    return assign(block, Ity_I64, IRExpr_Binop(Iop_Add64, first, second));
}

static IRExpr *load(Translation *block, const void *address)
{
    return assign(block, Ity_I64, IRExpr_Load(Iend_LE, Ity_I64, word((UWord)address)));
}

static void store(Translation *block, IRExpr *address, IRExpr *value)
{
    add(block, IRStmt_Store(Iend_LE, address, value));
}

#define CALL(function, arguments) unsafeIRDirty_0_N(0, #function, (void *)(function), arguments)

static void call_if(Translation *block, IRDirty *call, IROp comparison, const void *first,
                    const void *second)
{
    call->guard =
        assign(block, Ity_I1, IRExpr_Binop(comparison, load(block, first), load(block, second)));
    add(block, IRStmt_Dirty(call));
}

static void copy_up_to(Translation *block, Int end)
{
    for (; block->next < end; block->next++) {
        IRStmt *statement = block->original->stmts[block->next];
        if (statement->tag == Ist_IMark)
            block->code = statement->Ist.IMark.addr;
        add(block, statement);
    }
}

/* The size of the record, or 0 if all its targets turn out to lie in the private stack. */
static IRExpr *record_size(Translation *block, const Stretch *stretch)
{
    const Segment *segment = stretch->segment;
    IRExpr *size = word(segment->words * sizeof(UWord)), *kept = word(0);
    Long low[MOST_WORDS_DROPPED] = {0}, high[MOST_WORDS_DROPPED] = {0};
    Bool is_met[MOST_WORDS_DROPPED] = {0};
    if (segment->words > MOST_WORDS_DROPPED)
        return size;
    for (Target **one = segment->all; *one; one++) {
        UInt index = (*one)->word;
        if (!index || stretch->bases[index].guard)
            return size;
        low[index] = LESSER(is_met[index] ? low[index] : __LONG_MAX__, (*one)->offset);
        high[index] = GREATER(is_met[index] ? high[index] : -__LONG_MAX__, (*one)->offset);
        is_met[index] = True;
        if (high[index] - low[index] >= GUARD_BYTES)
            return size;
    }
    for (UInt i = 1; i < segment->words; i++) {
        IRExpr *place = assign(block, Ity_I64,
                               IRExpr_Binop(Iop_Sub64,
                                            sum(block, stretch->bases[i].value, word(high[i])),
                                            load(block, &trace_writer.private_low))),
               *is_private = assign(
                   block, Ity_I1,
                   IRExpr_Binop(Iop_CmpLT64U, place, load(block, &trace_writer.private_size)));
        kept = assign(block, Ity_I64, IRExpr_ITE(is_private, kept, size));
    }
    return kept;
}

static void add_record(Translation *block, const Stretch *stretch)
{
    Segment *segment = stretch->segment;
    call_if(block, CALL(trace_pause, mkIRExprVec_0()), Iop_CmpLT64U, &trace_writer.limit,
            &trace_writer.head);
    IRExpr *record = load(block, &trace_writer.head);
    store(block, record,
          sum(block, load(block, &trace_writer.context), word(header_of(segment, 0))));
    for (UInt i = 1; i < segment->words; i++) {
        const Base *base = &stretch->bases[i];
        copy_up_to(block, base->statement);
        IRExpr *value = base->value;
        if (base->guard) /* errno is passed over */
            value =
                assign(block, Ity_I64, IRExpr_ITE(base->guard, value, load(block, &replay_errno)));
        store(block, sum(block, record, word(i * sizeof(UWord))), value);
    }
    copy_up_to(block, stretch->end);
    store(block, word((UWord)&trace_writer.head), sum(block, record, record_size(block, stretch)));
}

static void add_stretch(Translation *block, const Stretch *stretch)
{
    Segment *segment = stretch->segment;
    copy_up_to(block, stretch->start);
    if (block->is_users)
        call_if(block, CALL(coverage_note, mkIRExprVec_1(word((UWord)segment))), Iop_CmpNE64,
                &segment->ran_in, &coverage_sites);
    Bool counts = False;
    for (UInt i = 0; i < segment->access_count; i++)
        counts |= segment->accesses[i].stores_outside_frame;
    if (counts)
        store(block, word((UWord)&segment->runs), sum(block, load(block, &segment->runs), word(1)));
    if (*segment->all)
        add_record(block, stretch);
    copy_up_to(block, stretch->end);
}

/* The return address has been pushed by now. */
static void add_shortcut(Translation *block, Event *event, IRExpr *stack_pointer)
{
    IRExpr *before = sum(block, stack_pointer, word(sizeof(Addr)));
    IRDirty *call = CALL(shortcut_take, mkIRExprVec_2(word((UWord)event), before));
    call->tmp = newIRTemp(block->out->tyenv, Ity_I64);
    add(block, IRStmt_Dirty(call));
    IRExpr *taken =
        assign(block, Ity_I1, IRExpr_Binop(Iop_CmpNE64, IRExpr_RdTmp(call->tmp), word(0)));
    add(block, IRStmt_Put(block->layout->offset_SP,
                          assign(block, Ity_I64, IRExpr_ITE(taken, before, stack_pointer))));
    add(block, IRStmt_Exit(taken, Ijk_Boring, IRConst_U64(block->end), block->layout->offset_IP));
}

static IRExpr *stack_pointer_now(Translation *block)
{
    return assign(block, Ity_I64, IRExpr_Get(block->layout->offset_SP, Ity_I64));
}

static void add_call(Translation *block)
{
    IRExpr *stack_pointer = stack_pointer_now(block);
    Bool is_direct = *(const UChar *)block->code == DIRECT_CALL_OPCODE;
    if (is_direct && shortcut_at(block->end))
        add_shortcut(block, shortcut_at(block->end), stack_pointer);
    add(block, IRStmt_Dirty(CALL(calls_enter, mkIRExprVec_2(word(block->code), stack_pointer))));
    if (block->is_users && !is_direct)
        add(block, IRStmt_Dirty(CALL(coverage_note_call,
                                     mkIRExprVec_2(word(block->code), block->out->next))));
}

IRSB *instrument(IRSB *original, const VexGuestLayout *layout, const VexGuestExtents *extents)
{
    if (!is_on)
        return original;
    Span code = {extents->base[0], extents->base[0] + extents->len[0]};
    Translation block = {.out = deepCopyIRSBExceptStmts(original),
                         .original = original,
                         .layout = layout,
                         .code = code.low,
                         .end = code.high,
                         .is_users = may_be_users(code.low)};
    while (block.next < original->stmts_used && original->stmts[block.next]->tag != Ist_IMark)
        copy_up_to(&block, block.next + 1); /* the core's preamble */
    Bool is_traced = !is_ignored(code.low);
    Stretches stretches = is_traced
                              ? stretches_of(original, block.next, layout, code, block.is_users)
                              : (Stretches){0};
    EACH (const Stretch, stretch, stretches)
        add_stretch(&block, stretch);
    stretches_free(&stretches);
    copy_up_to(&block, original->stmts_used);
    if (original->jumpkind == Ijk_Call && is_traced)
        add_call(&block);
    if (original->jumpkind == Ijk_Ret)
        add(&block, IRStmt_Dirty(CALL(calls_return, mkIRExprVec_1(stack_pointer_now(&block)))));
    return block.out;
}
