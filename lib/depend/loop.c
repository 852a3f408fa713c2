#include "lib/depend/loop.h"

#include "lib/depend/update.h"

#include <string.h>

enum { LONGEST_DETOUR = 8 };

typedef struct {
    const TcFunction *function;
    const TcOperation *task;
    gboolean is_fortran;
    TcSiteLoop *loop;
    GPtrArray *exits;
} Survey;

static const TcOperation *target_of(const TcFunction *function, const TcOperation *jump)
{
    return tc_operation_jumps(jump) ? tc_function_operation(function, jump->target) : NULL;
}

/* A compiler may route a `continue` through a jump that lies outside the loop. */
static gboolean leads_out(const Survey *survey, const TcOperation *at)
{
    for (int i = 0; at && i < LONGEST_DETOUR && !tc_site_loop_holds(survey->loop, at); i++) {
        if (at->step != TC_STEP_JUMP && !tc_operation_is(at, "nop"))
            return at->step != TC_STEP_TRAP;
        at = at->step == TC_STEP_JUMP ? target_of(survey->function, at) : at + 1;
    }
    return at && !tc_site_loop_holds(survey->loop, at);
}

static void find_exits(Survey *survey)
{
    const TcSiteLoop *loop = survey->loop;
    for (const TcOperation *at = loop->first; at <= loop->last; at++)
        if (at->step == TC_STEP_RETURN || leads_out(survey, target_of(survey->function, at)) ||
            (at == loop->last && at->step == TC_STEP_BRANCH))
            g_ptr_array_add(survey->exits, (gpointer)at);
}

/* The first of the instructions at the loop's end that every iteration runs. */
static const TcOperation *find_latch(const Survey *survey)
{
    const TcSiteLoop *loop = survey->loop;
    const TcOperation *latch = survey->task + 1;
    for (const TcOperation *at = loop->first; at < loop->last; at++) {
        const TcOperation *target = target_of(survey->function, at);
        if (target && tc_site_loop_holds(loop, target) && target != loop->first)
            latch = MAX(latch, MAX(target, at + 1));
    }
    return latch;
}

static gboolean same_place(const TcOperand *first, const TcOperand *second)
{
    return first && first->base == second->base && first->value == second->value &&
           first->index == TC_NO_REGISTER &&
           (first->base == TC_RBP || first->base == TC_RSP || first->base == TC_NO_REGISTER);
}

/* A bound such as `a < b ? a : b` has branches of its own, which are on the test's line. */
static const TcOperation *start_of_test(const Survey *survey, const TcOperation *exit)
{
    const TcFunction *function = survey->function;
    const TcOperation *start = tc_function_block_start(function, exit);
    guint line = tc_function_line(function, exit);
    while (start > survey->loop->first && tc_function_line(function, start - 1) == line &&
           tc_function_line(function, survey->task) != line)
        start--;
    return start;
}

static const TcOperation *exit_that_tests(const Survey *survey, const TcOperation *step)
{
    for (guint i = 0; i < survey->exits->len; i++) {
        const TcOperation *exit = survey->exits->pdata[i], *load = NULL, *first = NULL;
        guint loads = 0;
        for (const TcOperation *at = start_of_test(survey, exit); at < exit; at++) {
            if (at == step) {
                first = load;
                loads = 0;
            } else if (at->loads && same_place(at->memory, step->memory)) {
                load = at;
                loads++;
            }
        }
        load = loads ? load : first; /* `i--` is tested as it steps */
        if (load && loads <= 1 && tc_load_is_tested(survey->function, load, exit))
            return exit;
    }
    return NULL;
}

/* OpenMP counts with a whole number that nothing else sets, by a step that is not made from it. */
static gboolean can_count(const Survey *survey, const TcOperation *store, const TcUpdate *update)
{
    const TcFunction *function = survey->function;
    for (const TcOperation *at = survey->loop->first; at <= survey->loop->last; at++)
        if (at != store && at->stores && same_place(at->memory, store->memory))
            return FALSE;
    for (guint i = 0; i < update->step_loads->len; i++)
        if (same_place(
                tc_function_operation(function, g_array_index(update->step_loads, guint64, i))
                    ->memory,
                store->memory))
            return FALSE;
    return store->operands[1].kind != TC_REGISTER || store->operands[1].base < TC_XMM0;
}

static const TcOperation *exit_on_line(const Survey *survey, guint line)
{
    for (guint i = 0; i < survey->exits->len; i++)
        if (tc_function_line(survey->function, survey->exits->pdata[i]) == line)
            return survey->exits->pdata[i];
    return NULL;
}

/* A DO with a step counts its iterations elsewhere, but its code has the line of the DO. */
static gboolean try_index(const Survey *survey, const TcOperation *load)
{
    const TcFunction *function = survey->function;
    TcSiteLoop *loop = survey->loop;
    g_auto(TcUpdate) update = tc_update_from(function, load);
    if (update.how != TC_SUM)
        return FALSE;
    const TcOperation *store = tc_function_operation(
        function, g_array_index(update.covered, guint64, update.covered->len - 1));
    guint line = tc_function_line(function, store);
    if (tc_operation_sets_temporary(function, store) || !can_count(survey, store, &update))
        return FALSE;
    loop->test = survey->is_fortran && line < tc_function_line(function, survey->task)
                     ? exit_on_line(survey, line)
                     : exit_that_tests(survey, store);
    if (!loop->test) {
        loop->step = loop->step || !update.step ? loop->step : store; /* until a better is found */
        return FALSE;
    }
    loop->step = store;
    g_array_append_vals(loop->control, update.step_loads->data, update.step_loads->len);
    return TRUE;
}

