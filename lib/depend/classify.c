#include "lib/depend/classify.h"

#include "lib/depend/reach.h"
#include "lib/depend/roles.h"
#include "lib/source/declarations.h"

#define THREADCAST_TYPES_ONLY
#include "annotate/advisor-annotate.h"

#include <string.h>

/* No release of gfortran makes a smaller array static unasked. */
enum { LARGEST_STACK_ARRAY = 32768 };

typedef struct {
    const TcOutline *outline;
    gboolean as_tasks;
} Case;

G_GNUC_PRINTF(2, 3) static TcClass carry(TcStorage *storage, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_free(storage->reason);
    storage->reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return storage->class = TC_CLASS_CARRIED;
}

static TcClass carry_flow(TcStorage *storage)
{
    for (guint i = 0; i < storage->conflicts->len; i++)
        if (((const TcConflict *)storage->conflicts->pdata[i])->order == CHECK_READ_AFTER_WRITE)
            return carry(storage, storage->use & CHECK_OWN_READ
                                      ? "the site's own code reads what a task wrote"
                                      : "a task reads what an earlier one wrote");
    return carry(storage, "a task overwrites what an earlier one reads");
}

/* Why a clause on the directive would not do, or NULL. */
static char *why_out_of_reach(Case site, const TcStorage *storage)
{
    char *why = tc_why_no_clause(site.outline, storage);
    const TcFunction *callee = why ? NULL : tc_named_by_callee(site.outline, storage);
    if (callee) {
        g_auto(TcLocation) where = tc_binary_locate(callee->binary, callee->entry);
        return g_strdup_printf("a clause would not reach %s, which uses it by name",
                               where.function ? where.function : "a routine");
    }
    return why || tc_is_named_by_site(site.outline, storage)
               ? why
               : g_strdup("the site does not use it by name, so a clause would not reach it");
}

static gboolean is_local_to_task(Case site, const TcStorage *storage)
{
    const TcVariable *variable = storage->occupant.variable;
    const TcOutline *outline = site.outline;
    if (!variable || variable->base == TC_IN_MODULE || variable != storage->occupant.underlying ||
        storage->region->kind == CHECK_OUTER_FRAME || storage->use & CHECK_OWN_READ)
        return FALSE;
    if (storage->region->kind == CHECK_HOME_FRAME && !site.as_tasks)
        return tc_outline_body_declares(outline, variable) ||
               tc_is_range_variable(outline, storage);
    for (guint i = 0; i < outline->site->marks->len; i++) {
        const TcMark *mark = &g_array_index(outline->site->marks, TcMark, i);
        if (tc_mark_is_task(mark) && (tc_variable_is_in_scope(variable, mark->code.address) ||
                                      tc_variable_is_in_scope(variable, mark->anchor.address)))
            return FALSE;
    }
    return !(storage->use & CHECK_OWN_WROTE);
}

static gboolean is_static_by_size(const TcStorage *storage)
{
    const TcVariable *variable = storage->occupant.underlying;
    return variable && variable->is_fortran && variable->base == TC_IN_MODULE && variable->owner &&
           !variable->common && variable->size > LARGEST_STACK_ARRAY &&
           !storage->occupant.is_ambiguous &&
           !tc_source_may_save(variable->file, variable->line, variable->name);
}

/* Whether its routine runs inside the tasks, and not around them. */
static gboolean belongs_to_callee(Case site, const TcStorage *storage)
{
    for (guint i = 0; i < storage->chains->len; i++) {
        const TcCallChain *link = storage->chains->pdata[i];
        for (; link && tc_code_function(link->code) != site.outline->home; link = link->caller) {
            const TcFunction *function = tc_code_function(link->code);
            if (function && function->entry == storage->occupant.underlying->owner)
                return TRUE;
        }
    }
    return FALSE;
}

static TcClass as_declared(Case site, TcStorage *storage)
{
    g_autofree char *why = why_out_of_reach(site, storage);
    storage->how = why ? TC_TANGLED : tc_any_update_of(storage, &storage->step);
    if (storage->hint == threadcast_reduction_uses)
        return TC_CLASS_REDUCTION;
    storage->step = storage->how == TC_SUM && !(storage->use & CHECK_SKIPPED) && !site.as_tasks
                        ? storage->step
                        : 0;
    return TC_CLASS_PRIVATE;
}

