#include "lib/depend/advice.h"

#include "lib/depend/reach.h"
#include "lib/source/declarations.h"
#include "lib/source/loop_lines.h"
#include "lib/source/loop_text.h"

#define THREADCAST_TYPES_ONLY
#include "annotate/advisor-annotate.h"

#include <string.h>

/* Half of the smallest stack that a thread usually gets. */
enum { LARGE_COPY_BYTES = 1 << 20 };

typedef struct {
    const TcOutline *outline;
    json_t *changes, *edits, *clauses, *task_clauses;
    gboolean as_tasks, is_fortran, is_incomplete;
    const char *sentinel;
} Advice;

const char *tc_operator_of(const TcOutline *outline, const TcStorage *storage)
{
    static const char *const spellings[][3] = {[TC_SUM] = {"+", "+", "+"},
                                               [TC_PRODUCT] = {"*", "*", "*"},
                                               [TC_BIT_AND] = {"&", "iand", ".and."},
                                               [TC_BIT_OR] = {"|", "ior", ".or."},
                                               [TC_BIT_XOR] = {"^", "ieor", ".neqv."},
                                               [TC_MAXIMUM] = {"max", "max", NULL},
                                               [TC_MINIMUM] = {"min", "min", NULL},
                                               [TC_LOGICAL_AND] = {"&&", NULL, ".and."},
                                               [TC_LOGICAL_OR] = {"||", NULL, ".or."}};
    const TcVariable *variable = storage->occupant.variable;
    return spellings[storage->how][!tc_outline_is_fortran(outline)                    ? 0
                                   : variable && variable->element == TC_TYPE_LOGICAL ? 2
                                                                                      : 1];
}

static void append_once(json_t *list, json_t *item)
{
    for (gsize i = 0; i < json_array_size(list); i++)
        if (json_equal(json_array_get(list, i), item))
            return;
    json_array_append(list, item);
}

G_GNUC_PRINTF(2, 3) static void say(Advice *advice, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(json_t) sentence = tc_json_text(text);
    append_once(advice->changes, sentence);
}

/* `clauses` maps the start of each clause to its variables. */
static void add_clause(json_t *clauses, const char *start, const char *name)
{
    if (!json_object_get(clauses, start))
        json_object_set_new(clauses, start, json_object());
    json_object_set_new(json_object_get(clauses, start), name, json_true());
}

static void add_edit(Advice *advice, const char *file, guint line, const char *text)
{
    g_autoptr(json_t) edit =
        json_pack("{so si ss}", "file", tc_json_text(file), "after_line", line, "text", text);
    append_once(advice->edits, edit);
}

static void declare_block(Advice *advice, const TcStorage *storage, const char *line)
{
    const char *block = storage->occupant.variable->common;
    g_autoptr(GPtrArray) files = tc_binary_source_files(storage->region->module->binary);
    for (guint i = 0; i < files->len; i++) {
        g_autoptr(GArray) lines = tc_source_common_lines(files->pdata[i], block);
        for (guint k = 0; k < lines->len; k++)
            add_edit(advice, files->pdata[i], g_array_index(lines, guint, k), line);
    }
    say(advice,
        "Put `%s` after every COMMON statement of /%s/, and build all those files with -fopenmp.",
        line, block);
}

static void declare_variable(Advice *advice, const TcStorage *storage, const char *line)
{
    const TcVariable *variable = storage->occupant.variable;
    g_autofree char *file = g_filename_display_basename(variable->file ? variable->file : "?");
    guint end = variable->file ? tc_source_declaration_end(variable->file, variable->line) : 0;
    add_edit(advice, variable->file, end, line);
    say(advice, "Put `%s` after its declaration at %s:%u%s.", line, file, end,
        variable->is_external && !variable->is_fortran
            ? " and after every extern one, and build all those files with -fopenmp"
        : variable->is_fortran && variable->owner
            ? ", see that it has SAVE, and build that file with -fopenmp"
            : ", and build all that uses it with -fopenmp");
}

static void make_threadprivate(Advice *advice, const TcStorage *storage)
{
    const char *block = storage->occupant.variable->common;
    g_autofree char *name = block ? g_strdup_printf("/%s/", block) : g_strdup(storage->name);
    g_autofree char *line = g_strdup_printf("%s threadprivate(%s)", advice->sentinel, name);
    (block ? declare_block : declare_variable)(advice, storage, line);
    if (storage->needs_copy)
        add_clause(advice->clauses, "copyin(", name);
    const TcVariable *variable = storage->occupant.variable;
    if (storage->needs_copy && !variable->owner && !tc_is_named_by_site(advice->outline, storage))
        say(advice, "The directive names %s, so see that it is %s there.", name,
            variable->is_fortran ? "PUBLIC and in USE" : "declared");
}

