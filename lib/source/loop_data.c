#include "lib/source/loop_data.h"

enum { DEEPEST_CALL = 4 };

typedef struct {
    TcProgram *program;
    const TcNode *loop;
    GHashTable *followed; /* the calls that have been looked into */
    gboolean reads, writes, writes_in_inner_loop, writes_lasting;
} Search;

/* The loop's body, or that of a routine that it calls. */
typedef struct {
    const TcNode *body;
    GHashTable *varying; /* TcSymbol: the index, and what is worked out from it */
    guint depth;
    gboolean in_inner_loop;
} Frame;

/* `step % 2` picks one of two buffers, and no data of the iteration's own. */
static gboolean varies(const Frame *frame, const TcNode *node)
{
    if (node->kind == TC_NAME)
        return g_hash_table_contains(frame->varying, node->symbol);
    if (node->kind == TC_BINARY &&
        (node->operation == TC_OP_REMAINDER || node->operation == TC_OP_BIT_AND) &&
        node->children[1]->kind == TC_CONSTANT)
        return FALSE;
    for (guint i = 0; i < node->count; i++)
        if (varies(frame, node->children[i]))
            return TRUE;
    return FALSE;
}

static void let_vary(Frame *frame, const TcSymbol *symbol)
{
    if (symbol && (symbol->type.kind != TC_KIND_REAL || symbol->flags & TC_SYMBOL_REFERENCE))
        g_hash_table_add(frame->varying, (gpointer)symbol);
}

/* The variable that a node gives a value, which is its last child; or NULL. */
static const TcSymbol *assigned(const TcNode *node)
{
    return node->kind == TC_DECLARE && node->count ? node->symbol
           : node->kind == TC_ASSIGN && node->children[0]->kind == TC_NAME
               ? node->children[0]->symbol
               : NULL;
}

/* An inner loop that only starts or ends at the index still covers what other iterations do. */
static void find_varying(Frame *frame)
{
    g_autoptr(GHashTable) heads = g_hash_table_new(NULL, NULL);
    TC_NODE_EACH (node, frame->body) {
        TcLoopForm inner = node->kind == TC_LOOP ? tc_loop_form(node) : (TcLoopForm){0};
        if (inner.first && inner.bound &&
            !(varies(frame, inner.first) && varies(frame, inner.bound)))
            g_hash_table_add(heads, (gpointer)inner.start);
        const TcSymbol *symbol = g_hash_table_contains(heads, node) ? NULL : assigned(node);
        if (symbol && varies(frame, node->children[node->count - 1]) &&
            (node->kind == TC_DECLARE || symbol->type.kind != TC_KIND_REAL))
            let_vary(frame, symbol);
    }
}

static const TcNode *loop_around(const TcNode *node)
{
    do
        node = node->parent;
    while (node && node->kind != TC_LOOP);
    return node;
}

static gboolean is_in_inner_loop(const Frame *frame, const TcNode *node)
{
    const TcNode *around = loop_around(node);
    return frame->in_inner_loop || (around && tc_node_holds(frame->body, around));
}

static gboolean is_printed(const TcNode *node)
{
    for (; node; node = node->parent)
        if (node->kind == TC_CALL && node->flags & TC_NODE_OUTPUT)
            return TRUE;
    return FALSE;
}

static gboolean is_local_storage(const TcSymbol *symbol)
{
    return symbol && symbol->duration == TC_AUTOMATIC &&
           !(symbol->flags & (TC_SYMBOL_PARAMETER | TC_SYMBOL_REFERENCE)) &&
           (symbol->type.is_container ||
            (symbol->type.rank && symbol->type.kind != TC_KIND_POINTER));
}

static gboolean outlives(const TcSymbol *local, const TcNode *loop)
{
    return loop && !(local->scope && tc_node_holds(loop, local->scope));
}

static void note_write(Search *search, const Frame *frame, const TcNode *place)
{
    const TcSymbol *root = tc_place_root(place);
    gboolean is_local = is_local_storage(root);
    if (is_local && (frame->depth || !outlives(root, search->loop)))
        return;
    search->writes = TRUE;
    search->writes_in_inner_loop |= is_in_inner_loop(frame, place);
    search->writes_lasting |= !is_local || outlives(root, loop_around(search->loop));
}

static void search_frame(Search *search, Frame *frame);

