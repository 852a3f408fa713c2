/* Havlak's method: one depth-first search, then each header collapses its loop, innermost first.
 * That gives the natural loops wherever a header dominates its body, in near-linear time, and also
 * keeps the loops with two entries that jump threading makes. */
#include "lib/binary/loops.h"

typedef struct Node Node;
struct Node {
    TcBlock *block;
    guint number, last_descendant; /* in preorder, from 1; 0 if never reached */
    guint visited_successors;
    Node *collapsed_into;
    TcBinaryLoop *loop; /* the innermost */
    gboolean is_header;
};

static Node *node_at(Node *nodes, const GArray *indexes, guint position)
{
    return &nodes[g_array_index(indexes, guint, position)];
}

static GPtrArray *number_nodes(Node *nodes, Node *entry)
{
    GPtrArray *preorder = g_ptr_array_new();
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    for (g_ptr_array_add(path, entry); path->len;) {
        Node *node = path->pdata[path->len - 1];
        if (!node->number) {
            g_ptr_array_add(preorder, node);
            node->number = preorder->len;
        }
        if (node->visited_successors == node->block->successors->len) {
            node->last_descendant = preorder->len;
            g_ptr_array_remove_index(path, path->len - 1);
            continue;
        }
        Node *next = node_at(nodes, node->block->successors, node->visited_successors++);
        if (!next->number)
            g_ptr_array_add(path, next);
    }
    return preorder;
}

static gboolean descends_from(const Node *node, const Node *ancestor)
{
    return node->number >= ancestor->number && node->number <= ancestor->last_descendant;
}

static Node *representative(Node *node)
{
    Node *root = node;
    while (root->collapsed_into)
        root = root->collapsed_into;
    while (node != root) {
        Node *next = node->collapsed_into;
        node->collapsed_into = root;
        node = next;
    }
    return root;
}

static void free_loop(gpointer data)
{
    TcBinaryLoop *loop = data;
    g_array_unref(loop->controls);
    g_free(loop);
}

static void collapse_loop(TcBinaryLoops *loops, Node *nodes, Node *header)
{
    GArray *entries = header->block->predecessors;
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    for (guint i = 0; i < entries->len; i++)
        if (descends_from(node_at(nodes, entries, i), header))
            g_ptr_array_add(pending, node_at(nodes, entries, i));
    if (!pending->len)
        return;

    TcBinaryLoop *loop = g_new(TcBinaryLoop, 1);
    *loop = (TcBinaryLoop){.index = loops->all->len,
                           .low = G_MAXUINT64,
                           .controls = g_array_new(FALSE, FALSE, sizeof(guint))};
    g_ptr_array_add(loops->all, loop);
    header->loop = loop;
    header->is_header = TRUE;
    while (pending->len) {
        Node *member = representative(g_ptr_array_remove_index(pending, pending->len - 1));
        if (member == header)
            continue;
        member->collapsed_into = header;
        if (member->is_header)
            member->loop->parent = loop;
        else
            member->loop = loop;
        const GArray *sources = member->block->predecessors;
        for (guint i = 0; i < sources->len; i++) {
            Node *source = node_at(nodes, sources, i);
            if (descends_from(source, header))
                g_ptr_array_add(pending, source);
            else if (source->number) /* a side entry, which an outer loop must still follow */
                g_array_append_val(entries, g_array_index(sources, guint, i));
        }
    }
}

static gboolean is_within(const TcBinaryLoop *inner, const TcBinaryLoop *outer)
{
    while (inner && inner->index < outer->index)
        inner = inner->parent;
    return inner == outer;
}

static gboolean controls_loop(Node *nodes, const Node *node, const TcInstruction *last)
{
    if (last->step != TC_STEP_BRANCH && !(last->step == TC_STEP_JUMP && last->target))
        return FALSE;
    for (guint i = 0; i < node->block->successors->len; i++) {
        const Node *next = node_at(nodes, node->block->successors, i);
        if ((next->is_header && next->loop == node->loop) || !is_within(next->loop, node->loop))
            return TRUE;
    }
    return FALSE;
}

static void widen(TcBinaryLoop *loop, guint64 low, guint64 high)
{
    loop->low = MIN(loop->low, low);
    loop->high = MAX(loop->high, high);
}

static void add_block(TcBinaryLoops *loops, const GArray *instructions, Node *nodes,
                      const Node *node)
{
    const TcBlock *block = node->block;
    const TcInstruction *last = &g_array_index(instructions, TcInstruction, block->last);
    for (guint i = block->first; i <= block->last; i++)
        loops->innermost[i] = node->loop;
    widen(node->loop, g_array_index(instructions, TcInstruction, block->first).address,
          last->address + last->size);
    if (controls_loop(nodes, node, last))
        g_array_append_val(node->loop->controls, block->last);
}

TcBinaryLoops *tc_binary_loops_find(const GArray *instructions, guint entry, TcReadConstant read,
                                    gconstpointer image)
{
    guint entry_block;
    g_autoptr(GArray) blocks = tc_flow_blocks(instructions, entry, read, image, &entry_block);
    g_autofree Node *nodes = g_new0(Node, blocks->len);
    for (guint i = 0; i < blocks->len; i++)
        nodes[i].block = &g_array_index(blocks, TcBlock, i);
    g_autoptr(GPtrArray) preorder = number_nodes(nodes, &nodes[entry_block]);

    TcBinaryLoops *loops = g_new(TcBinaryLoops, 1);
    loops->all = g_ptr_array_new_with_free_func(free_loop);
    loops->innermost = g_new0(TcBinaryLoop *, instructions->len);
    for (guint i = preorder->len; i > 0; i--)
        collapse_loop(loops, nodes, preorder->pdata[i - 1]);
    for (guint i = 0; i < blocks->len; i++)
        if (nodes[i].loop)
            add_block(loops, instructions, nodes, &nodes[i]);
    for (guint i = 0; i < loops->all->len; i++) {
        const TcBinaryLoop *loop = loops->all->pdata[i];
        if (loop->parent)
            widen(loop->parent, loop->low, loop->high);
    }
    return loops;
}

void tc_binary_loops_free(TcBinaryLoops *loops)
{
    if (!loops)
        return;
    g_ptr_array_unref(loops->all);
    g_free(loops->innermost);
    g_free(loops);
}