static TcClass as_index(Case site, TcStorage *storage, const TcSiteLoop *loop)
{
    if (!tc_outline_holds(site.outline, loop->step))
        return TC_CLASS_SHARED; /* of a loop around the one that is threaded */
    g_autofree char *why = why_out_of_reach(site, storage);
    if (why)
        return carry(storage, "it is the loop's index, but %s", why);
    storage->needs_copy = site.as_tasks;
    if (site.as_tasks)
        return TC_CLASS_INDEX;
    TcClass class =
        tc_liveness_after(site.outline, storage) == TC_LIVE ? TC_CLASS_LASTPRIVATE : TC_CLASS_INDEX;
    /* One directive serves all the site's loops. */
    for (guint i = 0; site.outline->innermost->len > 1 && i < site.outline->innermost->len; i++) {
        const TcSiteLoop *other = tc_outline_loop(site.outline, i);
        TcLoopRole role = tc_role_in_loop(site.outline, storage, other);
        if (role == TC_LOOP_INPUT || (role != TC_LOOP_INDEX && class == TC_CLASS_LASTPRIVATE))
            return carry(storage, "it is the index of only some of the site's loops, and its value "
                                  "is used beyond them; give each loop a site");
        class = role == TC_LOOP_SCRATCH ? TC_CLASS_PRIVATE : class;
    }
    return class;
}

static TcClass as_reduction(Case site, TcStorage *storage)
{
    const guint own = CHECK_OWN_READ | CHECK_OWN_WROTE | CHECK_OWN_SAW;
    storage->how = storage->use & own ? TC_TANGLED : tc_reduction_of(storage);
    if (storage->how == TC_TANGLED)
        return carry_flow(storage);
    g_autofree char *why = why_out_of_reach(site, storage);
    const TcVariable *variable = storage->occupant.variable;
    if (!why && variable && variable->element != TC_TYPE_NUMBER &&
        variable->element != TC_TYPE_LOGICAL)
        why = g_strdup("OpenMP reduces only numbers and arrays of them");
    if (!why && site.outline->has_tasks_in_callees && site.as_tasks)
        why = g_strdup("the tasks begin in another routine");
    if (why)
        return carry(storage,
                     "it is only updated as a reduction is, but %s; use a local variable or array, "
                     "or make each update atomic",
                     why);
    return TC_CLASS_REDUCTION;
}

static gboolean can_be_copied_in(Case site, const TcStorage *storage)
{
    return tc_variable_is_in_scope(storage->occupant.variable, site.outline->task->address);
}

static TcClass as_threadprivate(Case site, TcStorage *storage, const char *why_not_private)
{
    const TcVariable *variable = storage->occupant.variable;
    g_autofree char *why = tc_why_no_clause(site.outline, storage);
    if (why || !variable || variable->base != TC_IN_MODULE || !site.outline->task)
        return carry(storage, "each task uses it as scratch, but %s", why_not_private);
    if (variable->common && !variable->common[0])
        return carry(storage,
                     "each task uses it as scratch, but blank COMMON cannot be threadprivate");
    storage->needs_copy = storage->use & CHECK_EXPOSED || variable->has_descriptor;
    TcLiveness liveness = tc_liveness_after(site.outline, storage);
    if (liveness == TC_LIVE)
        return carry(storage, "its last value is read after the site, and %s", why_not_private);
    if (storage->needs_copy && !can_be_copied_in(site, storage))
        return carry(storage,
                     "tasks also read what it held before the site, which cannot name it to "
                     "copy that in");
    if (!site.as_tasks && tc_is_inner_do_index(site.outline, storage))
        return carry(storage, "it is the index of a DO, and %s", why_not_private);
    return liveness == TC_DEAD ? TC_CLASS_THREADPRIVATE : TC_CLASS_UNDECIDED;
}

static TcClass as_scratch(Case site, TcStorage *storage)
{
    if (storage->use & CHECK_LOCKED)
        return carry(storage, "only some of its uses are under a lock");
    if (storage->moves_to_stack && !(storage->use & CHECK_UPDATED) &&
        belongs_to_callee(site, storage))
        return TC_CLASS_SHARED;
    g_autofree char *why = why_out_of_reach(site, storage);
    if (why || !storage->occupant.variable)
        return as_threadprivate(site, storage, why);
    TcLiveness liveness = tc_liveness_after(site.outline, storage);
    storage->needs_copy = (storage->use & CHECK_EXPOSED) != 0;
    /* Results that this run happens not to use are not scratch. */
    if (storage->use & CHECK_SKIPPED && storage->occupant.variable->is_array &&
        !storage->occupant.is_handle && tc_is_only_written(storage))
        return carry(storage, "several tasks store results in the same element");
    if (liveness == TC_DEAD)
        return !site.as_tasks && tc_is_inner_do_index(site.outline, storage) ? TC_CLASS_INDEX
                                                                             : TC_CLASS_PRIVATE;
    if (!(storage->use & CHECK_SKIPPED) && !site.as_tasks &&
        (site.outline->loops->len == 1 || site.outline->is_collapsed)) {
        storage->needs_copy = TRUE; /* GCC copies the value out even of a loop that never runs */
        return TC_CLASS_LASTPRIVATE;
    }
    if (liveness == TC_MAYBE_LIVE)
        return TC_CLASS_UNDECIDED;
    return carry(storage, "tasks write the same place, and which does so last decides a value that "
                          "may be read afterwards");
}

