#include "lib/depend/paths.h"

/* Only values that are defined by each other go deeper. */
enum { DEEPEST = 64 };

static TcPath path_at(TcUses *uses, TcTerm place, guint depth);
static TcPath path_behind(TcUses *uses, TcTerm pointer, guint depth);

TcFrame *tc_frame_new(TcUses *uses, const TcRoutine *routine, TcTerm call)
{
    TcFrame *frame = g_new(TcFrame, 1);
    *frame = (TcFrame){routine, call.frame, call.node, g_ptr_array_new(), FALSE};
    g_ptr_array_add(uses->frames, frame);
    return frame;
}

const TcFrame *tc_frame_of(const TcSymbol *symbol, const TcFrame *frame)
{
    while (frame && frame->routine != symbol->owner)
        frame = frame->caller;
    return symbol->duration == TC_AUTOMATIC ? frame : NULL;
}

static gboolean is_in_body(const TcUses *uses, const TcNode *node)
{
    for (guint i = 0; uses->bodies && i < uses->bodies->len; i++) {
        TcStatements body = g_array_index(uses->bodies, TcStatements, i);
        const TcNode *loop = body.first->parent;
        if (tc_statements_hold(body, node) ||
            (loop->kind == TC_LOOP && loop->loop->style == TC_LOOP_RANGE &&
             tc_node_holds(loop->children[0], node)))
            return TRUE;
    }
    return FALSE;
}

gboolean tc_paths_may_meet(const TcPath *first, const TcPath *second)
{
    gsize length = MIN(strlen(first->path), strlen(second->path));
    char next = (first->path[length] ? first->path : second->path)[length];
    return strncmp(first->path, second->path, length) == 0 && (!next || next == '.');
}

gboolean tc_path_is_within(const char *inner, const char *outer)
{
    return g_str_has_prefix(inner, outer) && strchr(".*", inner[strlen(outer)]);
}

gboolean tc_is_local(const TcUses *uses, const TcSymbol *symbol, const TcFrame *frame)
{
    frame = tc_frame_of(symbol, frame);
    if (!frame || frame->caller)
        return frame != NULL;
    const GPtrArray *mentions = tc_analysis_mentions(uses->analysis, frame->routine, symbol);
    const TcNode *first = mentions->len ? mentions->pdata[0] : NULL;
    const TcNode *declared = first && first->kind == TC_DECLARE ? first : symbol->scope;
    return declared && is_in_body(uses, declared);
}

TcTerm tc_argument_for(const TcSymbol *symbol, const TcFrame *frame)
{
    guint index;
    frame = tc_frame_of(symbol, frame);
    if (!frame || !frame->call || frame->call->kind != TC_CALL ||
        !g_ptr_array_find(frame->routine->parameters, symbol, &index) ||
        index >= frame->call->count)
        return (TcTerm){0};
    return (TcTerm){frame->call->children[index], frame->caller};
}

/* Stepping a pointer keeps it in its array. */
static gboolean steps_pointer(const TcNode *name)
{
    return name->type.kind != TC_KIND_INTEGER && name->parent->kind == TC_ASSIGN &&
           name->parent->operation;
}

static TcTerm sole_value(TcUses *uses, TcTerm name, gboolean *is_stepped)
{
    const TcSymbol *symbol = name.node->symbol;
    const TcFrame *frame = tc_frame_of(symbol, name.frame);
    if (!frame || (symbol->flags & TC_SYMBOL_REFERENCE && symbol->flags & TC_SYMBOL_PARAMETER))
        return (TcTerm){0};
    TcTerm value = tc_argument_for(symbol, frame);
    const GPtrArray *mentions = tc_analysis_mentions(uses->analysis, frame->routine, symbol);
    gboolean is_local = tc_is_local(uses, symbol, frame);
    for (guint i = 0; i < mentions->len; i++) {
        const TcNode *mention = mentions->pdata[i];
        if ((!is_local && !is_in_body(uses, mention)) ||
            (mention->kind == TC_DECLARE ? !mention->count
                                         : !tc_analysis_may_change(uses->analysis, mention)))
            continue;
        if (mention->kind == TC_NAME && is_stepped && steps_pointer(mention)) {
            *is_stepped = TRUE;
            continue;
        }
        const TcNode *setter = mention->kind == TC_DECLARE ? mention : mention->parent;
        if (value.node || setter->operation ||
            (setter->kind != TC_DECLARE && setter->kind != TC_ASSIGN))
            return (TcTerm){0};
        value = (TcTerm){setter->children[setter->count - 1], frame};
    }
    return value;
}

