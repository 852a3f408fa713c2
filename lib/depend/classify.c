#include "lib/depend/classify.h"

#include "lib/depend/bars.h"
#include "lib/depend/gaps.h"
#include "lib/depend/guards.h"
#include "lib/depend/liveness.h"
#include "lib/depend/paths.h"
#include "lib/depend/scratch.h"
#include "lib/depend/update.h"
#include "lib/source/declarations.h"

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
    return !is_declared && tc_liveness_after(context, subject, FALSE).state != TC_DEAD
               ? TC_CLASS_LASTPRIVATE
               : TC_CLASS_INDEX;
}

static TcClass as_declared(const TcSiteContext *context, TcSubject *subject)
{
    gboolean is_barred = tc_clause_bar(context, subject) != TC_BAR_NONE;
    if (subject->hint == threadcast_reduction_uses) {
        subject->verdict->operation =
            is_barred ? TC_OP_NONE : tc_reduction_operator(context, subject, TRUE);
        return TC_CLASS_REDUCTION;
    }
    subject->verdict->step =
        is_barred || tc_context_has_tasks(context) ? 0 : (guint64)tc_linear_step(context, subject);
    return TC_CLASS_LINEAR;
}

static gboolean is_number(const TcSymbol *symbol, TcDialect dialect)
{
    TcTypeKind kind = symbol->type.kind;
    return kind >= TC_KIND_INTEGER && kind <= TC_KIND_LOGICAL &&
           (kind != TC_KIND_COMPLEX || dialect != TC_DIALECT_CXX);
}

/* A template's clause is compiled for each of its instances. */
static gboolean is_always_number(const TcRoutine *routine, const TcSymbol *symbol)
{
    for (guint i = 0; routine->flags & TC_ROUTINE_INSTANCE && i < routine->unit->routines->len;
         i++) {
        const TcRoutine *other = routine->unit->routines->pdata[i];
        TC_EACH (const TcSymbol, own, other->symbols)
            if (other->flags & TC_ROUTINE_INSTANCE && own->name_at.text == symbol->name_at.text &&
                own->name_at.start == symbol->name_at.start && !is_number(own, routine->dialect))
                return FALSE;
    }
    return is_number(symbol, routine->dialect);
}

static gboolean may_be_unallocated(const TcSubject *subject)
{
    TC_EACH (const TcUse, use, subject->uses)
        if (use->is_inquiry && g_strcmp0(use->at.node->parent->text, "allocated") == 0)
            return TRUE;
    return FALSE;
}

static TcClass as_reduction(const TcSiteContext *context, TcSubject *subject, TcOperator operation)
{
    TcBar bar = tc_clause_bar(context, subject);
    if (!bar)
        bar = !is_always_number(context->routine, subject->symbol) ? TC_BAR_NOT_A_NUMBER
              : may_be_unallocated(subject)                        ? TC_BAR_OPTIONAL
                                                                   : TC_BAR_NONE;
    subject->verdict->operation = operation;
    return bar ? carry(subject, TC_CARRY_SUM, bar) : TC_CLASS_REDUCTION;
}

