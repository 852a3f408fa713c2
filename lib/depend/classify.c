#include "lib/depend/classify.h"

#include "lib/depend/attribution.h"
#include "lib/depend/bars.h"
#include "lib/depend/classes.h"
#include "lib/depend/copies.h"
#include "lib/depend/gaps.h"
#include "lib/depend/induction.h"
#include "lib/depend/liveness.h"
#include "lib/depend/parts.h"
#include "lib/depend/paths.h"
#include "lib/depend/unexplained.h"
#include "lib/source/declarations.h"

/* How long the verdict's lists were, so that an attempt can be taken back. */
typedef struct {
    guint variables, gaps, assumptions;
} Mark;

static Mark mark_of(const TcVerdict *verdict)
{
    return (Mark){verdict->variables->len, verdict->gaps->len, verdict->assumptions->len};
}

static void go_back(TcVerdict *verdict, Mark mark)
{
    g_ptr_array_set_size(verdict->variables, (int)mark.variables);
    g_ptr_array_set_size(verdict->gaps, (int)mark.gaps);
    g_ptr_array_set_size(verdict->assumptions, (int)mark.assumptions);
}

static TcVariableVerdict *describe(const TcSiteContext *context, const TcSubject *subject)
{
    const TcSymbol *symbol = strchr(subject->path, '*') ? NULL : subject->symbol;
    TcVariableVerdict *verdict = tc_record_new(&tc_variable_verdict_type);
    verdict->name = tc_subject_name(subject);
    verdict->loop = context->loop;
    verdict->is_written = (subject->seen & CHECK_WRITTEN) != 0;
    verdict->is_part = !tc_subject_is_named(subject);
    verdict->key = g_strdup(symbol ? symbol->key : NULL);
    if (symbol && !verdict->is_part) {
        verdict->spelling = g_strdup(tc_name_at_site(context, symbol));
        verdict->common = g_strdup(symbol->common);
        verdict->type = g_strdup(symbol->spelling);
        verdict->kind = symbol->type.kind;
        verdict->rank = symbol->type.rank;
        verdict->copy = tc_needs_heap(symbol) ? TC_COPY_OF_ARRAY : TC_COPY_BY_CLAUSE;
        verdict->bytes = symbol->bytes;
        verdict->has_fixed_size = symbol->bytes > 0;
    }
    return verdict;
}

static guint reordered_real_bytes(const TcSubject *subject)
{
    const TcVariableVerdict *verdict = subject->verdict;
    if ((verdict->class != TC_CLASS_REDUCTION && verdict->class != TC_CLASS_ATOMIC &&
         verdict->class != TC_CLASS_SAFE) ||
        verdict->operation == TC_OP_MAXIMUM || verdict->operation == TC_OP_MINIMUM)
        return 0;
    TC_EACH (const TcUse, use, subject->uses) {
        TcType type = use->at.node->type;
        if (use->writes && (type.kind == TC_KIND_REAL || type.kind == TC_KIND_COMPLEX))
            return type.bytes ? type.bytes / (type.kind == TC_KIND_COMPLEX ? 2 : 1)
                              : sizeof(double);
    }
    return verdict->copy == TC_COPY_OF_OBJECT ? sizeof(double) : 0;
}

static TcClass judge(const TcSiteContext *context, TcSubject *subject)
{
    TcVariableVerdict *verdict = subject->verdict = describe(context, subject);
    verdict->class = tc_class_of(context, subject);
    g_ptr_array_add(context->verdict->variables, verdict);
    if (verdict->class <= TC_CLASS_SAFE || verdict->class == TC_CLASS_CARRIED ||
        verdict->class == TC_CLASS_THREADPRIVATE)
        tc_variable_forget_copy(verdict);
    if (verdict->class >= TC_CLASS_SAFE && verdict->class != TC_CLASS_CARRIED)
        tc_measure_copy(context, subject);
    verdict->real_bytes = reordered_real_bytes(subject);
    if (subject->whole && verdict->class != TC_CLASS_CARRIED)
        tc_assume_apart(context, subject);
    if (verdict->class != TC_CLASS_SHARED)
        return verdict->class;
    if (subject->is_written)
        tc_review_shared(context, subject);
    verdict->copies_in = subject->seen & CHECK_EXPOSED || !subject->is_written || !subject->seen;
    verdict->needs_sharing =
        verdict->is_written && tc_subject_is_named(subject) &&
        (subject->seen & CHECK_LOCKED ||
         tc_liveness_after(context, subject, verdict->copies_in).state != TC_DEAD);
    return TC_CLASS_SHARED;
}

