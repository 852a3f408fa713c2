#include "lib/plan/directive.h"

typedef enum {
    REDUCTION = 1 << 0,
    LINEAR = 1 << 1,
    PRIVATE = 1 << 2,
    FIRSTPRIVATE = 1 << 3,
    LASTPRIVATE = 1 << 4,
    COPYIN = 1 << 5,
    SELECTED = 1 << 6,
    INNER_INDEX = 1 << 7, /* whose value goes in or out */
    COPIES = PRIVATE | FIRSTPRIVATE | LASTPRIVATE,
} Clause;

static const TcPlacement *placement_of(TcDirective directive)
{
    return directive.verdict->loops->pdata[directive.loop];
}

static gboolean is_in_fortran(TcDirective directive)
{
    return tc_dialect_is_fortran(placement_of(directive)->dialect);
}

/* The clauses of a simd directive stay, and a variable can be in only one. */
static gboolean has_simd_clause(const TcPlacement *placement, const char *name)
{
    g_autofree char *escaped = placement->simd ? g_regex_escape_string(name, -1) : NULL,
                    *pattern = escaped ? g_strconcat("(private|reduction|linear)\\s*\\([^)]*\\b",
                                                     escaped, "\\b", NULL)
                                       : NULL;
    return pattern &&
           g_regex_match_simple(
               pattern, placement->simd,
               G_REGEX_RAW | (tc_dialect_is_fortran(placement->dialect) ? G_REGEX_CASELESS : 0), 0);
}

static guint clauses_of(TcDirective directive, const TcVariableVerdict *variable)
{
    if (variable->loop != directive.loop || !variable->spelling)
        return 0;
    if (tc_plan_is_threadprivate(directive.plan, variable))
        return variable->copies_in ? COPYIN : 0;
    if (has_simd_clause(placement_of(directive), variable->spelling))
        return 0;
    guint inner_index = variable->is_do_index && is_in_fortran(directive) ? INNER_INDEX : 0;
    switch (tc_plan_class(directive.plan, directive.verdict, variable)) {
    case TC_CLASS_SELECTED:
        return SELECTED;
    case TC_CLASS_REDUCTION:
        return REDUCTION;
    case TC_CLASS_LINEAR:
        return LINEAR;
    case TC_CLASS_INDEX:
        return directive.verdict->task_blocks->len && variable->copies_in ? FIRSTPRIVATE : 0;
    case TC_CLASS_PRIVATE:
        return variable->copies_in ? FIRSTPRIVATE | inner_index : PRIVATE;
    case TC_CLASS_LASTPRIVATE:
        return LASTPRIVATE | inner_index | (variable->copies_in ? FIRSTPRIVATE : 0);
    default:
        return 0;
    }
}

gboolean tc_directive_copies(TcDirective directive, const TcVariableVerdict *variable)
{
    return variable->copy && clauses_of(directive, variable) & (REDUCTION | COPIES);
}

gboolean tc_directive_selects(TcDirective directive, const TcVariableVerdict *variable)
{
    return clauses_of(directive, variable) == SELECTED;
}

static gboolean has_clause(TcDirective directive, Clause clause)
{
    TC_EACH (const TcVariableVerdict, variable, directive.verdict->variables)
        if (clauses_of(directive, variable) & clause)
            return TRUE;
    return FALSE;
}

/* Fortran's copies are allocatables, and take the clauses themselves. */
static gboolean is_left_out(TcDirective directive, const TcVariableVerdict *variable)
{
    return !is_in_fortran(directive) && tc_directive_copies(directive, variable);
}

static char *item_for(Clause clause, const TcVariableVerdict *variable)
{
    if (clause == COPYIN && variable->common)
        return g_strdup_printf("/%s/", variable->common);
    return clause == REDUCTION && variable->length && !variable->copy
               ? g_strdup_printf("%s[%s:%s]", variable->spelling, variable->first, variable->length)
               : g_strdup(variable->spelling);
}

static int by_text(gconstpointer first, gconstpointer second)
{
    return g_strcmp0(*(const char *const *)first, *(const char *const *)second);
}