TcTerm tc_sole_value(TcUses *uses, TcTerm name)
{
    return sole_value(uses, name, NULL);
}

TcTerm tc_returned_value(TcUses *uses, TcTerm call)
{
    const TcRoutine *callee =
        call.node->flags & TC_NODE_INDIRECT
            ? NULL
            : tc_program_callee(tc_analysis_program(uses->analysis), call.node);
    const TcNode *only = callee ? tc_node_unwrap(callee->body) : NULL;
    if (only && only->kind == TC_BLOCK && only->count)
        only = only->children[only->count - 1];
    if (!only || only->kind != TC_RETURN || !only->count)
        return (TcTerm){0};
    TC_NODE_EACH (node, callee->body)
        if (node->kind == TC_RETURN && node != only)
            return (TcTerm){0};
    return (TcTerm){only->children[0], tc_frame_new(uses, callee, call)};
}

static TcPath unknown(gboolean is_local)
{
    return (TcPath){
        .path = g_intern_static_string("*"), .is_local = is_local, .is_uncertain = TRUE};
}

static TcPath extend(TcPath path, const char *separator, const char *name)
{
    g_autofree char *longer = g_strconcat(path.path, separator, name, NULL);
    path.path = g_intern_string(longer);
    path.is_whole = path.is_offset = FALSE;
    return path;
}

static TcPath subscript(TcPath path, TcTerm index)
{
    path.is_whole = FALSE;
    path.is_offset = TRUE;
    if (path.rank < G_N_ELEMENTS(path.subscripts))
        path.subscripts[path.rank++] = index;
    else
        path.is_uncertain = TRUE;
    return path;
}

/* What a reference is bound to. A value that has no place is a temporary. */
static TcPath path_bound(TcUses *uses, TcTerm value, guint depth)
{
    return value.node->kind == TC_ADDRESS ? path_at(uses, tc_term_child(value, 0), depth + 1)
                                          : unknown(TRUE);
}

static TcPath path_named(TcUses *uses, TcTerm name, guint depth)
{
    const TcSymbol *symbol = name.node->symbol;
    gboolean is_local = tc_is_local(uses, symbol, name.frame);
    TcPath path = {symbol, g_intern_static_string(""), name, .is_whole = TRUE,
                   .is_local = is_local};
    if (!(symbol->flags & TC_SYMBOL_REFERENCE) || !is_local)
        return path;
    const TcFrame *frame = tc_frame_of(symbol, name.frame);
    const TcNode *first =
        tc_analysis_mentions(uses->analysis, frame->routine, symbol)->len
            ? tc_analysis_mentions(uses->analysis, frame->routine, symbol)->pdata[0]
            : NULL;
    TcTerm value = first && first->kind == TC_DECLARE && first->count
                       ? (TcTerm){first->children[0], frame}
                       : tc_argument_for(symbol, frame);
    if (!value.node)
        return unknown(FALSE);
    path = path_bound(uses, value, depth);
    path.is_whole &=
        path.symbol &&
        (!symbol->type.rank ? !path.symbol->type.rank
                            : path.symbol->bytes == symbol->bytes ||
                                  !(symbol->bytes || symbol->flags & TC_SYMBOL_ASSUMED_SIZE));
    return path;
}

