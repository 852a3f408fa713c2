#include "lib/depend/gaps.h"

#include "lib/depend/guards.h"
#include "lib/depend/paths.h"
#include "lib/depend/subscripts.h"

/* Past so many pairs of uses, the run alone speaks for those that it reached. */
enum { MOST_PAIRS = 1 << 20 };

typedef struct {
    const TcUse *use;
    gboolean ran;
    guint variance;
} Use;

typedef struct {
    const TcSiteContext *context;
    const TcSubject *subject;
    GArray *uses; /* Use: those that can meet a write, and of those that are alike only one */
    gboolean records;
} Review;

void tc_gap_add(const TcSiteContext *context, TcGapKind kind, const char *name, TcTerm at)
{
    TcGap *gap = tc_record_new(&tc_gap_type);
    tc_mention_set_at(&gap->at, name, at.node->extent);
    gap->kind = kind;
    gap->loop = context->loop;
    gap->guard = at.frame && kind != TC_GAP_STALE_READ ? tc_guard_of(context, at) : NULL;
    if (g_ptr_array_find_with_equal_func(context->verdict->gaps, gap, tc_records_equal, NULL))
        tc_record_free(gap);
    else
        g_ptr_array_add(context->verdict->gaps, gap);
}

static const Use *use_at(const Review *review, guint index)
{
    return &g_array_index(review->uses, Use, index);
}

static gboolean can_clash(const TcUse *first, const TcUse *second)
{
    return (first->writes || second->writes) && !(first->is_locked && second->is_locked) &&
           tc_paths_may_meet(&first->path, &second->path);
}

/* Its line cannot tell for a store to a local under a Fortran IF, but the variable can. */
static gboolean is_sole_write_seen(const TcSubject *subject, const TcUse *write)
{
    TC_EACH (const TcUse, use, subject->uses)
        if (use->writes != (use == write))
            return FALSE;
    return (subject->seen & CHECK_WRITTEN) != 0;
}

static GArray *uses_that_matter(const TcSiteContext *context, const TcSubject *subject)
{
    GArray *kept = g_array_new(FALSE, FALSE, sizeof(Use));
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    TC_EACH (const TcUse, use, subject->uses) {
        /* The call is what matters, and not the C stream that it is given. */
        if (use->is_inquiry ||
            (use->is_lent && use->at.node->parent->flags & TC_NODE_OUTPUT &&
             !tc_context_is_fortran(context)) ||
            (!use->writes && !tc_context_writes(context, &use->path) && !subject->is_recast))
            continue;
        gboolean ran = tc_coverage_has(context->coverage, use->at) ||
                       (use->writes && is_sole_write_seen(subject, use));
        /* Each line that never ran is named. */
        char *key = g_strdup_printf("%s %d %d %d %p %" G_GUINT64_FORMAT, use->path.path,
                                    use->writes, use->is_lent, use->is_locked,
                                    ran && use->path.rank ? NULL : (void *)use->at.node,
                                    tc_path_fingerprint(context, &use->path));
        if (g_hash_table_add(seen, key))
            g_array_append_val(kept, ((Use){use, ran, tc_path_variance(context, &use->path)}));
    }
    return kept;
}

static gboolean keeps_apart_from_all(const Review *review, const TcUse *use)
{
    for (guint i = 0; i < review->uses->len; i++)
        if (can_clash(use, use_at(review, i)->use) &&
            (review->subject->is_recast ||
             !tc_paths_keep_apart(review->context, &use->path, &use_at(review, i)->use->path)))
            return FALSE;
    return TRUE;
}

/* It touches what another statement was seen to touch, in the same way or by a write. */
static gboolean has_twin_that_ran(const Review *review, const Use *use)
{
    for (guint i = 0; use->variance & TC_VARIES_WITH_INDEX && i < review->uses->len; i++) {
        const Use *twin = use_at(review, i);
        if (twin->ran && !twin->use->is_lent && (twin->use->writes || !use->use->writes) &&
            twin->use->path.path == use->use->path.path &&
            tc_path_fingerprint(review->context, &twin->use->path) ==
                tc_path_fingerprint(review->context, &use->use->path))
            return TRUE;
    }
    return FALSE;
}

static gboolean repeats(const TcSiteContext *context, const TcUse *use)
{
    const TcStatements *body = tc_context_body_of(context, use->at);
    for (const TcNode *node = body ? body->first : NULL;
         node && tc_statements_hold(context->construct->whole, node); node = node->parent)
        if (node->kind == TC_LOOP)
            return TRUE;
    return FALSE;
}

static gboolean stays_in_one_place(const Review *review, const Use *use)
{
    const TcPath *path = &use->use->path;
    return use->use->writes && !use->use->is_locked && !path->is_uncertain &&
           !(use->use->is_lent && !path->is_whole) && !(use->variance & ~(guint)TC_VARIES_INSIDE) &&
           !(use->variance && tc_context_has_tasks(review->context)) &&
           !(use->use->is_lent && path->symbol->type.rank) && repeats(review->context, use->use) &&
           !tc_is_for_one_iteration(review->context, use->use->at) &&
           (!use->variance || !use->ran || review->context->site->most_tasks < 2);
}

