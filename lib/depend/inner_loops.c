#include "lib/depend/inner_loops.h"

#include "lib/depend/attribution.h"
#include "lib/depend/bounds.h"
#include "lib/depend/liveness.h"
#include "lib/depend/paths.h"
#include "lib/depend/scratch.h"
#include "lib/depend/subscripts.h"
#include "lib/source/line_marks.h"
#include "lib/source/lines.h"

/* Past so many uses in one loop, comparing all the pairs is not worth it. */
enum { MOST_USES = 1024 };

typedef struct {
    const TcSiteContext *site;
    GHashTable *subjects; /* from the node of a use to the site's subject for it */
    GArray *marks;        /* of the site's lines */
    gboolean may_overlap; /* by what the run saw */
} Listing;

static gboolean is_innermost_loop(const TcNode *node)
{
    if (node->kind != TC_LOOP)
        return FALSE;
    TC_NODE_EACH (inner, node->children[3])
        if (inner->kind == TC_LOOP || (inner->kind == TC_ASSIGN && inner->children[0]->type.rank))
            return FALSE;
    return TRUE;
}

static gboolean is_array_statement(const TcNode *node)
{
    return node->kind == TC_ASSIGN && node->children[0]->type.rank;
}

/* Packed instructions on these are for the two halves of one number. */
static gboolean stores_complex(const TcNode *statement)
{
    TC_NODE_EACH (node, statement)
        if (node->kind == TC_ASSIGN && node->children[0]->type.kind == TC_KIND_COMPLEX)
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

static guint count_overlaps(const TcSiteContext *site, const TcNode *statement)
{
    g_autoptr(GPtrArray) uses = g_ptr_array_new();
    g_autoptr(GHashTable) pairs = g_hash_table_new(NULL, NULL);
    TC_EACH (TcUse, use, site->uses->uses)
        if (uses->len < MOST_USES && is_in_memory(use) &&
            tc_node_holds(statement, tc_term_origin(use->at)))
            g_ptr_array_add(uses, use);
    g_autofree guint64 *places = g_new(guint64, uses->len);
    for (guint i = 0; i < uses->len; i++)
        places[i] = tc_path_fingerprint(site, &((const TcUse *)uses->pdata[i])->path);
    for (guint i = 0; i < uses->len; i++)
        for (guint k = 0; k < i; k++) {
            const TcUse *a = uses->pdata[i], *b = uses->pdata[k];
            if ((a->writes || b->writes) &&
                (a->path.symbol != b->path.symbol || a->path.path != b->path.path) &&
                !(is_named_static(&a->path) && is_named_static(&b->path)))
                g_hash_table_add(pairs, GSIZE_TO_POINTER(places[i] + places[k]));
        }
    return g_hash_table_size(pairs);
}

static gboolean has_literal_count(const TcNode *statement)
{
    gint64 value;
    if (statement->kind != TC_LOOP) {
        const TcSymbol *array = tc_place_root(statement->children[0]);
        return array && array->bytes;
    }
    TcLoopForm form = tc_loop_form(statement);
    return form.first && form.bound && tc_expression_value(form.first, &value) &&
           tc_expression_value(form.bound, &value);
}

static const TcSubject *in_site(const Listing *listing, const TcSubject *subject)
{
    return subject->uses->len
               ? g_hash_table_lookup(listing->subjects,
                                     ((const TcUse *)subject->uses->pdata[0])->at.node)
               : NULL;
}

/* Two pointers that the loop does not change may have been set from one array just before it. */
static gboolean has_second_name(const Listing *listing, const TcSiteContext *inner,
                                const TcSubject *written)
{
    const TcSubject *whole = in_site(listing, written);
    TC_EACH (const TcSubject, other, inner->subjects) {
        const TcSubject *its = in_site(listing, other);
        if (other == written || !other->uses->len || tc_subject_is_scalar(other))
            continue;
        if ((whole && its == whole) ||
            (!other->path[0] && other->symbol->flags & TC_SYMBOL_EQUIVALENCED) ||
            (other->path[0] && (!its || !its->symbol)))
            return TRUE;
    }
    return written->path[0] ? !whole || !whole->symbol
                            : (written->symbol->flags & TC_SYMBOL_EQUIVALENCED) != 0;
}

static gboolean keeps_lanes_apart(const Listing *listing, const TcSiteContext *inner,
                                  const TcSubject *subject)
{
    const TcSubject *whole = in_site(listing, subject);
    if (subject->is_recast || has_second_name(listing, inner, subject) ||
        (whole && whole->verdict && whole->verdict->atomics->len))
        return FALSE;
    TC_EACH (const TcUse, write, subject->writes)
        TC_EACH (const TcUse, use, subject->uses)
            if (!use->is_inquiry && tc_paths_may_meet(&use->path, &write->path) &&
                (use->is_lent || use->escapes || tc_term_is_shared(use->at) ||
                 !tc_paths_keep_apart(inner, &write->path, &use->path)))
                return FALSE;
    return TRUE;
}

/* The run cannot tell the slices of one work array apart, but the language forbids them to overlap.
 */
static gboolean is_kept_apart_by_fortran(const TcSiteContext *inner)
{
    TC_EACH (const TcSubject, subject, inner->subjects)
        if (!subject->symbol || subject->path[0] || subject->symbol->flags & TC_SYMBOL_TARGET)
            return FALSE;
    return tc_context_is_fortran(inner);
}

/* False if no clause lets the lanes have it. */
static gboolean add_clause(GString *clauses, const Listing *listing, const TcSiteContext *inner,
                           const TcSubject *scalar)
{
    const TcSubject *whole = in_site(listing, scalar);
    const TcVariableVerdict *verdict = whole ? whole->verdict : NULL;
    const TcSymbol *symbol = scalar->symbol;
    TC_EACH (const TcUse, use, scalar->uses)
        if (use->at.frame->caller)
            return FALSE;
    const char *operation = verdict && verdict->class == TC_CLASS_REDUCTION && !verdict->copy
                                ? tc_operator_spelling(verdict->operation, inner->routine->dialect)
                                : NULL;
    if (operation) {
        g_string_append_printf(clauses, " reduction(%s:%s)", operation, symbol->name);
        return whole->symbol == symbol && tc_subject_is_named(whole);
    }
    if ((whole &&
         (!verdict || (verdict->class != TC_CLASS_PRIVATE && verdict->class != TC_CLASS_INDEX))) ||
        symbol->flags & TC_SYMBOL_REFERENCE ||
        tc_is_read_after(inner->analysis, inner->routine, symbol, inner->construct->whole.first))
        return FALSE;
    if (tc_context_loop_of(inner, symbol))
        return scalar->writes->len <= 2; /* in its head */
    g_string_append_printf(clauses, " private(%s)", symbol->name);
    return !tc_exposure_of(inner, scalar->uses, FALSE).read;
}

/* The clauses of its simd directive, or NULL if it cannot have one. */
static char *simd_clauses(const Listing *listing, const TcLoopForm *form)
{
    const TcSiteContext *site = listing->site;
    const TcNode *loop = form->loop, *body = loop->children[3];
    g_autoptr(GArray) forms = g_array_new(FALSE, FALSE, sizeof *form),
                      bodies = g_array_new(FALSE, FALSE, sizeof(TcStatements));
    g_array_append_vals(forms, form, 1);
    g_array_append_val(bodies, ((TcStatements){body, body}));
    TcObstacle obstacle = TC_OBSTACLE_NONE;
    TcPlacement *placement = tc_place_loop(site->routine, forms, FALSE, &obstacle);
    gboolean fits = !obstacle && !placement->before_it && !placement->simd &&
                    placement->rewrites->len <= (loop->loop->shares_label ? G_MAXUINT : 0) &&
                    loop->loop->label.end == loop->loop->label.start &&
                    placement->vectors.may_fit && !placement->vectors.sets_scalar_in_branch;
    tc_record_free(placement);
    if (!fits)
        return NULL;
    TcConstruct construct = {{loop, loop}, forms, bodies};
    g_auto(TcSiteContext) inner = {
        site->analysis, site->routine,  &construct,     site->site,
        site->home,     site->coverage, site->observed, .verdict = site->verdict};
    tc_site_context_gather(&inner);
    const TcFrame *home = inner.uses->home;
    fits = inner.uses->uses->len <= MOST_USES && !inner.uses->escaping->len &&
           !tc_variance_of(&inner, (TcTerm){form->bound, home});
    TC_EACH (const TcCall, call, inner.uses->calls)
        fits &= call->callee || call->at.node->flags & TC_NODE_STATELESS;
    fits &= !listing->may_overlap || is_kept_apart_by_fortran(&inner);
    g_autoptr(GString) clauses = g_string_new(NULL);
    TC_EACH (const TcSubject, subject, inner.subjects)
        if (fits && subject->is_written)
            fits = tc_subject_is_scalar(subject)
                       ? add_clause(clauses, listing, &inner, subject)
                       : subject->symbol && keeps_lanes_apart(listing, &inner, subject);
    return fits ? g_strdup(clauses->str) : NULL;
}

static void add_directive(const Listing *listing, const TcNode *loop, GPtrArray *edits)
{
    TcLoopForm form = tc_loop_form(loop);
    g_autofree char *clauses = form.index && form.first && form.bound && form.step &&
                                       form.index->type.kind == TC_KIND_INTEGER &&
                                       !tc_loop_has_jump(loop)
                                   ? simd_clauses(listing, &form)
                                   : NULL,
                    *indent = tc_extent_indent(loop->extent);
    if (!clauses)
        return;
    g_auto(TcLines) lines = tc_lines(listing->site->routine->dialect, indent);
    tc_lines_directive(&lines, "simd%s", clauses);
    g_ptr_array_add(edits,
                    tc_edit_insert(loop->extent.text->path, tc_anchor_before(loop->extent),
                                   tc_lines_finish(&lines), indent, TC_RANK_START_STATEMENT));
}

static void add_inner(const Listing *listing, const TcNode *statement)
{
    TcVerdict *verdict = listing->site->verdict;
    const TcNode *around = statement->parent;
    while (around && around->kind != TC_LOOP)
        around = around->parent;
    GString *marks = g_string_new(" ");
    for (guint line = tc_extent_first_line(statement->extent);
         line <= tc_extent_last_line(statement->extent); line++)
        if (line - verdict->line < listing->marks->len)
            g_string_append_printf(marks, "%u ",
                                   g_array_index(listing->marks, guint, line - verdict->line));
    TcInnerLoop *inner = tc_record_new(&tc_inner_loop_type);
    tc_mention_set_at(&inner->at, NULL, statement->extent);
    inner->marks = g_string_free(marks, FALSE);
    inner->overlaps = count_overlaps(listing->site, statement);
    inner->has_literal_count = has_literal_count(statement);
    inner->is_next_level = around == listing->site->construct->whole.first;
    if (statement->kind == TC_LOOP)
        add_directive(listing, statement, inner->to_vectorise);
    g_ptr_array_add(verdict->inner_loops, inner);
}

static gboolean is_threaded(const TcSiteContext *context, const TcNode *node)
{
    const GArray *forms = context->construct->forms;
    return forms->len && g_array_index(forms, TcLoopForm, forms->len - 1).loop == node;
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
            if (node->extent.text == end.text &&
                (is_innermost_loop(node) || is_array_statement(node)) && !stores_complex(node) &&
                !is_threaded(context, node) && !g_ptr_array_find(statements, node, NULL))
                g_ptr_array_add(statements, (gpointer)node);
    }
    if (!statements->len)
        return;
    g_autoptr(GHashTable) subjects = g_hash_table_new(NULL, NULL);
    TC_EACH (TcSubject, subject, context->subjects)
        TC_EACH (const TcUse, use, subject->uses)
            g_hash_table_insert(subjects, (gpointer)use->at.node, subject);
    g_autoptr(GArray) marks =
        tc_line_marks(end.text->bytes, verdict->line, tc_extent_last_line(end));
    const Listing listing = {context, subjects, marks, tc_may_overlap_another(context)};
    TC_EACH (const TcNode, statement, statements)
        add_inner(&listing, statement);
}
