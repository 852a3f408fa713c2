#include "lib/depend/verdict.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): a member has none */
#define MENTION(type, member)                                                                      \
    TC_FIELD(type, member.name, TEXT), TC_FIELD(type, member.file, TEXT),                          \
        TC_FIELD(type, member.line, UINT)
/* NOLINTEND(bugprone-macro-parentheses) */

const TcRecordType tc_mention_type = {sizeof(TcMention),
                                      (const TcField[]){TC_FIELD(TcMention, name, TEXT),
                                                        TC_FIELD(TcMention, file, TEXT),
                                                        TC_FIELD(TcMention, line, UINT),
                                                        {0}},
                                      NULL};

const TcRecordType tc_access_type = {
    sizeof(TcAccess),
    (const TcField[]){TC_FIELD(TcAccess, task, UINT64), TC_FIELD(TcAccess, source, TEXT), {0}},
    (const TcRecordList[]){TC_LIST(TcAccess, stack, tc_mention_type), {0}}};

const TcRecordType tc_finding_type = {
    sizeof(TcFinding),
    (const TcField[]){TC_FIELD(TcFinding, order, UINT), TC_FIELD(TcFinding, count, UINT64), {0}},
    (const TcRecordList[]){TC_LIST(TcFinding, accesses, tc_access_type), {0}}};

#define FIELD(member, kind) TC_FIELD(TcVariableVerdict, member, kind)
const TcRecordType tc_variable_verdict_type = {
    sizeof(TcVariableVerdict),
    (const TcField[]){FIELD(name, TEXT),
                      FIELD(spelling, TEXT),
                      FIELD(key, TEXT),
                      FIELD(common, TEXT),
                      FIELD(loop, UINT),
                      FIELD(class, UINT),
                      FIELD(copies_in, BOOLEAN),
                      FIELD(needs_sharing, BOOLEAN),
                      FIELD(is_written, BOOLEAN),
                      FIELD(is_do_index, BOOLEAN),
                      FIELD(is_thread_local, BOOLEAN),
                      FIELD(is_part, BOOLEAN),
                      FIELD(operation, UINT),
                      FIELD(real_bytes, UINT),
                      FIELD(step, TEXT),
                      FIELD(copy, UINT),
                      FIELD(type, TEXT),
                      FIELD(kind, UINT),
                      FIELD(rank, UINT),
                      FIELD(member, TEXT),
                      FIELD(first, TEXT),
                      FIELD(length, TEXT),
                      FIELD(is_loose, BOOLEAN),
                      FIELD(stamp, TEXT),
                      FIELD(chosen, TEXT),
                      FIELD(compared, TEXT),
                      FIELD(last_wins, BOOLEAN),
                      FIELD(before_it, TEXT),
                      FIELD(after_it, TEXT),
                      FIELD(is_critical, BOOLEAN),
                      FIELD(updates, DOUBLE),
                      FIELD(bytes, UINT64),
                      FIELD(spread, UINT64),
                      FIELD(has_fixed_size, BOOLEAN),
                      FIELD(remedy, UINT),
                      FIELD(remedy_line, UINT),
                      FIELD(carry, UINT),
                      FIELD(bar, UINT),
                      MENTION(TcVariableVerdict, culprit),
                      FIELD(stored_reason, TEXT),
                      FIELD(stored_operator, TEXT),
                      {0}},
    (const TcRecordList[]){TC_LIST(TcVariableVerdict, declarations, tc_edit_type),
                           TC_LIST(TcVariableVerdict, edits, tc_edit_type),
                           TC_LIST(TcVariableVerdict, atomics, tc_edit_type),
                           TC_LIST(TcVariableVerdict, findings, tc_finding_type),
                           {0}}};
#undef FIELD

const TcRecordType tc_gap_type = {sizeof(TcGap),
                                  (const TcField[]){MENTION(TcGap, at),
                                                    TC_FIELD(TcGap, kind, UINT),
                                                    TC_FIELD(TcGap, loop, UINT),
                                                    TC_FIELD(TcGap, guard, TEXT),
                                                    {0}},
                                  NULL};

