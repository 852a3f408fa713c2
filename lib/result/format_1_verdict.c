#include "lib/result/format_1_verdict.h"

#include "lib/store/format_1.h"

/* These three give nothing for what is absent or of another type. The object owns the text. */
static const char *text_of(GVariant *object, const char *member)
{
    const char *text = NULL;
    if (object && g_variant_is_of_type(object, G_VARIANT_TYPE_VARDICT))
        g_variant_lookup(object, member, "&s", &text);
    return text;
}

static guint64 number_of(GVariant *object, const char *member)
{
    guint64 number = 0;
    if (object && g_variant_is_of_type(object, G_VARIANT_TYPE_VARDICT))
        g_variant_lookup(object, member, "t", &number);
    return number;
}

static GPtrArray *items_of(GVariant *object, const char *member)
{
    GPtrArray *items = g_ptr_array_new_with_free_func((GDestroyNotify)g_variant_unref);
    g_autoptr(GVariantIter) list = NULL;
    if (object && g_variant_is_of_type(object, G_VARIANT_TYPE_VARDICT) &&
        g_variant_lookup(object, member, "av", &list))
        for (GVariant *item; g_variant_iter_next(list, "v", &item);)
            g_ptr_array_add(items, item);
    return items;
}

static guint index_of(const char *text, const char *const *choices)
{
    guint index = 0;
    while (choices[index + 1] && g_strcmp0(choices[index], text) != 0)
        index++;
    return index;
}

static TcAccess *access_from(GVariant *finding, const char *side)
{
    g_autoptr(GVariant) stored = g_variant_lookup_value(finding, side, NULL);
    g_autoptr(GPtrArray) stack = items_of(stored, "stack");
    TcAccess *access = tc_record_new(&tc_access_type);
    access->task = number_of(stored, "iteration");
    access->source = g_strdup(text_of(stored, "source"));
    TC_EACH (GVariant, frame, stack)
        g_ptr_array_add(access->stack,
                        tc_mention_new(text_of(frame, "function"), text_of(frame, "file"),
                                       (guint)number_of(frame, "line")));
    return access;
}

static TcClass class_of(const char *text)
{
    static const char *const names[] = {"private",   "lastprivate", "threadprivate",
                                        "reduction", "carried",     NULL};
    static const TcClass classes[] = {TC_CLASS_PRIVATE, TC_CLASS_LASTPRIVATE,
                                      TC_CLASS_THREADPRIVATE, TC_CLASS_REDUCTION, TC_CLASS_CARRIED};
    return classes[index_of(text, names)];
}

static TcVariableVerdict *variable_from(GVariant *stored, const GPtrArray *findings)
{
    static const char *const orders[] = {"read-after-write", "write-after-read",
                                         "write-after-write", NULL};
    TcVariableVerdict *variable = tc_record_new(&tc_variable_verdict_type);
    variable->name = g_strdup(text_of(stored, "name"));
    variable->class = class_of(text_of(stored, "class"));
    variable->stored_reason = g_strdup(text_of(stored, "reason"));
    variable->stored_operator = g_strdup(text_of(stored, "operator"));
    TC_EACH (GVariant, one, findings) {
        if (!variable->name || g_strcmp0(text_of(one, "variable"), variable->name) != 0)
            continue;
        TcFinding *finding = tc_record_new(&tc_finding_type);
        finding->order = index_of(text_of(one, "kind"), orders);
        finding->count = number_of(one, "count");
        g_ptr_array_add(finding->accesses, access_from(one, "first"));
        g_ptr_array_add(finding->accesses, access_from(one, "second"));
        g_ptr_array_add(variable->findings, finding);
    }
    return variable;
}

static const char *string_of(GVariant *item)
{
    return g_variant_is_of_type(item, G_VARIANT_TYPE_STRING) ? g_variant_get_string(item, NULL)
                                                             : "";
}

static char *clauses_from(GVariant *plan, const char *member)
{
    g_autoptr(GPtrArray) clauses = items_of(plan, member);
    g_autoptr(GVariant) list = g_variant_lookup_value(plan, member, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    TC_EACH (GVariant, clause, clauses)
        g_string_append_printf(text, " %s", string_of(clause));
    return list ? g_strdup(text->str) : NULL;
}

static void read_plan(TcVerdict *verdict, GVariant *plan)
{
    static const char *const forms[] = {"c", "", "fixed", "free", NULL};
    verdict->stored_clauses = clauses_from(plan, "clauses");
    verdict->stored_task_clauses = clauses_from(plan, "task_clauses");
    g_autoptr(GPtrArray) loops = items_of(plan, "loops");
    TC_EACH (GVariant, loop, loops)
        g_ptr_array_add(
            verdict->stored_loops,
            tc_mention_new(NULL, text_of(loop, "file"), (guint)number_of(loop, "before_line")));
    verdict->stored_dialect = index_of(text_of(plan, "form"), forms);
}

TcVerdict *tc_format_1_verdict(const char *json)
{
    g_autoptr(GVariant) stored = tc_format_1_parse(json);
    const char *outcome = text_of(stored, "verdict");
    if (!outcome)
        return NULL;
    TcVerdict *verdict = tc_verdict_new(text_of(stored, "name"), text_of(stored, "file"),
                                        (guint)number_of(stored, "line"));
    verdict->is_format_1 = TRUE;
    verdict->instances = number_of(stored, "checked_instances");
    verdict->tasks = number_of(stored, "checked_tasks");
    verdict->has_locks = g_str_equal(outcome, "needs-clauses");
    if (g_str_equal(outcome, "not-checked")) {
        verdict->doubt = TC_DOUBT_FORMAT_1;
        verdict->stored_cause = g_strdup(text_of(stored, "cause"));
        tc_mention_set(&verdict->doubted, text_of(stored, "reason"), NULL, 0);
    }
    g_autoptr(GPtrArray) variables = items_of(stored, "variables"),
                         findings = items_of(stored, "findings"),
                         changes = items_of(stored, "changes");
    TC_EACH (GVariant, variable, variables)
        g_ptr_array_add(verdict->variables, variable_from(variable, findings));
    TC_EACH (GVariant, change, changes)
        g_ptr_array_add(verdict->stored_changes, tc_mention_new(string_of(change), NULL, 0));
    g_autoptr(GVariant) plan = g_variant_lookup_value(stored, "plan", G_VARIANT_TYPE_VARDICT);
    if (plan)
        read_plan(verdict, plan);
    return verdict;
}