/* The iterators of std::vector and std::string are pointers in a wrapper. */
static gboolean try_iterator(const Survey *survey, const TcOperation *call)
{
    const char *callee = call->callee;
    if (!callee || !strstr(callee, "__normal_iterator") || !survey->exits->len ||
        !(g_str_has_suffix(callee, "ppEv") || g_str_has_suffix(callee, "ppEi")))
        return FALSE;
    survey->loop->step = call;
    survey->loop->test = exit_on_line(survey, tc_function_line(survey->function, call));
    return TRUE;
}

static void describe(Survey *survey)
{
    TcSiteLoop *loop = survey->loop;
    find_exits(survey);
    for (const TcOperation *at = loop->last, *latch = find_latch(survey); at >= latch; at--)
        if ((at->loads && try_index(survey, at)) || try_iterator(survey, at))
            break;
    for (guint i = 0; i < survey->exits->len && !loop->early_exit; i++)
        if (survey->exits->pdata[i] != loop->test)
            loop->early_exit = survey->exits->pdata[i];
    const TcOperation *exit = loop->test ? loop->test : loop->early_exit;
    if (!exit || !loop->step)
        return;
    loop->after = exit == loop->last ? loop->last + 1 : target_of(survey->function, exit);
    for (const TcOperation *at = start_of_test(survey, exit); at < exit; at++)
        if (at < survey->task || at > loop->step)
            g_array_append_val(loop->control, at->address);
}

static void clear_loop(gpointer loop)
{
    g_array_unref(((TcSiteLoop *)loop)->control);
}

static int innermost_first(gconstpointer first, gconstpointer second)
{
    return (int)(((const TcSiteLoop *)second)->first - ((const TcSiteLoop *)first)->first);
}

GArray *tc_site_loops(const TcFunction *function, const TcOperation *task,
                      const TcOperation *site_begin, gboolean is_fortran)
{
    GArray *loops = g_array_new(FALSE, FALSE, sizeof(TcSiteLoop));
    g_array_set_clear_func(loops, clear_loop);
    g_autoptr(GHashTable) tops = g_hash_table_new(NULL, NULL);
    for (const TcOperation *at = function->operations + function->count - 1; at > task; at--) {
        TcSiteLoop loop = {.first = target_of(function, at), .last = at};
        if (!loop.first || loop.first > task ||
            (site_begin && tc_site_loop_holds(&loop, site_begin)) ||
            !g_hash_table_add(tops, (gpointer)loop.first))
            continue;
        g_autoptr(GPtrArray) exits = g_ptr_array_new();
        loop.control = g_array_new(FALSE, FALSE, sizeof(guint64));
        describe(&(Survey){function, task, is_fortran, &loop, exits});
        g_array_append_val(loops, loop);
    }
    g_array_sort(loops, innermost_first);
    return loops;
}

gboolean tc_site_loop_is_controlled_by(const TcSiteLoop *loop, const TcOperation *operation)
{
    for (guint i = 0; i < loop->control->len; i++)
        if (g_array_index(loop->control, guint64, i) == operation->address)
            return TRUE;
    return FALSE;
}

static gboolean names_index(const TcOperation *operation, const TcSiteLoop *loops, guint count)
{
    for (guint i = 0; i < count; i++)
        if (same_place(operation->memory, loops[i].step->memory))
            return TRUE;
    return FALSE;
}

/* `nest` is a loop and the `around` loops that hold it. Adds what sets it going to `control`. */
static gboolean is_whole_body(const TcFunction *function, const TcSiteLoop *nest, guint around,
                              GArray *control)
{
    const TcSiteLoop *inner = nest, *outer = nest + 1;
    for (const TcOperation *at = outer->first; at <= outer->last; at++) {
        gboolean is_between = !tc_site_loop_holds(inner, at),
                 starts_inner = at < inner->first && !tc_site_loop_is_controlled_by(outer, at);
        if (is_between &&
            (at->step == TC_STEP_CALL || (at->step == TC_STEP_BRANCH && at != outer->test)))
            return FALSE;
        if (is_between && at->stores && at != outer->step &&
            !tc_operation_sets_temporary(function, at) &&
            !(starts_inner && names_index(at, inner, 1)))
            return FALSE;
        if (!starts_inner && !tc_site_loop_is_controlled_by(inner, at))
            continue;
        if (at->step == TC_STEP_CALL || names_index(at, outer, around))
            return FALSE;
        g_array_append_val(control, at->address);
    }
    return TRUE;
}

gboolean tc_site_loops_collapse(const TcFunction *function, GArray *loops)
{
    const TcSiteLoop *nest = &g_array_index(loops, TcSiteLoop, 0);
    g_autoptr(GArray) control = g_array_new(FALSE, FALSE, sizeof(guint64));
    for (guint i = 0; i < loops->len; i++)
        if (!nest[i].test || nest[i].early_exit || !nest[i].step->memory ||
            !names_index(nest[i].step, &nest[i], 1))
            return FALSE;
    for (guint i = 0; i + 1 < loops->len; i++)
        if (!is_whole_body(function, &nest[i], loops->len - i - 1, control))
            return FALSE;
    g_array_append_vals(nest[loops->len - 1].control, control->data, control->len);
    return loops->len > 1;
}

const TcOperation *tc_site_loop_prelude(const TcFunction *function, const TcSiteLoop *loop,
                                        const TcOperation *task)
{
    guint own_line = tc_function_line(function, task),
          loop_line = loop->step ? tc_function_line(function, loop->step) : 0;
    for (const TcOperation *at = loop->first; at < task; at++) {
        if ((at->step != TC_STEP_CALL &&
             (!at->stores || tc_operation_sets_temporary(function, at))) ||
            tc_site_loop_is_controlled_by(loop, at))
            continue;
        guint line = tc_function_line(function, at);
        if (line != own_line && line != loop_line)
            return at;
    }
    return NULL;
}
