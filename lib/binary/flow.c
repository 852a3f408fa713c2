#include "lib/binary/flow.h"

#include <string.h>

typedef struct {
    guint from, to; /* indexes of instructions */
} Jump;

static const TcInstruction *instruction_at(const GArray *instructions, guint index)
{
    return &g_array_index(instructions, TcInstruction, index);
}

static gboolean add_jump(GArray *jumps, const GArray *instructions, guint from, guint64 target)
{
    const int to = tc_instructions_find(instructions, target);
    if (to < 0 || instruction_at(instructions, to)->address != target)
        return FALSE;
    Jump jump = {from, to};
    g_array_append_val(jumps, jump);
    return TRUE;
}

static guint64 table_target(const TcInstruction *jump, const guint8 *entry)
{
    guint64 address;
    gint32 offset;
    if (jump->entry_size == sizeof address) {
        memcpy(&address, entry, sizeof address);
        return GUINT64_FROM_LE(address);
    }
    memcpy(&offset, entry, sizeof offset);
    return jump->table + (guint64)(gint64)GINT32_FROM_LE(offset);
}

/* A table ends where another starts, or at an entry that is no instruction of this function. */
static GArray *find_jumps(const GArray *instructions, TcReadConstant read, gconstpointer image)
{
    GArray *jumps = g_array_new(FALSE, FALSE, sizeof(Jump));
    g_autoptr(GHashTable) tables = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < instructions->len; i++) {
        TcInstruction *instruction = &g_array_index(instructions, TcInstruction, i);
        if (instruction->step == TC_STEP_JUMP && instruction->table)
            g_hash_table_add(tables, &instruction->table);
    }
    for (guint i = 0; i < instructions->len; i++) {
        const TcInstruction *jump = instruction_at(instructions, i);
        if (jump->step != TC_STEP_JUMP && jump->step != TC_STEP_BRANCH)
            continue;
        if (jump->target)
            add_jump(jumps, instructions, i, jump->target);
        for (guint64 at = jump->table; at; at += jump->entry_size) {
            const guint8 *entry = read(image, at, jump->entry_size);
            if (!entry || (at != jump->table && g_hash_table_contains(tables, &at)) ||
                !add_jump(jumps, instructions, i, table_target(jump, entry)))
                break;
        }
    }
    return jumps;
}

static gboolean falls_through(const GArray *instructions, guint index)
{
    const TcInstruction *instruction = instruction_at(instructions, index);
    return instruction->step != TC_STEP_JUMP && instruction->step != TC_STEP_RETURN &&
           instruction->step != TC_STEP_TRAP && !instruction->never_returns &&
           index + 1 < instructions->len &&
           instruction[1].address == instruction->address + instruction->size;
}

static void clear_block(gpointer data)
{
    TcBlock *block = data;
    g_array_unref(block->successors);
    g_array_unref(block->predecessors);
}

static void link_blocks(GArray *blocks, guint from, guint to)
{
    g_array_append_val(g_array_index(blocks, TcBlock, from).successors, to);
    g_array_append_val(g_array_index(blocks, TcBlock, to).predecessors, from);
}

static gboolean is_padding(const GArray *instructions, const TcBlock *block)
{
    for (guint i = block->first; i <= block->last; i++)
        if (instruction_at(instructions, i)->step != TC_STEP_PADDING)
            return FALSE;
    return TRUE;
}

/* Where a jump's table could not be read, its cases are taken to be the blocks after it that
 * nothing else leads to. */
static void adopt_orphans(GArray *blocks, const GArray *instructions, guint entry_block)
{
    int dispatcher = -1;
    for (guint i = 0; i < blocks->len; i++) {
        const TcBlock *block = &g_array_index(blocks, TcBlock, i);
        const TcInstruction *last = instruction_at(instructions, block->last);
        if (dispatcher >= 0 && i != entry_block && !block->predecessors->len &&
            !is_padding(instructions, block))
            link_blocks(blocks, dispatcher, i);
        if (last->step == TC_STEP_JUMP && !last->target && !last->slot && !block->successors->len)
            dispatcher = (int)i;
    }
}

GArray *tc_flow_blocks(const GArray *instructions, guint entry, TcReadConstant read,
                       gconstpointer image, guint *entry_block)
{
    g_autoptr(GArray) jumps = find_jumps(instructions, read, image);
    g_autofree gboolean *is_target = g_new0(gboolean, instructions->len);
    g_autofree guint *block_of = g_new0(guint, instructions->len);
    is_target[entry] = TRUE;
    for (guint i = 0; i < jumps->len; i++)
        is_target[g_array_index(jumps, Jump, i).to] = TRUE;

    GArray *blocks = g_array_new(FALSE, FALSE, sizeof(TcBlock));
    g_array_set_clear_func(blocks, clear_block);
    for (guint i = 0; i < instructions->len; i++) {
        const gboolean fallen_into = i > 0 && falls_through(instructions, i - 1);
        if (!fallen_into || is_target[i] ||
            instruction_at(instructions, i - 1)->step == TC_STEP_BRANCH) {
            TcBlock block = {i, i, g_array_new(FALSE, FALSE, sizeof(guint)),
                             g_array_new(FALSE, FALSE, sizeof(guint))};
            g_array_append_val(blocks, block);
            if (fallen_into)
                link_blocks(blocks, blocks->len - 2, blocks->len - 1);
        }
        block_of[i] = blocks->len - 1;
        g_array_index(blocks, TcBlock, block_of[i]).last = i;
    }
    for (guint i = 0; i < jumps->len; i++) {
        const Jump *jump = &g_array_index(jumps, Jump, i);
        link_blocks(blocks, block_of[jump->from], block_of[jump->to]);
    }
    *entry_block = block_of[entry];
    adopt_orphans(blocks, instructions, *entry_block);
    return blocks;
}