static TcClass as_threadprivate(const TcSiteContext *context, TcSubject *subject,
                                TcBar why_no_clause, TcLiveness liveness)
{
    TcVariableVerdict *verdict = subject->verdict;
    if (subject->path[0] || !subject->symbol->key || why_no_clause == TC_BAR_POINTER ||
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

static TcClass class_of_scratch(const TcSiteContext *context, TcSubject *subject, TcScratch scratch,
                                TcLiveness liveness)
{
    TcBar bar = tc_clause_bar(context, subject);
    if (bar)
        return as_threadprivate(context, subject, bar, liveness);
    const TcSymbol *symbol = subject->symbol;
    subject->verdict->copies_in |= (symbol->flags & TC_SYMBOL_NONTRIVIAL) != 0;
    if (liveness.state != TC_DEAD && scratch.is_always_written && !tc_context_has_tasks(context)) {
        subject->verdict->copies_in =
            TRUE; /* GCC copies the value out even of a loop that never runs */
        return TC_CLASS_LASTPRIVATE;
    }
    if (liveness.state == TC_LIVE)
        return carry(subject, TC_CARRY_LAST_VALUE, TC_BAR_NONE);
    return subject->verdict->is_do_index && !subject->verdict->copies_in ? TC_CLASS_INDEX
                                                                         : TC_CLASS_PRIVATE;
}

/* As for a timer's state: an `if` clause costs less than making it threadprivate everywhere. */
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
    if (subject->path[0])
        return carry(subject, TC_CARRY_SCRATCH, TC_BAR_POINTER);
    TcScratch scratch = tc_scratch_of(context, subject);
    if (!scratch.holds)
        return carry_as_seen(subject);
    if (subject->seen & CHECK_LOCKED)
        return carry(subject, TC_CARRY_PARTLY_LOCKED, TC_BAR_NONE);
    /* Results that this program happens not to use are not scratch. */
    if (subject->symbol->type.rank && !scratch.is_always_written &&
        !has_use(context, subject, FALSE, TRUE))
        return carry(subject, TC_CARRY_SAME_ELEMENT, TC_BAR_NONE);
    TcLiveness liveness = tc_liveness_after(
        context, subject, subject->verdict->copies_in && subject->seen & CHECK_EXPOSED);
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
        !tc_coverage_has_anywhere(context->coverage, liveness.read))
        tc_gap_add(context, TC_GAP_LATER_READ, subject->verdict->name,
                   (TcTerm){liveness.read, NULL});
    return class;
}

/* A task takes its own copy of what the site's code goes on to change. */
static TcClass as_captured(const TcSiteContext *context, TcSubject *subject)
{
    if (has_use(context, subject, TRUE, TRUE) || !tc_subject_is_scalar(subject) ||
        subject->symbol->key || tc_clause_bar(context, subject))
        return carry_as_seen(subject);
    subject->verdict->copies_in = TRUE;
    TC_EACH (const TcUse, use, subject->uses) {
        const TcNode *loop = tc_node_statement(use->at.node)->parent;
        if (use->writes && loop->kind == TC_LOOP && tc_loop_form(loop).index == subject->symbol)
            return TC_CLASS_INDEX;
    }
    return TC_CLASS_PRIVATE;
}

