#include "lib/plan/edits.h"

#include "lib/plan/team.h"

static void insert(GPtrArray *edits, const TcPlacement *placement, TcAnchor anchor, TcLines *lines,
                   TcEditRank rank)
{
    if (lines->text->len)
        g_ptr_array_add(edits, tc_edit_insert(placement->file, anchor, tc_lines_finish(lines),
                                              placement->indent, rank));
}

static gboolean has_edits(TcDirective directive, const TcVariableVerdict *variable)
{
    return variable->loop == directive.loop &&
           tc_plan_class(directive.plan, directive.verdict, variable) != TC_CLASS_ATOMIC;
}

/* A stand-in or a section reads what a loop with no iterations may not have. */
static gboolean reads_ahead(TcDirective directive)
{
    TC_EACH (const TcVariableVerdict, variable, directive.verdict->variables)
        if (has_edits(directive, variable) &&
            (variable->before_it || variable->length ||
             (variable->is_part && tc_directive_copies(directive, variable))))
            return TRUE;
    return FALSE;
}

static void write_with_stand_ins(TcDirective directive, TcLines *before, TcLines *in_body,
                                 TcLines *after)
{
    const TcPlacement *placement = directive.verdict->loops->pdata[directive.loop];
    const GPtrArray *variables = directive.verdict->variables;
    gboolean is_fortran = tc_dialect_is_fortran(placement->dialect),
             is_enclosed = reads_ahead(directive);
    if (is_enclosed && placement->has_iterations)
        tc_lines_code(before, "if (%s) %s", placement->has_iterations, is_fortran ? "then" : "{");
    else if (is_enclosed && !is_fortran)
        tc_lines_code(before, "{");
    TC_EACH (const TcVariableVerdict, variable, variables)
        if (variable->before_it && has_edits(directive, variable))
            tc_lines_code(before, "%s", variable->before_it);
    tc_write_team(directive, before, in_body, after);
    for (guint i = variables->len; i-- > 0;) {
        const TcVariableVerdict *variable = variables->pdata[i];
        if (variable->after_it && has_edits(directive, variable))
            tc_lines_code(after, "%s", variable->after_it);
    }
    if (is_enclosed && (placement->has_iterations || !is_fortran))
        tc_lines_code(after, is_fortran ? "end if" : "}");
}

static void add_loop(GPtrArray *edits, TcDirective directive)
{
    const TcPlacement *placement = directive.verdict->loops->pdata[directive.loop];
    g_auto(TcLines) before = tc_lines(placement->dialect, placement->indent),
                    in_body = tc_lines(placement->dialect, placement->indent),
                    after = tc_lines(placement->dialect, placement->indent);
    gboolean has_braces =
        placement->needs_braces && (placement->before_it || reads_ahead(directive));
    if (has_braces)
        tc_lines_code(&before, "{");
    g_auto(GStrv) statements =
        g_strsplit(placement->before_it ? placement->before_it : "", "\n", -1);
    for (char **statement = statements; *statement && **statement; statement++)
        tc_lines_code(&before, "%s", *statement);
    write_with_stand_ins(directive, &before, &in_body, &after);
    if (placement->after_it)
        tc_lines_code(&after, "%s", placement->after_it);
    if (has_braces)
        tc_lines_code(&after, "}");
    tc_records_add_copies(edits, placement->rewrites); /* first, as one may close the body */
    insert(edits, placement, placement->before, &before, TC_RANK_START);
    insert(edits, placement, placement->body, &in_body, TC_RANK_START_OUTER);
    insert(edits, placement, placement->after, &after, TC_RANK_END);
}

/* `ends` are Fortran's, innermost first. `depth` is -1, 0 or 1, from the outermost kind of block.
 */
static void add_block(GPtrArray *edits, const TcPlacement *placement, TcLines *start,
                      const char *const *ends, int depth)
{
    g_auto(TcLines) end = tc_lines(placement->dialect, placement->indent);
    gboolean is_fortran = tc_dialect_is_fortran(placement->dialect);
    for (; is_fortran && *ends; ends++)
        tc_lines_directive(&end, "end %s", *ends);
    if (!is_fortran) {
        tc_lines_code(start, "{");
        tc_lines_code(&end, "}");
    }
    insert(edits, placement, placement->before, start, TC_RANK_START + depth);
    insert(edits, placement, placement->after, &end, TC_RANK_END - depth);
}

