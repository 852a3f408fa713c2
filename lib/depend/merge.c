/* Adds up the verdicts of one site. */
#include "lib/depend/verdict.h"

/* Which of two is the better one to add the other to. */
static guint weight(const TcVerdict *verdict, gboolean same_run)
{
    if (tc_verdict_outcome(verdict) == TC_OUTCOME_DEPENDENT)
        return 8 + verdict->has_analysis;
    if (same_run && !verdict->has_analysis)
        return verdict->doubt ? 7 : 1;
    return 2 * verdict->has_analysis + !verdict->doubt;
}

static void swap(TcVerdict *first, TcVerdict *second)
{
    TcVerdict held = *first;
    *first = *second;
    *second = held;
}

static gboolean is_same_variable(const TcVariableVerdict *first, const TcVariableVerdict *second)
{
    return first->loop == second->loop && first->is_part == second->is_part &&
           g_strcmp0(first->name, second->name) == 0 && g_strcmp0(first->key, second->key) == 0;
}

/* Whether the clause that one input calls for keeps the other's result. */
static gboolean serves(const TcVariableVerdict *strong, const TcVariableVerdict *weak)
{
    if (strong->class == weak->class)
        return strong->operation == weak->operation && g_strcmp0(strong->step, weak->step) == 0 &&
               strong->is_critical == weak->is_critical;
    if (weak->class == TC_CLASS_ATOMIC)
        return strong->class == TC_CLASS_REDUCTION;
    if (weak->class != TC_CLASS_SHARED)
        return (strong->class == TC_CLASS_LASTPRIVATE || strong->class == TC_CLASS_SELECTED) &&
               weak->class != TC_CLASS_LINEAR;
    /* The source shows that these keep the result, on any input. */
    if (strong->class == TC_CLASS_SAFE || strong->class == TC_CLASS_LINEAR ||
        strong->class == TC_CLASS_SELECTED || strong->class >= TC_CLASS_ORDERED)
        return TRUE;
    return !weak->needs_sharing &&
           (strong->class != TC_CLASS_THREADPRIVATE || !weak->copies_in || strong->spelling);
}

static void add_variable(TcVerdict *verdict, const TcVariableVerdict *other)
{
    for (guint i = 0; i < verdict->variables->len; i++) {
        TcVariableVerdict *own = verdict->variables->pdata[i];
        if (!is_same_variable(own, other))
            continue;
        TcVariableVerdict *sum = tc_record_copy(own->class >= other->class ? own : other);
        if (!serves(sum, own->class >= other->class ? other : own)) {
            verdict->doubt = TC_DOUBT_DISPUTED;
            tc_mention_set(&verdict->doubted, own->name, NULL, 0);
        }
        sum->copies_in = own->copies_in || other->copies_in;
        sum->needs_sharing = own->needs_sharing || other->needs_sharing;
        sum->is_written = own->is_written || other->is_written;
        verdict->variables->pdata[i] = sum;
        tc_record_free(own);
        return;
    }
    g_ptr_array_add(verdict->variables, tc_record_copy(other));
}

static const TcGap *find_gap(const TcVerdict *verdict, const TcGap *like)
{
    TC_EACH (const TcGap, gap, verdict->gaps)
        if (gap->at.line == like->at.line && gap->loop == like->loop &&
            g_strcmp0(gap->at.name, like->at.name) == 0 &&
            g_strcmp0(gap->at.file, like->at.file) == 0)
            return gap;
    return NULL;
}

/* A run that never wrote the variable has no gap of these kinds either, and proves nothing. */
static gboolean outlasts(const TcGap *gap, const TcVerdict *other)
{
    if (find_gap(other, gap))
        return TRUE;
    TC_EACH (const TcVariableVerdict, variable, other->variables)
        if (g_strcmp0(variable->name, gap->at.name) == 0 && variable->is_written)
            return FALSE;
    return gap->kind == TC_GAP_STALE_READ || gap->kind == TC_GAP_LATER_READ;
}

static void merge_gaps(TcVerdict *verdict, const TcVerdict *other)
{
    g_autoptr(GPtrArray) kept = tc_records_new();
    TC_EACH (const TcGap, gap, verdict->gaps)
        if (outlasts(gap, other))
            g_ptr_array_add(kept, tc_record_copy(gap));
    TC_EACH (const TcGap, gap, other->gaps)
        if (!find_gap(verdict, gap) && outlasts(gap, verdict))
            g_ptr_array_add(kept, tc_record_copy(gap));
    g_ptr_array_set_size(verdict->gaps, 0);
    tc_records_add_copies(verdict->gaps, kept);
}

static void add_missing(GPtrArray *records, const GPtrArray *others)
{
    TC_EACH (const void, other, others)
        if (!g_ptr_array_find_with_equal_func(records, other, tc_records_equal, NULL))
            g_ptr_array_add(records, tc_record_copy(other));
}

