#include "lib/source/routine.h"

TcUnit *tc_unit_new(const char *path)
{
    TcUnit *unit = g_new(TcUnit, 1);
    *unit = (TcUnit){.path = g_intern_string(path),
                     .routines = g_ptr_array_new(),
                     .globals = g_ptr_array_new(),
                     .errors = g_array_new(FALSE, FALSE, sizeof(TcParseError)),
                     .skipped = g_array_new(FALSE, FALSE, sizeof(TcExtent)),
                     .texts = g_ptr_array_new(),
                     .all_symbols = g_ptr_array_new(),
                     .all_nodes = g_ptr_array_new()};
    return unit;
}

static void free_routine(gpointer data)
{
    TcRoutine *routine = data;
    g_ptr_array_unref(routine->parameters);
    g_ptr_array_unref(routine->symbols);
    g_hash_table_unref(routine->names);
    g_free(routine);
}

static void free_symbol(gpointer symbol)
{
    g_array_unref(((TcSymbol *)symbol)->declarations);
    g_free(symbol);
}

static void free_node(gpointer data)
{
    TcNode *node = data;
    g_free(node->children);
    g_free(node->loop);
    g_free(node);
}

static void free_all(GPtrArray *things, GDestroyNotify free_one)
{
    g_ptr_array_set_free_func(things, free_one);
    g_ptr_array_unref(things);
}

void tc_unit_free(TcUnit *unit)
{
    free_all(unit->routines, free_routine);
    free_all(unit->all_symbols, free_symbol);
    free_all(unit->all_nodes, free_node);
    g_ptr_array_unref(unit->globals);
    g_array_unref(unit->errors);
    g_array_unref(unit->skipped);
    g_ptr_array_unref(unit->texts);
    g_free(unit);
}

TcRoutine *tc_routine_new(TcUnit *unit, const char *name, TcDialect dialect)
{
    TcRoutine *routine = g_new(TcRoutine, 1);
    *routine = (TcRoutine){.name = g_intern_string(name),
                           .unit = unit,
                           .dialect = dialect,
                           .parameters = g_ptr_array_new(),
                           .symbols = g_ptr_array_new(),
                           .names = g_hash_table_new(g_str_hash, g_str_equal)};
    g_ptr_array_add(unit->routines, routine);
    return routine;
}

TcSymbol *tc_symbol_new(TcUnit *unit, const char *name)
{
    TcSymbol *symbol = g_new(TcSymbol, 1);
    *symbol = (TcSymbol){.name = g_intern_string(name),
                         .declarations = g_array_new(FALSE, FALSE, sizeof(TcExtent))};
    g_ptr_array_add(unit->all_symbols, symbol);
    return symbol;
}

TcNode *tc_node_new(TcUnit *unit, TcNodeKind kind, TcExtent extent)
{
    TcNode *node = g_new(TcNode, 1);
    *node = (TcNode){
        .kind = kind, .extent = extent, .loop = kind == TC_LOOP ? g_new0(TcLoopSyntax, 1) : NULL};
    g_ptr_array_add(unit->all_nodes, node);
    return node;
}

/* The room doubles at each power of two. */
void tc_node_append(TcNode *parent, TcNode *child)
{
    if (!(parent->count & (parent->count - 1)))
        parent->children = g_renew(TcNode *, parent->children, MAX(2 * parent->count, 1));
    child->parent = parent;
    child->position = parent->count;
    parent->children[parent->count++] = child;
}

void tc_routine_number(TcRoutine *routine)
{
    guint count = 0, loops = 0;
    for (TcNode *node = routine->body; node;) {
        node->number = count++;
        if (node->loop)
            node->loop->ordinal = ++loops;
        for (guint i = 0; i < node->count; i++) {
            node->children[i]->parent = node;
            node->children[i]->position = i;
        }
        TcNode *next = (TcNode *)tc_node_next(node, routine->body);
        for (TcNode *done = node; done && (!next || done != next->parent); done = done->parent)
            done->last = count - 1;
        node = next;
    }
}

const TcNode *tc_node_next(const TcNode *node, const TcNode *root)
{
    if (node->count)
        return node->children[0];
    for (; node != root; node = node->parent)
        if (node->position + 1 < node->parent->count)
            return node->parent->children[node->position + 1];
    return NULL;
}

gboolean tc_routine_hides(const TcRoutine *routine, const char *intrinsic)
{
    for (; routine && tc_dialect_is_fortran(routine->dialect); routine = routine->host)
        if (g_hash_table_lookup(routine->names, intrinsic))
            return TRUE;
    return FALSE;
}
