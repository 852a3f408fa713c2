#include "valgrind/tool/stretches.h"

#include <pub_tool_aspacemgr.h>

enum {
    PUSH_OPCODE = 0x50, /* and then the pops, one for each register */
    LEAVE_OPCODE = 0xc9,
    HIGH_REGISTER_PREFIX = 0x41,
};

/* An address, as a temporary and an offset from it. */
typedef struct {
    IRTemp base; /* IRTemp_INVALID for a fixed address */
    Long offset;
} Pointer;

/* Valgrind is told to follow no jump or call within a block, so those come only at its end. */
typedef struct {
    const IRSB *original;
    const VexGuestLayout *layout;
    Span extent;
    Bool is_users;
    Int statement;
    Addr code, next_code;
    Pointer *pointers;                   /* for each temporary */
    IRTemp stack_pointer, frame_pointer; /* as the block found them */
    Stretches stretches;

    /* Of the stretch that is being gathered. */
    Int start;
    LIST(Access) accesses;
    Base bases[MOST_RECORD_WORDS];
    UInt words, frame_word;
} Gathering;

static Pointer pointer_of(const Gathering *block, const IRExpr *atom)
{
    return atom->tag == Iex_Const ? (Pointer){IRTemp_INVALID, (Long)atom->Iex.Const.con->Ico.U64}
                                  : block->pointers[atom->Iex.RdTmp.tmp];
}

/* Return addresses and saved registers belong to one call, and constants cannot change. */
static Bool is_of_no_interest(const Gathering *block, Pointer pointer, Bool writes)
{
    if (pointer.base == IRTemp_INVALID) {
        const NSegment *mapping = VG_(am_find_nsegment)(pointer.offset);
        return !writes && mapping && mapping->kind == SkFileC && !mapping->hasW &&
               mapping->ino == VG_(am_find_nsegment)(block->code)->ino;
    }
    const UChar *opcode = (const UChar *)block->code;
    opcode += *opcode == HIGH_REGISTER_PREFIX;
    return (*opcode & 0xf0) == PUSH_OPCODE || *opcode == LEAVE_OPCODE ||
           (block->next_code == block->extent.high &&
            block->original->jumpkind == (writes ? Ijk_Call : Ijk_Ret));
}

/* Optimised code may keep any pointer in the frame register, so that counts only for the slots just
 * below it. */
static Bool is_in_frame(const Gathering *block, Pointer pointer)
{
    return pointer.base != IRTemp_INVALID &&
           (pointer.base == block->stack_pointer ||
            (pointer.base == block->frame_pointer && pointer.offset < 0));
}

static void end_stretch(Gathering *block)
{
    SizeT size = block->words * sizeof(Base);
    APPEND(block->stretches,
           (Stretch){block->start, block->statement,
                     segment_of(block->extent, block->accesses.at, block->accesses.length,
                                block->words, block->frame_word),
                     VG_(memcpy)(VG_(malloc)("threadcast", size), block->bases, size)});
    block->start = block->statement;
    block->words = 1;
    block->frame_word = block->accesses.length = 0;
}

static UInt word_for(Gathering *block, IRExpr *value, IRExpr *guard)
{
    UInt word = guard ? block->words : 1;
    while (word < block->words &&
           (!eqIRAtom(block->bases[word].value, value) || block->bases[word].guard))
        word++;
    if (word == block->words)
        block->bases[block->words++] = (Base){block->statement, value, guard};
    return word;
}

static void add_access(Gathering *block, IRExpr *address, UInt size, Bool writes, IRExpr *guard)
{
    Pointer pointer = pointer_of(block, address);
    Access access = {.code = block->code,
                     .writes = writes,
                     .stores_outside_frame =
                         block->is_users && writes && !is_in_frame(block, pointer)};
    if (!is_of_no_interest(block, pointer, writes)) {
        guard = guard && guard->tag != Iex_Const ? guard : NULL;
        access.size = size;
        access.offset = guard ? 0 : pointer.offset;
        if (guard || pointer.base != IRTemp_INVALID)
            access.word = word_for(block, guard ? address : IRExpr_RdTmp(pointer.base), guard);
        if (!block->frame_word && !guard && is_in_frame(block, pointer))
            block->frame_word = access.word;
    }
    if (access.size || block->is_users)
        APPEND(block->accesses, access);
}

static UInt size_of(const Gathering *block, const IRExpr *value)
{
    return sizeofIRType(typeOfIRExpr(block->original->tyenv, value));
}

static void follow_pointer(Gathering *block, IRTemp target, const IRExpr *value)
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

static void add_accesses(Gathering *block, const IRStmt *statement)
{
    switch (statement->tag) {
    case Ist_IMark:
        block->code = statement->Ist.IMark.addr;
        block->next_code = block->code + statement->Ist.IMark.len;
        break;
    case Ist_Exit:
        if (statement->Ist.Exit.jk == Ijk_SigSEGV) /* a fault, for which there is trace_salvage */
            break;
        if (block->accesses.length || !block->stretches.length)
            end_stretch(block);
        block->start = block->statement + 1;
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

Stretches stretches_of(const IRSB *block, Int first, const VexGuestLayout *layout, Span code,
                       Bool is_users)
{
    Int temporaries = block->tyenv->types_used;
    Gathering gathering = {.original = block,
                           .layout = layout,
                           .extent = code,
                           .code = code.low,
                           .is_users = is_users,
                           .pointers = VG_(calloc)("threadcast", temporaries + 1, sizeof(Pointer)),
                           .stack_pointer = IRTemp_INVALID,
                           .frame_pointer = IRTemp_INVALID,
                           .start = first,
                           .words = 1};
    for (Int i = 0; i < temporaries; i++)
        gathering.pointers[i].base = i;
    for (gathering.statement = first; gathering.statement < block->stmts_used;
         gathering.statement++) {
        if (gathering.words + 2 > MOST_RECORD_WORDS) /* a statement has two accesses at most */
            end_stretch(&gathering);
        add_accesses(&gathering, block->stmts[gathering.statement]);
    }
    if (gathering.accesses.length || !gathering.stretches.length)
        end_stretch(&gathering);
    VG_(free)(gathering.pointers);
    VG_(free)(gathering.accesses.at);
    return gathering.stretches;
}

void stretches_free(Stretches *stretches)
{
    EACH (Stretch, stretch, *stretches)
        VG_(free)(stretch->bases);
    VG_(free)(stretches->at);
}