/* A task takes its own copy of what the site's code goes on to change. */
static TcClass as_captured(Case site, TcStorage *storage)
{
    g_autofree char *why = why_out_of_reach(site, storage);
    const TcVariable *variable = storage->occupant.variable;
    if (storage->use & CHECK_WRITTEN || why || !variable || variable->is_array ||
        storage->region->kind != CHECK_HOME_FRAME)
        return carry(storage, "the site's own code overwrites it while a task may be using it");
    storage->needs_copy = TRUE;
    return TC_CLASS_PRIVATE;
}

/* MATMUL atomically keeps its choice of code for the processor, and -fopenmp takes away the flag
 * that -fcheck=recursion gives each routine. */
static gboolean is_harmless(const TcStorage *storage)
{
    if (storage->region->kind != CHECK_STATIC)
        return FALSE;
    return storage->kind == TC_STORAGE_LIBRARY
               ? g_str_has_prefix(storage->name, "the state of matmul")
               : storage->kind == TC_STORAGE_UNNAMED && g_str_equal(storage->name, "is_recursive");
}

static TcClass carry_hidden(TcStorage *storage)
{
    if (storage->kind == TC_STORAGE_LIBRARY)
        return carry(storage, "the library keeps it from one call to the next");
    return carry(storage, "tasks %s in turn, and threads would change the order",
                 g_str_equal(storage->name, "output")  ? "write output"
                 : g_str_equal(storage->name, "input") ? "read input"
                                                       : "use a file");
}

static TcClass class_of(Case site, TcStorage *storage)
{
    if (storage->kind == TC_STORAGE_TEMPORARY && tc_temporaries_carry(site.outline, storage))
        return carry_flow(storage);
    if (storage->use & CHECK_EXPOSED && storage->occupant.variable && !site.as_tasks &&
        tc_is_inner_do_index(site.outline, storage) && !tc_loop_indexed_by(site.outline, storage))
        return carry(storage, "a task reads the value that it had before, but as the index of an "
                              "inner DO it cannot be shared");
    if (!(storage->use & CHECK_CONFLICT) || storage->kind == TC_STORAGE_TEMPORARY ||
        is_local_to_task(site, storage) || is_harmless(storage))
        return TC_CLASS_SHARED;
    if (storage->kind == TC_STORAGE_FILE || storage->kind == TC_STORAGE_LIBRARY)
        return carry_hidden(storage);
    const TcSiteLoop *loop =
        storage->occupant.variable ? tc_loop_indexed_by(site.outline, storage) : NULL;
    if (loop)
        return as_index(site, storage, loop);
    if (storage->hint)
        return as_declared(site, storage);
    if (!site.as_tasks && tc_controls_loop(site.outline, storage))
        return carry(storage, "tasks change it, and it decides how the loop goes on");
    storage->is_allocated_by_each_task = tc_is_allocated_by_each_task(site.outline, storage);
    g_autofree char *why =
        storage->is_allocated_by_each_task ? why_out_of_reach(site, storage) : NULL;
    if (storage->is_allocated_by_each_task && !why)
        return TC_CLASS_PRIVATE;
    if (storage->conflict_use & (CHECK_OWN_READ | CHECK_UPDATED))
        return as_reduction(site, storage);
    return storage->use & CHECK_OWN_WROTE ? as_captured(site, storage) : as_scratch(site, storage);
}

static gboolean in_same_block(const TcStorage *first, const TcStorage *second)
{
    const TcVariable *a = first->occupant.underlying, *b = second->occupant.underlying;
    return a && b && a->common && b->common && g_str_equal(a->common, b->common);
}

