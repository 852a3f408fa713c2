#include "lib/plan/plan.h"

#include "lib/plan/choices.h"

#include <math.h>

static void free_site(gpointer site)
{
    g_free(((TcPlannedSite *)site)->schedule);
    g_free(((TcPlannedSite *)site)->condition);
    g_ptr_array_unref(((TcPlannedSite *)site)->made_atomic);
    g_ptr_array_unref(((TcPlannedSite *)site)->simd_loops);
    g_ptr_array_unref(((TcPlannedSite *)site)->copied_in);
    g_free(site);
}

TcPlan *tc_plan_new(const TcCheck *check)
{
    g_autoptr(TcMachine) machine = tc_machine_built_in();
    TcPlan *plan = g_new(TcPlan, 1);
    *plan = (TcPlan){check,
                     g_ptr_array_new_with_free_func(free_site),
                     g_hash_table_new(NULL, NULL),
                     g_hash_table_new(g_str_hash, g_str_equal),
                     g_ptr_array_new(),
                     FALSE,
                     0,
                     NAN,
                     NAN,
                     NAN};
    TC_EACH (const TcVerdict, verdict, check->verdicts) {
        TcPlannedSite *site = g_new(TcPlannedSite, 1);
        *site = (TcPlannedSite){.verdict = verdict,
                                .share = NAN,
                                .speedup = NAN,
                                .made_atomic = g_ptr_array_new(),
                                .simd_loops = g_ptr_array_new(),
                                .copied_in = g_ptr_array_new()};
        tc_choose_untimed(site, machine);
        site->decision = tc_verdict_outcome(verdict) >= TC_OUTCOME_NOT_CHECKED ? TC_LEFT_FOR_VERDICT
                         : verdict->is_format_1                                ? TC_LEFT_FOR_FORMAT
                         : verdict->obstacle || !verdict->loops->len ? TC_LEFT_FOR_OBSTACLE
                                                                     : TC_THREADED;
        g_ptr_array_add(plan->sites, site);
        g_hash_table_insert(plan->by_verdict, (gpointer)verdict, site);
    }
    return plan;
}

void tc_plan_free(TcPlan *plan)
{
    g_ptr_array_unref(plan->sites);
    g_hash_table_unref(plan->by_verdict);
    g_hash_table_unref(plan->threadprivate);
    g_ptr_array_unref(plan->array_edits);
    g_free(plan);
}

TcPlannedSite *tc_plan_site(const TcPlan *plan, const TcVerdict *verdict)
{
    return g_hash_table_lookup(plan->by_verdict, verdict);
}

gboolean tc_plan_is_threadprivate(const TcPlan *plan, const TcVariableVerdict *variable)
{
    return variable->is_thread_local ||
           (variable->key && g_hash_table_contains(plan->threadprivate, variable->key));
}

TcClass tc_plan_class(const TcPlan *plan, const TcVerdict *verdict,
                      const TcVariableVerdict *variable)
{
    return g_ptr_array_find(tc_plan_site(plan, verdict)->made_atomic, variable, NULL)
               ? TC_CLASS_ATOMIC
               : variable->class;
}

/* What the sites that are threaded so far ask of each static variable. */
typedef struct {
    GHashTable *needs_own, *needs_shared; /* from a key to the first site that does */
    GHashTable *taken;
    TcVerdictIndex *index;
} Demands;

static gboolean needs_own(const TcVariableVerdict *variable)
{
    return variable->class == TC_CLASS_THREADPRIVATE && !variable->is_thread_local && variable->key;
}

static gboolean needs_shared(const TcVerdict *verdict, const TcVariableVerdict *variable)
{
    return variable->key &&
           (!tc_variable_can_be_threadprivate(variable) || verdict->task_blocks->len ||
            (variable->copies_in && !variable->spelling));
}

static gboolean clashes(const Demands *demands, TcPlannedSite *site)
{
    TC_EACH (const TcVariableVerdict, variable, site->verdict->variables) {
        site->other = needs_own(variable)
                          ? g_hash_table_lookup(demands->needs_shared, variable->key)
                      : needs_shared(site->verdict, variable)
                          ? g_hash_table_lookup(demands->needs_own, variable->key)
                          : NULL;
        site->clash = variable;
        if (site->other)
            return TRUE;
    }
    return FALSE;
}

