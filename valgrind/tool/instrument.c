#include "valgrind/tool/instrument.h"

#include "valgrind/tool/calls.h"
#include "valgrind/tool/log.h"
#include "valgrind/tool/shortcut.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_debuginfo.h>
#include <pub_tool_machine.h>
#include <pub_tool_transtab.h>

enum {
    DIRECT_CALL_OPCODE = 0xe8,
    PUSH_OPCODE = 0x50, /* and then the pops, one for each register */
    LEAVE_OPCODE = 0xc9,
    HIGH_REGISTER_PREFIX = 0x41,
};

/* An address, as a temporary and an offset from it. */
typedef struct {
    IRTemp base; /* IRTemp_INVALID for a fixed address */
    Long offset;
} Pointer;

/* Valgrind follows no jump or call within a block here, so those come only at its end. */
typedef struct {
    IRSB *out;
    const IRSB *original;
    const VexGuestLayout *layout;
    Addr code, next_code, end;
    Bool is_users;
    Pointer *pointers;                   /* for each of the original's temporaries */
    IRTemp stack_pointer, frame_pointer; /* as the block found them */

    /* The segment that is being gathered. */
    IRExpr *record;
    IRConst *header; /* filled in when it ends */
    LIST(Access) accesses;
    IRTemp bases[MOST_RECORD_WORDS];
    UInt words, frame_word;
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

static void begin_segment(Translation *block)
{
    block->record = load(block, &trace_writer.head);
    block->header = IRConst_U64(0);
    store(block, block->record,
          sum(block, load(block, &trace_writer.context), IRExpr_Const(block->header)));
    block->words = 1;
    block->frame_word = block->accesses.length = 0;
}

static void end_segment(Translation *block)
{
    if (!block->record)
        return;
    Segment *segment =
        segment_of(block->accesses.at, block->accesses.length, block->words, block->frame_word);
    block->header->Ico.U64 = header_of(segment, 0);
    store(block, word((UWord)&trace_writer.head),
          sum(block, block->record, word(block->words * sizeof(UWord))));
    block->record = NULL;
    EACH (const Access, access, block->accesses) {
        if (access->stores_outside_frame) {
            store(block, word((UWord)&segment->runs),
                  sum(block, load(block, &segment->runs), word(1)));
            break;
        }
    }
}

static UInt word_for(Translation *block, IRTemp base)
{
    UInt index = 1;
    while (index < block->words && block->bases[index] != base)
        index++;
    if (index == block->words) {
        block->bases[block->words++] = base;
        store(block, sum(block, block->record, word(index * sizeof(UWord))), IRExpr_RdTmp(base));
    }
    return index;
}

static Pointer pointer_of(const Translation *block, const IRExpr *atom)
{
    return atom->tag == Iex_Const ? (Pointer){IRTemp_INVALID, (Long)atom->Iex.Const.con->Ico.U64}
                                  : block->pointers[atom->Iex.RdTmp.tmp];
}

/* Return addresses and saved registers belong to one call, and constants cannot change. */
static Bool is_of_no_interest(const Translation *block, Pointer pointer, Bool writes)
{
    if (pointer.base == IRTemp_INVALID) {
        const NSegment *mapping = VG_(am_find_nsegment)(pointer.offset);
        return !writes && mapping && mapping->kind == SkFileC && !mapping->hasW &&
               mapping->ino == VG_(am_find_nsegment)(block->code)->ino;
    }
    const UChar *opcode = (const UChar *)block->code;
    opcode += *opcode == HIGH_REGISTER_PREFIX;
    return (*opcode & 0xf0) == PUSH_OPCODE || *opcode == LEAVE_OPCODE ||
           (block->next_code == block->end &&
            block->original->jumpkind == (writes ? Ijk_Call : Ijk_Ret));
}

/* Optimised code may keep any pointer in the frame register, so that counts only for the slots just
 * below it. */
static Bool is_in_frame(const Translation *block, Pointer pointer)
{
    return pointer.base != IRTemp_INVALID &&
           (pointer.base == block->stack_pointer ||
            (pointer.base == block->frame_pointer && pointer.offset < 0));
}

static void add_access(Translation *block, IRExpr *address, UInt size, Bool writes, IRExpr *guard)
{
    Pointer pointer = pointer_of(block, address);
    Access access = {.code = block->code,
                     .writes = writes,
                     .is_users = block->is_users,
                     .stores_outside_frame =
                         block->is_users && writes && !is_in_frame(block, pointer)};
    Bool matters = !is_of_no_interest(block, pointer, writes);
    if (!matters && !block->is_users)
        return;
    if (block->words == MOST_RECORD_WORDS)
        end_segment(block);
    if (!block->record)
        begin_segment(block);
    if (matters && guard && guard->tag != Iex_Const) /* errno is passed over */
        pointer =
            (Pointer){assign(block, Ity_I64, IRExpr_ITE(guard, address, load(block, &replay_errno)))
                          ->Iex.RdTmp.tmp,
                      0};
    if (matters) {
        access.size = size;
        access.offset = pointer.offset;
        access.word = pointer.base == IRTemp_INVALID ? 0 : word_for(block, pointer.base);
        if (!block->frame_word && is_in_frame(block, pointer))
            block->frame_word = access.word;
    }
    APPEND(block->accesses, access);
}

static UInt size_of(const Translation *block, const IRExpr *value)
{
    return sizeofIRType(typeOfIRExpr(block->out->tyenv, value));
}

static void follow_pointer(Translation *block, IRTemp target, const IRExpr *value)
{
    Pointer *pointer = &block->pointers[target];
    if (value->tag == Iex_Get && value->Iex.Get.offset == block->layout->offset_SP)
        block->stack_pointer = target;
    if (value->tag == Iex_Get && value->Iex.Get.offset == block->layout->offset_FP)
        block->frame_pointer = target;
    if (value->tag == Iex_RdTmp)
        *pointer = pointer_of(block, value);
    if (value->tag != Iex_Binop || value->Iex.Binop.arg2->tag != Iex_Const ||
        (value->Iex.Binop.op != Iop_Add64 && value->Iex.Binop.op != Iop_Sub64))
        return;
    UWord step = value->Iex.Binop.arg2->Iex.Const.con->Ico.U64;
    *pointer = pointer_of(block, value->Iex.Binop.arg1);
    pointer->offset = (Long)(pointer->offset + (value->Iex.Binop.op == Iop_Add64 ? step : -step));
}

static void add_accesses(Translation *block, const IRStmt *statement)
{
    switch (statement->tag) {
    case Ist_IMark:
        block->code = statement->Ist.IMark.addr;
        block->next_code = block->code + statement->Ist.IMark.len;
        break;
    case Ist_Exit:
        if (statement->Ist.Exit.jk != Ijk_SigSEGV) /* a fault, for which there is trace_salvage */
            end_segment(block);
        break;
    case Ist_WrTmp: {
        IRExpr *value = statement->Ist.WrTmp.data;
        if (value->tag == Iex_Load)
            add_access(block, value->Iex.Load.addr, size_of(block, value), False, NULL);
        follow_pointer(block, statement->Ist.WrTmp.tmp, value);
        break;
    }
    case Ist_Store:
        add_access(block, statement->Ist.Store.addr, size_of(block, statement->Ist.Store.data),
                   True, NULL);
        break;
    case Ist_StoreG: {
        const IRStoreG *guarded = statement->Ist.StoreG.details;
        add_access(block, guarded->addr, size_of(block, guarded->data), True, guarded->guard);
        break;
    }
    case Ist_LoadG: {
        const IRLoadG *guarded = statement->Ist.LoadG.details;
        IRType widened, loaded;
        typeOfIRLoadGOp(guarded->cvt, &widened, &loaded);
        add_access(block, guarded->addr, sizeofIRType(loaded), False, guarded->guard);
        break;
    }
    case Ist_CAS: {
        const IRCAS *swap = statement->Ist.CAS.details;
        UInt size = size_of(block, swap->dataLo) * (swap->dataHi ? 2 : 1);
        add_access(block, swap->addr, size, False, NULL);
        add_access(block, swap->addr, size, True, NULL);
        break;
    }
    case Ist_Dirty: {
        const IRDirty *helper = statement->Ist.Dirty.details;
        if (helper->mFx == Ifx_Read || helper->mFx == Ifx_Modify)
            add_access(block, helper->mAddr, helper->mSize, False, helper->guard);
        if (helper->mFx == Ifx_Write || helper->mFx == Ifx_Modify)
            add_access(block, helper->mAddr, helper->mSize, True, helper->guard);
        break;
    }
    default:
        break;
    }
}

static void add_room_check(Translation *block)
{
    IRDirty *call = CALL(trace_pause, mkIRExprVec_0());
    call->guard = assign(block, Ity_I1,
                         IRExpr_Binop(Iop_CmpLT64U, load(block, &trace_writer.limit),
                                      load(block, &trace_writer.head)));
    add(block, IRStmt_Dirty(call));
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
        add(block, IRStmt_Dirty(
                       CALL(calls_log_target, mkIRExprVec_2(word(block->code), block->out->next))));
}

IRSB *instrument(IRSB *original, const VexGuestLayout *layout, const VexGuestExtents *extents)
{
    if (!is_on)
        return original;
    Addr start = extents->base[0];
    Translation block = {
        .out = deepCopyIRSBExceptStmts(original),
        .original = original,
        .layout = layout,
        .end = start + extents->len[0],
        .is_users = may_be_users(start),
        .stack_pointer = IRTemp_INVALID,
        .frame_pointer = IRTemp_INVALID,
        .pointers = VG_(calloc)("threadcast", original->tyenv->types_used + 1, sizeof(Pointer))};
    if (block.is_users)
        LOG_ONCE(CHECK_CODE, log_code(start), extents->len[0]);
    for (Int i = 0; i < original->tyenv->types_used; i++)
        block.pointers[i].base = i;
    Bool is_traced = !is_ignored(start);
    for (Int i = 0; i < original->stmts_used; i++) {
        Bool is_first =
            !block.code && original->stmts[i]->tag == Ist_IMark; /* past the core's preamble */
        if (is_traced && is_first)
            add_room_check(&block);
        if (is_traced && (block.code || is_first))
            add_accesses(&block, original->stmts[i]);
        add(&block, original->stmts[i]);
    }
    end_segment(&block);
    if (original->jumpkind == Ijk_Call && is_traced)
        add_call(&block);
    if (original->jumpkind == Ijk_Ret)
        add(&block, IRStmt_Dirty(CALL(calls_return, mkIRExprVec_1(stack_pointer_now(&block)))));
    VG_(free)(block.pointers);
    VG_(free)(block.accesses.at);
    return block.out;
}
