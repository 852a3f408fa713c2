/* Lowers statements. */
#include "lib/source/c/helper/lowering.h"

#include "lib/source/annotation.h"
#include "lib/source/kind.h"

static void append_statement(Lowering *lowering, TcNode *block, const Syntax *syntax);

static TcNode *implicit_block(Lowering *lowering, const Syntax *syntax)
{
    TcNode *block = node_at(lowering, TC_BLOCK, syntax);
    block->type = (TcType){0};
    block->flags |= TC_NODE_IMPLICIT;
    return block;
}

static void end_with(TcNode *node, const TcNode *last)
{
    if (last->extent.text == node->extent.text)
        node->extent.end = MAX(node->extent.end, last->extent.end);
}

/* Adds what lies between statements: directives, and what clang could not parse and dropped. */
static void append_gap(Lowering *lowering, TcNode *block, const Syntax *near, guint start,
                       guint end)
{
    if (start < end && has_error(lowering, near, start, end))
        tc_node_append(block,
                       opaque_node(lowering, (TcExtent){near->extent.text, start, end}, NULL));
    /* One that starts where the next statement does is from the same macro. */
    for (const Mark *mark; (mark = first_directive(lowering, near, start, end + 1));
         start = mark->end) {
        TcNode *directive = tc_node_new(lowering->unit, TC_DIRECTIVE,
                                        (TcExtent){near->extent.text, mark->start, mark->end});
        directive->text = mark->words;
        tc_node_append(block, directive);
    }
}

static void append_statements(Lowering *lowering, TcNode *block, const Syntax *compound)
{
    guint done = compound->extent.start;
    for (guint i = 0; i < compound->count; i++) {
        const Syntax *child = compound->children[i];
        if (child->extent.text == compound->extent.text) {
            append_gap(lowering, block, compound, done, child->extent.start);
            done = MAX(done, child->extent.end);
        }
        append_statement(lowering, block, child);
    }
    append_gap(lowering, block, compound, done, compound->extent.end);
    for (guint i = compound->count; i--;)
        append_destructors(lowering, block, compound->children[i]);
}

void lower_body(Lowering *lowering, TcNode *block, const Syntax *body)
{
    TcNode *outer = lowering->frame.scope;
    if (block != lowering->frame.routine->body)
        lowering->frame.scope = block;
    if (body->kind == CXCursor_CompoundStmt)
        append_statements(lowering, block, body);
    else
        append_statement(lowering, block, body);
    lowering->frame.scope = outer;
}

/* The statement that `parent` governs with its child `index`, as a block. */
static TcNode *lower_governed(Lowering *lowering, const Syntax *parent, guint index)
{
    const Syntax *syntax = parent->children[index];
    TcNode *block = implicit_block(lowering, syntax);
    if (syntax->extent.text == parent->extent.text)
        append_gap(lowering, block, parent,
                   index ? parent->children[index - 1]->extent.end : parent->extent.start,
                   syntax->extent.start);
    append_statement(lowering, block, syntax);
    if (block->count == 1 && block->children[0]->kind == TC_BLOCK)
        return block->children[0];
    if (block->count)
        end_with(block, block->children[block->count - 1]);
    return block;
}

static const TcKind *annotation_kind(const Syntax *call, gboolean *is_macro)
{
    const CXCursor callee = clang_getCursorReferenced(call->cursor);
    const char *name = call->kind == CXCursor_CallExpr ? cursor_name(callee) : "";
    *is_macro = g_str_equal(name, ANNOTATION_FUNCTION) && call->count >= 3;
    if (*is_macro)
        return (name = string_value(call->children[1])) ? tc_kind_by_name(name, strlen(name))
                                                        : NULL;
    if (callee.kind != CXCursor_CXXMethod ||
        !g_str_equal(cursor_name(clang_getCursorSemanticParent(callee)), "Annotate") ||
        cursor_is_users(callee))
        return NULL;
    return tc_kind_by_member(name, strlen(name));
}