static gboolean is_inside_taken(const TcPlan *plan, const Demands *demands, TcPlannedSite *site)
{
    TC_EACH (const TcMention, outer, site->verdict->inside) {
        site->other = tc_plan_site(
            plan, tc_verdict_index_find(demands->index, outer->name, outer->file, outer->line));
        if (site->other && g_hash_table_contains(demands->taken, site->other))
            return TRUE;
    }
    return FALSE;
}

static void take(Demands *demands, TcPlannedSite *site)
{
    g_hash_table_add(demands->taken, site);
    TC_EACH (const TcVariableVerdict, variable, site->verdict->variables)
        if (needs_own(variable) || needs_shared(site->verdict, variable))
            g_hash_table_insert(needs_own(variable) ? demands->needs_own : demands->needs_shared,
                                variable->key, site);
}

static void count_users(TcPlan *plan, const Demands *demands, const TcVerdict *verdict)
{
    g_autoptr(GHashTable) counted = g_hash_table_new(g_str_hash, g_str_equal);
    TC_EACH (const TcVariableVerdict, variable, verdict->variables)
        if (variable->key && g_hash_table_contains(demands->needs_own, variable->key) &&
            g_hash_table_add(counted, variable->key))
            g_hash_table_insert(
                plan->threadprivate, variable->key,
                GUINT_TO_POINTER(
                    GPOINTER_TO_UINT(g_hash_table_lookup(plan->threadprivate, variable->key)) + 1));
}

static void settle_arrays(TcPlan *plan)
{
    TC_EACH (const TcLargeArray, array, plan->check->large_arrays) {
        gboolean is_own = FALSE;
        TC_EACH (const TcPlannedSite, site, plan->sites)
            TC_EACH (const TcMention, own, site->verdict->own_arrays)
                is_own |= !site->decision && own->line == array->declared.line &&
                          g_strcmp0(own->name, array->declared.name) == 0 &&
                          g_strcmp0(own->file, array->declared.file) == 0;
        g_ptr_array_extend(plan->array_edits, is_own ? array->to_heap : array->to_keep_static, NULL,
                           NULL);
    }
}

static int outermost_and_longest_first(gconstpointer first, gconstpointer second)
{
    const TcPlannedSite *a = *(const TcPlannedSite *const *)first,
                        *b = *(const TcPlannedSite *const *)second;
    int depth = (int)a->verdict->inside->len - (int)b->verdict->inside->len;
    return depth ? depth : (a->share < b->share) - (a->share > b->share);
}

void tc_plan_settle(TcPlan *plan, gboolean one_level)
{
    g_autoptr(GHashTable) own = g_hash_table_new(g_str_hash, g_str_equal),
                          shared = g_hash_table_new(g_str_hash, g_str_equal),
                          taken = g_hash_table_new(NULL, NULL);
    g_autoptr(TcVerdictIndex) index = tc_verdict_index_new(plan->check);
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    Demands demands = {own, shared, taken, index};
    g_ptr_array_extend(order, plan->sites, NULL, NULL);
    g_ptr_array_sort(order, outermost_and_longest_first);
    TC_EACH (TcPlannedSite, site, order) {
        if (site->decision)
            continue;
        site->decision = one_level && is_inside_taken(plan, &demands, site) ? TC_LEFT_INSIDE
                         : clashes(&demands, site)                          ? TC_LEFT_FOR_CLASH
                                                                            : TC_THREADED;
        if (!site->decision)
            take(&demands, site);
    }
    TC_EACH (const TcPlannedSite, site, plan->sites)
        if (!site->decision)
            count_users(plan, &demands, site->verdict);
    TC_EACH (TcPlannedSite, site, plan->sites) /* the lanes of a thread would share it */
        TC_EACH (const TcVariableVerdict, variable, site->verdict->variables)
            site->adds_simd &= !variable->is_written || !tc_plan_is_threadprivate(plan, variable);
    settle_arrays(plan);
}
