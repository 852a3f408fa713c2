#include "lib/depend/parts.h"

#include "lib/depend/attribution.h"
#include "lib/depend/gaps.h"
#include "lib/depend/paths.h"
#include "lib/depend/subscripts.h"

/* Each costs a pass over the run. */
enum { MOST_PARTS = 64 };

/* Goes up from a name by one member, pointer or subscript. NULL if there is none. */
static const TcNode *climb(const TcNode *node, GString *path)
{
    const TcNode *parent = node->parent;
    if (!tc_node_is_place(parent) || node->position)
        return NULL;
    if (parent->kind == TC_MEMBER)
        g_string_append_printf(path, ".%s", parent->text);
    else if (parent->kind == TC_POINTEE)
        g_string_append_c(path, '*');
    return parent;
}

static const TcNode *mention_by(const TcUse *use, const char *path, gboolean with_subscripts)
{
    g_autoptr(GString) so_far = g_string_new(NULL);
    const TcNode *node = use->path.named.node;
    while (node && (!g_str_equal(so_far->str, path) ||
                    (with_subscripts && node->parent->kind == TC_ELEMENT && !node->position)))
        node = climb(node, so_far);
    return node;
}

GPtrArray *tc_mentions_of(const TcSiteContext *context, const TcSubject *subject, const char *path,
                          gboolean with_subscripts)
{
    g_autoptr(GPtrArray) mentions = g_ptr_array_new();
    TC_EACH (const TcUse, use, subject->uses) {
        if (use->is_inquiry && !use->escapes)
            continue;
        const TcNode *node =
            use->path.named.frame == context->uses->home && !tc_term_is_shared(use->at)
                ? mention_by(use, path, with_subscripts)
                : NULL;
        if (!node || node->flags & TC_NODE_FROM_MACRO ||
            !tc_context_body_of(context, use->path.named) ||
            (mentions->len && !tc_expressions_equal(node, mentions->pdata[0])))
            return NULL;
        if (!g_ptr_array_find(mentions, node, NULL))
            g_ptr_array_add(mentions, (gpointer)node);
    }
    return mentions->len ? g_steal_pointer(&mentions) : NULL;
}

static gboolean is_fixed_element(const TcSiteContext *context, const TcUse *use)
{
    const TcNode *node = use->at.node;
    return tc_node_is_place(node) && !node->type.rank && node->type.kind >= TC_KIND_INTEGER &&
           node->type.kind <= TC_KIND_POINTER && node->type.kind != TC_KIND_CHARACTER &&
           !use->is_inquiry && !use->path.is_uncertain && !strstr(use->path.path, "(union)") &&
           !tc_path_variance(context, &use->path);
}

/* Whether every write of that member is to one number, the same in every iteration. */
static gboolean writes_elements(const TcSiteContext *context, const TcSubject *subject,
                                const char *path)
{
    TC_EACH (const TcUse, use, subject->uses)
        if (use->path.path == path &&
            (use->writes ? !is_fixed_element(context, use) : use->is_lent))
            return FALSE;
    return TRUE;
}

static gboolean is_same_element(const TcSiteContext *context, const TcUse *use, const TcUse *write)
{
    return is_fixed_element(context, use) && use->path.rank == write->path.rank &&
           tc_path_fingerprint(context, &use->path) == tc_path_fingerprint(context, &write->path);
}

static TcSubject *part_for(TcSiteContext *context, const TcSubject *whole, const TcUse *write,
                           GHashTable *placed)
{
    TcSubject *part = tc_subject_new(context, whole->symbol, write->path.path);
    part->whole = whole;
    part->is_element = writes_elements(context, whole, part->path);
    TC_EACH (TcUse, use, whole->uses)
        if (use->path.path == part->path &&
            (!part->is_element || is_same_element(context, use, write))) {
            tc_subject_adopt(part, use)->path.is_whole = part->is_element;
            g_hash_table_add(placed, use);
        }
    return part;
}

/* Whether some use takes in a member that another writes. */
static gboolean has_overlapping_members(const TcSubject *subject)
{
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    TC_EACH (const TcUse, write, subject->uses)
        for (guint i = 0;
             write->writes && (i || g_hash_table_add(written, (gpointer)write->path.path)) &&
             i < subject->uses->len;
             i++) {
            const TcUse *use = subject->uses->pdata[i];
            if (use->path.path != write->path.path && (!use->is_inquiry || use->escapes) &&
                tc_paths_may_meet(&use->path, &write->path))
                return TRUE;
        }
    return FALSE;
}

