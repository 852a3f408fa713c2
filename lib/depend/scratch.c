#include "lib/depend/scratch.h"

#include "lib/depend/attribution.h"
#include "lib/depend/paths.h"
#include "lib/depend/subscripts.h"

/* Each costs a pass over the body. Past these, the run alone speaks for the elements. */
enum { MOST_PARTS = 256 };

static gboolean is_invariant(TcTerm term, gconstpointer context)
{
    return !tc_variance_of(context, term);
}

TcExposure tc_exposure_of(const TcSiteContext *context, const GPtrArray *uses, gboolean is_lenient)
{
    g_autoptr(TcDataFlow) data_flow = tc_data_flow_new(context->uses, uses, is_lenient);
    TcExposure all = {0};
    for (guint i = 0; i < context->construct->bodies->len; i++) {
        TcExposure one =
            tc_exposure_in(data_flow, g_array_index(context->construct->bodies, TcStatements, i),
                           is_invariant, context);
        all.read = all.read ? all.read : one.read;
        all.may_skip |= one.may_skip;
        all.may_write |= one.may_write;
        all.reads_unset |= one.reads_unset;
    }
    return all;
}

/* Whether every iteration writes the same parts. */
static gboolean writes_alike(const TcSiteContext *context, const TcSubject *subject)
{
    TC_EACH (const TcUse, use, subject->uses)
        if (use->writes && tc_path_variance(context, &use->path) & ~(guint)TC_VARIES_INSIDE)
            return FALSE;
    return TRUE;
}

/* Its writes, and its reads that did or did not run. */
static TcExposure exposure_of_part(const TcSiteContext *context, const TcSubject *subject,
                                   const TcPath *part, gboolean ran)
{
    g_autoptr(GPtrArray) uses = g_ptr_array_new();
    TC_EACH (TcUse, use, subject->uses)
        if (tc_paths_may_meet(&use->path, part) && !tc_paths_are_other_elements(&use->path, part) &&
            (use->writes || tc_coverage_has(context->coverage, use->at) == ran))
            g_ptr_array_add(uses, use);
    return tc_exposure_of(context, uses, TRUE);
}

/* Whether a loop around it has a bound that differs from one iteration to the next. */
static gboolean has_varying_extent(const TcSiteContext *context, const TcUse *write)
{
    for (const TcNode *node = write->at.node;
         node &&
         (write->at.frame->caller || tc_context_body_of(context, (TcTerm){node, write->at.frame}));
         node = node->parent) {
        const TcNode *bound = node->kind == TC_LOOP ? tc_loop_form(node).bound : NULL;
        if (bound &&
            tc_variance_of(context, (TcTerm){bound, write->at.frame}) & ~(guint)TC_VARIES_INSIDE)
            return TRUE;
    }
    return FALSE;
}

static gboolean may_be_missed(const TcSiteContext *context, const TcSubject *subject,
                              const TcPath *element)
{
    gboolean is_written = FALSE;
    TC_EACH (const TcUse, use, subject->uses) {
        if (!use->writes || !tc_paths_may_meet(&use->path, element) ||
            tc_paths_are_other_elements(&use->path, element))
            continue;
        if (!has_varying_extent(context, use))
            return FALSE;
        is_written = TRUE;
    }
    return is_written;
}

/* Whether how far it is written is a matter of data, even if the run saw no difference. */
static gboolean has_only_varying_writes(const TcSiteContext *context, const TcSubject *subject)
{
    TC_EACH (const TcUse, use, subject->uses)
        if (use->writes && !has_varying_extent(context, use))
            return FALSE;
    return TRUE;
}

/* Whether it is in the site's routine, and in no inner loop whose bound the input may set. */
static gboolean has_constant_extent(const TcSiteContext *context, const TcUse *use)
{
    if (use->at.frame->caller || use->path.rank > 1)
        return FALSE;
    for (const TcNode *node = use->at.node;
         node && tc_context_body_of(context, (TcTerm){node, use->at.frame}); node = node->parent) {
        const TcNode *bound = node->kind == TC_LOOP ? tc_loop_form(node).bound : NULL;
        if (bound && bound->kind != TC_CONSTANT)
            return FALSE;
    }
    return TRUE;
}

/* The input sets how far it is filled, but not how far it is then read and written. */
static const TcUse *read_past_filling(const TcSiteContext *context, const TcSubject *subject)
{
    const TcUse *read = NULL;
    gboolean is_filled = FALSE;
    TC_EACH (const TcUse, use, subject->uses) {
        if (use->is_inquiry)
            continue;
        if (!has_constant_extent(context, use))
            is_filled |= use->writes && !use->at.frame->caller && use->path.rank == 1;
        else if (use->writes && (read || !tc_path_is_fixed(&use->path) || use->path.is_whole))
            return read;
        else if (!use->writes && is_filled && !read && !use->is_lent &&
                 (use->path.is_whole || tc_path_variance(context, &use->path) == TC_VARIES_INSIDE))
            read = use;
    }
    return NULL;
}