static void add_list(GString *text, TcDirective directive, Clause clause, TcOperator operation,
                     const char *start)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    TC_EACH (const TcVariableVerdict, variable, directive.verdict->variables)
        if (clauses_of(directive, variable) & clause &&
            (clause != REDUCTION || variable->operation == operation) &&
            !is_left_out(directive, variable)) {
            g_ptr_array_add(names, item_for(clause, variable));
            if (clause == SELECTED)
                g_ptr_array_add(names, g_strdup(variable->stamp));
        }
    TC_EACH (const TcMention, copied, tc_plan_site(directive.plan, directive.verdict)->copied_in)
        if (clause == FIRSTPRIVATE &&
            !(copied->file && g_hash_table_contains(directive.plan->threadprivate, copied->file)) &&
            !has_simd_clause(placement_of(directive), copied->name))
            g_ptr_array_add(names, g_strdup(copied->name));
    g_ptr_array_sort(names, by_text);
    for (guint i = 0; i < names->len; i++)
        if (!i || !g_str_equal(names->pdata[i], names->pdata[i - 1]))
            g_string_append_printf(text, "%s%s%s", i ? "," : " ", i ? " " : start,
                                   (const char *)names->pdata[i]);
    g_string_append(text, names->len ? ")" : "");
}

static void add_reductions(GString *text, TcDirective directive, const char *clause)
{
    for (TcOperator operation = TC_OP_ADD; operation <= TC_OP_MINIMUM; operation++) {
        const char *spelling = tc_operator_spelling(operation, placement_of(directive)->dialect);
        g_autofree char *start = spelling ? g_strdup_printf("%s(%s:", clause, spelling) : NULL;
        if (start)
            add_list(text, directive, REDUCTION, operation, start);
    }
}

static void add_copies(GString *text, TcDirective directive)
{
    add_list(text, directive, PRIVATE, TC_OP_NONE, "private(");
    add_list(text, directive, FIRSTPRIVATE, TC_OP_NONE, "firstprivate(");
    add_list(text, directive, LASTPRIVATE, TC_OP_NONE, "lastprivate(");
}

static const char *joint(GHashTable *listed, gboolean is_fortran)
{
    return g_hash_table_size(listed) == 1 ? " if(" : is_fortran ? " .and. " : " && ";
}

/* There is one thread while a guard holds, or a step of 0 leads all iterations to one element. */
static void add_condition(GString *text, TcDirective directive)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    gboolean is_fortran = is_in_fortran(directive);
    TC_EACH (const TcGap, gap, directive.verdict->gaps)
        if (gap->loop == directive.loop && gap->guard && g_hash_table_add(listed, gap->guard))
            g_string_append_printf(text, "%s%s(%s)", joint(listed, is_fortran),
                                   is_fortran ? ".not. " : "!", gap->guard);
    TC_EACH (const TcVariableVerdict, variable, directive.verdict->variables)
        if (clauses_of(directive, variable) & LINEAR &&
            variable->step[strspn(variable->step, "-0123456789")] &&
            g_hash_table_add(listed, variable->step))
            g_string_append_printf(text, "%s%s %s 0", joint(listed, is_fortran), variable->step,
                                   is_fortran ? ".ne." : "!=");
    char *size = tc_plan_site(directive.plan, directive.verdict)->condition;
    if (size && g_hash_table_add(listed, size))
        g_string_append_printf(text, "%s%s", joint(listed, is_fortran), size);
    g_string_append(text, g_hash_table_size(listed) ? ")" : "");
}

static void add_team_clauses(GString *text, TcDirective directive)
{
    add_list(text, directive, COPYIN, TC_OP_NONE, "copyin(");
    if (!directive.verdict->task_blocks->len)
        add_condition(text, directive);
}

static const TcVariableVerdict *output_of(TcDirective directive)
{
    TC_EACH (const TcVariableVerdict, variable, directive.verdict->variables)
        if (variable->class == TC_CLASS_ORDERED && variable->loop == directive.loop)
            return variable;
    return NULL;
}

