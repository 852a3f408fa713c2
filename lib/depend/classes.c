#include "lib/depend/classes.h"

#include "lib/depend/atomics.h"
#include "lib/depend/bars.h"
#include "lib/depend/copies.h"
#include "lib/depend/gaps.h"
#include "lib/depend/guards.h"
#include "lib/depend/induction.h"
#include "lib/depend/liveness.h"
#include "lib/depend/scratch.h"
#include "lib/depend/selection.h"
#include "lib/depend/subscripts.h"
#include "lib/depend/update.h"

#define THREADCAST_TYPES_ONLY
#include "annotate/advisor-annotate.h"

static TcClass carry(TcSubject *subject, TcCarry how, TcBar bar)
{
    subject->verdict->carry = how;
    subject->verdict->bar = bar;
    return TC_CLASS_CARRIED;
}

TcCarry tc_carry_seen(const TcObserved *observed)
{
    static const TcCarry hidden[] = {[TC_OBSERVED_LIBRARY] = TC_CARRY_LIBRARY,
                                     [TC_OBSERVED_OUTPUT] = TC_CARRY_OUTPUT,
                                     [TC_OBSERVED_INPUT] = TC_CARRY_INPUT,
                                     [TC_OBSERVED_FILE] = TC_CARRY_FILE,
                                     [TC_OBSERVED_UNNAMED] = TC_CARRY_NONE};
    if (hidden[observed->kind])
        return hidden[observed->kind];
    if (observed->conflict_use & (CHECK_OWN_READ | CHECK_OWN_WROTE))
        return observed->conflict_use & CHECK_OWN_READ ? TC_CARRY_OWN_READ : TC_CARRY_OWN_WRITE;
    TC_EACH (const TcConflict, conflict, observed->conflicts)
        if (conflict->order == CHECK_READ_AFTER_WRITE)
            return TC_CARRY_FLOW;
    return observed->conflict_use & CHECK_UPDATED ? TC_CARRY_OVERWRITE : TC_CARRY_SCRATCH;
}

static TcClass carry_as_seen(TcSubject *subject)
{
    TC_EACH (const TcObserved, observed, subject->observed)
        if (observed->conflict_use & (CHECK_UPDATED | CHECK_OWN_READ | CHECK_OWN_WROTE))
            return carry(subject, tc_carry_seen(observed), TC_BAR_NONE);
    return carry(subject, TC_CARRY_FLOW, TC_BAR_NONE);
}

static gboolean has_use(const TcSiteContext *context, const TcSubject *subject, gboolean writes,
                        gboolean in_body)
{
    TC_EACH (const TcUse, use, subject->uses)
        if (use->writes == writes && !use->is_inquiry &&
            !tc_context_body_of(context, use->at) == !in_body)
            return TRUE;
    return FALSE;
}

static gboolean is_read_by_head(const TcSiteContext *context, const TcSubject *subject)
{
    TC_EACH (const TcUse, use, subject->uses) {
        const TcNode *statement = tc_node_statement(tc_term_origin(use->at));
        if (!use->writes && !use->is_inquiry && !tc_context_body_of(context, use->at) &&
            (statement->position != 2 || !has_use(context, subject, TRUE, FALSE)))
            return TRUE;
    }
    return FALSE;
}

static TcClass as_index(const TcSiteContext *context, TcSubject *subject, const TcLoopForm *form)
{
    TC_EACH (const TcUse, use, subject->uses)
        if (use->writes && tc_context_body_of(context, use->at) &&
            !(form->advance && !use->at.frame->caller &&
              tc_node_holds(form->advance, use->at.node)))
            return carry(subject, TC_CARRY_CONTROL, TC_BAR_NONE);
    TcBar bar = tc_clause_bar(context, subject);
    if (bar && bar != TC_BAR_CONSTRUCTORS)
        return carry(subject, TC_CARRY_INDEX, bar);
    subject->verdict->is_do_index = TRUE;
    gboolean is_declared = form->start && form->start->kind == TC_DECLARE;
    if (is_declared || tc_liveness_after(context, subject, FALSE).state == TC_DEAD)
        return TC_CLASS_INDEX;
    /* Where one loop of a collapsed nest is empty, no index gets its last value. */
    const GArray *forms = context->construct->forms;
    for (guint i = 0; forms->len > 1 && i < forms->len; i++)
        if (!tc_loop_form_always_runs(&g_array_index(forms, TcLoopForm, i)) &&
            tc_liveness_after(context, subject, FALSE).read)
            return carry(subject, TC_CARRY_INDEX, TC_BAR_READ_AFTER);
    return TC_CLASS_LASTPRIVATE;
}

