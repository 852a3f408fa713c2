#include "lib/plan/hot_loops.h"

#include "lib/base/each.h"
#include "lib/survey/totals.h"

#include <string.h>

enum { LONGEST_ROUTINE_NAME = 20 };

/* The nests that take the rest are not worth examining. */
static const double enough_of_the_time = 0.995;

typedef struct {
    TcProgram *program;
    TcPathFinder *find;
    gconstpointer data;
    GPtrArray *loops;
    GHashTable *by_place, *by_code, *names;
} Gathering;

static void free_loop(gpointer data)
{
    TcHotLoop *loop = data;
    g_free(loop->name);
    g_ptr_array_unref(loop->inner);
    g_free(loop);
}

static char *name_for(Gathering *gathering, const TcRoutine *routine, const TcNode *node)
{
    g_autofree char *stem = g_strcanon(g_strndup(routine->name, LONGEST_ROUTINE_NAME),
                                       G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    guint line = tc_extent_first_line(node->extent);
    char *name = g_strdup_printf("%s_%u", stem, line);
    for (guint copy = 2; !g_hash_table_add(gathering->names, g_strdup(name)); copy++) {
        g_free(name);
        name = g_strdup_printf("%s_%u_%u", stem, line, copy);
    }
    return name;
}

/* Each instance of a template, and each unit that includes a header, has the loop again. */
static TcHotLoop *loop_at(Gathering *gathering, const TcRoutine *routine, const TcNode *node)
{
    g_autofree char *place = g_strdup_printf("%u %s", node->extent.start, node->extent.text->path);
    TcHotLoop *loop = g_hash_table_lookup(gathering->by_place, place);
    if (loop)
        return loop;
    loop = g_new(TcHotLoop, 1);
    *loop =
        (TcHotLoop){name_for(gathering, routine, node), routine, node, .inner = g_ptr_array_new()};
    g_ptr_array_add(gathering->loops, loop);
    g_hash_table_insert(gathering->by_place, g_steal_pointer(&place), loop);
    return loop;
}

static TcHotLoop *find_in(Gathering *gathering, const TcUnit *unit, const TcSampledCode *code,
                          const char *path)
{
    TC_EACH (const TcRoutine, routine, unit->routines) {
        if (g_strcmp0(routine->name, code->id.routine) != 0)
            continue;
        TC_NODE_EACH (node, routine->body)
            if (node->loop && node->loop->ordinal == code->id.ordinal && node->extent.text &&
                g_str_equal(node->extent.text->path, path) &&
                tc_extent_first_line(node->extent) <= code->line &&
                code->line <= tc_extent_last_line(node->extent))
                return loop_at(gathering, routine, node);
    }
    return NULL;
}

static TcHotLoop *loop_of(Gathering *gathering, const TcSampledCode *code)
{
    gpointer known;
    if (!code || !code->is_loop || !code->id.file || !code->id.routine)
        return NULL;
    if (g_hash_table_lookup_extended(gathering->by_code, code, NULL, &known))
        return known;
    g_autofree char *path = gathering->find(gathering->data, code->id.file);
    if (!tc_program_unit(gathering->program, path))
        tc_program_parse_mentioning(gathering->program, code->id.routine);
    TcHotLoop *loop = NULL;
    TC_EACH (const TcUnit, unit, tc_program_units(gathering->program))
        loop = loop ? loop : find_in(gathering, unit, code, path);
    g_hash_table_insert(gathering->by_code, (gpointer)code, loop);
    return loop;
}

/* The optimiser may have unrolled or exchanged the loops around it, so those come from the source.
 */
static void enter(Gathering *gathering, GPtrArray *open, TcHotLoop *loop, double seconds)
{
    if (g_ptr_array_find(open, loop, NULL))
        return;
    const TcNode *around = loop->node->parent;
    while (around && (around->kind != TC_LOOP || !around->extent.text))
        around = around->parent;
    if (around)
        enter(gathering, open, loop_at(gathering, loop->routine, around), seconds);
    TcHotLoop *outer = around      ? loop_at(gathering, loop->routine, around)
                       : open->len ? open->pdata[open->len - 1]
                                   : NULL;
    if (!outer)
        loop->outermost_seconds += seconds;
    else if (outer != loop && !g_ptr_array_find(outer->inner, loop, NULL))
        g_ptr_array_add(outer->inner, loop);
    loop->seconds += seconds;
    g_ptr_array_add(open, loop);
}

static void add_stack(Gathering *gathering, const TcSamples *samples, guint index, GPtrArray *open,
                      double seconds)
{
    const TcCallNode *node = tc_call_node(samples, index);
    if (node->parent != index)
        add_stack(gathering, samples, node->parent, open, seconds);
    TcHotLoop *loop = loop_of(gathering, node->code);
    if (loop)
        enter(gathering, open, loop, seconds);
}

static int longest_first(gconstpointer first, gconstpointer second)
{
    double a = (*(const TcHotLoop *const *)first)->seconds,
           b = (*(const TcHotLoop *const *)second)->seconds;
    return (a < b) - (a > b);
}

/* A loop's time is in each loop around it too, so only the innermost are added up. */
static void drop_slight(GPtrArray *loops, double seconds)
{
    for (double spared = (1 - enough_of_the_time) * seconds; loops->len;) {
        TcHotLoop *last = loops->pdata[loops->len - 1];
        double own = last->seconds;
        TC_EACH (const TcHotLoop, outer, loops)
            if (outer->seconds == last->seconds && g_ptr_array_find(outer->inner, last, NULL))
                own = 0;
        if (last->seconds > (1 - enough_of_the_time) * seconds || (spared -= own) < 0)
            return;
        TC_EACH (TcHotLoop, outer, loops)
            g_ptr_array_remove(outer->inner, last);
        g_ptr_array_set_size(loops, (int)loops->len - 1);
    }
}

GPtrArray *tc_hot_loops(const TcSamples *samples, TcProgram *program, TcPathFinder *find,
                        gconstpointer data)
{
    g_autoptr(GHashTable) by_place = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          by_code = g_hash_table_new(NULL, NULL);
    Gathering gathering = {program,  find,    data, g_ptr_array_new_with_free_func(free_loop),
                           by_place, by_code, names};
    g_autoptr(TcSamples) merged = tc_samples_merged(samples, NULL, NULL);
    for (guint i = 0; i < merged->nodes->len; i++) {
        g_autoptr(GPtrArray) open = g_ptr_array_new();
        if (tc_call_node(merged, i)->self > 0)
            add_stack(&gathering, merged, i, open, tc_call_node(merged, i)->self);
    }
    g_ptr_array_sort(gathering.loops, longest_first);
    drop_slight(gathering.loops, samples->seconds);
    return gathering.loops;
}

static gboolean holds(const TcHotLoop *outer, const TcHotLoop *inner, GHashTable *seen)
{
    TC_EACH (TcHotLoop, next, outer->inner)
        if (next == inner || (g_hash_table_add(seen, next) && holds(next, inner, seen)))
            return TRUE;
    return FALSE;
}

gboolean tc_hot_loop_holds(const TcHotLoop *outer, const TcHotLoop *inner)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return holds(outer, inner, seen);
}
