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

static const TcOperation *exit_that_tests(const Survey *survey, const TcOperand *place)
{
    for (guint i = 0; i < survey->exits->len; i++) {
        const TcOperation *exit = survey->exits->pdata[i];
        for (const TcOperation *at = tc_function_block_start(survey->function, exit); at < exit;
             at++)
            if (at->loads && same_place(at->memory, place) &&
                tc_load_is_tested(survey->function, at, exit))
                return exit;
    }
    return NULL;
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
    gboolean is_temporary =
        store->memory->base == TC_RBP && !tc_function_variable_at(function, store->memory->value);
    if (is_temporary)
        return FALSE;
    loop->test = survey->is_fortran && line < tc_function_line(function, survey->task)
                     ? exit_on_line(survey, line)
                     : exit_that_tests(survey, store->memory);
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
    for (const TcOperation *at = tc_function_block_start(survey->function, exit); at < exit; at++)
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

const TcOperation *tc_site_loop_prelude(const TcFunction *function, const TcSiteLoop *loop,
                                        const TcOperation *task)
{
    guint own_line = tc_function_line(function, task),
          loop_line = loop->step ? tc_function_line(function, loop->step) : 0;
    for (const TcOperation *at = loop->first; at < task; at++) {
        gboolean sets_temporary = at->stores && at->memory->base == TC_RBP &&
                                  !tc_function_variable_at(function, at->memory->value);
        if ((at->step != TC_STEP_CALL && (!at->stores || sets_temporary)) ||
            tc_site_loop_is_controlled_by(loop, at))
            continue;
        guint line = tc_function_line(function, at);
        if (line != own_line && line != loop_line)
            return at;
    }
    return NULL;
}