const TcRecordType tc_assumption_type = {
    sizeof(TcAssumption),
    (const TcField[]){MENTION(TcAssumption, at),
                      TC_FIELD(TcAssumption, before.offset, UINT),
                      TC_FIELD(TcAssumption, before.line, UINT),
                      TC_FIELD(TcAssumption, indent, TEXT),
                      TC_FIELD(TcAssumption, dialect, UINT),
                      {0}},
    NULL};

const TcRecordType tc_shared_lines_type = {
    sizeof(TcSharedLines),
    (const TcField[]){MENTION(TcSharedLines, at),
                      TC_FIELD(TcSharedLines, tasks_in_line, DOUBLE),
                      TC_FIELD(TcSharedLines, lines, DOUBLE),
                      TC_FIELD(TcSharedLines, stores, DOUBLE),
                      {0}},
    NULL};

const TcRecordType tc_inner_loop_type = {
    sizeof(TcInnerLoop),
    (const TcField[]){TC_FIELD(TcInnerLoop, marks, TEXT),
                      TC_FIELD(TcInnerLoop, overlaps, UINT),
                      TC_FIELD(TcInnerLoop, element_bytes, UINT),
                      TC_FIELD(TcInnerLoop, is_call, BOOLEAN),
                      TC_FIELD(TcInnerLoop, holds_loop, BOOLEAN),
                      TC_FIELD(TcInnerLoop, has_literal_count, BOOLEAN),
                      TC_FIELD(TcInnerLoop, stays_scalar, BOOLEAN),
                      TC_FIELD(TcInnerLoop, is_next_level, BOOLEAN),
                      {0}},
    (const TcRecordList[]){TC_LIST(TcInnerLoop, to_vectorise, tc_edit_type),
                           TC_LIST(TcInnerLoop, copied_in, tc_mention_type),
                           {0}}};

#define FIELD(member, kind) TC_FIELD(TcVerdict, member, kind)
#define LIST(member, type) TC_LIST(TcVerdict, member, tc_##type##_type)
const TcRecordType tc_verdict_type = {
    sizeof(TcVerdict),
    (const TcField[]){
        FIELD(name, TEXT),
        FIELD(file, TEXT),
        FIELD(line, UINT),
        FIELD(has_analysis, BOOLEAN),
        FIELD(doubt, UINT),
        MENTION(TcVerdict, doubted),
        FIELD(instances, UINT64),
        FIELD(tasks, UINT64),
        FIELD(owner_updates, DOUBLE),
        {"exchange_instances", TC_FIELD_UINT64, offsetof(TcVerdict, exchange.instances)},
        {"exchange_tasks", TC_FIELD_UINT64, offsetof(TcVerdict, exchange.tasks)},
        {"streamed_lines", TC_FIELD_UINT64, offsetof(TcVerdict, exchange.streamed)},
        {"scattered_lines", TC_FIELD_UINT64, offsetof(TcVerdict, exchange.scattered)},
        {"edge_lines", TC_FIELD_UINT64, offsetof(TcVerdict, exchange.at_edge)},
        FIELD(orders_most, BOOLEAN),
        FIELD(nest_depth, UINT),
        FIELD(outer_count, UINT64),
        FIELD(inner_count, UINT64),
        FIELD(has_locks, BOOLEAN),
        FIELD(obstacle, UINT),
        MENTION(TcVerdict, obstructed),
        FIELD(command, TEXT),
        FIELD(is_format_1, BOOLEAN),
        FIELD(stored_cause, TEXT),
        FIELD(stored_clauses, TEXT),
        FIELD(stored_task_clauses, TEXT),
        FIELD(stored_dialect, UINT),
        {0}},
    (const TcRecordList[]){LIST(variables, variable_verdict),
                           LIST(gaps, gap),
                           LIST(assumptions, assumption),
                           LIST(shared_lines, shared_lines),
                           LIST(inside, mention),
                           LIST(loops, placement),
                           LIST(task_blocks, placement),
                           LIST(locks, placement),
                           LIST(team, edit),
                           LIST(own_arrays, mention),
                           LIST(ordered_calls, mention),
                           LIST(messages, mention),
                           LIST(to_collapse, edit),
                           LIST(inner_loops, inner_loop),
                           LIST(stored_loops, mention),
                           LIST(stored_changes, mention),
                           {0}}};

