/* What a site's patch does besides its directive, in words. */
#include "lib/report/verdict.h"

#include "lib/diagnose/reasons.h"
#include "lib/plan/directive.h"
#include "lib/plan/edits.h"

G_GNUC_PRINTF(2, 3) static void say(json_t *changes, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(json_t) sentence = tc_json_text(text);
    for (gsize i = 0; i < json_array_size(changes); i++)
        if (json_equal(json_array_get(changes, i), sentence))
            return;
    json_array_append(changes, sentence);
}

static char *where_of(const TcPlacement *placement)
{
    return tc_mention_where(&(TcMention){NULL, placement->file, placement->line});
}

static void say_copy(json_t *changes, TcDirective directive, const TcVariableVerdict *variable)
{
    const char *name = variable->name;
    if (variable->before_it)
        say(changes, "A local, %s, stands in for %s.", variable->spelling, name);
    if (variable->class == TC_CLASS_SELECTED)
        say(changes, "Each thread notes when it sets %s, so that the last value is the serial one.",
            name);
    else if (variable->class == TC_CLASS_ORDERED)
        say(changes, "The output statements go in an ordered block.");
    else if (!tc_directive_copies(directive, variable))
        return;
    else if (variable->copy == TC_COPY_OF_ARRAY)
        say(changes,
            "Each thread's copy of %s is on the heap, since a clause could overflow the stack.",
            name);
    else if (variable->class == TC_CLASS_REDUCTION)
        say(changes, "Each thread reduces into a copy of %s, and those are merged after the loop.",
            name);
    else
        say(changes, "Each thread gets a copy of %s on the heap.", name);
}

static void say_variables(json_t *changes, const TcPlan *plan, const TcVerdict *verdict)
{
    TC_EACH (const TcVariableVerdict, variable, verdict->variables) {
        g_autofree char *name =
            variable->common ? g_strdup_printf("/%s/", variable->common) : g_strdup(variable->name);
        if (variable->declarations->len)
            say(changes,
                "%s becomes threadprivate wherever it is declared, so all those files need "
                "-fopenmp.",
                name);
        else if (tc_plan_is_threadprivate(plan, variable) && !variable->is_thread_local)
            say(changes,
                "The directive takes %s to be threadprivate, as it is made for this site or "
                "another.",
                name);
        if (tc_plan_class(plan, verdict, variable) == TC_CLASS_ATOMIC)
            say(changes,
                variable->is_critical ? "Each update of %s becomes a critical section."
                                      : "Each update of %s becomes atomic.",
                variable->name);
        else
            say_copy(changes, (TcDirective){plan, verdict, variable->loop, NULL}, variable);
    }
}

static void say_places(json_t *changes, const TcVerdict *verdict)
{
    TC_EACH (const TcPlacement, loop, verdict->loops) {
        g_autofree char *where = where_of(loop);
        if (loop->simd)
            say(changes, "The directive takes the place of the simd one at %s.", where);
        else if (loop->rewrites->len || loop->before.splits_line)
            say(changes, "The loop at %s is rewritten in the form that OpenMP takes.", where);
        else if (loop->before_it)
            say(changes,
                "The index of the loop at %s gets its first value before it, in case there is no "
                "iteration.",
                where);
        else if (verdict->loops->len > 1)
            say(changes, "The loop at %s gets a directive of its own.", where);
    }
    if (verdict->task_blocks->len)
        say(changes, "The directive goes around the site's code, and the task directive around "
                     "each task's.");
    if (verdict->team->len)
        say(changes, "The site is recursive, so the team starts around the outermost call.");
    TC_EACH (const TcPlacement, lock, verdict->locks) {
        g_autofree char *where = where_of(lock);
        say(changes, "The code under the lock at %s becomes a critical section.", where);
    }
}

static void say_what_it_rests_on(json_t *changes, const TcVerdict *verdict)
{
    if (verdict->gaps->len) {
        g_autofree char *where = tc_mention_where(&((const TcGap *)verdict->gaps->pdata[0])->at);
        say(changes,
            "The `if` clause keeps the loop serial whenever %s%s can run, since the check never "
            "saw it do so.",
            where, verdict->gaps->len > 1 ? " or other such code" : "");
    }
    if (verdict->messages->len) {
        g_autofree char *where = tc_mention_where(verdict->messages->pdata[0]);
        say(changes,
            "Messages on standard error, such as that at %s, which never ran, may come in any "
            "order.",
            where);
    }
    TC_EACH (const TcAssumption, assumption, verdict->assumptions) {
        g_autofree char *where = tc_mention_where(&assumption->at);
        say(changes,
            "The subscript of %s at %s depends on data, so it is known to be safe only on the "
            "inputs checked.",
            assumption->at.name, where);
    }
}

json_t *tc_json_changes(const TcPlan *plan, const TcVerdict *verdict)
{
    json_t *changes = json_array();
    const TcPlannedSite *site = tc_plan_site(plan, verdict);
    g_autofree char *remedy = NULL, *reason = site->decision > TC_LEFT_FOR_VERDICT
                                                  ? tc_reason_left(site, &remedy)
                                                  : NULL;
    if (site->decision == TC_LEFT_FOR_FORMAT ||
        (verdict->is_format_1 && tc_verdict_outcome(verdict) == TC_OUTCOME_DEPENDENT))
        TC_EACH (const TcMention, change, verdict->stored_changes)
            say(changes, "%s", change->name ? change->name : "");
    if (site->decision == TC_LEFT_FOR_OBSTACLE)
        say(changes, "%s", remedy);
    else if (reason && !verdict->is_format_1)
        say(changes, "No patch has it, since %s%s%s.", reason, remedy ? "; " : "",
            remedy ? remedy : "");
    if (site->decision)
        return changes;
    say_variables(changes, plan, verdict);
    say_places(changes, verdict);
    if (site->collapses)
        say(changes, "The loop has few iterations, so those of the next one are shared out too, "
                     "and the annotation between them goes.");
    if (site->hides_task && !site->collapses && verdict->loops->len &&
        ((const TcPlacement *)verdict->loops->pdata[0])->to_hide_task->len)
        say(changes,
            "The task annotation is switched off under OpenMP, since it slows so short a body.");
    if (site->adds_simd)
        say(changes, "The directive has `simd`, since gcc -O2 would no longer vectorise the loop "
                     "without it.");
    if (site->simd_loops->len)
        say(changes, "Inner loops get `simd`, since gcc would no longer vectorise them inside a "
                     "threaded one.");
    if (plan->array_edits->len)
        say(changes, "The program's large local arrays stay static or go on the heap, since "
                     "-fopenmp would move them to the stack.");
    say_what_it_rests_on(changes, verdict);
    return changes;
}
