#include "lib/depend/inner_loops.h"

#include "lib/depend/lanes.h"
#include "lib/depend/subscripts.h"
#include "lib/source/line_marks.h"
#include "lib/source/loop_nature.h"

/* gcc's max-completely-peel-times. */
enum { MOST_UNROLLED = 16 };

static gboolean has_literal_bounds(const TcNode *loop, gint64 *span)
{
    TcLoopForm form = tc_loop_form(loop);
    gint64 first, bound;
    if (!form.first || !form.bound || !tc_expression_value(form.first, &first) ||
        !tc_expression_value(form.bound, &bound))
        return FALSE;
    *span = ABS(bound - first);
    return TRUE;
}

/* Whether its place varies with `loop`, or with a loop in that. */
static gboolean stores_along(const TcNode *assignment, const TcNode *loop)
{
    const TcNode *place = assignment->children[0];
    for (const TcNode *around = assignment; place->kind != TC_NAME && around != loop->parent;
         around = around->parent) {
        const TcSymbol *index = around->kind == TC_LOOP ? tc_loop_form(around).index : NULL;
        if (around->kind == TC_LOOP && (!index || tc_expression_mentions(place, index)))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_unrolled(const TcNode *loop)
{
    gint64 span;
    return has_literal_bounds(loop, &span) && span <= MOST_UNROLLED;
}

static gboolean updates(const TcNode *assignment)
{
    return assignment->operation != TC_OP_NONE ||
           tc_expression_mentions(assignment->children[1], tc_place_root(assignment->children[0]));
}

/* A loop that only adds to one place is unrolled, or has the loop around it vectorised. */
static gboolean only_accumulates(const TcNode *loop)
{
    gboolean adds = FALSE;
    TC_NODE_EACH (node, loop->children[3]) {
        if (node->kind != TC_ASSIGN)
            continue;
        const TcNode *place = node->children[0];
        if (place->type.rank || stores_along(node, loop) ||
            (place->kind != TC_NAME && !updates(node)))
            return FALSE;
        adds |= updates(node) && (is_unrolled(loop) || place->type.kind == TC_KIND_REAL);
    }
    return adds;
}

static gboolean is_call(const TcNode *node)
{
    return node->kind == TC_CALL && !(node->flags & TC_NODE_LIBRARY);
}

/* Packed instructions on these are for the parts of one value. */
static gboolean stores_wide_values(const TcNode *statement)
{
    TC_NODE_EACH (node, statement)
        if (node->kind == TC_ASSIGN && (node->children[0]->type.kind == TC_KIND_COMPLEX ||
                                        node->children[0]->type.kind == TC_KIND_RECORD))
            return TRUE;
    return FALSE;
}

static gboolean is_named_static(const TcPath *path)
{
    return path->symbol && path->symbol->duration != TC_AUTOMATIC && !tc_path_is_indirect(path) &&
           !(path->symbol->flags & TC_SYMBOL_ALLOCATABLE);
}

static gboolean is_in_memory(const TcUse *use)
{
    const TcPath *path = &use->path;
    return !use->is_inquiry && (!path->is_whole || !path->symbol || path->symbol->type.rank ||
                                path->symbol->flags & TC_SYMBOL_REFERENCE);
}

/* Of what threads share: their own copies are known to overlap nothing. */
static GPtrArray *uses_in(const TcLanes *lanes, const TcNode *statement)
{
    GPtrArray *uses = g_ptr_array_new();
    TC_EACH (TcUse, use, lanes->site->uses->uses) {
        if (uses->len == TC_MOST_PAIRED_USES || !tc_node_holds(statement, tc_term_origin(use->at)))
            continue;
        const TcSubject *subject = g_hash_table_lookup(lanes->subjects, use->at.node);
        guint class = subject && subject->verdict ? subject->verdict->class : TC_CLASS_SHARED;
        if (class != TC_CLASS_PRIVATE && class != TC_CLASS_INDEX &&
            !(class == TC_CLASS_REDUCTION && use->path.is_whole))
            g_ptr_array_add(uses, use);
    }
    return uses;
}

static gboolean may_overlap(const TcUse *first, const TcUse *second)
{
    const TcPath *a = &first->path, *b = &second->path;
    return (first->writes || second->writes) && (a->symbol != b->symbol || a->path != b->path) &&
           !(is_named_static(a) && is_named_static(b));
}

static guint count_overlaps(const TcSiteContext *site, const GPtrArray *uses)
{
    g_autoptr(GHashTable) pairs = g_hash_table_new(NULL, NULL);
    g_autofree guint64 *places = g_new(guint64, uses->len);
    for (guint i = 0; i < uses->len; i++) {
        const TcUse *use = uses->pdata[i];
        places[i] = tc_path_fingerprint(site, &use->path);
        for (guint k = 0; is_in_memory(use) && k < i; k++)
            if (is_in_memory(uses->pdata[k]) && may_overlap(use, uses->pdata[k]))
                g_hash_table_add(pairs, GSIZE_TO_POINTER(places[i] + places[k]));
    }
    return g_hash_table_size(pairs);
}

static gboolean has_address_taken(const TcSiteContext *site, const TcSymbol *symbol)
{
    TC_EACH (const TcNode, mention, tc_analysis_mentions(site->analysis, site->routine, symbol))
        if (mention->parent && mention->parent->kind == TC_ADDRESS)
            return TRUE;
    return FALSE;
}

/* A count, a width or a pointer that the threads must load from memory. */
static gboolean is_loaded_for_address(const TcSiteContext *site, const TcUse *use)
{
    const TcPath *path = &use->path;
    const TcNode *node = use->at.node, *statement = tc_node_statement(node);
    gboolean places = node->type.kind == TC_KIND_POINTER || node->type.is_container ||
                      (statement->parent && statement->parent->kind == TC_LOOP);
    for (; node != statement; node = node->parent)
        places |= node->parent->kind == TC_ELEMENT && node->position;
    return places && !use->writes && !path->rank && path->symbol &&
           !(path->is_whole && path->symbol->flags & TC_SYMBOL_CONST &&
             !(path->symbol->flags & TC_SYMBOL_REFERENCE)) &&
           (is_in_memory(use) || path->symbol->duration != TC_AUTOMATIC ||
            use->at.node->type.is_container || has_address_taken(site, path->symbol));
}

/* In C a store of a char may change anything, and one of an int any other int. */
static gboolean may_be_overwritten(const TcUse *load, const GPtrArray *uses)
{
    TcType loaded = load->at.node->type;
    TC_EACH (const TcUse, store, uses) {
        TcType type = store->at.node->type;
        if (store->writes && is_in_memory(store) && type.kind == TC_KIND_INTEGER &&
            (type.bytes == 1 || (loaded.kind == TC_KIND_INTEGER && loaded.bytes == type.bytes)) &&
            may_overlap(store, load))
            return TRUE;
    }
    return FALSE;
}

/* Whether its bare name means it, at the directive and all through the loop, and only its value is
 * used there. */
static gboolean is_plainly_named(const TcSiteContext *site, const TcSymbol *symbol)
{
    TcExtent declared = symbol->name_at, whole = site->construct->whole.first->extent;
    g_autofree char *code = tc_extent_copy_text(whole);
    if ((declared.text == whole.text && whole.start <= declared.start &&
         declared.start < whole.end) ||
        g_regex_match_simple("\\b(extern|using|undef)\\b", code, G_REGEX_RAW, 0))
        return FALSE;
    TC_EACH (const TcSymbol, local, site->routine->symbols)
        if (local != symbol && g_strcmp0(local->name, symbol->name) == 0)
            return FALSE;
    TC_STATEMENTS_EACH (node, site->construct->whole) {
        if (!node->symbol || g_strcmp0(node->symbol->name, symbol->name) != 0)
            continue;
        g_autofree char *written = node->extent.text ? tc_extent_copy_text(node->extent) : NULL;
        if (node->symbol != symbol || node->parent->kind == TC_ADDRESS ||
            g_strcmp0(written, symbol->name) != 0)
            return FALSE;
    }
    return TRUE;
}

static gboolean can_be_copied_in(const TcSiteContext *site, const TcUse *load)
{
    const TcSymbol *symbol = load->path.symbol;
    return !tc_context_has_tasks(site) && load->path.is_whole && !load->at.frame->caller &&
           tc_node_names(load->at.node, symbol) && symbol->type.kind != TC_KIND_RECORD &&
           symbol->duration != TC_THREAD_DURATION &&
           (!symbol->owner || symbol->owner == site->routine) &&
           !(symbol->flags & (TC_SYMBOL_REFERENCE | TC_SYMBOL_VOLATILE | TC_SYMBOL_QUALIFIED |
                              TC_SYMBOL_BINDING | TC_SYMBOL_NONTRIVIAL)) &&
           !tc_context_writes(site, &load->path) && is_plainly_named(site, symbol);
}

/* gcc cannot vectorise a loop whose stores may change where it stores. */
static void note_loaded_addresses(const TcSiteContext *site, const GPtrArray *uses,
                                  TcInnerLoop *inner)
{
    TC_EACH (const TcUse, load, uses) {
        if (!may_be_overwritten(load, uses) || !is_loaded_for_address(site, load))
            continue;
        const TcSymbol *symbol = load->path.symbol;
        if (can_be_copied_in(site, load))
            g_ptr_array_add(inner->copied_in, tc_mention_new(symbol->name, symbol->key, 0));
        else
            inner->stays_scalar = TRUE;
    }
}

/* It can be vectorised only while the sum is known to be safe in a register. */
static gboolean has_sum_in_memory(const TcNode *statement)
{
    TC_NODE_EACH (node, statement) {
        if (node->kind != TC_ASSIGN || node->children[0]->kind == TC_NAME ||
            node->children[0]->type.rank || !updates(node))
            continue;
        const TcNode *loop = node;
        while (loop != statement && (loop->kind != TC_LOOP || is_unrolled(loop)))
            loop = loop->parent;
        if (loop->kind == TC_LOOP && !stores_along(node, loop))
            return TRUE;
    }
    return FALSE;
}

/* A thread's range of the index is not known, so a sum of unsigned ints with it may wrap. */
static gboolean may_wrap(const TcSiteContext *site, const TcNode *statement)
{
    const GArray *forms = site->construct->forms;
    TC_NODE_EACH (node, statement) {
        if (node->kind != TC_ELEMENT)
            continue;
        const TcNode *last = node->children[node->count - 1];
        for (guint i = 0; i < forms->len; i++)
            if (last->kind == TC_BINARY && last->type.is_unsigned &&
                last->type.bytes == sizeof(int) &&
                tc_expression_mentions(last, g_array_index(forms, TcLoopForm, i).index))
                return TRUE;
    }
    return FALSE;
}

static gboolean has_literal_count(const TcNode *statement)
{
    const TcSymbol *array =
        statement->kind == TC_ASSIGN ? tc_place_root(statement->children[0]) : NULL;
    return statement->kind == TC_LOOP ? has_literal_bounds(statement, &(gint64){0})
                                      : array && array->bytes;
}

static char *marks_of(const TcNode *statement, const GArray *marks, guint first)
{
    GString *text = g_string_new(" ");
    for (guint line = tc_extent_first_line(statement->extent);
         line <= tc_extent_last_line(statement->extent); line++)
        if (line - first < marks->len)
            g_string_append_printf(text, "%u ", g_array_index(marks, guint, line - first));
    return g_string_free(text, FALSE);
}

/* The binary tells only by its line which loop was vectorised. */
static gboolean shares_line_with_loop(const TcNode *loop)
{
    const TcNode *before = tc_node_preceding(loop);
    return before && before->kind == TC_LOOP &&
           tc_extent_last_line(before->extent) == tc_extent_first_line(loop->extent);
}

static TcInnerLoop *describe(const TcLanes *lanes, const TcNode *statement)
{
    const TcSiteContext *site = lanes->site;
    g_autoptr(GPtrArray) uses = uses_in(lanes, statement);
    TcInnerLoop *inner = tc_record_new(&tc_inner_loop_type);
    inner->is_call = is_call(statement);
    inner->is_next_level =
        statement->kind == TC_LOOP && tc_loop_around(statement) == site->construct->whole.first;
    inner->element_bytes = sizeof(double);
    TC_EACH (const TcUse, use, uses)
        if (use->writes && is_in_memory(use) && use->at.node->type.bytes)
            inner->element_bytes = MIN(inner->element_bytes, use->at.node->type.bytes);
    if (!tc_context_is_fortran(site)) {
        inner->stays_scalar = may_wrap(site, statement);
        note_loaded_addresses(site, uses, inner);
    }
    const TcNode *before = statement->kind == TC_LOOP ? tc_node_preceding(statement) : NULL;
    gboolean has_simd = before && before->kind == TC_DIRECTIVE;
    inner->has_literal_count = has_simd || has_literal_count(statement);
    if (has_simd || (statement->kind == TC_LOOP && statement->loop->style == TC_LOOP_IMPLIED))
        return inner;
    inner->overlaps = count_overlaps(site, uses);
    inner->stays_scalar |= inner->overlaps && has_sum_in_memory(statement);
    TC_NODE_EACH (node, statement)
        inner->holds_loop |= node != statement && node->kind == TC_LOOP;
    if (statement->kind == TC_LOOP && !shares_line_with_loop(statement))
        tc_lanes_add_directive(lanes, statement, inner->to_vectorise);
    return inner;
}

static gboolean may_be_vectorised(const TcSiteContext *context, const TcNode *node)
{
    const GArray *forms = context->construct->forms;
    if (node->kind == TC_LOOP)
        return !(forms->len && g_array_index(forms, TcLoopForm, forms->len - 1).loop == node) &&
               !only_accumulates(node);
    return (is_call(node) && tc_node_is_statement(node)) ||
           (node->kind == TC_ASSIGN && node->children[0]->type.rank);
}

void tc_list_inner_loops(const TcSiteContext *context)
{
    const TcVerdict *verdict = context->verdict;
    TcExtent end = context->construct->whole.last->extent;
    if (tc_verdict_outcome(verdict) == TC_OUTCOME_DEPENDENT || verdict->obstacle || !end.text)
        return;
    g_autoptr(GPtrArray) statements = g_ptr_array_new();
    for (guint i = 0; i < context->construct->bodies->len; i++) {
        TcStatements body = g_array_index(context->construct->bodies, TcStatements, i);
        TC_STATEMENTS_EACH (node, body)
            if (node->extent.text == end.text && may_be_vectorised(context, node) &&
                !g_ptr_array_find(statements, node, NULL))
                g_ptr_array_add(statements, (gpointer)node);
    }
    if (!statements->len)
        return;
    g_autoptr(GArray) marks =
        tc_line_marks(end.text->bytes, verdict->line, tc_extent_last_line(end));
    g_auto(TcLanes) lanes = tc_lanes(context);
    TC_EACH (const TcNode, statement, statements) {
        if (stores_wide_values(statement))
            continue;
        TcInnerLoop *inner = describe(&lanes, statement);
        inner->marks = marks_of(statement, marks, verdict->line);
        g_ptr_array_add(verdict->inner_loops, inner);
    }
}