/* Annotate::DisablePop() undoes the latest push, and DisablePush(x) takes which as a value. */
static const TcKind *disabling_kind(Lowering *lowering, const TcNode *block, const Syntax *call)
{
    const CXCursor callee = clang_getCursorReferenced(call->cursor);
    if (call->kind != CXCursor_CallExpr || callee.kind != CXCursor_CXXMethod ||
        !is_one_of(cursor_name(callee), "DisablePush DisablePop") || cursor_is_users(callee))
        return NULL;
    const char *name = "disable_observation_pop";
    if (g_str_equal(cursor_name(callee), "DisablePush")) {
        name = lower_value(lowering, call->children[1])->value ? "disable_collection_push"
                                                               : "disable_observation_push";
    } else {
        for (guint i = block->count, open = 1; open && i--;) {
            const char *text =
                block->children[i]->kind == TC_ANNOTATION ? block->children[i]->text : "";
            open += g_str_has_suffix(text, "_pop") - g_str_has_suffix(text, "_push");
            if (!open && strstr(text, "collection"))
                name = "disable_collection_pop";
        }
    }
    return tc_kind_by_name(name, strlen(name));
}

static const char *annotation_name(const Syntax *argument, gboolean is_macro)
{
    const char *name = string_value(argument);
    if (!name || !is_macro)
        return name;
    g_autofree char *value = tc_annotation_name_from_macro(name);
    return g_intern_string(value);
}

/* NULL if it is none. */
static TcNode *lower_annotation(Lowering *lowering, const TcNode *block, const Syntax *syntax)
{
    const gboolean is_braced = syntax->kind == CXCursor_CompoundStmt && syntax->count == 1;
    const Syntax *call = syntax_stripped(is_braced ? syntax->children[0] : syntax);
    gboolean is_macro;
    const TcKind *kind = annotation_kind(call, &is_macro);
    if (!kind)
        kind = disabling_kind(lowering, block, call);
    if (!kind || is_braced != is_macro)
        return NULL;
    TcNode *node = node_at(lowering, TC_ANNOTATION, syntax);
    node->extent = with_semicolon(node->extent);
    node->text = g_intern_string(kind->name);
    if (kind->named)
        node->name = annotation_name(call->children[is_macro ? 2 : 1], is_macro);
    if (kind->named || kind->bare || g_str_has_suffix(kind->name, "_end"))
        return node;
    for (guint i = is_macro ? 3 : 1; i < call->count; i++) {
        if (!call->children[i]->extent.text)
            continue;
        TcNode *argument = lower_value(lowering, call->children[i]);
        while (argument->kind == TC_CONVERT && argument->type.kind == TC_KIND_POINTER)
            argument = argument->children[0];
        if (!node->count && argument->kind != TC_ADDRESS &&
            (g_str_has_suffix(kind->name, "_uses") || kind->c_only))
            argument = address_of(lowering, pointee_of(lowering, argument), FALSE);
        tc_node_append(node, argument);
    }
    return node;
}

/* The braces of a macro that wraps annotations are no block of the user's. */
static void append_block(TcNode *parent, TcNode *block, const Syntax *syntax)
{
    gboolean annotates = FALSE, declares = FALSE;
    for (guint i = 0; syntax->starts_in_macro && i < block->count; i++) {
        const TcNode *child = block->children[i];
        annotates |= child->kind == TC_ANNOTATION && child->extent.start == syntax->extent.start;
        declares |= child->kind == TC_DECLARE ||
                    (child->kind == TC_BLOCK && child->flags & TC_NODE_IMPLICIT);
    }
    if (syntax->starts_in_macro) {
        block->extent = with_semicolon(syntax->extent);
        block->flags = syntax->is_partial ? TC_NODE_FROM_MACRO : 0;
    }
    if (!annotates || declares) {
        tc_node_append(parent, block);
        return;
    }
    if (block->count == 1)
        block->children[0]->flags = block->flags;
    for (guint i = 0; i < block->count; i++)
        tc_node_append(parent, block->children[i]);
}

static TcNode *lower_declarations(Lowering *lowering, const Syntax *syntax)
{
    TcNode *block = implicit_block(lowering, syntax);
    for (guint i = 0; i < syntax->count; i++)
        if (clang_isDeclaration(syntax->children[i]->kind))
            lower_variable(lowering, block, syntax->children[i], syntax->extent);
    if (block->count == 1)
        return node_moved(block->children[0], syntax);
    if (!block->count)
        block->kind = TC_EMPTY;
    return block;
}