/* One that never ran may fill parts that the tasks now read, but none writes. */
static const TcUse *write_never_run(const TcSiteContext *context, const TcSubject *subject)
{
    gboolean reads_unwritten = FALSE;
    TC_EACH (const TcObserved, observed, subject->observed)
        reads_unwritten |= observed->use & CHECK_EXPOSED && !observed->match.is_handle;
    TC_EACH (const TcUse, use, subject->uses) {
        gboolean is_new =
            reads_unwritten && use->writes && !tc_coverage_has(context->coverage, use->at);
        for (guint i = 0; is_new && i < subject->uses->len; i++) {
            const TcUse *twin = subject->uses->pdata[i];
            is_new = !twin->writes || twin->path.path != use->path.path ||
                     !tc_coverage_has(context->coverage, twin->at) ||
                     tc_path_fingerprint(context, &twin->path) !=
                         tc_path_fingerprint(context, &use->path);
        }
        if (is_new)
            return use;
    }
    return NULL;
}

/* Takes each member of a record, and each element with constant subscripts, by itself. A read is
 * in doubt if it never ran, or if every task only happened to write first. */
static void review_parts(const TcSiteContext *context, TcSubject *subject, TcScratch *scratch)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    gboolean was_always_written = !(subject->seen_in_conflict & (CHECK_SKIPPED | CHECK_EXPOSED));
    TC_EACH (const TcUse, use, subject->uses) {
        gboolean ran = use->writes || tc_coverage_has(context->coverage, use->at),
                 is_element = tc_path_is_fixed(&use->path) && g_hash_table_size(seen) < MOST_PARTS;
        if (use->is_inquiry ||
            !g_hash_table_add(
                seen,
                g_strdup_printf("%s %d %d %" G_GUINT64_FORMAT, use->path.path, ran, use->writes,
                                is_element ? tc_path_fingerprint(context, &use->path) : 0)))
            continue;
        TcPath part = use->path;
        part.is_uncertain |= !is_element;
        TcExposure exposure = exposure_of_part(context, subject, &part, ran);
        scratch->is_always_written &= !exposure.may_write || !exposure.may_skip;
        subject->verdict->copies_in |= exposure.read && !ran;
        if (!scratch->doubtful_read && subject->seen_in_conflict && exposure.may_write &&
            (!ran || (exposure.may_skip && was_always_written)))
            scratch->doubtful_read = exposure.read;
        gboolean is_as_far =
            is_element || (!has_varying_extent(context, use) &&
                           !(tc_path_variance(context, &use->path) & TC_VARIES_WITH_DATA));
        if (!scratch->doubtful_read && is_as_far && !use->writes && part.rank &&
            was_always_written && may_be_missed(context, subject, &part))
            scratch->doubtful_read = use;
    }
}

static gboolean is_used_in(const TcSubject *subject, const TcRoutine *routine)
{
    TC_EACH (const TcUse, use, subject->uses)
        if (use->path.named.frame->routine == routine)
            return TRUE;
    return FALSE;
}

/* Whether a read that never ran may find what a routine outside the construct put there. */
static gboolean may_read_foreign_value(const TcSiteContext *context, const TcSubject *subject)
{
    const GArray *mentions = tc_analysis_all_mentions(context->analysis, subject->symbol);
    gboolean is_set = FALSE;
    for (guint i = 0; !is_set && !subject->symbol->common && i < mentions->len; i++) {
        TcOccurrence mention = g_array_index(mentions, TcOccurrence, i);
        is_set = tc_place_may_change(mention.node) && !is_used_in(subject, mention.routine);
    }
    TC_EACH (const TcUse, use, subject->uses)
        if (is_set && !use->writes && !tc_coverage_has(context->coverage, use->at))
            return TRUE;
    return FALSE;
}

/* Another input may read parts that no iteration writes. */
static gboolean may_hold_value(const TcSiteContext *context, const TcSubject *subject)
{
    const TcSymbol *symbol = subject->symbol;
    if (!tc_subject_is_named(subject))
        return TRUE;
    if (symbol->owner != context->routine || symbol->key || symbol->flags & TC_SYMBOL_PARAMETER)
        return subject->verdict->spelling || may_read_foreign_value(context, subject);
    const GArray *mentions = tc_analysis_all_mentions(context->analysis, symbol);
    const GPtrArray *own = tc_analysis_mentions(context->analysis, context->routine, symbol);
    for (guint i = 0; i < mentions->len; i++) {
        TcOccurrence mention = g_array_index(mentions, TcOccurrence, i);
        if (mention.routine != context->routine ||
            (!tc_statements_hold(context->construct->whole, mention.node) &&
             tc_place_may_change(mention.node)))
            return TRUE;
    }
    const TcNode *first = own->len ? own->pdata[0] : NULL;
    return first && first->kind == TC_DECLARE && first->count;
}