static void add_loop_clauses(GString *text, TcDirective directive)
{
    const TcPlacement *placement = placement_of(directive);
    const TcPlannedSite *site = tc_plan_site(directive.plan, directive.verdict);
    g_string_append(text, is_in_fortran(directive) ? "do" : "for");
    if (placement->simd)
        g_string_append_printf(text, " simd%s%s", placement->simd[0] ? " " : "", placement->simd);
    else if (site->adds_simd)
        g_string_append(text, " simd");
    guint depth = site->collapses ? directive.verdict->nest_depth : placement->depth;
    if (depth > 1)
        g_string_append_printf(text, " collapse(%u)", depth);
    if (output_of(directive))
        g_string_append(text, " ordered");
    add_reductions(text, directive, "reduction");
    add_copies(text, directive);
    TC_EACH (const TcVariableVerdict, variable, directive.verdict->variables) {
        if (clauses_of(directive, variable) & LINEAR)
            g_string_append_printf(text, " linear(%s:%s)", variable->spelling, variable->step);
        if (variable->class == TC_CLASS_LASTPRIVATE && is_left_out(directive, variable))
            g_string_append_printf(text, " firstprivate(%s_tc_last) lastprivate(%s_tc_last)",
                                   variable->spelling, variable->spelling);
    }
    if (has_clause(directive, SELECTED))
        g_string_append_printf(text, " linear(task_tc%u:1)", placement->id.ordinal);
}

/* Ordered output needs iterations dealt one at a time; if it never ran, none should wait for
 * another. A thread keeps the right one of its candidates only if they come in order. */
static void write_with_schedule(TcLines *lines, GString *text, TcDirective directive)
{
    const TcVariableVerdict *output = output_of(directive);
    const char *schedule = !output               ? directive.schedule
                           : output->updates > 0 ? "static,1"
                                                 : "static";
    if (schedule)
        g_string_append_printf(
            text, " schedule(%s%s)",
            has_clause(directive, SELECTED) && strchr("dg", schedule[0]) ? "monotonic:" : "",
            schedule);
    tc_lines_directive(lines, "%s", text->str);
}

void tc_directive_write_team(TcLines *lines, TcDirective directive)
{
    g_autoptr(GString) text = g_string_new("parallel");
    add_list(text, directive, SELECTED, TC_OP_NONE, "firstprivate(");
    add_list(text, directive, INNER_INDEX, TC_OP_NONE, "shared(");
    add_team_clauses(text, directive);
    tc_lines_directive(lines, "%s", text->str);
}

void tc_directive_write_loop(TcLines *lines, TcDirective directive)
{
    g_autoptr(GString) text = g_string_new(NULL);
    add_loop_clauses(text, directive);
    write_with_schedule(lines, text, directive);
}

gboolean tc_directive_has_task_group(TcDirective directive)
{
    return directive.verdict->team->len || has_clause(directive, REDUCTION);
}

static void write_for_tasks(TcLines *lines, TcDirective directive)
{
    if (!directive.verdict->team->len) {
        tc_directive_write_team(lines, directive);
        tc_lines_directive(lines, "single");
    }
    g_autoptr(GString) group = g_string_new("taskgroup");
    add_reductions(group, directive, "task_reduction");
    if (tc_directive_has_task_group(directive))
        tc_lines_directive(lines, "%s", group->str);
}

void tc_directive_write(TcLines *lines, TcDirective directive)
{
    if (directive.verdict->task_blocks->len) {
        write_for_tasks(lines, directive);
        return;
    }
    /* clang 14 ignores copyin on the combined directive. */
    gboolean is_split = (!is_in_fortran(directive) && has_clause(directive, COPYIN)) ||
                        has_clause(directive, SELECTED);
    g_autoptr(GString) text = g_string_new(is_split ? "" : "parallel ");
    add_loop_clauses(text, directive);
    if (is_split)
        tc_directive_write_team(lines, directive);
    else
        add_team_clauses(text, directive);
    write_with_schedule(lines, text, directive);
}

void tc_directive_write_task(TcLines *lines, TcDirective directive)
{
    g_autoptr(GString) text = g_string_new("task default(shared)");
    add_reductions(text, directive, "in_reduction");
    add_copies(text, directive);
    add_condition(text, directive);
    tc_lines_directive(lines, "%s", text->str);
}