static void follow_call(Search *search, const Frame *frame, const TcNode *call)
{
    if (!varies(frame, call) || is_printed(call) ||
        !g_hash_table_add(search->followed, (gpointer)call))
        return;
    const TcRoutine *callee =
        frame->depth < DEEPEST_CALL ? tc_program_callee(search->program, call) : NULL;
    g_autoptr(GHashTable) varying = g_hash_table_new(NULL, NULL);
    Frame inside = {callee ? callee->body : NULL, varying, frame->depth + 1,
                    is_in_inner_loop(frame, call)};
    for (guint i = 0; i < call->count; i++) {
        const TcNode *argument = call->children[i];
        if (!varies(frame, argument))
            continue;
        if (callee && i < callee->parameters->len)
            let_vary(&inside, callee->parameters->pdata[i]);
        else if (argument->kind == TC_ADDRESS ? argument->children[0]->kind != TC_NAME &&
                                                    !(argument->flags & TC_NODE_READ_ONLY)
                                              : argument->type.kind == TC_KIND_POINTER)
            search->writes = search->writes_in_inner_loop = search->writes_lasting = TRUE;
    }
    if (inside.body)
        search_frame(search, &inside);
}

static void search_frame(Search *search, Frame *frame)
{
    find_varying(frame);
    TC_NODE_EACH (node, frame->body) {
        const TcNode *place = node->kind == TC_ASSIGN ? node->children[0] : NULL;
        if (node->kind == TC_CALL)
            follow_call(search, frame, node);
        else if (place && varies(frame, place) &&
                 (place->kind != TC_NAME || place->symbol->flags & TC_SYMBOL_REFERENCE))
            note_write(search, frame, place);
        else if (!search->reads &&
                 (node->kind == TC_NAME ? is_in_inner_loop(frame, node)
                                        : node->kind == TC_ELEMENT && !tc_place_may_change(node)))
            search->reads = varies(frame, node) && !is_printed(node);
    }
}

/* Whether it is `index + constant` in some spelling. */
static gboolean is_shifted(const TcNode *node, const TcSymbol *index, gint64 *shift)
{
    if (node->kind != TC_BINARY ||
        (node->operation != TC_OP_ADD && node->operation != TC_OP_SUBTRACT) ||
        !tc_node_names(node->children[0], index) || !tc_expression_value(node->children[1], shift))
        return FALSE;
    *shift = node->operation == TC_OP_ADD ? *shift : -*shift;
    return TRUE;
}

typedef struct {
    const TcNode *subscript;
    gint64 shift;
} Subscript;

/* `values` has the expression of each variable that is set to a shifted index. */
static void add_subscript(GArray *all, const TcNode *subscript, const TcSymbol *index,
                          GHashTable *values)
{
    TC_NODE_EACH (node, subscript) {
        const TcNode *value =
            node->kind == TC_NAME ? g_hash_table_lookup(values, node->symbol) : NULL;
        Subscript found = {subscript, 0};
        if (is_shifted(value ? value : node, index, &found.shift) || tc_node_names(node, index)) {
            g_array_append_val(all, found);
            return;
        }
    }
}

static gboolean shifts(const TcLoopForm *form)
{
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Subscript));
    TC_NODE_EACH (node, form->loop->children[3]) {
        if (assigned(node) && !node->operation &&
            tc_node_statement(node)->parent->kind != TC_LOOP &&
            tc_node_statement(node)->parent->parent == form->loop &&
            is_shifted(node->children[node->count - 1], form->index, &(gint64){0}))
            g_hash_table_insert(values, (gpointer)assigned(node), node->children[node->count - 1]);
        for (guint i = 1; node->kind == TC_ELEMENT && i < node->count; i++)
            add_subscript(all, node->children[i], form->index, values);
    }
    const Subscript *first = (const Subscript *)all->data;
    for (guint i = 0; i < all->len; i++) {
        const TcNode *written = first[i].subscript;
        for (guint k = tc_place_may_change(written->parent) ? 0 : all->len; k < all->len; k++)
            if (first[k].shift != first[i].shift &&
                first[k].subscript->position == written->position &&
                tc_expressions_equal(first[k].subscript->parent->children[0],
                                     written->parent->children[0]))
                return TRUE;
    }
    return FALSE;
}

TcLoopData tc_loop_data(TcProgram *program, const TcLoopForm *form)
{
    g_autoptr(GHashTable) followed = g_hash_table_new(NULL, NULL),
                          varying = g_hash_table_new(NULL, NULL);
    Search search = {program, form->loop, followed, .reads = FALSE};
    Frame frame = {form->loop->children[3], varying, .depth = 0};
    let_vary(&frame, form->index);
    /* A range's variable, and a counter or a pointer that is stepped beside the index. */
    TC_NODE_EACH (node, form->loop) {
        const TcSymbol *symbol = assigned(node);
        if (symbol && loop_around(node) == form->loop &&
            (node->kind == TC_DECLARE
                 ? form->loop->loop->style == TC_LOOP_RANGE && !tc_node_holds(frame.body, node)
                 : node->operation == TC_OP_ADD && symbol->type.kind != TC_KIND_REAL))
            let_vary(&frame, symbol);
    }
    search_frame(&search, &frame);
    /* One element for each step, and no more, is a history of the steps. */
    return (TcLoopData){search.writes_in_inner_loop || (search.writes && search.reads),
                        search.writes_lasting, form->index && ABS(form->step) == 1 && shifts(form)};
}
