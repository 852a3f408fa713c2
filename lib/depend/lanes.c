#include "lib/depend/lanes.h"

#include "lib/depend/attribution.h"
#include "lib/depend/bounds.h"
#include "lib/depend/liveness.h"
#include "lib/depend/paths.h"
#include "lib/depend/scratch.h"
#include "lib/depend/subscripts.h"
#include "lib/source/hints.h"
#include "lib/source/lines.h"

TcLanes tc_lanes(const TcSiteContext *site)
{
    TcLanes lanes = {site, g_hash_table_new(NULL, NULL), tc_may_overlap_another(site)};
    TC_EACH (TcSubject, subject, site->subjects)
        TC_EACH (const TcUse, use, subject->uses)
            g_hash_table_insert(lanes.subjects, (gpointer)use->at.node, subject);
    return lanes;
}

void tc_lanes_clear(TcLanes *lanes)
{
    g_hash_table_unref(lanes->subjects);
}

static const TcSubject *in_site(const TcLanes *lanes, const TcSubject *subject)
{
    return subject->uses->len
               ? g_hash_table_lookup(lanes->subjects,
                                     ((const TcUse *)subject->uses->pdata[0])->at.node)
               : NULL;
}

/* Two pointers that the loop does not change may have been set from one array just before it. */
static gboolean has_second_name(const TcLanes *lanes, const TcSiteContext *inner,
                                const TcSubject *written)
{
    const TcSubject *whole = in_site(lanes, written);
    TC_EACH (const TcSubject, other, inner->subjects) {
        const TcSubject *its = in_site(lanes, other);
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

static gboolean keeps_lanes_apart(const TcLanes *lanes, const TcSiteContext *inner,
                                  const TcSubject *subject)
{
    const TcSubject *whole = in_site(lanes, subject);
    if (subject->is_recast || has_second_name(lanes, inner, subject) ||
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
static gboolean add_clause(GString *clauses, const TcLanes *lanes, const TcSiteContext *inner,
                           const TcSubject *scalar)
{
    const TcSubject *whole = in_site(lanes, scalar);
    const TcVariableVerdict *verdict = whole ? whole->verdict : NULL;
    const TcSymbol *symbol = scalar->symbol;
    TC_EACH (const TcUse, use, scalar->uses)
        if (use->at.frame->caller)
            return FALSE;
    if (tc_expression_mentions(g_array_index(inner->construct->forms, TcLoopForm, 0).first, symbol))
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

static gboolean has_one_way_in(TcAnalysis *analysis, const TcRoutine *routine)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    while (!(routine->flags & TC_ROUTINE_MAIN)) {
        const GArray *calls = tc_analysis_calls(analysis, routine->key);
        if (calls->len != 1 || !g_hash_table_add(seen, (gpointer)routine))
            return FALSE;
        routine = g_array_index(calls, TcOccurrence, 0).routine;
    }
    return TRUE;
}

static gboolean stores_are_restricted(const TcLanes *lanes, const TcSiteContext *inner)
{
    TC_EACH (const TcSubject, subject, inner->subjects) {
        const TcSubject *whole = in_site(lanes, subject);
        if (subject->is_written && !tc_subject_is_scalar(subject) &&
            !(whole && whole->symbol && whole->symbol->flags & TC_SYMBOL_RESTRICT &&
              g_str_equal(whole->path, "*")))
            return FALSE;
    }
    return TRUE;
}

/* A routine that is inlined twice may be vectorised for the one caller whose arrays are apart. */
static gboolean has_arrays_apart(const TcLanes *lanes, const TcSiteContext *inner)
{
    gboolean has_pointer = FALSE;
    TC_EACH (const TcSubject, subject, inner->subjects)
        has_pointer |=
            subject->path[0] || !subject->symbol || subject->symbol->flags & TC_SYMBOL_REFERENCE;
    return is_kept_apart_by_fortran(inner) || stores_are_restricted(lanes, inner) ||
           (!lanes->may_overlap &&
            (!has_pointer || has_one_way_in(inner->analysis, inner->routine)));
}

/* The clauses of its directive, or NULL if it cannot have one. */
static char *clauses_for(const TcLanes *lanes, GArray *forms)
{
    const TcSiteContext *site = lanes->site;
    const TcLoopForm *form = &g_array_index(forms, TcLoopForm, 0);
    const TcNode *body = form->loop->children[3];
    g_autoptr(GArray) bodies = g_array_new(FALSE, FALSE, sizeof(TcStatements));
    g_array_append_val(bodies, ((TcStatements){body, body}));
    TcConstruct construct = {{form->loop, form->loop}, forms, bodies};
    g_auto(TcSiteContext) inner = {
        site->analysis, site->routine,  &construct,     site->site,
        site->home,     site->coverage, site->observed, .verdict = site->verdict};
    tc_site_context_gather(&inner);
    gboolean fits = inner.uses->uses->len <= TC_MOST_PAIRED_USES && !inner.uses->escaping->len &&
                    !tc_variance_of(&inner, (TcTerm){form->bound, inner.uses->home}) &&
                    has_arrays_apart(lanes, &inner);
    TC_EACH (const TcCall, call, inner.uses->calls)
        fits &= call->callee || call->at.node->flags & TC_NODE_STATELESS;
    g_autoptr(GString) clauses = g_string_new(NULL);
    TC_EACH (const TcSubject, subject, inner.subjects)
        if (fits && subject->is_written)
            fits = tc_subject_is_scalar(subject)
                       ? add_clause(clauses, lanes, &inner, subject)
                       : subject->symbol && keeps_lanes_apart(lanes, &inner, subject);
    return fits ? g_strdup(clauses->str) : NULL;
}

static gboolean has_plain_form(const TcLoopForm *form)
{
    TC_NODE_EACH (node, form->loop->children[3])
        if (node->kind == TC_ANNOTATION || node->kind == TC_DIRECTIVE || node->kind == TC_TRY)
            return FALSE;
    const TcLoopSyntax *syntax = form->loop->loop;
    return form->index && form->first && form->bound && form->step &&
           form->index->type.kind == TC_KIND_INTEGER && syntax->label.end == syntax->label.start &&
           !tc_loop_has_jump(form->loop);
}

void tc_lanes_add_directive(const TcLanes *lanes, const TcNode *loop, GPtrArray *edits)
{
    const TcRoutine *routine = lanes->site->routine;
    TcLoopForm form = tc_loop_form(loop);
    if (!has_plain_form(&form))
        return;
    g_autoptr(GArray) forms = g_array_new(FALSE, FALSE, sizeof form);
    g_array_append_val(forms, form);
    g_autoptr(GPtrArray) hints = tc_records_new();
    tc_set_hints_aside(routine, loop, hints);
    TcObstacle obstacle = TC_OBSTACLE_NONE;
    TcPlacement *placement = tc_place_loop(routine, forms, FALSE, &obstacle);
    /* An inner DO can keep a label that it shares. */
    gboolean fits = !obstacle && !placement->before_it && !placement->simd &&
                    (placement->rewrites->len == hints->len || loop->loop->shares_label) &&
                    !placement->vectors.sets_scalar_in_branch;
    g_autofree char *clauses = fits ? clauses_for(lanes, forms) : NULL;
    if (clauses) {
        g_auto(TcLines) lines = tc_lines(routine->dialect, placement->indent);
        tc_lines_directive(&lines, "simd%s", clauses);
        tc_records_add_copies(edits, hints);
        g_ptr_array_add(edits,
                        tc_edit_insert(placement->file, placement->before, tc_lines_finish(&lines),
                                       placement->indent, TC_RANK_START_STATEMENT));
    }
    tc_record_free(placement);
}