static TcClass as_declared(const TcSiteContext *context, TcSubject *subject)
{
    gboolean is_barred = tc_clause_bar(context, subject) != TC_BAR_NONE;
    if (subject->hint == threadcast_reduction_uses) {
        subject->verdict->operation =
            is_barred ? TC_OP_NONE : tc_reduction_operator(context, subject, TRUE);
        return TC_CLASS_REDUCTION;
    }
    subject->verdict->step = is_barred ? NULL : tc_linear_step(context, subject);
    return TC_CLASS_LINEAR;
}

/* A template's clause is compiled for each of its instances. */
static gboolean has_no_clause(const TcRoutine *routine, const TcSymbol *symbol)
{
    for (guint i = 0; routine->flags & TC_ROUTINE_INSTANCE && i < routine->unit->routines->len;
         i++) {
        const TcRoutine *other = routine->unit->routines->pdata[i];
        TC_EACH (const TcSymbol, own, other->symbols)
            if (other->flags & TC_ROUTINE_INSTANCE && own->name_at.text == symbol->name_at.text &&
                own->name_at.start == symbol->name_at.start &&
                !tc_clause_reduces(routine, own->type))
                return TRUE;
    }
    return !tc_clause_reduces(routine, symbol->type);
}

static gboolean may_be_unallocated(const TcSubject *subject)
{
    TC_EACH (const TcUse, use, subject->uses)
        if (use->is_inquiry && g_strcmp0(use->at.node->parent->text, "allocated") == 0)
            return TRUE;
    return FALSE;
}

static TcBar bar_to_sum(const TcSiteContext *context, TcSubject *subject, TcOperator operation)
{
    const TcSymbol *symbol = subject->symbol;
    TcBar bar = tc_arrange_copy(context, subject, operation);
    if (bar || !tc_subject_is_named(subject))
        return bar;
    if (has_no_clause(context->routine, symbol) && !subject->verdict->before_it)
        subject->verdict->copy = symbol->type.rank ? TC_COPY_OF_ARRAY : TC_COPY_OF_OBJECT;
    if (symbol->type.kind < TC_KIND_INTEGER || symbol->type.kind > TC_KIND_LOGICAL ||
        (subject->verdict->copy && tc_context_has_tasks(context)))
        return TC_BAR_NOT_A_NUMBER;
    return may_be_unallocated(subject) ? TC_BAR_OPTIONAL : TC_BAR_NONE;
}

static TcClass as_atomic(TcSubject *subject)
{
    tc_variable_forget_copy(subject->verdict);
    return TC_CLASS_ATOMIC;
}

/* For an array, the plan chooses between copies and atomic updates. */
static TcClass as_reduction(const TcSiteContext *context, TcSubject *subject, TcOperator operation)
{
    subject->verdict->operation = operation;
    if (!tc_subject_is_thread_local(subject) && tc_is_atomic(context, subject)) {
        tc_count_updates(context, subject);
        return TC_CLASS_SAFE;
    }
    TcBar bar = bar_to_sum(context, subject, operation);
    TC_EACH (const TcUse, use, subject->uses)
        bar = use->at.node->parent->flags & TC_NODE_ATOMIC ? TC_BAR_ALIASED : bar;
    if (!bar && tc_subject_is_scalar(subject))
        return TC_CLASS_REDUCTION;
    TcBar atomic_bar = tc_make_atomic(context, subject);
    return !bar ? TC_CLASS_REDUCTION
           : !atomic_bar
               ? as_atomic(subject)
               : carry(subject, TC_CARRY_SUM,
                       atomic_bar == TC_BAR_ALIASED && !tc_subject_is_named(subject) ? atomic_bar
                                                                                     : bar);
}

static TcClass as_threadprivate(const TcSiteContext *context, TcSubject *subject,
                                TcBar why_no_clause, TcLiveness liveness)
{
    TcVariableVerdict *verdict = subject->verdict;
    if (!tc_subject_is_named(subject) || !subject->symbol->key || why_no_clause == TC_BAR_POINTER ||
        tc_context_has_tasks(context))
        return carry(subject, TC_CARRY_SCRATCH, why_no_clause);
    TcBar bar = tc_threadprivate_bar(context, subject);
    verdict->copies_in |= (subject->symbol->flags & TC_SYMBOL_ALLOCATABLE) != 0;
    if (!bar && liveness.state == TC_LIVE)
        bar = TC_BAR_READ_AFTER;
    if (!bar && verdict->copies_in && !verdict->spelling)
        bar = TC_BAR_NOT_VISIBLE;
    return bar ? carry(subject, TC_CARRY_SCRATCH, bar) : TC_CLASS_THREADPRIVATE;
}