static void add_tasks(GPtrArray *edits, TcDirective directive)
{
    const char *const ends[] = {"taskgroup", directive.verdict->team->len ? NULL : "single",
                                "parallel", NULL};
    const TcPlacement *site = directive.verdict->loops->pdata[0];
    g_auto(TcLines) start = tc_lines(site->dialect, site->indent);
    tc_directive_write(&start, directive);
    add_block(edits, site, &start, ends + !tc_directive_has_task_group(directive), -1);
    TC_EACH (const TcPlacement, task, directive.verdict->task_blocks) {
        g_auto(TcLines) task_start = tc_lines(task->dialect, task->indent);
        tc_directive_write_task(&task_start, directive);
        add_block(edits, task, &task_start, (const char *const[]){"task", NULL}, 0);
    }
    tc_records_add_copies(edits, directive.verdict->team);
}

static void add_comment(GPtrArray *edits, const TcAssumption *assumption)
{
    g_auto(TcLines) lines = tc_lines(assumption->dialect, assumption->indent);
    tc_lines_comment(&lines,
                     "Threaded on the assumption, true of the inputs checked, that no two "
                     "iterations meet in %s.",
                     assumption->at.name);
    g_ptr_array_add(edits, tc_edit_insert(assumption->at.file, assumption->before,
                                          tc_lines_finish(&lines), "", TC_RANK_PREPARATION));
}

static void add_new(GPtrArray *edits, const GPtrArray *others)
{
    TC_EACH (const TcEdit, edit, others)
        if (!g_ptr_array_find_with_equal_func(edits, edit, tc_records_equal, NULL))
            g_ptr_array_add(edits, tc_record_copy(edit));
}

GPtrArray *tc_plan_edits(const TcPlan *plan, const TcVerdict *verdict, const char *schedule)
{
    GPtrArray *edits = tc_records_new();
    for (guint i = 0; i < verdict->loops->len; i++)
        (verdict->task_blocks->len ? add_tasks
                                   : add_loop)(edits, (TcDirective){plan, verdict, i, schedule});
    TC_EACH (const TcPlacement, lock, verdict->locks) {
        g_auto(TcLines) start = tc_lines(lock->dialect, lock->indent);
        tc_lines_directive(&start, "critical");
        add_block(edits, lock, &start, (const char *const[]){"critical", NULL}, 1);
    }
    TC_EACH (const TcAssumption, assumption, verdict->assumptions)
        add_comment(edits, assumption);
    TC_EACH (const TcVariableVerdict, variable, verdict->variables) {
        add_new(edits, variable->declarations);
        add_new(edits, tc_plan_class(plan, verdict, variable) == TC_CLASS_ATOMIC ? variable->atomics
                                                                                 : variable->edits);
    }
    TC_EACH (const TcInnerLoop, inner, tc_plan_site(plan, verdict)->simd_loops)
        add_new(edits, inner->to_vectorise);
    if (tc_plan_site(plan, verdict)->collapses)
        add_new(edits, verdict->to_collapse);
    else
        tc_plan_hide_task(tc_plan_site(plan, verdict), edits);
    return edits;
}

void tc_plan_hide_task(const TcPlannedSite *site, GPtrArray *edits)
{
    if (site->hides_task)
        TC_EACH (const TcPlacement, loop, site->verdict->loops)
            add_new(edits, loop->to_hide_task);
}

gboolean tc_plan_stands_alone(const TcPlan *plan, const TcVerdict *verdict)
{
    TC_EACH (const TcVariableVerdict, variable, verdict->variables)
        if (variable->key &&
            GPOINTER_TO_UINT(g_hash_table_lookup(plan->threadprivate, variable->key)) > 1)
            return FALSE;
    TC_EACH (const TcPlacement, lock, verdict->locks)
        if (lock->is_in_callee)
            return FALSE;
    return !plan->array_edits->len;
}
