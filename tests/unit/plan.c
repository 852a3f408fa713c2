/* Which sites a plan threads, and their directives. */
#include "lib/plan/directive.h"
#include "tests/unit/verdicts.h"

#include <criterion/criterion.h>

static TcCheck *check;
static TcPlan *settled;

static void start(void)
{
    check = tc_record_new(&tc_check_type);
}

static void finish(void)
{
    g_clear_pointer(&settled, tc_plan_free);
    tc_record_free(check);
}

TestSuite(plan, .init = start, .fini = finish);

static TcVerdict *add_site(const char *name, TcDialect dialect)
{
    TcVerdict *verdict = analysed_verdict(name, dialect);
    g_ptr_array_add(check->verdicts, verdict);
    return verdict;
}

static void put_inside(TcVerdict *inner, const TcVerdict *outer)
{
    g_ptr_array_add(inner->inside, tc_mention_new(outer->name, outer->file, outer->line));
}

static TcDecision decision_on(const TcVerdict *verdict)
{
    g_clear_pointer(&settled, tc_plan_free);
    settled = tc_plan_new(check);
    tc_plan_settle(settled, TRUE);
    return tc_plan_site(settled, verdict)->decision;
}

static void expect_directive(const TcVerdict *verdict, const char *schedule, const char *expected)
{
    cr_assert_eq(decision_on(verdict), TC_THREADED);
    g_auto(TcLines) lines = tc_lines(((TcPlacement *)verdict->loops->pdata[0])->dialect, NULL);
    tc_directive_write(&lines, (TcDirective){settled, verdict, 0, schedule});
    cr_expect_str_eq(tc_lines_finish(&lines), expected, "got %s", lines.text->str);
}

Test(plan, a_site_is_left_for_its_gravest_reason)
{
    TcVerdict *site = add_site("site", TC_DIALECT_C);
    cr_expect_eq(decision_on(site), TC_THREADED);
    site->obstacle = TC_OBSTACLE_IN_MACRO;
    cr_expect_eq(decision_on(site), TC_LEFT_FOR_OBSTACLE);
    site->is_format_1 = TRUE;
    cr_expect_eq(decision_on(site), TC_LEFT_FOR_FORMAT);
    add_gap(site, 3, NULL);
    cr_expect_eq(decision_on(site), TC_LEFT_FOR_VERDICT);
}

Test(plan, the_outermost_level_that_can_be_threaded_is)
{
    TcVerdict *inner = add_site("inner", TC_DIALECT_C), *middle = add_site("middle", TC_DIALECT_C),
              *outer = add_site("outer", TC_DIALECT_C);
    put_inside(inner, middle);
    put_inside(inner, outer);
    put_inside(middle, outer);
    cr_expect_eq(decision_on(outer), TC_THREADED);
    cr_expect_eq(decision_on(middle), TC_LEFT_INSIDE);
    cr_expect_eq(decision_on(inner), TC_LEFT_INSIDE);
    add_variable(outer, "x", TC_CLASS_CARRIED);
    cr_expect_eq(decision_on(middle), TC_THREADED);
    cr_expect_eq(decision_on(inner), TC_LEFT_INSIDE);
}

Test(plan, of_two_sites_that_clash_the_longer_is_threaded)
{
    TcVerdict *own = add_site("own", TC_DIALECT_C), *shares = add_site("shares", TC_DIALECT_C);
    add_variable(own, "x", TC_CLASS_THREADPRIVATE);
    const TcVariableVerdict *shared = add_variable(shares, "x", TC_CLASS_REDUCTION);
    for (int own_is_longer = 0; own_is_longer < 2; own_is_longer++) {
        g_autoptr(TcPlan) plan = tc_plan_new(check);
        TcPlannedSite *longer = tc_plan_site(plan, own_is_longer ? own : shares),
                      *shorter = tc_plan_site(plan, own_is_longer ? shares : own);
        longer->share = 0.6;
        shorter->share = 0.3;
        tc_plan_settle(plan, TRUE);
        cr_expect_eq(longer->decision, TC_THREADED);
        cr_expect_eq(shorter->decision, TC_LEFT_FOR_CLASH);
        cr_expect_eq(shorter->other, longer);
        cr_expect_eq(tc_plan_is_threadprivate(plan, shared), own_is_longer);
    }
}

Test(plan, threadprivate_for_one_site_changes_the_clauses_of_others)
{
    TcVerdict *reads = add_site("reads", TC_DIALECT_FREE),
              *scratch = add_site("scratch", TC_DIALECT_FREE);
    TcVariableVerdict *member = add_variable(reads, "x", TC_CLASS_SHARED);
    member->copies_in = TRUE;
    member->common = g_strdup("work");
    add_variable(scratch, "x", TC_CLASS_PRIVATE);
    expect_directive(reads, NULL, "!$omp parallel do\n");
    expect_directive(scratch, NULL, "!$omp parallel do private(x)\n");
    add_variable(add_site("fills", TC_DIALECT_FREE), "x", TC_CLASS_THREADPRIVATE);
    expect_directive(reads, NULL, "!$omp parallel do copyin(/work/)\n");
    expect_directive(scratch, NULL, "!$omp parallel do\n");
}

Test(plan, clauses_are_grouped_and_sorted)
{
    TcVerdict *site = add_site("site", TC_DIALECT_C);
    add_variable(site, "t", TC_CLASS_PRIVATE);
    add_variable(site, "s", TC_CLASS_REDUCTION);
    add_variable(site, "i", TC_CLASS_INDEX);
    add_variable(site, "j", TC_CLASS_PRIVATE);
    add_variable(site, "m", TC_CLASS_REDUCTION)->operation = TC_OP_MAXIMUM;
    expect_directive(site, "static",
                     "#pragma omp parallel for reduction(+:s) reduction(max:m) private(j, t) "
                     "schedule(static)\n");
}

Test(plan, values_go_in_and_come_out)
{
    TcVerdict *site = add_site("site", TC_DIALECT_C);
    add_variable(site, "last", TC_CLASS_LASTPRIVATE)->copies_in = TRUE;
    add_variable(site, "p", TC_CLASS_LINEAR)->step = g_strdup("-2");
    expect_directive(
        site, NULL, "#pragma omp parallel for firstprivate(last) lastprivate(last) linear(p:-2)\n");
}

Test(plan, each_guard_keeps_the_loop_serial)
{
    TcVerdict *site = add_site("site", TC_DIALECT_FREE);
    add_gap(site, 3, "debug");
    add_gap(site, 4, "debug");
    add_gap(site, 5, "level > 1");
    expect_directive(site, NULL, "!$omp parallel do if(.not. (debug) .and. .not. (level > 1))\n");
}