/* Arrays may overlap on one input and not on another. */
static void merge_inner_loops(const TcVerdict *verdict, const TcVerdict *other)
{
    TC_EACH (const TcInnerLoop, own, verdict->inner_loops)
        TC_EACH (const TcInnerLoop, same, other->inner_loops)
            if (g_strcmp0(own->marks, same->marks) == 0 && own->holds_loop == same->holds_loop &&
                !same->is_call && !same->to_vectorise->len)
                g_ptr_array_set_size(own->to_vectorise, 0);
}

static void add_analysis(TcVerdict *verdict, const TcVerdict *other, gboolean same_run)
{
    if (other->doubt >= TC_DOUBT_LATE_ANNOTATION || (same_run && !verdict->doubt)) {
        verdict->doubt = other->doubt;
        tc_mention_set(&verdict->doubted, other->doubted.name, other->doubted.file,
                       other->doubted.line);
    }
    merge_gaps(verdict, other);
    merge_inner_loops(verdict, other);
    TC_EACH (const TcVariableVerdict, variable, other->variables)
        add_variable(verdict, variable);
    add_missing(verdict->assumptions, other->assumptions);
    add_missing(verdict->shared_lines, other->shared_lines);
    add_missing(verdict->own_arrays, other->own_arrays);
    add_missing(verdict->locks, other->locks);
    add_missing(verdict->ordered_calls, other->ordered_calls);
    add_missing(verdict->messages, other->messages);
    verdict->owner_updates = MAX(verdict->owner_updates, other->owner_updates);
    /* The larger input is more like the real one. */
    if (other->exchange.tasks * MAX(verdict->exchange.instances, 1) >
        verdict->exchange.tasks * other->exchange.instances)
        verdict->exchange = other->exchange;
    verdict->orders_most |= other->orders_most;
    verdict->nest_depth = verdict->nest_depth == other->nest_depth ? verdict->nest_depth : 0;
    verdict->has_locks |= other->has_locks;
    verdict->obstacle = verdict->obstacle ? verdict->obstacle : other->obstacle;
}

/* One check may have left an array shared, where another has seen updates meet in it. */
static void drop_needless_assumptions(TcVerdict *verdict)
{
    TC_EACH (const TcVariableVerdict, variable, verdict->variables)
        for (guint i = verdict->assumptions->len; i-- > 0;)
            if ((variable->class == TC_CLASS_REDUCTION || variable->class == TC_CLASS_ATOMIC) &&
                !variable->is_part &&
                g_strcmp0(((TcAssumption *)verdict->assumptions->pdata[i])->at.name,
                          variable->name) == 0)
                g_ptr_array_remove_index(verdict->assumptions, i);
}

void tc_verdict_merge(TcVerdict *verdict, const TcVerdict *other, gboolean same_run)
{
    g_autoptr(TcVerdict) lesser = tc_record_copy(other);
    guint64 instances = verdict->instances + other->instances,
            tasks = verdict->tasks + other->tasks;
    if (weight(lesser, same_run) > weight(verdict, same_run))
        swap(verdict, lesser);
    if (same_run) {
        verdict->instances = instances;
        verdict->tasks = tasks;
    }
    add_missing(verdict->inside, lesser->inside);
    if (verdict->has_analysis && lesser->has_analysis &&
        tc_verdict_outcome(verdict) != TC_OUTCOME_DEPENDENT)
        add_analysis(verdict, lesser, same_run);
    drop_needless_assumptions(verdict);
}

static guint hash_site(gconstpointer data)
{
    const TcVerdict *verdict = data;
    return g_str_hash(verdict->name ? verdict->name : "") + verdict->line;
}

static gboolean is_same_site(gconstpointer first, gconstpointer second)
{
    const TcVerdict *a = first, *b = second;
    return a->line == b->line && g_strcmp0(a->name, b->name) == 0 &&
           g_strcmp0(a->file, b->file) == 0;
}

TcVerdictIndex *tc_verdict_index_new(const TcCheck *check)
{
    TcVerdictIndex *index = g_hash_table_new(hash_site, is_same_site);
    for (guint i = 0; check && i < check->verdicts->len; i++)
        g_hash_table_add(index, check->verdicts->pdata[i]);
    return index;
}

TcVerdict *tc_verdict_index_find(TcVerdictIndex *index, const char *name, const char *file,
                                 guint line)
{
    return g_hash_table_lookup(
        index, &(TcVerdict){.name = (char *)name, .file = (char *)file, .line = line});
}

void tc_check_add(TcCheck *check, TcVerdictIndex *index, const TcVerdict *verdict,
                  gboolean same_run)
{
    TcVerdict *known = g_hash_table_lookup(index, verdict);
    if (known) {
        tc_verdict_merge(known, verdict, same_run);
    } else {
        g_ptr_array_add(check->verdicts, known = tc_record_copy(verdict));
        g_hash_table_add(index, known);
    }
}

void tc_check_add_sources(TcCheck *check, const TcCheck *other)
{
    add_missing(check->files, other->files);
    add_missing(check->large_arrays, other->large_arrays);
}