static TcPath path_at(TcUses *uses, TcTerm place, guint depth)
{
    if (depth > DEEPEST)
        return unknown(FALSE);
    switch (place.node->kind) {
    case TC_NAME:
    case TC_DECLARE:
        return path_named(uses, place, depth);
    case TC_MEMBER:
        return extend(path_at(uses, tc_term_child(place, 0), depth), ".", place.node->text);
    case TC_POINTEE:
        return path_behind(uses, tc_term_child(place, 0), depth);
    case TC_ELEMENT: {
        TcPath path = path_at(uses, tc_term_child(place, 0), depth);
        const TcNode *array = place.node->children[0];
        gboolean is_direct = array->kind == TC_ELEMENT || array->kind == TC_MEMBER;
        path.is_shifted |= path.is_offset && !is_direct;
        for (guint i = 1; i < place.node->count; i++)
            path = subscript(path, tc_term_child(place, i));
        return path;
    }
    default:
        return unknown(place.node->kind != TC_CHOICE);
    }
}

static gboolean points(const TcNode *node)
{
    return node->type.kind == TC_KIND_POINTER || node->type.kind == TC_KIND_ITERATOR ||
           node->kind == TC_ADDRESS;
}

static TcPath path_behind_place(TcUses *uses, TcTerm pointer, guint depth)
{
    gboolean is_stepped = FALSE;
    TcPath holder = path_at(uses, pointer, depth);
    TcTerm value = holder.is_whole && points(pointer.node)
                       ? sole_value(uses, holder.named, &is_stepped)
                       : (TcTerm){0};
    if (value.node) {
        TcPath path = path_behind(uses, value, depth + 1);
        path.is_whole &= !is_stepped;
        path.is_uncertain |= is_stepped;
        return path;
    }
    TcPath path = extend(holder, "*", NULL);
    path.is_linked = holder.is_linked ||
                     (holder.rank && pointer.node->kind == TC_MEMBER && points(pointer.node));
    if (holder.is_local && points(pointer.node)) {
        path.is_local = FALSE;
        path.is_uncertain = TRUE;
    }
    return path;
}

static TcPath path_behind(TcUses *uses, TcTerm pointer, guint depth)
{
    const TcNode *node = pointer.node;
    if (depth > DEEPEST)
        return unknown(FALSE);
    if (tc_node_is_place(node))
        return path_behind_place(uses, pointer, depth);
    if (node->kind == TC_ADDRESS) {
        TcPath path = path_at(uses, tc_term_child(pointer, 0), depth);
        path.is_whole &= path.symbol && !path.symbol->type.rank;
        return path;
    }
    if (node->kind == TC_CONVERT || node->kind == TC_ASSIGN) {
        TcPath path = path_behind(uses, tc_term_child(pointer, 0), depth);
        path.is_whole = FALSE;
        return path;
    }
    if (node->kind == TC_BINARY &&
        (node->operation == TC_OP_ADD || node->operation == TC_OP_SUBTRACT)) {
        gboolean is_right = points(node->children[1]);
        TcPath path = path_behind(uses, tc_term_child(pointer, is_right), depth);
        path.is_shifted |= path.is_offset || node->operation == TC_OP_SUBTRACT;
        return subscript(path, tc_term_child(pointer, !is_right));
    }
    TcTerm value = node->kind == TC_CALL ? tc_returned_value(uses, pointer) : (TcTerm){0};
    if (value.node)
        return path_behind(uses, value, depth + 1);
    /* errno and the tables of ctype.h are behind such calls. */
    gboolean is_own = node->kind == TC_CALL && node->flags & TC_NODE_STATELESS && !node->count;
    return unknown(is_own || node->kind == TC_CONSTANT ||
                   node->flags & (TC_NODE_ALLOCATES | TC_NODE_ON_STACK));
}

TcPath tc_path_of(TcUses *uses, TcTerm place)
{
    return path_at(uses, place, 0);
}

TcPath tc_path_behind(TcUses *uses, TcTerm pointer)
{
    return path_behind(uses, pointer, 0);
}
