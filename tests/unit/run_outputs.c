/* What a comparison lets pass, on made-up outputs. */
#include "lib/run/trial/outputs.h"
#include "lib/run/trial/paths.h"
#include "lib/run/trial/run_folder.h"

#include <criterion/criterion.h>

enum { THREADS = 4 };

static const TcTolerance exact = {0, 0}, loose = {1e-9, 1e-14};

static void write_run(const char *folder, const char *text)
{
    g_autofree char *path = g_build_filename(folder, TC_RUN_STANDARD_OUTPUT, NULL);
    cr_assert(tc_folder_make(folder, NULL) && g_file_set_contents(path, text, -1, NULL) &&
              tc_run_facts_write(&(TcRunFacts){0}, folder, NULL));
}

static gboolean print_next(char **settings G_GNUC_UNUSED, const char *outputs, gpointer data,
                           GError **error G_GNUC_UNUSED)
{
    const char *const **next = data;
    write_run(outputs, *(*next)++);
    return TRUE;
}

typedef enum { SAME, DIFFERS, UNSTABLE } Verdict;

/* `serial` is what the plain, the shifted, the faster and the later run print. */
static Verdict judge(const char *const serial[4], const char *threaded, TcTolerance tolerance)
{
    g_autofree char *scratch = g_dir_make_tmp(NULL, NULL);
    g_autofree char *first = g_build_filename(scratch, "first", NULL);
    g_autofree char *last = g_build_filename(scratch, "last", NULL);
    write_run(first, *serial++);
    write_run(last, threaded);
    g_autoptr(TcReference) reference =
        tc_reference_new(first, scratch, "/dev/null", print_next, (gpointer)&serial, NULL);
    g_auto(TcComparison) comparison = tc_reference_compare(reference, last, THREADS, tolerance);
    tc_tree_remove(scratch, NULL);
    return tc_reference_instability(reference) ? UNSTABLE : comparison.difference ? DIFFERS : SAME;
}

static gboolean passes(const char *serial, const char *threaded, TcTolerance tolerance)
{
    return judge((const char *[]){serial, serial, serial, serial}, threaded, tolerance) == SAME;
}