static TcNode *lower_part(Lowering *lowering, const Syntax *syntax)
{
    return syntax->kind == CXCursor_DeclStmt   ? lower_declarations(lowering, syntax)
           : syntax->kind == CXCursor_NullStmt ? node_at(lowering, TC_EMPTY, syntax)
                                               : lower_value(lowering, syntax);
}

/* The test of `while (T x = value)`, whose variable is child `index`. */
static TcNode *lower_declaring_test(Lowering *lowering, const Syntax *syntax, guint index)
{
    TcNode *declared = node_at(lowering, TC_COMPOUND, syntax->children[index]);
    lower_variable(lowering, declared, syntax->children[index], syntax->children[index]->extent);
    return sequence(lowering, declared, lower_value(lowering, syntax->children[index + 1]));
}

static gboolean lower_for_head(Lowering *lowering, const Syntax *syntax, const Head *head,
                               TcNode *loop)
{
    const guint given = syntax->count - 1;
    guint declared = 0, filled = 0, next = 0;
    for (guint i = 0; i < given; i++)
        declared += syntax->children[i]->kind == CXCursor_VarDecl;
    for (guint i = 0; i < 3; i++)
        filled += head->filled[i];
    const gboolean is_plain = given - declared == 3 || !given;
    if (!is_plain && (head->parts != 3 || filled != given - declared))
        return FALSE;
    for (guint i = 0; i < 3; i++) {
        if (is_plain ? !given : !head->filled[i]) {
            tc_node_append(loop, node_like(lowering, TC_EMPTY, loop));
        } else if (syntax->children[next]->kind == CXCursor_VarDecl) {
            tc_node_append(loop, lower_declaring_test(lowering, syntax, next));
            next += 2;
        } else {
            tc_node_append(loop, lower_part(lowering, syntax->children[next++]));
        }
    }
    return TRUE;
}

static gboolean lower_range_head(Lowering *lowering, const Syntax *syntax, const Head *head,
                                 TcNode *loop, TcNode *bindings)
{
    if (syntax->count != 3 || head->parts > 1)
        return FALSE;
    const CXType type = clang_getCursorType(syntax->children[1]->cursor);
    TcNode *range = lower_expression(lowering, syntax->children[1]),
           *array = node_copy(lowering, range);
    if (range->type.rank || is_one_of(type_library_name(type), SEQUENCES))
        loop->flags |= TC_NODE_RANDOM_ACCESS;
    if (!array->type.rank)
        array = pointee_of(lowering, array);
    TcNode *element = node_with(node_like(lowering, TC_ELEMENT, range), array,
                                node_like(lowering, TC_EMPTY, range));
    node_with(loop, lower_range_variable(lowering, syntax->children[0], element, bindings),
              address_of(lowering, range, TRUE));
    /* A class of the user's is walked by its own code, which libclang does not show. */
    if (!range->type.rank && !*type_library_name(type))
        tc_node_append(bindings,
                       named_opaque_node(lowering, "a range-for over a class of the program's own",
                                         syntax->children[1]));
    tc_node_append(loop, node_like(lowering, TC_EMPTY, loop));
    return TRUE;
}

static TcExtent header_of(const Syntax *syntax, const Head *head)
{
    TcExtent header = syntax->extent;
    if (syntax->starts_in_macro) {
        const guint body = syntax_last(syntax)->extent.start;
        if (body > header.start && syntax->kind != CXCursor_DoStmt)
            for (header.end = body;
                 header.end > header.start && g_ascii_isspace(header.text->bytes[header.end - 1]);)
                header.end--;
    } else {
        header.end = syntax->kind == CXCursor_DoStmt ? header.start + (guint)strlen("do")
                                                     : MAX(head->end, header.start);
    }
    return header;
}