/* It is scratch, and each thread has its own already. */
static TcClass as_thread_scratch(TcSubject *subject, TcLiveness liveness)
{
    TcVariableVerdict *verdict = subject->verdict;
    if (liveness.state != TC_DEAD)
        return carry(subject, TC_CARRY_SCRATCH, TC_BAR_READ_AFTER);
    verdict->is_thread_local = verdict->copies_in =
        verdict->copies_in && subject->seen & CHECK_EXPOSED && !subject->is_container;
    return !verdict->copies_in ? TC_CLASS_SAFE
           : verdict->spelling ? TC_CLASS_THREADPRIVATE
                               : carry(subject, TC_CARRY_THREAD_LOCAL, TC_BAR_NOT_VISIBLE);
}

static TcClass class_of_scratch(const TcSiteContext *context, TcSubject *subject, TcScratch scratch,
                                TcLiveness liveness)
{
    const TcSymbol *symbol = subject->symbol;
    TcVariableVerdict *verdict = subject->verdict;
    if (tc_subject_is_thread_local(subject))
        return as_thread_scratch(subject, liveness);
    TcBar bar = tc_arrange_copy(context, subject, TC_OP_NONE);
    if (bar && liveness.state == TC_LIVE && !scratch.is_always_written &&
        !has_use(context, subject, FALSE, TRUE))
        return carry(subject, TC_CARRY_LAST_VALUE, TC_BAR_NONE);
    if (bar || !symbol)
        return as_threadprivate(context, subject, bar, liveness);
    if (verdict->is_loose) {
        verdict->copies_in = FALSE;
        return subject->seen & CHECK_EXPOSED || liveness.state == TC_LIVE
                   ? carry(subject, TC_CARRY_SCRATCH, TC_BAR_NO_EXTENT)
                   : TC_CLASS_PRIVATE;
    }
    verdict->copies_in |= subject->is_container ||
                          (tc_subject_is_named(subject) && symbol->flags & TC_SYMBOL_NONTRIVIAL);
    if (liveness.state != TC_DEAD && scratch.is_always_written && !tc_context_has_tasks(context)) {
        verdict->copies_in = TRUE; /* GCC copies the value out even of a loop that never runs */
        return TC_CLASS_LASTPRIVATE;
    }
    if (liveness.state == TC_LIVE ||
        (liveness.state == TC_MAY_BE_READ && tc_subject_is_scalar(subject) &&
         !tc_coverage_has_anywhere(context->coverage, liveness.read))) {
        if (!scratch.doubtful_read && tc_select(context, subject))
            return TC_CLASS_SELECTED;
        tc_arrange_copy(context, subject, TC_OP_NONE);
    }
    if (liveness.state == TC_LIVE)
        return carry(subject, TC_CARRY_LAST_VALUE, TC_BAR_NONE);
    return verdict->is_do_index && !verdict->copies_in ? TC_CLASS_INDEX : TC_CLASS_PRIVATE;
}

static TcLiveness liveness_of(const TcSiteContext *context, const TcSubject *subject,
                              TcScratch scratch)
{
    gboolean reads_first =
        subject->verdict->copies_in && subject->seen & CHECK_EXPOSED && !subject->is_container;
    TcLiveness liveness = !subject->symbol || strchr(subject->path, '*')
                              ? (TcLiveness){TC_LIVE, NULL}
                              : tc_liveness_after(context, subject, reads_first);
    gboolean is_lent =
        subject->symbol && (subject->path[0] || subject->symbol->flags & TC_SYMBOL_REFERENCE);
    return liveness.state == TC_LIVE && is_lent && !tc_subject_is_scalar(subject) &&
                   (!scratch.is_always_written || subject->verdict->is_loose)
               ? tc_liveness_behind(context, subject, reads_first)
               : liveness;
}

/* As for a timer's state: an `if` clause costs less than a change in all that uses it. */
static gboolean is_switched_off(const TcSiteContext *context, const TcSubject *subject)
{
    TC_EACH (const TcUse, use, subject->uses) {
        g_autofree char *guard = use->writes ? tc_guard_of(context, use->at) : NULL;
        if (use->writes && !guard)
            return FALSE;
    }
    return !(subject->seen & CHECK_WRITTEN);
}