/* threadprivate takes a COMMON block whole. Returns a member that cannot bear that, or NULL. */
static const TcStorage *settle_block(Case site, TcStorage *scratch, const GPtrArray *storages)
{
    for (guint i = 0; i < storages->len; i++) {
        const TcStorage *member = storages->pdata[i];
        if (member == scratch || !in_same_block(member, scratch))
            continue;
        gboolean is_scratch = member->class == TC_CLASS_THREADPRIVATE ||
                              member->class == TC_CLASS_PRIVATE ||
                              (member->class == TC_CLASS_SHARED && !(member->use & CHECK_LOCKED));
        scratch->needs_copy |= (member->use & CHECK_EXPOSED) != 0;
        if (!is_scratch || member->occupant.variable != member->occupant.underlying ||
            member->use & CHECK_OWN_WROTE || member->hint ||
            (member->use & CHECK_WRITTEN && tc_liveness_after(site.outline, member) != TC_DEAD) ||
            (scratch->needs_copy && !can_be_copied_in(site, scratch)))
            return member;
    }
    return NULL;
}

static void settle_blocks(Case site, GPtrArray *storages)
{
    for (guint i = 0; i < storages->len; i++) {
        TcStorage *scratch = storages->pdata[i];
        if (scratch->class != TC_CLASS_THREADPRIVATE)
            continue;
        const TcStorage *obstacle = settle_block(site, scratch, storages);
        if (obstacle)
            carry(scratch,
                  "each task uses it as scratch, but threadprivate would take all of /%s/, and the "
                  "threads must share %s; move it to a block of its own",
                  scratch->occupant.variable->common, obstacle->name);
        for (guint k = 0; !obstacle && k < storages->len; k++) {
            TcStorage *member = storages->pdata[k];
            if (member->class == TC_CLASS_PRIVATE && in_same_block(member, scratch))
                member->class = TC_CLASS_THREADPRIVATE;
        }
    }
}

/* Explicit tasks can be a loop's iterations if the loop does nothing else that matters. */
static gboolean needs_tasks(const TcOutline *outline, const GPtrArray *storages)
{
    if (!outline->innermost->len)
        return TRUE;
    if (!outline->has_explicit_tasks)
        return FALSE;
    const TcSiteLoop *loop = tc_outline_loop(outline, 0);
    guint tasks = 0;
    for (guint i = 0; i < outline->site->marks->len; i++)
        tasks += g_array_index(outline->site->marks, TcMark, i).kind <= threadcast_iteration_task;
    if (tasks > 1 || outline->has_tasks_in_callees || !loop->test || loop->early_exit)
        return TRUE;
    for (guint i = 0; i < storages->len; i++) {
        const TcStorage *storage = storages->pdata[i];
        gboolean matters = storage->use & CHECK_OWN_WROTE ||
                           (storage->use & CHECK_OWN_SAW && storage->use & CHECK_WRITTEN);
        /* The annotation that ends the site has temporaries too, which no task touches. */
        gboolean is_frames =
            storage->kind == TC_STORAGE_TEMPORARY ||
            (storage->kind == TC_STORAGE_UNNAMED && storage->region->kind == CHECK_HOME_FRAME &&
             !(storage->use & (CHECK_WRITTEN | CHECK_EXPOSED)));
        if (matters && !is_frames && !is_local_to_task((Case){outline, FALSE}, storage) &&
            !tc_loop_indexed_by(outline, storage))
            return TRUE;
    }
    return FALSE;
}

gboolean tc_classify(const TcOutline *outline, GPtrArray *storages)
{
    Case site = {outline, needs_tasks(outline, storages)};
    for (guint i = 0; i < storages->len; i++) {
        TcStorage *storage = storages->pdata[i];
        storage->moves_to_stack = is_static_by_size(storage);
        storage->class = class_of(site, storage);
    }
    settle_blocks(site, storages);
    return site.as_tasks;
}

/* An optimiser keeps indexes and sums in memory at times, and mingles their code with the rest. */
void tc_classify_optimized(GPtrArray *storages)
{
    for (guint i = 0; i < storages->len; i++) {
        TcStorage *storage = storages->pdata[i];
        const TcVariable *variable = storage->occupant.variable;
        gboolean in_frame =
            storage->region->kind >= CHECK_HOME_FRAME && storage->region->kind <= CHECK_INNER_FRAME;
        if (!(storage->conflict_use & (CHECK_UPDATED | CHECK_OWN_READ)) || storage->hint ||
            storage->kind == TC_STORAGE_TEMPORARY || is_harmless(storage) ||
            (in_frame && !(variable && variable->is_array)))
            continue;
        if (storage->kind == TC_STORAGE_FILE || storage->kind == TC_STORAGE_LIBRARY)
            carry_hidden(storage);
        else if (tc_any_update_of(storage, &(gint64){0}) == TC_TANGLED &&
                 (!variable || variable->is_array))
            carry_flow(storage);
    }
}