static gboolean lower_loop_head(Lowering *lowering, const Syntax *syntax, TcNode *loop,
                                TcNode *bindings)
{
    const Head head =
        syntax->kind == CXCursor_DoStmt ? (Head){0} : statement_head(lowering, syntax);
    loop->loop->header = header_of(syntax, &head);
    if (syntax->kind == CXCursor_ForStmt)
        return lower_for_head(lowering, syntax, &head, loop);
    if (syntax->kind == CXCursor_CXXForRangeStmt) {
        loop->loop->style = TC_LOOP_RANGE;
        return lower_range_head(lowering, syntax, &head, loop, bindings);
    }
    const gboolean is_do = syntax->kind == CXCursor_DoStmt;
    loop->loop->style = is_do ? TC_LOOP_DO_WHILE : TC_LOOP_WHILE;
    node_with(loop, node_like(lowering, TC_EMPTY, loop),
              syntax->count == 3 ? lower_declaring_test(lowering, syntax, 0)
                                 : lower_value(lowering, syntax->children[is_do]));
    tc_node_append(loop, node_like(lowering, TC_EMPTY, loop));
    return TRUE;
}

static gboolean is_jumped_to(const TcNode *node, const TcNode *target)
{
    for (guint i = 0; i < node->count; i++)
        if (is_jumped_to(node->children[i], target))
            return TRUE;
    return node->target == target;
}

static void append_loop(Lowering *lowering, TcNode *block, const Syntax *syntax)
{
    const Frame outer = lowering->frame;
    const gboolean is_do = syntax->kind == CXCursor_DoStmt;
    TcNode *loop = node_at(lowering, TC_LOOP, syntax),
           *bindings = implicit_block(lowering, syntax_last(syntax));
    lowering->frame.scope = lowering->frame.breaks = lowering->frame.continues = loop;
    if (!lower_loop_head(lowering, syntax, loop, bindings) ||
        has_error(lowering, syntax, loop->loop->header.start, loop->loop->header.end)) {
        loop->count = 0;
        loop->loop->style = TC_LOOP_WHILE;
        node_with(loop, node_like(lowering, TC_EMPTY, loop),
                  opaque_node(lowering, loop->loop->header, syntax));
        tc_node_append(loop, node_like(lowering, TC_EMPTY, loop));
    }
    TcNode *body = lower_governed(lowering, syntax, is_do ? 0 : syntax->count - 1);
    lowering->frame = outer;
    if (bindings->count) {
        const guint count = body->count;
        for (guint i = 0; i < count; i++)
            tc_node_append(bindings, body->children[i]);
        body->count = 0;
        for (guint i = 0; i < bindings->count; i++)
            tc_node_append(body, bindings->children[i]);
    }
    const TcNode *test = loop->children[1];
    if (is_do && syntax->starts_in_macro && test->flags & TC_NODE_EVALUATED && !test->value &&
        !is_jumped_to(body, loop)) {
        append_block(block, body, syntax);
        return;
    }
    tc_node_append(loop, body);
    end_with(loop, body);
    if (is_do)
        loop->extent = with_semicolon(loop->extent);
    tc_node_append(block, loop);
    append_destructors(lowering, block, syntax->children[0]);
}

/* Adds what the head of an if or a switch declares, and gives the index of its condition. */
static guint lower_preamble(Lowering *lowering, TcNode *block, const Syntax *syntax)
{
    const Head head =
        lowering->dialect == TC_DIALECT_CXX ? statement_head(lowering, syntax) : (Head){0};
    guint next = 0;
    const Syntax *variable =
        syntax->children[0]->kind == CXCursor_VarDecl ? syntax->children[next++] : NULL;
    if (head.parts > 1 && head.filled[0]) {
        const Syntax *after = next + 1 < syntax->count ? syntax->children[next + 1] : NULL;
        if (after && (syntax->children[next]->kind == CXCursor_DeclStmt ||
                      (!syntax->starts_in_macro && after->extent.start < head.end)))
            tc_node_append(block, lower_part(lowering, syntax->children[next++]));
        else /* older versions of libclang hide it */
            tc_node_append(block, opaque_node(lowering,
                                              (TcExtent){syntax->extent.text, syntax->extent.start,
                                                         MAX(syntax->extent.start,
                                                             syntax->children[next]->extent.start)},
                                              NULL));
    }
    if (variable)
        lower_variable(lowering, block, variable, variable->extent);
    return next;
}

static TcNode *lower_condition(Lowering *lowering, const Syntax *parent, const Syntax *syntax)
{
    return has_error(lowering, parent, parent->extent.start, syntax->extent.end)
               ? opaque_node(lowering, syntax->extent, syntax)
               : lower_value(lowering, syntax);
}