/* Whether its parts and its containers have all the conflicts of the whole. */
static gboolean share_out_conflicts(const TcSiteContext *context, const TcSubject *whole)
{
    g_autoptr(GHashTable) pieces = g_hash_table_new(NULL, NULL);
    TC_EACH (const TcSubject, part, context->subjects)
        for (guint i = 0;
             part->attributed && (part->whole == whole || (part->is_container && part->verdict)) &&
             i < part->attributed->pieces->len;
             i++)
            g_hash_table_add(pieces, part->attributed->pieces->pdata[i]);
    TC_EACH (const TcObserved, observed, whole->observed)
        TC_EACH (const TcRun, piece, observed->pieces)
            if (piece->use & CHECK_CONFLICT && !g_hash_table_contains(pieces, piece))
                return FALSE;
    return TRUE;
}

/* Whether they do better than the whole: with no dependence, or with one that names a member. */
static gboolean judge_parts(const TcSiteContext *context, const TcSubject *whole,
                            const GPtrArray *parts, TcClass class)
{
    gboolean is_better = TRUE;
    TC_EACH (TcSubject, part, parts) {
        TcClass own = judge(context, part);
        if (own == TC_CLASS_CARRIED)
            is_better &= class == TC_CLASS_CARRIED && part->path != whole->path;
        else if (class == TC_CLASS_REDUCTION)
            is_better &= own == TC_CLASS_REDUCTION && part->is_element;
    }
    return is_better;
}

static void judge_whole_or_parts(TcSiteContext *context, TcSubject *subject)
{
    Mark start = mark_of(context->verdict);
    TcClass class = judge(context, subject);
    gboolean is_costly =
                 class >= TC_CLASS_ATOMIC && (class != TC_CLASS_REDUCTION ||
                                              subject->verdict->copy || subject->verdict->length),
             is_deep = class >= TC_CLASS_PRIVATE && subject->attributed &&
                       tc_subject_is_named(subject) && subject->symbol->type.kind == TC_KIND_RECORD,
             is_doubted = class == TC_CLASS_SHARED && context->verdict->gaps->len > start.gaps;
    g_autoptr(GPtrArray) parts =
        (is_costly || is_deep || is_doubted) && !subject->hint ? tc_split(context, subject) : NULL;
    if (!parts || !share_out_conflicts(context, subject))
        return;
    go_back(context->verdict, start);
    subject->verdict = NULL;
    if (judge_parts(context, subject, parts, class))
        return;
    go_back(context->verdict, start);
    TC_EACH (TcSubject, part, parts)
        part->verdict = NULL;
    judge(context, subject);
}

/* The subject keeps the rest, such as the other members of a structure. */
static void leave_to(TcSubject *subject, const TcSubject *container)
{
    guint kept = 0;
    subject->is_written = FALSE;
    TC_EACH (TcUse, use, subject->uses)
        if (!tc_path_is_within(use->path.path, container->path)) {
            subject->uses->pdata[kept++] = use;
            subject->is_written |= use->writes;
        }
    g_ptr_array_set_size(subject->uses, (int)kept);
}

