#include "lib/machine/profile.h"

#include <criterion/criterion.h>
#include <glib/gstdio.h>
#include <unistd.h>

static TcCosts combine(const char *const *lines)
{
    g_autoptr(GArray) launches = g_array_new(FALSE, FALSE, sizeof(TcCosts));
    for (; *lines; lines++) {
        TcCosts costs = tc_costs_parse(*lines);
        g_array_append_val(launches, costs);
    }
    return tc_costs_of_launches(launches);
}

/* A profile with these costs for two threads, once it has been saved and opened. */
static TcMachine *reopened_with(TcCosts costs)
{
    g_autoptr(TcMachine) machine = tc_machine_built_in();
    g_array_index(machine->teams[TC_LIBGOMP], TcCosts, 1) = costs;
    g_autofree char *path = NULL;
    close(g_file_open_tmp("profile-XXXXXX", &path, NULL));
    cr_assert(tc_machine_save(machine, path, NULL));
    TcMachine *opened = tc_machine_load(path, TRUE, NULL);
    g_unlink(path);
    return opened;
}

Test(profile, keeps_the_least_costs_and_doubts_by_all_but_the_slowest_launch)
{
    TcCosts costs = combine((const char *[]){"2 4 30", "2 2 50", "2 100 40", NULL});
    cr_expect_eq(costs.threads, 2);
    cr_expect_eq(costs.region, 2);
    cr_expect_eq(costs.wake, 30);
    cr_expect_eq(costs.doubt, 2);
}

Test(profile, one_disturbed_launch_does_not_shorten_the_spin)
{
    cr_expect_eq(combine((const char *[]){"2 1 1 1 7", "2 1 1 1 -3e-7", "2 1 1 1 6", NULL}).spin,
                 6);
}

Test(profile, opens_whatever_the_probe_printed)
{
    g_autoptr(TcMachine) machine =
        reopened_with(combine((const char *[]){"2 -1 nan inf -3e-7 -nan -inf", NULL}));
    cr_expect_not_null(machine);
}

Test(profile, opens_with_a_spin_below_zero_but_no_other_such_cost)
{
    g_autoptr(TcMachine) machine = reopened_with((TcCosts){.threads = 2, .spin = -3e-7});
    cr_assert_not_null(machine);
    cr_expect_eq(tc_machine_costs(machine, TC_LIBGOMP, 2).spin, 0);
    cr_expect_null(reopened_with((TcCosts){.threads = 2, .region = -3e-7}));
}