static TcNode *lower_selection(Lowering *lowering, const Syntax *syntax)
{
    TcNode *node = node_at(lowering, syntax->kind == CXCursor_IfStmt ? TC_IF : TC_SWITCH, syntax);
    TcNode *whole = implicit_block(lowering, syntax), *outer = lowering->frame.breaks;
    const guint condition = lower_preamble(lowering, whole, syntax);
    tc_node_append(node, lower_condition(lowering, syntax, syntax->children[condition]));
    if (node->kind == TC_SWITCH)
        lowering->frame.breaks = node;
    for (guint i = condition + 1; i < syntax->count; i++)
        tc_node_append(node, lower_governed(lowering, syntax, i));
    lowering->frame.breaks = outer;
    if (node->count == 1) /* the branch that an `if constexpr` discards */
        tc_node_append(node, implicit_block(lowering, syntax));
    end_with(node, node->children[node->count - 1]);
    end_with(whole, node);
    return whole->count ? node_with(whole, node, NULL) : node;
}

static TcNode *lower_try(Lowering *lowering, const Syntax *syntax)
{
    TcNode *node =
        node_with(node_at(lowering, TC_TRY, syntax), lower_governed(lowering, syntax, 0), NULL);
    for (guint i = 1; i < syntax->count; i++) {
        const Syntax *handler = syntax->children[i], *caught = handler->children[0];
        TcNode *catch = node_at(lowering, TC_CATCH, handler),
               *block = node_at(lowering, TC_BLOCK, syntax_last(handler));
        if (caught->kind == CXCursor_VarDecl) {
            catch->text = type_name(clang_getCursorType(caught->cursor));
            TcNode *declared = node_with(node_at(lowering, TC_DECLARE, caught),
                                         node_at(lowering, TC_COMPOUND, caught), NULL);
            declared->symbol = symbol_of(lowering, caught->cursor);
            declared->symbol->scope = block;
            declared->symbol->flags &= ~TC_SYMBOL_REFERENCE;
            tc_node_append(block, declared);
        }
        lower_body(lowering, block, syntax_last(handler));
        tc_node_append(node, node_with(catch, block, NULL));
    }
    return node;
}

static TcNode *label_node(Lowering *lowering, const Syntax *syntax)
{
    const char *name = cursor_name(syntax->cursor);
    TcNode *label = g_hash_table_lookup(lowering->frame.labels, name);
    if (!label) {
        label = node_at(lowering, TC_LABEL, syntax);
        label->text = name;
        g_hash_table_insert(lowering->frame.labels, (gpointer)name, label);
    }
    return label;
}

static void append_labelled(Lowering *lowering, TcNode *block, const Syntax *syntax)
{
    const Syntax *statement = syntax_last(syntax);
    TcNode *mark = syntax->kind == CXCursor_LabelStmt ? label_node(lowering, syntax) : NULL;
    if (!mark || mark->parent) /* __label__ lets a name be used again */
        mark = node_at(lowering, mark ? TC_LABEL : TC_CASE, syntax);
    node_moved(mark, syntax);
    mark->flags |= syntax->kind == CXCursor_DefaultStmt ? TC_NODE_DEFAULT : 0;
    tc_node_append(block, mark);
    if (!statement)
        return;
    mark->extent.end = CLAMP(statement->extent.start, mark->extent.start, mark->extent.end);
    append_gap(lowering, block, syntax, mark->extent.start, mark->extent.end);
    append_statement(lowering, block, statement);
}

static TcNode *jump_node(Lowering *lowering, TcNodeKind kind, const Syntax *syntax, TcNode *target)
{
    TcNode *node = node_at(lowering, kind, syntax);
    node->target = target;
    return node;
}