/* The run had too few iterations to bring the two together. */
static gboolean has_distant_partner(const Review *review, const TcUse *use)
{
    const TcSiteContext *context = review->context;
    gboolean is_fixed =
        !tc_context_has_tasks(context) &&
        tc_loop_form_always_runs(&g_array_index(context->construct->forms, TcLoopForm, 0));
    for (guint i = 0; !is_fixed && use->writes && i < review->uses->len; i++) {
        const TcUse *other = use_at(review, i)->use;
        if (can_clash(use, other) && !tc_paths_keep_apart(context, &use->path, &other->path) &&
            tc_paths_distance(context, &use->path, &other->path) >= context->site->most_tasks)
            return TRUE;
    }
    return FALSE;
}

static gboolean depends_on_data(const Review *review, const Use *use, gboolean compares)
{
    gboolean depends = use->variance & (TC_VARIES_WITH_DATA | TC_VARIES_FOLDED) ||
                       (use->use->path.is_linked && use->variance & TC_VARIES_WITH_INDEX);
    for (guint i = 0; compares && use->use->writes && !depends && i < review->uses->len; i++) {
        const TcUse *other = use_at(review, i)->use;
        depends = can_clash(use->use, other) &&
                  tc_paths_differ_by_data(review->context, &use->use->path, &other->path) &&
                  !tc_paths_keep_apart(review->context, &use->use->path, &other->path);
    }
    return depends && !use->use->is_locked;
}

void tc_assume(const TcSiteContext *context, const char *name, const TcUse *use)
{
    GPtrArray *assumptions = context->verdict->assumptions;
    const TcNode *statement = use->at.node;
    while (statement->parent->parent &&
           (statement->parent->kind != TC_BLOCK || statement->parent->flags & TC_NODE_IMPLICIT))
        statement = statement->parent;
    TcAssumption *assumption = tc_record_new(&tc_assumption_type);
    tc_mention_set_at(&assumption->at, name, use->at.node->extent);
    assumption->before.line = tc_extent_first_line(statement->extent);
    assumption->before.offset =
        tc_source_text_line_start(statement->extent.text, assumption->before.line);
    assumption->indent = tc_extent_indent(statement->extent);
    assumption->dialect = use->at.frame->routine->dialect;
    if (statement->extent.text != use->at.node->extent.text ||
        g_ptr_array_find_with_equal_func(assumptions, assumption, tc_records_equal, NULL))
        tc_record_free(assumption);
    else
        g_ptr_array_add(assumptions, assumption);
}

/* Returns whether there is no gap. */
static gboolean review_use(const Review *review, const Use *use)
{
    gboolean compares = (guint64)review->uses->len * review->uses->len <= MOST_PAIRS;
    if (compares && keeps_apart_from_all(review, use->use))
        return TRUE;
    int gap = !use->ran && !has_twin_that_ran(review, use) ? TC_GAP_NEVER_RAN
              : use->ran && use->use->writes && !use->use->is_lent &&
                      tc_subject_is_unlocated(review->subject)
                  ? (tc_flow_may_skip(use->use->at.node) ? TC_GAP_NEVER_RAN : TC_GAP_UNLOCATED)
              : stays_in_one_place(review, use)                   ? TC_GAP_ONE_TASK
              : compares && has_distant_partner(review, use->use) ? TC_GAP_FEW_TASKS
                                                                  : -1;
    if (review->records && gap >= 0)
        tc_gap_add(review->context, (TcGapKind)gap, review->subject->verdict->name, use->use->at);
    else if (review->records && depends_on_data(review, use, compares))
        tc_assume(review->context, review->subject->verdict->name, use->use);
    return gap < 0;
}

static gboolean review(const TcSiteContext *context, const TcSubject *subject, gboolean records)
{
    g_autoptr(GArray) uses = uses_that_matter(context, subject);
    Review all = {context, subject, uses, records};
    gboolean has_no_gap = TRUE, is_any_write_safe = FALSE;
    for (guint i = 0; i < uses->len; i++) {
        gboolean is_safe = !use_at(&all, i)->use->writes || review_use(&all, use_at(&all, i));
        has_no_gap &= is_safe;
        is_any_write_safe |= is_safe && use_at(&all, i)->use->writes;
    }
    /* A read matters only beside a write that will run in threads. */
    for (guint i = 0; is_any_write_safe && i < uses->len; i++)
        has_no_gap &= use_at(&all, i)->use->writes || review_use(&all, use_at(&all, i));
    return has_no_gap;
}

gboolean tc_can_stay_shared(const TcSiteContext *context, const TcSubject *subject)
{
    return review(context, subject, FALSE);
}

void tc_review_shared(const TcSiteContext *context, const TcSubject *subject)
{
    review(context, subject, TRUE);
}
