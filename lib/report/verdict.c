#include "lib/report/verdict.h"

#include "lib/depend/findings.h"
#include "lib/diagnose/reasons.h"
#include "lib/plan/directive.h"
#include "lib/plan/edits.h"

static json_t *describe_frame(const TcMention *frame)
{
    json_t *object = json_pack("{so}", "function", tc_json_text(frame ? frame->name : NULL));
    tc_json_set_location(object, frame ? frame->file : NULL, frame ? frame->line : 0);
    return object;
}

static json_t *describe_access(const TcAccess *access)
{
    json_t *object = describe_frame(tc_access_place(access)), *stack = json_array();
    if (access->task)
        json_object_set_new(object, "iteration", json_integer((json_int_t)access->task));
    if (access->source)
        json_object_set_new(object, "source", tc_json_text(access->source));
    TC_EACH (const TcMention, frame, access->stack)
        json_array_append_new(stack, describe_frame(frame));
    json_object_set_new(object, "stack", stack);
    return object;
}

static void add_findings(json_t *findings, const TcVariableVerdict *variable)
{
    static const char *const kinds[] = {"read-after-write", "write-after-read",
                                        "write-after-write"};
    TC_EACH (const TcFinding, finding, variable->findings) {
        if (finding->accesses->len != 2)
            continue;
        const TcAccess *first = finding->accesses->pdata[0], *second = finding->accesses->pdata[1];
        json_t *object =
            json_pack("{ss so sI so so}", "kind", kinds[finding->order % G_N_ELEMENTS(kinds)],
                      "variable", tc_json_text(variable->name), "count", (json_int_t)finding->count,
                      "first", describe_access(first), "second", describe_access(second));
        if (first->task && second->task)
            json_object_set_new(object, "distance",
                                json_integer(ABS((json_int_t)(second->task - first->task))));
        json_array_append_new(findings, object);
    }
}

static TcDialect dialect_of(const TcVerdict *verdict)
{
    return (verdict->loops->len ? ((const TcPlacement *)verdict->loops->pdata[0])->dialect
                                : verdict->stored_dialect) %
           (TC_DIALECT_FREE + 1);
}

static json_t *describe_variable(const TcPlan *plan, const TcVerdict *verdict,
                                 const TcVariableVerdict *variable)
{
    static const char *const classes[TC_CLASSES] = {[TC_CLASS_PRIVATE] = "private",
                                                    [TC_CLASS_LINEAR] = "private",
                                                    [TC_CLASS_LASTPRIVATE] = "lastprivate",
                                                    [TC_CLASS_THREADPRIVATE] = "threadprivate",
                                                    [TC_CLASS_REDUCTION] = "reduction",
                                                    [TC_CLASS_CARRIED] = "carried",
                                                    [TC_CLASS_SELECTED] = "selected",
                                                    [TC_CLASS_ORDERED] = "ordered",
                                                    [TC_CLASS_ATOMIC] = "atomic"};
    g_autofree char *reason = tc_reason_carried(variable), *remedy = tc_reason_remedy(variable);
    TcClass class = tc_plan_class(plan, verdict, variable) % TC_CLASSES;
    const char *operation = variable->stored_operator
                                ? variable->stored_operator
                                : tc_operator_spelling(variable->operation, dialect_of(verdict));
    json_t *object =
        json_pack("{so ss* ss*}", "name", tc_json_text(variable->name), "class", classes[class],
                  "operator", class == TC_CLASS_REDUCTION ? operation : NULL);
    if (variable->common)
        json_object_set_new(object, "common", tc_json_text(variable->common));
    if (reason)
        json_object_set_new(object, "reason", tc_json_text(reason));
    if (remedy)
        json_object_set_new(object, "remedy", tc_json_text(remedy));
    return object;
}

static int gravest_first(gconstpointer first, gconstpointer second)
{
    const TcVariableVerdict *a = *(const TcVariableVerdict *const *)first,
                            *b = *(const TcVariableVerdict *const *)second;
    return a->class != b->class ? (int)b->class - (int)a->class : g_strcmp0(a->name, b->name);
}

/* `findings` may be NULL. */
static json_t *describe_variables(const TcPlan *plan, const TcVerdict *verdict, json_t *findings)
{
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    json_t *variables = json_array();
    g_ptr_array_extend(order, verdict->variables, NULL, NULL);
    if (!verdict->is_format_1)
        g_ptr_array_sort(order, gravest_first);
    TC_EACH (const TcVariableVerdict, variable, order) {
        if (variable->class < TC_CLASS_PRIVATE || !variable->name ||
            !g_hash_table_add(listed, variable->name))
            continue;
        json_array_append_new(variables, describe_variable(plan, verdict, variable));
        if (findings)
            add_findings(findings, variable);
    }
    return variables;
}

static json_t *lines_as_text(TcLines *lines)
{
    g_autofree char *text = g_strchomp(g_strdup(tc_lines_finish(lines)));
    return tc_json_text(text);
}

static gboolean has_stored_directive(const TcPlan *plan, const TcVerdict *verdict)
{
    return tc_plan_site(plan, verdict)->decision == TC_LEFT_FOR_FORMAT && verdict->stored_clauses;
}