static void make_reduction(Advice *advice, const TcStorage *storage)
{
    const char *spelling = tc_operator_of(advice->outline, storage);
    if (!spelling) {
        advice->is_incomplete = TRUE;
        say(advice,
            "%s is declared a reduction, but no clause for it can be told from the code: "
            "write its reduction yourself.",
            storage->name);
        return;
    }
    g_autofree char *start = g_strdup_printf("reduction(%s%s:", advice->as_tasks ? "task," : "",
                                             spelling),
                    *in_task = g_strdup_printf("in_reduction(%s:", spelling);
    add_clause(advice->clauses, start, storage->name);
    add_clause(advice->task_clauses, in_task, storage->name);
}

static void make_induction(Advice *advice, const TcStorage *storage)
{
    if (storage->step) {
        g_autofree char *item =
                            g_strdup_printf("%s:%" G_GINT64_FORMAT, storage->name, storage->step),
                        *start = g_strdup_printf("linear(%s", item);
        add_clause(advice->clauses, start, "");
    } else {
        advice->is_incomplete = TRUE;
        say(advice,
            "%s is declared an induction variable: compute it from the loop's index in each "
            "iteration, and check again.",
            storage->name);
    }
}

static void advise_on(Advice *advice, const TcStorage *storage)
{
    json_t *clauses = advice->as_tasks ? advice->task_clauses : advice->clauses;
    const TcVariable *variable = storage->occupant.variable;
    if (storage->class == TC_CLASS_THREADPRIVATE)
        make_threadprivate(advice, storage);
    else if (storage->class == TC_CLASS_REDUCTION)
        make_reduction(advice, storage);
    else if (storage->class == TC_CLASS_PRIVATE && storage->hint)
        make_induction(advice, storage);
    else if (storage->needs_copy)
        add_clause(clauses, "firstprivate(", storage->name);
    else if (storage->class == TC_CLASS_PRIVATE)
        add_clause(clauses, "private(", storage->name);
    if (storage->class == TC_CLASS_LASTPRIVATE)
        add_clause(clauses, "lastprivate(", storage->name);

    gboolean is_copied =
        storage->class >= TC_CLASS_PRIVATE && storage->class != TC_CLASS_THREADPRIVATE;
    const TcVariable *sized = storage->moves_to_stack ? storage->occupant.underlying : variable;
    g_autofree char *size = g_format_size(sized ? sized->size : 0);
    if (sized && storage->moves_to_stack)
        say(advice,
            "%s (%s) is static only because it is large. -fopenmp moves it to the stack: "
            "raise `ulimit -s` and OMP_STACKSIZE to hold it.%s",
            sized->name, size,
            storage->use & CHECK_CONFLICT && !is_copied
                ? " That gives each thread its own, so its file too must be built with -fopenmp."
                : "");
    else if (is_copied && sized && sized->size >= LARGE_COPY_BYTES)
        say(advice,
            "Each thread's copy of %s takes %s of its stack: raise `ulimit -s` and "
            "OMP_STACKSIZE to hold it.",
            sized->name, size);
}

static void advise_on_locks(Advice *advice)
{
    if (advice->outline->site->doubts & CHECK_NESTED_LOCKS) {
        say(advice,
            "The annotated locks nest, which critical sections cannot: replace each with an "
            "OpenMP nestable lock.");
        return;
    }
    const GArray *marks = advice->outline->site->marks;
    for (guint i = 0; i < marks->len; i++) {
        const TcMark *mark = &g_array_index(marks, TcMark, i);
        if (mark->kind != threadcast_lock_acquire || !mark->code.module ||
            !mark->code.module->binary)
            continue;
        g_auto(TcLocation) where = tc_binary_locate(mark->code.module->binary, mark->code.address);
        g_autofree char *file = g_filename_display_basename(where.file ? where.file : "?");
        say(advice,
            tc_language_is_fortran(where.language)
                ? "Replace the lock at %s:%u with `!$omp critical`, and its release with `!$omp "
                  "end critical`."
                : "Replace the lock at %s:%u with `#pragma omp critical` and braces as far as its "
                  "release.",
            file, where.line);
    }
}

static void advise_on_tasks(Advice *advice)
{
    say(advice,
        advice->is_fortran
            ? "Put the directive where the site begins, and `!$omp end single` and `!$omp end "
              "parallel` where it ends. Put the task directive where each task begins, and "
              "`!$omp end task` where it ends."
            : "Put the directive before the site's code and the task directive before each "
              "task's, each in braces.");
    if (advice->outline->has_tasks_in_callees)
        say(advice,
            "Tasks begin in a routine that the site calls: end that routine with `%s "
            "taskwait`, so that its variables outlive them.",
            advice->sentinel);
}