GPtrArray *tc_split(TcSiteContext *context, const TcSubject *subject)
{
    if (!subject->symbol || subject->is_recast || tc_subject_is_scalar(subject) ||
        subject->symbol->flags & TC_SYMBOL_EQUIVALENCED || has_overlapping_members(subject))
        return NULL;
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    g_autoptr(GHashTable) placed = g_hash_table_new(NULL, NULL);
    TC_EACH (const TcUse, use, subject->uses)
        if (use->writes && !g_hash_table_contains(placed, use) && parts->len <= MOST_PARTS)
            g_ptr_array_add(parts, part_for(context, subject, use, placed));
    const TcSubject *first = parts->len ? parts->pdata[0] : NULL;
    if (!first || parts->len > MOST_PARTS || (!first->is_element && first->path == subject->path))
        return NULL;
    TC_EACH (TcSubject, part, parts)
        tc_attribute(context, part);
    return g_steal_pointer(&parts);
}

/* As y[j] is from y[i] in a loop that stops before i, or starts after it. */
static gboolean stops_short_of(const TcSiteContext *context, TcTerm subscript, TcTerm fixed)
{
    const TcLoopForm *form =
        subscript.node->kind == TC_NAME && !subscript.frame->caller && !fixed.frame->caller
            ? tc_context_loop_of(context, subscript.node->symbol)
            : NULL;
    const TcNode *first = form ? form->first : NULL, *bound = form ? form->bound : NULL;
    gint64 gap;
    if (!first || !bound || form->step <= 0 || form->offset)
        return FALSE;
    if (first->kind == TC_BINARY && first->operation == TC_OP_ADD &&
        tc_expressions_equal(first->children[0], fixed.node))
        return tc_expression_value(first->children[1], &gap) && gap > 0;
    if (bound->kind == TC_BINARY && bound->operation == TC_OP_SUBTRACT &&
        tc_expressions_equal(bound->children[0], fixed.node))
        return tc_expression_value(bound->children[1], &gap) && gap > 0;
    return form->comparison == TC_OP_LESS && tc_expressions_equal(bound, fixed.node);
}

static gboolean is_other_element(const TcSiteContext *context, const TcPath *other,
                                 const TcPath *fixed)
{
    for (guint i = 0;
         other->rank == fixed->rank && !other->is_shifted && !fixed->is_shifted && i < fixed->rank;
         i++)
        if (stops_short_of(context, other->subscripts[i], fixed->subscripts[i]))
            return TRUE;
    return tc_paths_are_other_elements(other, fixed);
}

void tc_assume_apart(const TcSiteContext *context, const TcSubject *part)
{
    const TcUse *own = part->uses->pdata[0];
    TC_EACH (const TcUse, use, part->whole->uses) {
        if (!part->is_element || use->path.path != part->path || use->is_inquiry ||
            is_same_element(context, use, own) || is_other_element(context, &use->path, &own->path))
            continue;
        if (tc_coverage_has(context->coverage, use->at))
            tc_assume(context, part->verdict->name, use);
        else
            tc_gap_add(context, TC_GAP_NEVER_RAN, part->verdict->name, use->at);
    }
}

/* The path of the outermost container on the way, or NULL. */
static const char *container_path(const TcUse *use)
{
    g_autoptr(GString) path = g_string_new(NULL);
    const TcNode *node = use->path.named.node;
    while (node && (!node->type.is_container || node->kind == TC_POINTEE))
        node = climb(node, path);
    return node && tc_path_is_within(use->path.path, path->str) ? g_intern_string(path->str) : NULL;
}

TcSubject *tc_container_of(TcSiteContext *context, const TcSubject *subject)
{
    const char *path = NULL;
    TC_EACH (const TcUse, use, subject->uses) {
        path = path || !use->writes || !subject->symbol ? path : container_path(use);
        TC_EACH (const TcSubject, known, context->subjects)
            if (path && known->is_container && known->path == path &&
                known->symbol == subject->symbol)
                path = NULL;
    }
    if (!path)
        return NULL;
    TcSubject *container = tc_subject_new(context, subject->symbol, path);
    container->is_container = TRUE;
    TC_EACH (const TcUse, use, context->uses->uses) {
        if (!tc_symbols_overlap(use->path.symbol, subject->symbol))
            continue;
        if (tc_path_is_within(use->path.path, path))
            tc_subject_adopt(container, use)->path.is_whole = use->path.path == path;
        else if (tc_path_is_within(path, use->path.path) &&
                 use->at.node->parent->kind != TC_POINTEE &&
                 (use->at.node->kind == TC_ADDRESS || use->at.node->type.kind != TC_KIND_POINTER))
            container->is_aliased = TRUE;
    }
    tc_attribute(context, container);
    return container;
}
