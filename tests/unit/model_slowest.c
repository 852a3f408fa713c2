#include "lib/model/slowest.h"

#include <criterion/criterion.h>

/* Adds a rank that runs for 10 s, of which `saved` would go with threads. */
static void add(TcSlowestRank *slowest, guint rank, double mpi_seconds, double saved)
{
    double speedup = 10 / (10 - saved);
    tc_slowest_rank_add(slowest,
                        &(TcRankForecast){rank, 10, mpi_seconds, {speedup, speedup, speedup}, 0});
}

static double gain(const TcSlowestRank *slowest, TcEstimate estimate)
{
    double speedup[TC_ESTIMATES];
    tc_slowest_rank_speedup(slowest, speedup);
    return speedup[estimate];
}

Test(slowest, waiting_for_the_busiest_rank_shrinks_but_its_own_time_in_mpi_does_not)
{
    TcSlowestRank slowest = {0};
    add(&slowest, 0, 10, 0);
    add(&slowest, 1, 2, 6);
    add(&slowest, 2, 6, 3);
    cr_expect_float_eq(gain(&slowest, TC_LIKELY), 10.0 / (2 + 2), 1e-9);
    cr_expect_eq(slowest.rank, 1);
}

Test(slowest, a_rank_that_cannot_be_threaded_becomes_the_slowest)
{
    TcSlowestRank slowest = {0};
    add(&slowest, 0, 2, 6);
    add(&slowest, 1, 4, 0);
    cr_expect_float_eq(gain(&slowest, TC_LIKELY), 10.0 / (2 + 6), 1e-9);
    cr_expect_eq(slowest.rank, 1);
}

/* Each works for half of the run, and waits while the other does. */
Test(slowest, the_range_holds_ranks_that_take_turns)
{
    TcSlowestRank slowest = {0};
    add(&slowest, 0, 5, 4);
    add(&slowest, 1, 5, 4);
    cr_expect_float_eq(gain(&slowest, TC_LIKELY), 10.0 / (5 + 1), 1e-9);
    cr_expect_float_eq(gain(&slowest, TC_HIGH), 10.0 / (1 + 1), 1e-9);
}

Test(slowest, the_range_holds_a_rank_that_may_only_have_waited)
{
    TcSlowestRank slowest = {0};
    tc_slowest_rank_add(&slowest, &(TcRankForecast){0, 10, 0, {1, 1, 1}, .doubtful_seconds = 10});
    add(&slowest, 1, 0, 8);
    cr_expect_float_eq(gain(&slowest, TC_LIKELY), 1, 1e-9);
    cr_expect_float_eq(gain(&slowest, TC_HIGH), 5, 1e-9);
}