/* Sets `start` to its first line, or to some line of its own if that is not known. */
static TcLoopText form_of(const TcOutline *outline, const TcSiteLoop *loop, const char *file,
                          guint *start)
{
    guint line = tc_function_line(outline->home, loop->step), outer_on_line = 0;
    g_autoptr(GArray) loops = file ? tc_source_loop_lines(file) : NULL;
    *start = loops ? tc_source_loop_start(loops, line) : 0;
    for (guint i = 0; i < outline->loops->len; i++) {
        const TcSiteLoop *outer = &g_array_index(outline->loops, TcSiteLoop, i);
        outer_on_line += outer->first < loop->first && outer->last > loop->last && outer->step &&
                         tc_function_line(outline->home, outer->step) == line;
    }
    if (*start)
        return tc_source_loop_form(file, *start, outer_on_line);
    *start = line;
    return TC_LOOP_IS_IRREGULAR;
}

/* NULL if the loop must be edited before it can take a directive. */
static json_t *place_of_loop(Advice *advice, const TcSiteLoop *loop, gboolean is_collapsed_inside)
{
    g_auto(TcLocation) step = tc_binary_locate(advice->outline->home->binary, loop->step->address);
    g_autofree char *file = g_filename_display_basename(step.file ? step.file : "?");
    guint start;
    TcLoopText form = form_of(advice->outline, loop, step.file, &start);
    if (form == TC_LOOP_FITS || (form == TC_LOOP_IS_CROWDED && is_collapsed_inside))
        return json_pack("{so si}", "file", tc_json_text(step.file), "before_line", start);
    say(advice, "The directive %s the loop at %s:%u, which must %s.",
        is_collapsed_inside ? "takes in" : "goes before", file, start,
        form == TC_LOOP_IS_CROWDED ? "start its line, with no label"
        : advice->is_fortran
            ? "be a DO with an index"
            : "be a `for` that sets its index, compares just that with a bound, and steps it");
    return NULL;
}

static void place_directive(Advice *advice, json_t *places)
{
    const TcOutline *outline = advice->outline;
    gboolean fits = TRUE;
    for (guint i = 0; outline->is_collapsed && i + 1 < outline->loops->len; i++) {
        g_autoptr(json_t) inner =
            place_of_loop(advice, &g_array_index(outline->loops, TcSiteLoop, i), TRUE);
        fits &= inner != NULL;
    }
    for (guint i = 0; i < outline->innermost->len; i++) {
        g_autoptr(json_t) place = place_of_loop(advice, tc_outline_loop(outline, i), FALSE);
        if (place && fits)
            json_array_append(places, place);
    }
    g_autofree char *depth = g_strdup_printf("%u", outline->loops->len);
    if (outline->is_collapsed)
        add_clause(advice->clauses, "collapse(", depth);
}

static json_t *list_clauses(const json_t *clauses)
{
    json_t *list = json_array(), *names, *unused;
    const char *start, *name;
    json_object_foreach ((json_t *)clauses, start, names) {
        g_autoptr(GString) clause = g_string_new(start);
        json_object_foreach (names, name, unused)
            g_string_append_printf(clause, "%s%s", clause->len > strlen(start) ? ", " : "", name);
        json_array_append_new(list, json_string(g_string_append_c(clause, ')')->str));
    }
    return list;
}

void tc_advise(json_t *verdict, const TcOutline *outline, const GPtrArray *storages,
               gboolean as_tasks)
{
    static const char *const forms[] = {"c", "c", "fixed", "free"};
    g_autoptr(json_t) clauses = json_object(), task_clauses = json_object(), loops = json_array();
    Advice advice = {outline,
                     json_array(),
                     json_array(),
                     clauses,
                     task_clauses,
                     as_tasks,
                     tc_outline_is_fortran(outline),
                     FALSE,
                     tc_outline_is_fortran(outline) ? "!$omp" : "#pragma omp"};
    if (as_tasks)
        advise_on_tasks(&advice);
    else
        place_directive(&advice, loops);
    for (guint i = 0; i < storages->len; i++)
        advise_on(&advice, storages->pdata[i]);
    if (outline->has_locks)
        advise_on_locks(&advice);
    json_object_set_new(verdict, "changes", advice.changes);
    json_object_set_new(verdict, "edits", advice.edits);
    if (!advice.is_incomplete)
        json_object_set_new(verdict, "plan",
                            json_pack("{ss sO so so?}", "form", forms[outline->language], "loops",
                                      loops, "clauses", list_clauses(clauses), "task_clauses",
                                      as_tasks ? list_clauses(task_clauses) : NULL));
}