/* It is judged as one only if that makes it scratch. */
static void try_container(TcSiteContext *context, const TcSubject *subject, guint count)
{
    TcSubject *container = tc_container_of(context, subject);
    if (!container || !container->seen_in_conflict)
        return;
    Mark start = mark_of(context->verdict);
    if (judge(context, container) == TC_CLASS_CARRIED &&
        container->verdict->carry != TC_CARRY_SCRATCH &&
        container->verdict->carry != TC_CARRY_LAST_VALUE) {
        go_back(context->verdict, start);
        container->verdict = NULL;
        return;
    }
    for (guint i = 0; i < count; i++) {
        TcSubject *inner = context->subjects->pdata[i];
        if (tc_symbols_overlap(inner->symbol, subject->symbol))
            leave_to(inner, container);
    }
}

static void bar_scratch(TcVariableVerdict *verdict, TcBar bar)
{
    verdict->class = TC_CLASS_CARRIED;
    verdict->carry = TC_CARRY_SCRATCH;
    verdict->bar = bar;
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
        if (!member->verdict || (!tc_variable_can_be_threadprivate(member->verdict) &&
                                 member->verdict->bar != TC_BAR_BLOCK_MEMBER)) {
            bar_scratch(scratch->verdict, TC_BAR_BLOCK_MEMBER);
            tc_mention_set(&scratch->verdict->culprit, member->symbol->name, NULL, 0);
            return;
        }
        copies_in |= member->verdict->copies_in;
    }
    if (copies_in && !scratch->verdict->spelling)
        bar_scratch(scratch->verdict, TC_BAR_NOT_VISIBLE);
    TC_EACH (const TcSubject, member, members)
        if (!member->path[0] && member->verdict->class == TC_CLASS_PRIVATE &&
            scratch->verdict->class != TC_CLASS_CARRIED)
            member->verdict->class = TC_CLASS_THREADPRIVATE;
}

static void settle_pointer(const TcSiteContext *context, const TcSubject *scratch)
{
    TC_EACH (const TcSubject, pointer, context->subjects)
        if (pointer->verdict && pointer->symbol == scratch->symbol &&
            tc_subject_is_named(pointer)) {
            pointer->verdict->class = TC_CLASS_THREADPRIVATE;
            pointer->verdict->copies_in = TRUE;
        }
}

/* The debug information has no place for these. */
static gboolean needs_attribution(const TcSubject *subject, gboolean is_fortran)
{
    return subject->is_written &&
           (subject->path[0] || subject->symbol->duration == TC_THREAD_DURATION ||
            subject->symbol->flags & (TC_SYMBOL_ALLOCATABLE | TC_SYMBOL_ASSUMED_SIZE) ||
            (is_fortran && subject->symbol->flags & TC_SYMBOL_NONTRIVIAL));
}

static void find_second_indexes(TcSiteContext *context)
{
    context->second_indexes = g_array_new(FALSE, FALSE, sizeof(TcLoopForm));
    TC_EACH (const TcSubject, subject, context->subjects) {
        g_autofree char *step = subject->is_written && !tc_context_loop_of(context, subject->symbol)
                                    ? tc_linear_step(context, subject)
                                    : NULL;
        if (step)
            g_array_append_val(
                context->second_indexes,
                ((TcLoopForm){.index = subject->symbol, .step = g_ascii_strtoll(step, NULL, 10)}));
    }
}

void tc_classify(TcSiteContext *context)
{
    guint count = context->subjects->len; /* parts and containers will follow these */
    tc_explain_locals(context);
    find_second_indexes(context);
    for (guint i = 0; context->routine->dialect == TC_DIALECT_CXX && i < count; i++)
        try_container(context, context->subjects->pdata[i], count);
    for (guint i = 0; i < count; i++) {
        TcSubject *subject = context->subjects->pdata[i];
        if (needs_attribution(subject, tc_context_is_fortran(context)))
            tc_attribute(context, subject);
        if (subject->is_written ||
            (!subject->path[0] && subject->symbol->key && subject->uses->len))
            judge_whole_or_parts(context, subject);
    }
    TC_EACH (const TcSubject, subject, context->subjects)
        if (subject->verdict && subject->verdict->copy == TC_COPY_BY_POINTER &&
            subject->verdict->length)
            settle_pointer(context, subject);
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