Test(outputs, reals_get_a_tolerance_only_if_there_is_one)
{
    static const char *const pairs[][2] = {
        {"x=1.00000000001D+03,", "x=1.00000000004D+03,"},
        {"(.5000000000001)", "(.4999999999995)"},
        {"0.1000000000001+101", "0.9999999999998+100"},
        {"r -0.0", "r  0.0"},
        {"r -1.2e-17", "r 3e-16"},
        {"r 0", "r 2.2e-16"},
        {"3", "3.0000000001"},
        {"nan", "-nan"},
        {"0.1234", "0.1235"},
        {"1.25010.500", "1.25110.499"},
        {"1.5E+00-2.5E+00", "1.6E+00-2.4E+00"},
        {"1.5E+002.5E+00", "1.6E+002.4E+00"},
        {"  9.9999 x", " 10.0000 x"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(pairs); i++) {
        cr_expect(passes(pairs[i][0], pairs[i][1], loose), "%s", pairs[i][0]);
        cr_expect_not(passes(pairs[i][0], pairs[i][1], exact), "%s", pairs[i][0]);
    }
}

Test(outputs, no_tolerance_covers_these)
{
    static const char *const pairs[][2] = {
        {"100000000000000000001", "100000000000000000002"},
        {"Steps: 12.", "Steps: 13."},
        {"0.1234", "0.1236"},
        {"1.0", "NaN"},
        {"Infinity", "-Infinity"},
        {"1.0", "****"},
        {"1", "1.1"},
        {"3e5a", "4e5a"},
        {"v1.2.3", "v1.3.3"},
        {"yes", "no"},
        {"Jan", "Feb"},
        {"a b", "a  b"},
        {"a\n", "a\n\n"},
        {"a\nb\n", "b\na\n"},
        {"took 2 s", "took 2 min 3 s"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(pairs); i++)
        cr_expect_not(passes(pairs[i][0], pairs[i][1], loose), "%s", pairs[i][0]);
}

Test(outputs, a_field_is_masked_only_if_it_shows_the_thread_count)
{
    cr_expect(passes("1 thread, sum 9\n", "4 threads, sum 9\n", exact));
    cr_expect(passes("team 1\n", "team 4\n", exact));
    cr_expect(passes("a\nb\n", "a\n\nWorkers: 4\n\nb\nMop/s/thread 2.5\n", exact));
    cr_expect(passes("Built without OpenMP\nb\n", "Using 4 threads\nb\n", exact));
    cr_expect_not(passes("1 thread, sum 9\n", "4 threads, sum 8\n", exact));
    cr_expect_not(passes("team 1\n", "team 2\n", exact));
    cr_expect_not(passes("sum 3\n", "sum 4\n", exact));
    cr_expect_not(passes("threads 1, sum 3\n", "threads 4, sum 4\n", exact));
    cr_expect_not(passes("a\n", "a\nerror in cell 4 of 90\n", exact));
    cr_expect_not(passes("threads 1, sum 9\n", "", exact));
    cr_expect_not(passes("serial check passed\n", "serial check failed\n", exact));
    cr_expect_not(passes("thread check passed\n", "thread check failed\n", exact));
}

Test(outputs, a_timing_is_what_follows_the_rate_of_the_clock)
{
    const char *const timed[] = {"7 0.00", "7 1.27", "7 ****", "7 1.27"};
    cr_expect_eq(judge(timed, "7   0.01", exact), SAME);
    cr_expect_eq(judge(timed, "8 0.00", exact), DIFFERS);
    cr_expect_eq(judge((const char *[]){"t 0.3", "t 1.3", "t 20.2", "t 0.9"}, "", exact), UNSTABLE);
    cr_expect_eq(judge((const char *[]){"t 0.3", "t 1.3", "t 2.2", "t 1.3"}, "", exact), UNSTABLE);
    cr_expect_eq(judge((const char *[]){"die 3", "die 5", "die 5", "die 5"}, "", exact), UNSTABLE);
}

Test(outputs, a_mask_does_not_spread_to_like_lines)
{
    const char *const table[] = {"1 0.1\n2 5.5\n", "1 1.3\n2 5.5\n", "1 20.2\n2 5.5\n",
                                 "1 1.3\n2 5.5\n"};
    cr_expect_eq(judge(table, "1 0.2\n2 5.5\n", exact), SAME);
    cr_expect_eq(judge(table, "1 0.1\n2 5.9\n", exact), DIFFERS);
}

Test(outputs, a_line_may_depend_on_a_time)
{
    const char *const rated[] = {"a\nb\n", "a\nrate 8.0\nb\n", "a\nrate 0.5\nb\n",
                                 "a\nrate 8.0\nb\n"};
    cr_expect_eq(judge(rated, "a\nrate 900.0\nb\n", exact), SAME);
    cr_expect_eq(judge(rated, "a\nb\n", exact), SAME);
    cr_expect_eq(judge(rated, "a\nrate 900.0\n", exact), DIFFERS);
    const char *const slow[] = {"a\nrate 900.0\n", "a\nrate 8.0\n", "a\nrate 0.5\n",
                                "a\nrate 8.0\n"};
    cr_expect_eq(judge(slow, "a\nrate Infinity\n", exact), SAME);
}

Test(outputs, a_duration_may_change_its_units)
{
    const char *const timed[] = {"9 in 3 ms, 5\n", "9 in 1.3 s, 5\n", "9 in 1 min 21 s, 5\n",
                                 "9 in 1.3 s, 5\n"};
    cr_expect_eq(judge(timed, "9 in 2m3.5s, 5\n", exact), SAME);
    cr_expect_eq(judge(timed, "9 in 2 min 3 s, 6\n", exact), DIFFERS);
}