static TcScratch plain_scratch(const TcSiteContext *context, TcSubject *subject)
{
    TcExposure strict = subject->is_recast
                            ? (TcExposure){.read = subject->uses->pdata[0], .may_skip = TRUE}
                            : tc_exposure_of(context, subject->uses, FALSE);
    gboolean is_scalar = tc_subject_is_scalar(subject);
    subject->verdict->copies_in = strict.reads_unset;
    if (!strict.read && (is_scalar || !strict.may_skip))
        return (TcScratch){TRUE, !strict.may_skip, NULL};
    if (subject->seen_in_conflict & (CHECK_UPDATED | CHECK_OWN_READ))
        return (TcScratch){0};
    TcExposure lenient = tc_exposure_of(context, subject->uses, TRUE);
    gboolean is_alike = writes_alike(context, subject), was_seen = subject->seen_in_conflict != 0;
    subject->verdict->copies_in |= subject->seen & CHECK_EXPOSED ||
                                   (!was_seen && subject->verdict->spelling) ||
                                   (!is_scalar && may_hold_value(context, subject));
    TcScratch scratch = {
        was_seen || (!is_scalar && !lenient.read && is_alike && !(subject->seen & CHECK_UPDATED)),
        is_alike && !lenient.may_skip && !(subject->seen & CHECK_SKIPPED) &&
            (!is_scalar || strict.read->is_lent),
        NULL};
    /* Tasks that did not write it did not read it either, so the two go together. */
    if (is_scalar && !strict.read->is_lent && !(subject->seen & CHECK_SKIPPED))
        scratch.doubtful_read = strict.read;
    else if (scratch.holds)
        review_parts(context, subject, &scratch);
    if (!is_scalar && scratch.holds && was_seen) {
        scratch.is_always_written &= !has_only_varying_writes(context, subject);
        scratch.doubtful_read =
            scratch.doubtful_read ? scratch.doubtful_read : write_never_run(context, subject);
        scratch.doubtful_read =
            scratch.doubtful_read ? scratch.doubtful_read : read_past_filling(context, subject);
    }
    return scratch;
}

static gboolean resizes(const TcUse *use)
{
    return use->writes && use->at.node->parent->kind == TC_CALL &&
           g_strcmp0(use->at.node->parent->text, "resize") == 0;
}

/* A vector that grows copies what it held, which is no use of that. */
static guint use_of_elements(const TcSiteContext *context, const TcSubject *container,
                             const TcRun *piece)
{
    if (piece->region->kind != CHECK_HEAP ||
        !tc_chain_has_function(piece->region->allocation, "alloc|valarray"))
        return 0;
    for (const TcHistory *link = piece->history; link; link = link->rest) {
        const TcConflict *conflict = link->conflict;
        gboolean is_copied = !conflict || conflict->order != CHECK_READ_AFTER_WRITE;
        TC_EACH (const TcUse, use, container->uses)
            is_copied =
                is_copied ||
                (resizes(use) &&
                 tc_chain_comes_by(context, tc_chain_in_user_source(conflict->chains[1]), use->at));
        if (!is_copied)
            return piece->use;
    }
    return piece->use & CHECK_CONFLICT ? piece->use & ~(guint)(CHECK_UPDATED | CHECK_EXPOSED)
                                       : piece->use;
}

/* Each task empties it first; or gives it the same size or one of its own, and then uses its
 * elements as it would an array's. */
static TcScratch container_scratch(const TcSiteContext *context, TcSubject *container)
{
    g_autoptr(GPtrArray) own = g_ptr_array_new(), elements = g_ptr_array_new();
    gboolean is_reshaped = FALSE, is_resized = FALSE;
    TC_EACH (TcUse, use, container->uses) {
        g_ptr_array_add(use->path.is_whole ? own : elements, use);
        is_reshaped |= use->path.is_whole && use->writes;
        is_resized |= use->path.is_whole && resizes(use);
        if (g_strcmp0(use->at.node->parent->text, "capacity") == 0)
            return (TcScratch){0};
    }
    TcExposure shape = tc_exposure_of(context, own, FALSE);
    if (is_reshaped && (shape.read || !is_resized))
        return (TcScratch){!shape.read, !shape.may_skip, NULL};
    TcSubject contents = {container->symbol, "*", elements, container->observed,
                          .verdict = container->verdict};
    TC_EACH (const TcObserved, observed, container->observed)
        TC_EACH (const TcRun, piece, observed->pieces) {
            contents.seen |= is_resized ? use_of_elements(context, container, piece) : piece->use;
            contents.seen_in_conflict |= !(piece->use & CHECK_CONFLICT) ? 0
                                         : is_resized ? use_of_elements(context, container, piece)
                                                      : piece->use;
        }
    TcScratch scratch = elements->len ? plain_scratch(context, &contents) : (TcScratch){0};
    scratch.is_always_written &= !is_resized || !shape.may_skip;
    return scratch;
}

TcScratch tc_scratch_of(const TcSiteContext *context, TcSubject *subject)
{
    return (subject->is_container ? container_scratch : plain_scratch)(context, subject);
}