/* A statement that holds no other. */
static TcNode *lower_simple(Lowering *lowering, const Syntax *syntax)
{
    if (has_error(lowering, syntax, syntax->extent.start, syntax->extent.end))
        return opaque_node(lowering, syntax->extent, syntax);
    switch (syntax->kind) {
    case CXCursor_DeclStmt:
        return lower_declarations(lowering, syntax);
    case CXCursor_BreakStmt:
        return jump_node(lowering, TC_BREAK, syntax, lowering->frame.breaks);
    case CXCursor_ContinueStmt:
        return jump_node(lowering, TC_CONTINUE, syntax, lowering->frame.continues);
    case CXCursor_GotoStmt:
        return jump_node(lowering, TC_GOTO, syntax, label_node(lowering, syntax->children[0]));
    case CXCursor_IndirectGotoStmt:
        return node_with(implicit_block(lowering, syntax),
                         lower_value(lowering, syntax->children[0]),
                         node_at(lowering, TC_GOTO, syntax));
    case CXCursor_ReturnStmt:
        return node_with(
            node_at(lowering, TC_RETURN, syntax),
            syntax->count ? lower_as(lowering, syntax->children[0], lowering->frame.result) : NULL,
            NULL);
    default:
        return clang_isExpression(syntax->kind) ? lower_value(lowering, syntax)
                                                : opaque_node(lowering, syntax->extent, syntax);
    }
}

static TcNode *as_statement(Lowering *lowering, TcNode *node);

static TcNode *as_branch(Lowering *lowering, TcNode *value)
{
    TcNode *block = node_like(lowering, TC_BLOCK, value),
           *statement = as_statement(lowering, value);
    block->flags |= TC_NODE_IMPLICIT;
    return node_with(block, statement->kind == TC_CONSTANT ? NULL : statement, NULL);
}

/* Shows the branches in an expression whose value is dropped, as in assert(). */
static TcNode *as_statement(Lowering *lowering, TcNode *node)
{
    TcNode *inner = NULL;
    if (node->kind == TC_CONVERT ||
        (node->kind == TC_COMPOUND && node->count && node->children[0]->kind == TC_BLOCK))
        inner = node->children[0];
    if (node->kind == TC_BINARY && node->operation == TC_OP_COMMA &&
        node->children[0]->kind == TC_CONVERT &&
        node->children[0]->children[0]->kind == TC_CONSTANT)
        inner = node->children[1];
    if (inner) {
        inner = as_statement(lowering, inner);
        inner->extent = node->extent;
        inner->flags = (inner->flags & ~TC_NODE_FROM_MACRO) | (node->flags & TC_NODE_FROM_MACRO);
        return inner;
    }
    if (node->kind == TC_CHOICE) {
        node->kind = TC_IF;
        for (guint i = 1; i < node->count; i++)
            node->children[i] = as_branch(lowering, node->children[i]);
    }
    return node;
}

static void append_simple(Lowering *lowering, TcNode *block, const Syntax *syntax)
{
    TcNode *node = as_statement(lowering, lower_simple(lowering, syntax));
    /* A reference that a call returns is not read unless something takes it. */
    if (node->kind == TC_POINTEE && syntax_stripped(syntax)->kind == CXCursor_CallExpr)
        node = node->children[0];
    node->extent =
        syntax->kind == CXCursor_DeclStmt ? syntax->extent : with_semicolon(syntax->extent);
    if (node->kind != TC_EMPTY)
        tc_node_append(block, node);
}

static void append_statement(Lowering *lowering, TcNode *block, const Syntax *syntax)
{
    TcNode *annotation = lower_annotation(lowering, block, syntax);
    if (annotation) {
        tc_node_append(block, annotation);
        return;
    }
    switch (syntax->kind) {
    case CXCursor_NullStmt:
        break;
    case CXCursor_CompoundStmt: {
        TcNode *inner = node_at(lowering, TC_BLOCK, syntax);
        lower_body(lowering, inner, syntax);
        append_block(block, inner, syntax);
        break;
    }
    case CXCursor_ForStmt:
    case CXCursor_WhileStmt:
    case CXCursor_DoStmt:
    case CXCursor_CXXForRangeStmt:
        append_loop(lowering, block, syntax);
        break;
    case CXCursor_IfStmt:
    case CXCursor_SwitchStmt:
        tc_node_append(block, lower_selection(lowering, syntax));
        break;
    case CXCursor_CXXTryStmt:
        tc_node_append(block, lower_try(lowering, syntax));
        break;
    case CXCursor_LabelStmt:
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
        append_labelled(lowering, block, syntax);
        break;
    case CXCursor_UnexposedStmt: /* one with attributes, or under #pragma unroll */
        if (syntax->count) {
            append_statement(lowering, block, syntax_last(syntax));
            break;
        }
        G_GNUC_FALLTHROUGH;
    default:
        append_simple(lowering, block, syntax);
    }
}