static TcClass with_own_copy(const TcSiteContext *context, TcSubject *subject)
{
    if (has_use(context, subject, TRUE, FALSE))
        return tc_context_has_tasks(context) ? as_captured(context, subject)
                                             : carry_as_seen(subject);
    TcOperator operation = tc_reduction_operator(context, subject, FALSE);
    if (operation)
        return as_reduction(context, subject, operation);
    return has_use(context, subject, FALSE, FALSE) ? carry_as_seen(subject)
                                                   : as_scratch(context, subject);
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
    return !subject->observed->len && tc_subject_is_scalar(subject) &&
           !tc_context_has_tasks(context) &&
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

static TcClass class_of(const TcSiteContext *context, TcSubject *subject)
{
    const TcLoopForm *form = subject->path[0] ? NULL : tc_context_loop_of(context, subject->symbol);
    gboolean conflicts = subject->seen_in_conflict != 0;
    if (form)
        return as_index(context, subject, form);
    if (!subject->is_written)
        return !subject->path[0] && subject->symbol->duration == TC_THREAD_DURATION
                   ? as_thread_local(context, subject)
                   : TC_CLASS_SHARED;
    if (!conflicts && is_always_locked(subject))
        return TC_CLASS_SHARED;
    if (subject->hint)
        return as_declared(context, subject);
    if (!tc_context_has_tasks(context) && tc_subject_is_scalar(subject) &&
        is_read_by_head(context, subject))
        return conflicts || has_use(context, subject, TRUE, TRUE)
                   ? carry(subject, TC_CARRY_CONTROL, TC_BAR_NONE)
                   : carry_as_seen(subject);
    subject->verdict->is_do_index = !subject->path[0] && tc_is_do_index(context, subject);
    if (!conflicts && !subject->verdict->is_do_index && tc_can_stay_shared(context, subject) &&
        !was_hidden(context, subject))
        return TC_CLASS_SHARED;
    TcClass class = with_own_copy(context, subject);
    if (class != TC_CLASS_CARRIED || conflicts || was_hidden(context, subject))
        return class;
    if (subject->verdict->is_do_index)
        return carry(subject, TC_CARRY_INNER_INDEX, TC_BAR_NONE);
    subject->verdict->operation = subject->verdict->carry = subject->verdict->bar = 0;
    return TC_CLASS_SHARED;
}

static char *name_of(const TcSubject *subject)
{
    if (!subject->symbol)
        return g_strdup(tc_place_root(((const TcUse *)subject->uses->pdata[0])->at.node)
                            ? tc_place_root(((const TcUse *)subject->uses->pdata[0])->at.node)->name
                            : "a pointer");
    GString *name = g_string_new(subject->symbol->name);
    g_string_append(name, subject->path);
    g_string_replace(name, "*.", "->", 0);
    g_string_replace(name, "*", "", 0);
    g_string_replace(name, "this->", "", 1);
    return g_string_free(name, FALSE);
}

static void judge(const TcSiteContext *context, TcSubject *subject)
{
    const TcSymbol *symbol = subject->path[0] ? NULL : subject->symbol;
    TcVariableVerdict *verdict = subject->verdict = tc_record_new(&tc_variable_verdict_type);
    verdict->name = name_of(subject);
    verdict->loop = context->loop;
    if (symbol) {
        verdict->spelling = g_strdup(tc_name_at_site(context, symbol));
        verdict->key = g_strdup(symbol->key);
        verdict->common = g_strdup(symbol->common);
        verdict->type = g_strdup(symbol->spelling);
        verdict->rank = symbol->type.rank;
        verdict->on_heap = tc_needs_heap(symbol);
    }
    verdict->is_written = (subject->seen & CHECK_WRITTEN) != 0;
    verdict->class = class_of(context, subject);
    g_ptr_array_add(context->verdict->variables, verdict);
    if (verdict->class != TC_CLASS_SHARED)
        return;
    if (subject->is_written)
        tc_review_shared(context, subject);
    verdict->copies_in = subject->seen & CHECK_EXPOSED || !subject->is_written || !subject->seen;
    verdict->needs_sharing =
        verdict->is_written && symbol &&
        (subject->seen & CHECK_LOCKED ||
         tc_liveness_after(context, subject, verdict->copies_in).state != TC_DEAD);
}

/* threadprivate takes a COMMON block whole. */
static void settle_block(const TcSiteContext *context, TcSubject *scratch)
{
    const GPtrArray *members =
        g_hash_table_lookup(context->subjects_by_symbol, scratch->symbol->key);
    gboolean copies_in = FALSE;
    TC_EACH (const TcSubject, member, members) {
        if (member->path[0])
            continue;
        copies_in |= member->verdict->copies_in;
        if (!tc_variable_can_be_threadprivate(member->verdict) &&
            member->verdict->bar != TC_BAR_BLOCK_MEMBER) {
            scratch->verdict->class = carry(scratch, TC_CARRY_SCRATCH, TC_BAR_BLOCK_MEMBER);
            tc_mention_set(&scratch->verdict->culprit, member->verdict->name, NULL, 0);
            return;
        }
    }
    if (copies_in && !scratch->verdict->spelling)
        scratch->verdict->class = carry(scratch, TC_CARRY_SCRATCH, TC_BAR_NOT_VISIBLE);
    TC_EACH (const TcSubject, member, members)
        if (!member->path[0] && member->verdict->class == TC_CLASS_PRIVATE &&
            scratch->verdict->class != TC_CLASS_CARRIED)
            member->verdict->class = TC_CLASS_THREADPRIVATE;
}

void tc_classify(TcSiteContext *context)
{
    TC_EACH (TcSubject, subject, context->subjects)
        if (subject->is_written || (!subject->path[0] && subject->symbol->key))
            judge(context, subject);
    TC_EACH (TcSubject, subject, context->subjects)
        if (subject->verdict && subject->verdict->class == TC_CLASS_THREADPRIVATE &&
            subject->symbol->common)
            settle_block(context, subject);
    TC_EACH (TcSubject, subject, context->subjects)
        if (subject->verdict && subject->verdict->class == TC_CLASS_THREADPRIVATE &&
            subject->symbol->duration != TC_THREAD_DURATION)
            tc_declare_threadprivate(
                subject->verdict->declarations,
                tc_analysis_declarations(context->analysis, subject->symbol->key));
}
