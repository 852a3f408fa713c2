#include "lib/plan/hot_loops.h"

#include "lib/base/each.h"
#include "lib/source/loop_advice.h"
#include "lib/survey/totals.h"

/* The nests that take the rest are not worth examining. */
static const double enough_of_the_time = 0.995;

typedef struct {
    TcProgram *program; /* NULL to go by the stored code */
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

static char *unique_name(Gathering *gathering, const char *wanted)
{
    char *name = g_strdup(wanted);
    for (guint copy = 2; !g_hash_table_add(gathering->names, g_strdup(name)); copy++) {
        g_free(name);
        name = g_strdup_printf("%s_%u", wanted, copy);
    }
    return name;
}

/* Each instance of a template, and each unit that includes a header, has the loop again. */
static TcHotLoop *intern(Gathering *gathering, const char *place, const char *name, TcHotLoop fresh)
{
    TcHotLoop *loop = g_hash_table_lookup(gathering->by_place, place);
    if (loop)
        return loop;
    loop = g_memdup2(&fresh, sizeof fresh);
    loop->name = unique_name(gathering, name);
    loop->inner = g_ptr_array_new();
    g_ptr_array_add(gathering->loops, loop);
    g_hash_table_insert(gathering->by_place, g_strdup(place), loop);
    return loop;
}

static TcHotLoop *loop_at(Gathering *gathering, const TcRoutine *routine, const TcNode *node)
{
    g_autofree char *place = g_strdup_printf("%u %s", node->extent.start, node->extent.text->path),
                    *name = tc_site_name(routine->name, tc_extent_first_line(node->extent));
    return intern(gathering, place, name, (TcHotLoop){.routine = routine, .node = node});
}

static TcHotLoop *stored_loop(Gathering *gathering, const TcSampledCode *code)
{
    g_autofree char *place =
                        g_strdup_printf("%u %d %s", code->line,
                                        code->traits.nature == TC_NATURE_ALGORITHM, code->file),
                    *name = tc_site_name(code->id.routine ? code->id.routine : code->function,
                                         code->line);
    return intern(gathering, place, name, (TcHotLoop){.code = code});
}

static gboolean find_in(const TcUnit *unit, const char *path, TcHotLoop *loop)
{
    const TcSampledCode *code = loop->code;
    TC_EACH (const TcRoutine, routine, unit->routines) {
        if (g_strcmp0(routine->name, code->id.routine) != 0)
            continue;
        TC_NODE_EACH (node, routine->body) {
            if (node->loop && node->loop->ordinal == code->id.ordinal && node->extent.text &&
                g_str_equal(node->extent.text->path, path) &&
                tc_extent_first_line(node->extent) <= code->line &&
                code->line <= tc_extent_last_line(node->extent)) {
                loop->routine = routine;
                loop->node = node;
                return TRUE;
            }
        }
    }
    return FALSE;
}

static gboolean locate(TcHotLoop *loop, TcProgram *program, const char *path)
{
    if (!tc_program_unit(program, path))
        tc_program_parse_mentioning(program, loop->code->id.routine);
    TC_EACH (const TcUnit, unit, tc_program_units(program))
        if (find_in(unit, path, loop))
            return TRUE;
    return FALSE;
}

gboolean tc_hot_loop_locate(TcHotLoop *loop, TcProgram *program)
{
    return loop->code->id.file && loop->code->id.routine &&
           locate(loop, program, loop->code->id.file);
}

static TcHotLoop *source_loop(Gathering *gathering, const TcSampledCode *code)
{
    if (!code->id.file || !code->id.routine)
        return NULL;
    g_autofree char *path = gathering->find(gathering->data, code->id.file);
    TcHotLoop found = {.code = code};
    return locate(&found, gathering->program, path) ? loop_at(gathering, found.routine, found.node)
                                                    : NULL;
}

static TcHotLoop *loop_of(Gathering *gathering, const TcSampledCode *code)
{
    gpointer loop;
    if (!code || !code->is_loop || !code->file)
        return NULL;
    if (!g_hash_table_lookup_extended(gathering->by_code, code, NULL, &loop)) {
        loop = gathering->program ? source_loop(gathering, code) : stored_loop(gathering, code);
        g_hash_table_insert(gathering->by_code, (gpointer)code, loop);
    }
    return loop;
}

/* The optimiser may have unrolled or exchanged the loops around it, so those come from the source.
 */
static TcHotLoop *loop_around(Gathering *gathering, const TcHotLoop *loop)
{
    if (!gathering->program)
        return loop_of(gathering, loop->code->around);
    const TcNode *around = tc_loop_around(loop->node);
    return around ? loop_at(gathering, loop->routine, around) : NULL;
}

static void enter(Gathering *gathering, GPtrArray *open, TcHotLoop *loop, double seconds)
{
    if (g_ptr_array_find(open, loop, NULL))
        return;
    TcHotLoop *outer = loop_around(gathering, loop);
    if (outer)
        enter(gathering, open, outer, seconds);
    else if (open->len)
        outer = open->pdata[open->len - 1];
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

static void free_nest(gpointer data)
{
    TcNest *nest = data;
    g_ptr_array_unref(nest->loops);
    g_free(nest);
}

static GPtrArray *gather(Gathering gathering, const TcSamples *samples, GPtrArray **nests)
{
    g_autoptr(GHashTable) by_place = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          by_code = g_hash_table_new(NULL, NULL);
    gathering.loops = g_ptr_array_new_with_free_func(free_loop);
    gathering.by_place = by_place;
    gathering.by_code = by_code;
    gathering.names = names;
    *nests = g_ptr_array_new_with_free_func(free_nest);
    g_autoptr(TcSamples) merged = tc_samples_merged(samples, NULL, NULL);
    for (guint i = 0; i < merged->nodes->len; i++) {
        if (tc_call_node(merged, i)->self <= 0)
            continue;
        TcNest nest = {g_ptr_array_new(), tc_call_node(merged, i)->self};
        add_stack(&gathering, merged, i, nest.loops, nest.seconds);
        g_ptr_array_add(*nests, g_memdup2(&nest, sizeof nest));
    }
    g_ptr_array_sort(gathering.loops, longest_first);
    return gathering.loops;
}

GPtrArray *tc_hot_loops(const TcSamples *samples, TcProgram *program, TcPathFinder *find,
                        gconstpointer data)
{
    g_autoptr(GPtrArray) nests = NULL;
    GPtrArray *loops =
        gather((Gathering){.program = program, .find = find, .data = data}, samples, &nests);
    drop_slight(loops, samples->seconds);
    return loops;
}

GPtrArray *tc_sampled_loops(const TcSamples *samples, GPtrArray **nests)
{
    return gather((Gathering){0}, samples, nests);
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
