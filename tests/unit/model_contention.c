/* What each cause costs, on a machine with round figures. */
#include "lib/model/contention.h"

#include <criterion/criterion.h>
#include <math.h>

static const TcCosts costs = {.threads = 4,
                              .handover = 1e-7,
                              .atomic = 1e-8,
                              .transfer = 1e-8,
                              .mapping = 1e-5,
                              .shared_update = 4,
                              .shared_store = 1,
                              .allocation = 0.5,
                              .fault = 0.2};

/* In a site whose instances take a millisecond. */
static TcDelay delay_of(TcCauseKind kind, TcCause cause, const char *schedule, double tasks)
{
    g_autoptr(TcMachine) machine = tc_machine_new();
    TcContention contention = {0};
    TcReplay replay = {.costs = costs};
    TcDelay delays[TC_CAUSES];
    contention.causes[kind] = cause;
    cr_assert(tc_schedule_parse(schedule, &replay.schedule));
    tc_contention_delays(&contention, machine, &replay, (TcInstanceSize){tasks, 1e-3, 1 << 20},
                         delays);
    return delays[kind];
}

Test(contention, each_cause_has_its_cost)
{
    static const struct {
        TcCauseKind kind;
        TcCause cause;
        TcDelay expected;
    } cases[] = {
        {TC_CAUSE_ATOMICS, {.rate = 1e6, .bytes = 8}, {0.1 / 4, 0.11}},
        {TC_CAUSE_OWNER_COUNTS, {.rate = 1e6, .bytes = 8}, {0.11 / 4, 0.11}},
        {TC_CAUSE_OWNER_COUNTS, {.rate = 1e6, .bytes = TC_UNSHARED_BYTES}, {0.01 / 4, 0}},
        {TC_CAUSE_HANDOVER, {.bytes = 64000}, {0.01, 0}},
        {TC_CAUSE_HANDOVER, {.bytes = 1e9}, {0.16384, 0}},
        {TC_CAUSE_STREAM, {.share = 0.5, .rate = 1e6}, {0.22 / 4, 0.72}},
        {TC_CAUSE_MPI, {.share = 0.6}, {0, 0.7}},
        {TC_CAUSE_ALLOCATOR, {.share = 0.4}, {0.05, 0}},
        {TC_CAUSE_FAULTS, {.share = 0.4}, {0.02, 0}},
        {TC_CAUSE_MAPPINGS, {.share = 0.4, .rate = 1e5}, {0.27, 0}},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        TcDelay delay = delay_of(cases[i].kind, cases[i].cause, "static", 1024);
        cr_expect_float_eq(delay.added, cases[i].expected.added, 1e-9, "case %zu", i);
        cr_expect_float_eq(delay.in_turn, cases[i].expected.in_turn, 1e-9, "case %zu", i);
    }
}

Test(contention, false_sharing_depends_on_how_near_the_threads_work)
{
    static const struct {
        const char *schedule;
        double tasks, added;
    } cases[] = {{"static", 1024, 0},          {"static", 8, 1},
                 {"static,1", 1024, 1},        {"dynamic,4", 1024, 1},
                 {"dynamic,16", 1024, 0.0625}, {"guided", 1024, 1.0 / 64}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        cr_expect_float_eq(delay_of(TC_CAUSE_FALSE_SHARING, (TcCause){.share = 1, .bytes = 8},
                                    cases[i].schedule, cases[i].tasks)
                               .added,
                           cases[i].added, 1e-12, "case %zu", i);
    cr_expect_float_eq(delay_of(TC_CAUSE_FALSE_SHARING,
                                (TcCause){.share = 1, .bytes = 8, .way = TC_STORES_IN_ONE_LINE},
                                "static", 8)
                           .added,
                       0.25, 1e-12);
}

Test(contention, only_static_keeps_data_with_its_thread)
{
    const TcCause written = {.bytes = 64000};
    cr_expect_eq(delay_of(TC_CAUSE_MIGRATION, written, "static", 1024).added, 0);
    cr_expect_float_eq(delay_of(TC_CAUSE_MIGRATION, written, "guided", 1024).added, 0.01 / 8,
                       1e-12);
}

Test(contention, lines_that_change_threads_cost_more_if_they_lie_apart)
{
    cr_expect_float_eq(delay_of(TC_CAUSE_EXCHANGE, (TcCause){.bytes = 64000}, "static", 1024).added,
                       0.01, 1e-12);
    cr_expect_float_eq(delay_of(TC_CAUSE_EXCHANGE,
                                (TcCause){.bytes = 64000, .scattered_bytes = 64000}, "static", 1024)
                           .added,
                       0.01 * sqrt(10), 1e-12);
}

Test(contention, updates_move_lines_only_if_they_come_from_all_over_the_loop)
{
    TcChanges changes = {0};
    tc_changes_add_atomics(&changes, 1, 64000);
    cr_expect_float_eq(tc_changes_line_moves(&changes, 4, 64000), 0.004, 1e-12);
    cr_expect_float_eq(tc_changes_line_moves(&changes, 4, 2160000), 0.9 * 0.75, 1e-12);
}

Test(contention, the_losses_still_add_up)
{
    TcReplayOutcome outcome = {.seconds = 1, .work = 4};
    TcDelay delays[TC_CAUSES] = {[TC_CAUSE_FAULTS] = {0.25, 0}, [TC_CAUSE_STREAM] = {0, 0.75}};
    double lost[TC_CAUSES];
    tc_outcome_delay(&outcome, 4, delays, lost);
    cr_expect_eq(outcome.seconds, 3);
    cr_expect(outcome.losses[TC_LOSS_KERNEL] == 4 && outcome.losses[TC_LOSS_LOCKS] == 4);
    cr_expect_eq(lost[TC_CAUSE_STREAM], 4);
}
