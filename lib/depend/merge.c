#include "lib/depend/merge.h"

#include "lib/depend/verdict.h"

#include <string.h>

static gboolean holds(const json_t *list, const json_t *item)
{
    for (gsize i = 0; i < json_array_size(list); i++)
        if (json_equal(json_array_get(list, i), item))
            return TRUE;
    return FALSE;
}

static void add_missing(json_t *verdict, const json_t *other, const char *member)
{
    json_t *list = json_object_get(verdict, member), *item;
    gsize i;
    json_array_foreach (json_object_get(other, member), i, item)
        if (!holds(list, item))
            json_array_append(list, item);
}

/* The name of a variable that `verdict` gives a clause and `other` treats differently, or NULL. */
static const char *disputed(const json_t *verdict, const json_t *other)
{
    const json_t *variable, *rival;
    gsize i, k;
    json_array_foreach (json_object_get(verdict, "variables"), i, variable) {
        const json_t *name = json_object_get(variable, "name");
        if (holds(json_object_get(other, "shared"), name))
            return json_string_value(name);
        json_array_foreach (json_object_get(other, "variables"), k, rival)
            if (json_equal(json_object_get(rival, "name"), name) && !json_equal(rival, variable))
                return json_string_value(name);
    }
    return NULL;
}

/* "private(a, b)" is "private(a)" and "private(b)". */
static json_t *split_clauses(const json_t *clauses)
{
    json_t *single = json_array(), *clause;
    gsize i;
    json_array_foreach (clauses, i, clause) {
        g_auto(GStrv) parts = g_regex_split_simple("^([^:]*:(?!-?\\d)|[^(]*\\()|, |\\)$",
                                                   json_string_value(clause), 0, 0);
        for (guint k = 2; k < g_strv_length(parts); k++)
            if (parts[k][0])
                json_array_append_new(single, json_sprintf("%s%s)", parts[1], parts[k]));
    }
    return single;
}

static void add_clauses(json_t *plan, const json_t *other, const char *member)
{
    g_autoptr(json_t) known = split_clauses(json_object_get(plan, member)),
                      added = split_clauses(json_object_get(other, member));
    json_t *clauses = json_object_get(plan, member), *clause;
    gsize i;
    json_array_foreach (added, i, clause) {
        if (holds(known, clause))
            continue;
        json_array_append(clauses, clause);
    }
}

static gboolean have_same_shape(const json_t *plan, const json_t *other)
{
    return json_equal(json_object_get(plan, "loops"), json_object_get(other, "loops")) &&
           !json_object_get(plan, "task_clauses") == !json_object_get(other, "task_clauses");
}

/* A variable that only one of them copies in would be in two clauses. */
static gboolean differ_in_copying(const json_t *plan, const json_t *other)
{
    g_autoptr(json_t) first = split_clauses(json_object_get(plan, "clauses")),
                      second = split_clauses(json_object_get(other, "clauses"));
    const json_t *clause;
    gsize i;
    json_array_foreach (first, i, clause) {
        g_autoptr(json_t) copying = json_sprintf("first%s", json_string_value(clause));
        if (holds(second, copying))
            return TRUE;
    }
    return FALSE;
}

static void add_findings(json_t *verdict, const json_t *other)
{
    json_t *plan = json_object_get(verdict, "plan");
    const json_t *other_plan = json_object_get(other, "plan");
    const char *name =
        disputed(verdict, other) ? disputed(verdict, other) : disputed(other, verdict);
    if (name || (plan && other_plan &&
                 (!have_same_shape(plan, other_plan) || differ_in_copying(plan, other_plan) ||
                  differ_in_copying(other_plan, plan)))) {
        g_autofree char *reason = g_strdup_printf("its checks call for different clauses%s%s",
                                                  name ? " for " : "", name ? name : "");
        tc_verdict_withhold(verdict, "site-not-checked", reason);
        json_object_set_new(verdict, "is_disputed", json_true());
        return;
    }
    if (plan && other_plan) {
        add_clauses(plan, other_plan, "clauses");
        add_clauses(plan, other_plan, "task_clauses");
    } else if (json_array_size(json_object_get(other, "variables"))) {
        json_object_del(verdict, "plan");
    }
    static const char *const lists[] = {"variables", "shared", "changes", "edits"};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        add_missing(verdict, other, lists[i]);
    if (tc_verdict_is(verdict, "independent") &&
        (tc_verdict_is(other, "needs-clauses") ||
         json_array_size(json_object_get(other, "variables"))))
        json_object_set_new(verdict, "verdict", json_string("needs-clauses"));
}

static guint weight(const json_t *verdict, gboolean trusts_one)
{
    return tc_verdict_is(verdict, "dependent") ? 3
           : json_object_get(verdict, "is_disputed")
               ? 2
               : tc_verdict_is(verdict, "not-checked") != trusts_one;
}

static void add(json_t *verdict, json_t *other, gboolean trusts_one)
{
    g_autoptr(json_t) lesser = json_deep_copy(other);
    if (weight(other, trusts_one) > weight(verdict, trusts_one)) {
        g_autoptr(json_t) greater = g_steal_pointer(&lesser);
        lesser = json_copy(verdict);
        json_object_clear(verdict);
        json_object_update(verdict, greater);
    }
    if (weight(verdict, trusts_one) < 2)
        add_findings(verdict, lesser);
}

void tc_verdict_add_copy(json_t *verdict, json_t *other)
{
    static const char *const counts[] = {"checked_instances", "checked_tasks"};
    for (gsize i = 0; i < G_N_ELEMENTS(counts); i++) {
        json_int_t sum = (json_int_t)tc_json_count(verdict, counts[i]) +
                         (json_int_t)tc_json_count(other, counts[i]);
        json_object_set_new(verdict, counts[i], json_integer(sum));
        json_object_set_new(other, counts[i], json_integer(sum));
    }
    add(verdict, other, FALSE);
}

void tc_verdict_add_check(json_t *verdict, json_t *other)
{
    add(verdict, other, TRUE);
}
