#include "valgrind/tool/instrument.h"

#include "valgrind/tool/access.h"
#include "valgrind/tool/log.h"
#include "valgrind/tool/watch.h"

#include <pub_tool_debuginfo.h>
#include <pub_tool_machine.h>
#include <pub_tool_transtab.h>

enum {
    DIRECT_CALL_OPCODE = 0xe8,
    RETURN_OPCODE = 0xc3,
    RETURN_AND_POP_OPCODE = 0xc2,
    REPEAT_PREFIX = 0xf3,
    BOUND_PREFIX = 0xf2
};

typedef struct {
    IRSB *out;
    const VexGuestLayout *layout;
    Addr code;
    UInt ordinal; /* of the next access in this instruction */
    Bool ignored, is_users;
    IRExpr *salt;
    IRTemp frame_pointer;
    Bool *on_stack; /* for each of the original's temporaries */
} Block;

static Bool checking;

void instrument_for(Bool wanted)
{
    if (wanted == checking)
        return;
    checking = wanted;
    VG_(discard_translations_safely)(0x1000, ~(SizeT)0xfff, "threadcast");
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

static IRExpr *assign(Block *block, IRType type, IRExpr *value)
{
    IRTemp temporary = newIRTemp(block->out->tyenv, type);
    addStmtToIRSB(block->out, IRStmt_WrTmp(temporary, value));
    return IRExpr_RdTmp(temporary);
}

static IRExpr *word(UWord value)
{
    return mkIRExpr_HWord(value);
}

static IRExpr *compute(Block *block, IROp operation, IRExpr *first, IRExpr *second)
{
    return assign(block, operation == Iop_CmpNE64 ? Ity_I1 : Ity_I64,
                  IRExpr_Binop(operation, first, second));
}

static IRExpr *load(Block *block, const void *address)
{
    return assign(block, Ity_I64, IRExpr_Load(Iend_LE, Ity_I64, word((UWord)address)));
}

/* If `difference` is not 0, and `guard` is NULL or true. */
static void call_if(Block *block, IRDirty *call, IRExpr *difference, IRExpr *guard)
{
    if (guard)
        difference = assign(block, Ity_I64, IRExpr_ITE(guard, difference, word(0)));
    call->guard = compute(block, Iop_CmpNE64, difference, word(0));
    addStmtToIRSB(block->out, IRStmt_Dirty(call));
}

#define CALL(function, arguments) unsafeIRDirty_0_N(0, #function, (void *)(function), arguments)

static void add_watch(Block *block, IRExpr *address, UInt size, Bool writes, IRExpr *guard)
{
    if (address->tag == Iex_Const ? !watch_filter[watch_slot(address->Iex.Const.con->Ico.U64)]
                                  : block->on_stack[address->Iex.RdTmp.tmp])
        return;
    IRExpr *half =
        compute(block, Iop_Shr64, address, IRExpr_Const(IRConst_U8(WATCH_SLOT_SHIFT - 1)));
    IRExpr *offset =
        compute(block, Iop_And64, half, word((WATCH_SLOTS - 1) * sizeof *watch_filter));
    IRExpr *entry = compute(block, Iop_Add64, offset, word((UWord)watch_filter));
    IRExpr *count = assign(block, Ity_I16, IRExpr_Load(Iend_LE, Ity_I16, entry));
    call_if(block, CALL(watch_touch, mkIRExprVec_3(address, word(size), word(writes))),
            assign(block, Ity_I64, IRExpr_Unop(Iop_16Uto64, count)), guard);
}

static void add_access(Block *block, IRExpr *address, UInt size, Bool writes, IRExpr *guard)
{
    if (!checking) {
        add_watch(block, address, size, writes, guard);
        return;
    }
    if (block->ignored)
        return;
    Access *access = access_of(block->code, size, block->ordinal++ * 2 + writes);
    access->is_users = block->is_users;
    access->stores_outside_frame =
        writes && (address->tag == Iex_Const || !block->on_stack[address->Iex.RdTmp.tmp]);
    if (access->is_users && access->stores_outside_frame)
        addStmtToIRSB(block->out, IRStmt_Store(Iend_LE, word((UWord)&access->stores),
                                               compute(block, Iop_Add64,
                                                       load(block, &access->stores), word(1))));
    if (!block->salt)
        block->salt = load(block, &access_salt);
    IRExpr *key = compute(block, Iop_Add64, address, block->salt);
    IRExpr **arguments = mkIRExprVec_2(word((UWord)access), address);
    call_if(block, writes ? CALL(access_write, arguments) : CALL(access_read, arguments),
            compute(block, Iop_Xor64, key, load(block, &access->seen)), guard);
}

static void on_call(Addr code, Addr red_zone)
{
    if (checked_count && !access_blinds.other_thread)
        context_call(code, red_zone + VG_STACK_REDZONE_SZB);
}

static void on_indirect_call(Addr code, Addr target)
{
    if (!access_blinds.other_thread && !access_blinds.annotation_stack)
        access_log_reached(code, False, target);
}

static void on_return(Addr red_zone)
{
    if (checked_count && !access_blinds.other_thread) {
        Addr stack_pointer = red_zone + VG_STACK_REDZONE_SZB;
        if (stack_pointer >= access_blinds.annotation_stack)
            access_blinds.annotation_stack = 0;
        context_return(stack_pointer);
        instance_returned(stack_pointer);
    }
}

/* A call and a return each come with a hint about the red zone below the new stack pointer. */
static void add_transfer(Block *block, IRExpr *red_zone, IRExpr *target)
{
    const UChar *opcode = (const UChar *)block->code;
    opcode += *opcode == REPEAT_PREFIX || *opcode == BOUND_PREFIX;
    if (*opcode == RETURN_OPCODE || *opcode == RETURN_AND_POP_OPCODE) {
        addStmtToIRSB(block->out, IRStmt_Dirty(CALL(on_return, mkIRExprVec_1(red_zone))));
    } else if (!block->ignored) {
        addStmtToIRSB(block->out,
                      IRStmt_Dirty(CALL(on_call, mkIRExprVec_2(word(block->code), red_zone))));
        if (block->is_users && *opcode != DIRECT_CALL_OPCODE)
            addStmtToIRSB(block->out, IRStmt_Dirty(CALL(on_indirect_call,
                                                        mkIRExprVec_2(word(block->code), target))));
    }
    block->salt = NULL;
}

/* Outside a check only static storage and the heap matter. Optimised code may keep any pointer in
 * the frame register, so that counts only for the slots just below it. */
static Bool points_to_stack(const Block *block, const IRExpr *value)
{
    if (value->tag == Iex_Get)
        return value->Iex.Get.offset == block->layout->offset_SP;
    if (value->tag == Iex_RdTmp)
        return block->on_stack[value->Iex.RdTmp.tmp];
    if (value->tag != Iex_Binop || value->Iex.Binop.arg2->tag != Iex_Const ||
        value->Iex.Binop.arg1->tag != Iex_RdTmp ||
        (value->Iex.Binop.op != Iop_Add64 && value->Iex.Binop.op != Iop_Sub64))
        return False;
    IRTemp base = value->Iex.Binop.arg1->Iex.RdTmp.tmp;
    return block->on_stack[base] || (base == block->frame_pointer &&
                                     (Long)value->Iex.Binop.arg2->Iex.Const.con->Ico.U64 < 0);
}

static UInt size_of(const Block *block, const IRExpr *value)
{
    return sizeofIRType(typeOfIRExpr(block->out->tyenv, value));
}

static void add_assignment(Block *block, IRTemp target, IRExpr *value)
{
    if (value->tag == Iex_Load)
        add_access(block, value->Iex.Load.addr, size_of(block, value), False, NULL);
    if (value->tag == Iex_Get && value->Iex.Get.offset == block->layout->offset_FP)
        block->frame_pointer = target;
    block->on_stack[target] = points_to_stack(block, value);
}

static void add_calls(Block *block, const IRStmt *statement)
{
    switch (statement->tag) {
    case Ist_IMark:
        block->code = statement->Ist.IMark.addr;
        block->ordinal = 0;
        block->ignored = checking && is_ignored(block->code);
        block->is_users = checking && may_be_users(block->code);
        break;
    case Ist_AbiHint:
        if (checking)
            add_transfer(block, statement->Ist.AbiHint.base, statement->Ist.AbiHint.nia);
        break;
    case Ist_WrTmp:
        add_assignment(block, statement->Ist.WrTmp.tmp, statement->Ist.WrTmp.data);
        break;
    case Ist_Store:
        add_access(block, statement->Ist.Store.addr, size_of(block, statement->Ist.Store.data),
                   True, NULL);
        break;
    case Ist_StoreG: {
        const IRStoreG *store = statement->Ist.StoreG.details;
        add_access(block, store->addr, size_of(block, store->data), True, store->guard);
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

IRSB *instrument(VgCallbackClosure *closure, IRSB *original, const VexGuestLayout *layout,
                 const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                 IRType host_word)
{
    (void)closure, (void)host, (void)guest_word, (void)host_word;
    if (!checking && !watch_count)
        return original;
    for (UInt i = 0; i < extents->n_used; i++)
        if (may_be_users(extents->base[i]))
            LOG_ONCE(CHECK_CODE, log_code(extents->base[i]), extents->len[i]);
    Block block = {.out = deepCopyIRSBExceptStmts(original),
                   .layout = layout,
                   .frame_pointer = IRTemp_INVALID,
                   .on_stack = VG_(calloc)("threadcast", original->tyenv->types_used + 1, 1)};
    for (Int i = 0; i < original->stmts_used; i++) {
        if (block.code || original->stmts[i]->tag == Ist_IMark) /* past the core's preamble */
            add_calls(&block, original->stmts[i]);
        addStmtToIRSB(block.out, original->stmts[i]);
    }
    VG_(free)(block.on_stack);
    return block.out;
}