json_t *tc_json_directive(const TcPlan *plan, const TcVerdict *verdict, const char *schedule)
{
    g_auto(TcLines) lines = tc_lines(dialect_of(verdict), NULL);
    schedule = g_strcmp0(schedule, "tasks") == 0 ? NULL : schedule;
    if (!tc_plan_site(plan, verdict)->decision) {
        tc_directive_write(&lines, (TcDirective){plan, verdict, 0, schedule});
    } else if (has_stored_directive(plan, verdict) && verdict->stored_task_clauses) {
        tc_lines_directive(&lines, "parallel%s", verdict->stored_clauses);
        tc_lines_directive(&lines, "single");
    } else if (has_stored_directive(plan, verdict)) {
        tc_lines_directive(&lines, "parallel %s%s%s%s%s",
                           tc_dialect_is_fortran(lines.dialect) ? "do" : "for",
                           verdict->stored_clauses, schedule ? " schedule(" : "",
                           schedule ? schedule : "", schedule ? ")" : "");
    }
    return lines.text->len ? lines_as_text(&lines) : json_null();
}

static void add_advice(json_t *object, const TcPlan *plan, const TcVerdict *verdict,
                       const char *schedule)
{
    json_object_set_new(object, "changes", tc_json_changes(plan, verdict));
    g_autoptr(json_t) directive = tc_json_directive(plan, verdict, schedule);
    if (json_is_null(directive))
        return;
    json_object_set(object, "directive", directive);
    g_auto(TcLines) task = tc_lines(dialect_of(verdict), NULL);
    if (verdict->stored_task_clauses)
        tc_lines_directive(&task, "task default(shared)%s", verdict->stored_task_clauses);
    else if (verdict->task_blocks->len)
        tc_directive_write_task(&task, (TcDirective){plan, verdict, 0, NULL});
    if (task.text->len)
        json_object_set_new(object, "task_directive", lines_as_text(&task));
}

static int in_file_order(gconstpointer first, gconstpointer second)
{
    const TcEdit *a = *(const TcEdit *const *)first, *b = *(const TcEdit *const *)second;
    return a->line != b->line ? (int)a->line - (int)b->line : (int)a->rank - (int)b->rank;
}

/* Empty unless inserting them is the whole change. */
static json_t *describe_edits(const TcPlan *plan, const TcVerdict *verdict, const char *schedule)
{
    json_t *list = json_array();
    if (has_stored_directive(plan, verdict) && !verdict->stored_changes->len)
        TC_EACH (const TcMention, loop, verdict->stored_loops)
            json_array_append_new(list, json_pack("{so si so}", "file", tc_json_text(loop->file),
                                                  "before_line", (int)loop->line, "text",
                                                  tc_json_directive(plan, verdict, schedule)));
    if (tc_plan_site(plan, verdict)->decision || !tc_plan_stands_alone(plan, verdict))
        return list;
    g_autoptr(GPtrArray) edits = tc_plan_edits(plan, verdict, schedule);
    g_ptr_array_sort(edits, in_file_order);
    TC_EACH (const TcEdit, edit, edits) {
        if (!edit->inserts_lines || !edit->text) {
            json_array_clear(list);
            break;
        }
        gboolean follows = edit->rank <= TC_RANK_END_OUTER && edit->line > 1;
        g_autofree char *text = g_strchomp(g_strdup(edit->text));
        json_array_append_new(list,
                              json_pack("{so si so}", "file", tc_json_text(edit->file),
                                        follows ? "after_line" : "before_line",
                                        (int)edit->line - follows, "text", tc_json_text(text)));
    }
    return list;
}

/* Another site can give it a clause. */
static const char *outcome_name(const TcPlan *plan, const TcVerdict *verdict)
{
    static const char *const names[] = {"independent", "needs-clauses", "not-checked", "dependent"};
    TcOutcome outcome = tc_verdict_outcome(verdict);
    TC_EACH (const TcVariableVerdict, variable, verdict->variables)
        if (variable->copies_in && tc_plan_is_threadprivate(plan, variable))
            outcome = MAX(outcome, TC_OUTCOME_NEEDS_CLAUSES);
    return names[outcome];
}

json_t *tc_json_verdict(const TcPlan *plan, const TcVerdict *verdict, const char *schedule)
{
    json_t *object = json_pack("{so}", "name", tc_json_text(verdict->name)),
           *findings = json_array();
    tc_json_set_location(object, verdict->file, verdict->line);
    json_object_update_new(object,
                           json_pack("{ss sI sI sI so}", "verdict", outcome_name(plan, verdict),
                                     "instances", (json_int_t)verdict->instances,
                                     "checked_instances", (json_int_t)verdict->instances,
                                     "checked_tasks", (json_int_t)verdict->tasks, "variables",
                                     describe_variables(plan, verdict, findings)));
    json_object_set_new(object, "findings", findings);
    add_advice(object, plan, verdict, schedule);
    json_object_set_new(object, "edits", describe_edits(plan, verdict, schedule));
    g_autofree char *reason =
        tc_verdict_outcome(verdict) == TC_OUTCOME_NOT_CHECKED ? tc_reason_unchecked(verdict) : NULL;
    if (reason)
        json_object_set_new(object, "reason", tc_json_text(reason));
    if (verdict->command)
        json_object_set_new(object, "command", tc_json_text(verdict->command));
    return object;
}

json_t *tc_json_evidence(const TcPlan *plan, const TcVerdict *verdict)
{
    json_t *findings = json_array(), *variables = describe_variables(plan, verdict, findings);
    return json_pack("{ss so sI sI so so}", "verdict", outcome_name(plan, verdict), "command",
                     tc_json_text(verdict->command), "checked_instances",
                     (json_int_t)verdict->instances, "checked_tasks", (json_int_t)verdict->tasks,
                     "variables", variables, "findings", findings);
}

json_t *tc_json_verdict_brief(const TcPlan *plan, const TcVerdict *verdict, const char *schedule)
{
    json_t *object = json_pack("{ss so so}", "verdict", outcome_name(plan, verdict), "command",
                               tc_json_text(verdict->command), "variables",
                               describe_variables(plan, verdict, NULL));
    add_advice(object, plan, verdict, schedule);
    return object;
}