const TcRecordType tc_large_array_type = {
    sizeof(TcLargeArray), (const TcField[]){MENTION(TcLargeArray, declared), {0}},
    (const TcRecordList[]){TC_LIST(TcLargeArray, to_keep_static, tc_edit_type),
                           TC_LIST(TcLargeArray, to_heap, tc_edit_type),
                           {0}}};

const TcRecordType tc_check_type = {
    sizeof(TcCheck), (const TcField[]){{0}},
    (const TcRecordList[]){TC_LIST(TcCheck, verdicts, tc_verdict_type),
                           TC_LIST(TcCheck, large_arrays, tc_large_array_type),
                           TC_LIST(TcCheck, files, tc_mention_type),
                           {0}}};

void tc_mention_set(TcMention *mention, const char *name, const char *file, guint line)
{
    TcMention old = *mention;
    *mention = (TcMention){g_strdup(name), g_strdup(file), line};
    g_free(old.name);
    g_free(old.file);
}

void tc_mention_set_at(TcMention *mention, const char *name, TcExtent extent)
{
    tc_mention_set(mention, name, extent.text ? extent.text->path : NULL,
                   tc_extent_first_line(extent));
}

TcMention *tc_mention_new(const char *name, const char *file, guint line)
{
    TcMention *mention = tc_record_new(&tc_mention_type);
    tc_mention_set(mention, name, file, line);
    return mention;
}

TcVerdict *tc_verdict_new(const char *name, const char *file, guint line)
{
    TcVerdict *verdict = tc_record_new(&tc_verdict_type);
    verdict->name = g_strdup(name);
    verdict->file = g_strdup(file);
    verdict->line = line;
    return verdict;
}

gboolean tc_variable_can_be_threadprivate(const TcVariableVerdict *variable)
{
    if (variable->is_part)
        return FALSE;
    return variable->class == TC_CLASS_SHARED
               ? !variable->needs_sharing
               : (variable->class == TC_CLASS_PRIVATE && !variable->is_do_index) ||
                     variable->class == TC_CLASS_THREADPRIVATE;
}

const TcVariableVerdict *tc_verdict_variable(const TcVerdict *verdict, TcClass class)
{
    TC_EACH (const TcVariableVerdict, variable, verdict->variables)
        if (variable->class == class)
            return variable;
    return NULL;
}

void tc_variable_forget_copy(TcVariableVerdict *variable)
{
    char **const texts[] = {&variable->first,     &variable->length,   &variable->member,
                            &variable->stamp,     &variable->chosen,   &variable->compared,
                            &variable->before_it, &variable->after_it, &variable->step};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        g_clear_pointer(texts[i], g_free);
    g_ptr_array_set_size(variable->edits, 0);
    variable->is_loose = FALSE;
}

const TcGap *tc_verdict_open_gap(const TcVerdict *verdict)
{
    TC_EACH (const TcGap, gap, verdict->gaps)
        if (!gap->guard)
            return gap;
    return NULL;
}

TcOutcome tc_verdict_outcome(const TcVerdict *verdict)
{
    gboolean needs_clauses = verdict->has_locks || verdict->gaps->len;
    TC_EACH (const TcVariableVerdict, variable, verdict->variables) {
        if (variable->class == TC_CLASS_CARRIED)
            return TC_OUTCOME_DEPENDENT;
        needs_clauses |= variable->class >= TC_CLASS_PRIVATE;
    }
    return verdict->doubt || tc_verdict_open_gap(verdict) ? TC_OUTCOME_NOT_CHECKED
           : needs_clauses                                ? TC_OUTCOME_NEEDS_CLAUSES
                                                          : TC_OUTCOME_INDEPENDENT;
}