static TcClass as_scratch(const TcSiteContext *context, TcSubject *subject)
{
    TcScratch scratch = tc_scratch_of(context, subject);
    if (!scratch.holds)
        return carry_as_seen(subject);
    if (subject->seen & CHECK_LOCKED)
        return carry(subject, TC_CARRY_PARTLY_LOCKED, TC_BAR_NONE);
    /* Results that this program happens not to use are not scratch. */
    if ((tc_subject_is_named(subject) ? subject->symbol->type.rank
                                      : !subject->is_element && !subject->is_container) &&
        !scratch.is_always_written && !tc_is_chosen(context, subject) &&
        !has_use(context, subject, FALSE, TRUE))
        return carry(subject, TC_CARRY_SAME_ELEMENT, TC_BAR_NONE);
    if (subject->symbol && !tc_subject_is_scalar(subject))
        tc_arrange_copy(context, subject, TC_OP_NONE);
    TcLiveness liveness = liveness_of(context, subject, scratch);
    TcClass class = class_of_scratch(context, subject, scratch, liveness);
    if (class == TC_CLASS_CARRIED)
        return class;
    if (class == TC_CLASS_THREADPRIVATE && is_switched_off(context, subject))
        return TC_CLASS_CARRIED;
    if (scratch.doubtful_read)
        tc_gap_add(context,
                   tc_coverage_has(context->coverage, scratch.doubtful_read->at) ? TC_GAP_STALE_READ
                                                                                 : TC_GAP_NEVER_RAN,
                   subject->verdict->name, scratch.doubtful_read->at);
    if (liveness.state == TC_MAY_BE_READ && class != TC_CLASS_LASTPRIVATE &&
        class != TC_CLASS_SELECTED && !tc_coverage_has_anywhere(context->coverage, liveness.read))
        tc_gap_add(context, TC_GAP_LATER_READ, subject->verdict->name,
                   (TcTerm){liveness.read, NULL});
    return class;
}

/* A task takes its own copy of what the site's code goes on to change. */
static TcClass as_captured(const TcSiteContext *context, TcSubject *subject)
{
    if (has_use(context, subject, TRUE, TRUE) || !tc_subject_is_scalar(subject) ||
        !tc_subject_is_named(subject) || subject->symbol->key || tc_clause_bar(context, subject))
        return carry_as_seen(subject);
    subject->verdict->copies_in = TRUE;
    TC_EACH (const TcUse, use, subject->uses) {
        const TcNode *loop = tc_node_statement(use->at.node)->parent;
        if (use->writes && loop->kind == TC_LOOP && tc_loop_form(loop).index == subject->symbol)
            return TC_CLASS_INDEX;
    }
    return TC_CLASS_PRIVATE;
}

static TcClass as_linear(const TcSiteContext *context, TcSubject *subject)
{
    g_autofree char *step = tc_linear_step(context, subject);
    if (!step)
        return carry_as_seen(subject);
    TcBar bar = tc_arrange_copy(context, subject, TC_OP_NONE);
    subject->verdict->step = g_steal_pointer(&step);
    return bar ? carry(subject, TC_CARRY_STEP, bar) : TC_CLASS_LINEAR;
}

static TcClass as_best(const TcSiteContext *context, TcSubject *subject)
{
    TcBar bar = tc_arrange_copy(context, subject, TC_OP_NONE);
    return !bar && tc_select(context, subject)
               ? TC_CLASS_SELECTED
               : carry(subject, TC_CARRY_BEST, bar ? bar : TC_BAR_NO_EDIT);
}

static TcClass with_own_copy(const TcSiteContext *context, TcSubject *subject)
{
    if (has_use(context, subject, TRUE, FALSE))
        return tc_context_has_tasks(context) ? as_captured(context, subject)
                                             : as_linear(context, subject);
    if (subject->is_container)
        return as_scratch(context, subject);
    gboolean is_flag = tc_is_flag(context, subject);
    if (is_flag && tc_is_atomic(context, subject))
        return TC_CLASS_SAFE;
    TcOperator operation = tc_reduction_operator(context, subject, FALSE);
    if (operation)
        return as_reduction(context, subject, operation);
    if (has_use(context, subject, FALSE, FALSE))
        return carry_as_seen(subject);
    if (tc_holds_best(context, subject))
        return as_best(context, subject);
    g_autofree char *step = tc_linear_step(context, subject);
    TcClass class = step ? as_linear(context, subject) : as_scratch(context, subject);
    return class == TC_CLASS_CARRIED && is_flag && subject->seen_in_conflict &&
                   !tc_make_atomic(context, subject)
               ? as_atomic(subject)
               : class;
}

/* Its updates did not meet on this input, but which elements they reach is a matter of data. */
static gboolean scatters(const TcSiteContext *context, const TcSubject *subject)
{
    gboolean does = FALSE;
    TC_EACH (const TcUse, use, subject->uses)
        does = does || (use->writes && use->at.node->parent->kind == TC_ASSIGN &&
                        tc_path_scatters(context, &use->path));
    return does && tc_reduction_operator(context, subject, FALSE);
}

static gboolean is_always_locked(const TcSubject *subject)
{
    TC_EACH (const TcUse, use, subject->uses)
        if (!use->is_locked && !use->is_inquiry)
            return FALSE;
    return TRUE;
}

/* The run cannot see a variable that lives in a register. */
static gboolean was_hidden(const TcSiteContext *context, const TcSubject *subject)
{
    return !subject->observed->len && tc_subject_is_named(subject) &&
           tc_subject_is_scalar(subject) && !tc_context_has_tasks(context) &&
           !tc_exposure_of(context, subject->uses, FALSE).may_skip &&
           tc_exposure_of(context, subject->uses, FALSE).read &&
           tc_coverage_has(context->coverage,
                           tc_exposure_of(context, subject->uses, FALSE).read->at) &&
           context->site->most_tasks > 1 && subject->symbol->duration == TC_AUTOMATIC;
}

/* Each thread starts with its own, and not with what the first thread put there. */
static TcClass as_thread_local(const TcSiteContext *context, TcSubject *subject)
{
    const GArray *mentions = tc_analysis_all_mentions(context->analysis, subject->symbol);
    gboolean is_ever_set = FALSE;
    for (guint i = 0; i < mentions->len; i++)
        is_ever_set |= tc_place_may_change(g_array_index(mentions, TcOccurrence, i).node);
    subject->verdict->is_thread_local = subject->verdict->copies_in = is_ever_set;
    if (!is_ever_set)
        return TC_CLASS_SHARED;
    return subject->verdict->spelling ? TC_CLASS_THREADPRIVATE
                                      : carry(subject, TC_CARRY_THREAD_LOCAL, TC_BAR_NOT_VISIBLE);
}

TcClass tc_class_of(const TcSiteContext *context, TcSubject *subject)
{
    const TcLoopForm *form =
        tc_subject_is_named(subject) ? tc_context_loop_of(context, subject->symbol) : NULL;
    gboolean conflicts = subject->seen_in_conflict != 0;
    if (form)
        return as_index(context, subject, form);
    if (!subject->is_written)
        return !subject->path[0] && subject->symbol->duration == TC_THREAD_DURATION
                   ? as_thread_local(context, subject)
                   : TC_CLASS_SHARED;
    if (!conflicts && is_always_locked(subject) && !tc_subject_is_thread_local(subject))
        return TC_CLASS_SHARED;
    if (subject->hint && tc_subject_is_named(subject))
        return as_declared(context, subject);
    if (!tc_context_has_tasks(context) && tc_subject_is_scalar(subject) &&
        is_read_by_head(context, subject))
        return conflicts || has_use(context, subject, TRUE, TRUE)
                   ? carry(subject, TC_CARRY_CONTROL, TC_BAR_NONE)
                   : carry_as_seen(subject);
    subject->verdict->is_do_index =
        tc_subject_is_named(subject) && tc_is_do_index(context, subject);
    if (!conflicts && !subject->verdict->is_do_index && tc_can_stay_shared(context, subject) &&
        !was_hidden(context, subject) && !scatters(context, subject))
        return TC_CLASS_SHARED;
    TcClass class = with_own_copy(context, subject);
    if (class == TC_CLASS_ATOMIC && !conflicts && is_switched_off(context, subject)) {
        g_ptr_array_set_size(subject->verdict->atomics, 0);
        class = TC_CLASS_CARRIED;
    }
    if (class != TC_CLASS_CARRIED || conflicts || was_hidden(context, subject))
        return class;
    if (subject->verdict->is_do_index)
        return carry(subject, TC_CARRY_INNER_INDEX, TC_BAR_NONE);
    subject->verdict->operation = subject->verdict->carry = subject->verdict->bar = 0;
    return TC_CLASS_SHARED;
}
