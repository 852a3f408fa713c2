/* From a check's logs and a native run to the time left. */
#include "lib/base/words.h"
#include "lib/run/time_left.h"
#include "valgrind/log-format.h"

#define THREADCAST_TYPES_ONLY
#include "annotate/advisor-annotate.h"

#include <criterion/criterion.h>
#include <glib/gstdio.h>
#include <math.h>

/* Of 16 s in sites, `steps` has 12, and 8 of those are in `rows`, which also has 2 by itself. Two
 * sites with no tasks are both called `io`. */
static GHashTable *native_run(void)
{
    TcPlace places[] = {{.name = "steps"}, {.name = "rows"}, {.name = "io"}, {.name = "io"}};
    TcSite sites[] = {{.place = &places[0], .instances = 1, .tasks = 8},
                      {.place = &places[1], .instances = 10, .tasks = 1000},
                      {.place = &places[2], .instances = 1},
                      {.place = &places[3], .instances = 3}};
    TcContext contexts[] = {{.site = &sites[0], .seconds = 12},
                            {.site = &sites[1], .seconds = 8, .parent = &contexts[0]},
                            {.site = &sites[1], .seconds = 2},
                            {.site = &sites[2], .seconds = 1},
                            {.site = &sites[3], .seconds = 1}};
    g_autoptr(GPtrArray) all_sites = g_ptr_array_new(), all_contexts = g_ptr_array_new();
    for (gsize i = 0; i < G_N_ELEMENTS(sites); i++)
        g_ptr_array_add(all_sites, &sites[i]);
    for (gsize i = 0; i < G_N_ELEMENTS(contexts); i++)
        g_ptr_array_add(all_contexts, &contexts[i]);
    return tc_native_sites(&(TcRecording){.sites = all_sites, .contexts = all_contexts});
}

static double share_with(TcTally steps, TcTally rows, char *third_name, TcTally third)
{
    g_autoptr(GHashTable) native = native_run(),
                          checked = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(checked, "steps", &steps);
    g_hash_table_insert(checked, "rows", &rows);
    if (third_name)
        g_hash_table_insert(checked, third_name, &third);
    return tc_share_checked(native, checked);
}

static const TcTally none;

Test(progress, a_site_weighs_its_native_time_less_that_of_the_sites_inside)
{
    cr_assert_eq(share_with(none, none, NULL, none), 0);
    cr_assert_eq(share_with((TcTally){1, 4}, none, NULL, none), 2.0 / 16);
    cr_assert_eq(share_with(none, (TcTally){5, 500}, NULL, none), 5.0 / 16);
    cr_assert_eq(share_with(none, none, "io", (TcTally){1, 0}), 0.5 / 16);
    cr_assert_eq(share_with((TcTally){1, 8}, (TcTally){10, 1000}, "io", (TcTally){4, 0}), 1);
}

Test(progress, more_than_the_native_run_had_is_other_work)
{
    cr_assert(isnan(share_with((TcTally){1, 9}, none, NULL, none)));
    cr_assert(isnan(share_with(none, (TcTally){11, 20}, NULL, none)));
    cr_assert(isnan(share_with(none, none, "unknown", (TcTally){1, 0})));
}

Test(progress, the_time_left_follows_the_later_pace)
{
    /* A long set-up and a slow start, then an eighth in every 4 s. */
    const TcMilestone run[] = {{100, 0.0625}, {108, 0.125}, {112, 0.25}, {116, 0.375}};
    cr_assert_eq(tc_seconds_left(run, 2, 108), 112);
    cr_assert_eq(tc_seconds_left(run, 4, 116), 20);
    cr_assert_eq(tc_seconds_left(run, 4, 119), 17);
}

Test(progress, no_time_is_given_without_a_pace_that_holds)
{
    const TcMilestone run[] = {{1, 0.25}, {2, 0.5}, {4, 1}};
    cr_assert(isnan(tc_seconds_left(NULL, 0, 1)));
    cr_assert(isnan(tc_seconds_left(run, 1, 1)));
    cr_assert(isnan(tc_seconds_left(run, 2, 5)));
    cr_assert(isnan(tc_seconds_left(run, 3, 4)));
}

Test(progress, a_duration_has_a_unit_that_suits_it)
{
    const struct {
        double seconds;
        const char *words;
    } cases[] = {
        {1.2, "1 s"}, {119, "119 s"}, {119.6, "2 min"}, {7100, "118 min"}, {9000, "2.5 h"}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *words = tc_words_duration(cases[i].seconds);
        cr_assert_str_eq(words, cases[i].words);
    }
}

static void append(GString *log, struct check_record record)
{
    record.checksum = check_checksum(&record);
    g_string_append_len(log, (const char *)&record, sizeof record);
}

static void append_tally(GString *log, guint site, guint finished, guint open, guint tasks)
{
    append(log, (struct check_record){CHECK_TALLY, 0, {site, finished, open, tasks}});
}

static GString *log_with_rows_as(guint id)
{
    GString *log = g_string_new(NULL);
    struct check_record name = {.kind = CHECK_TEXT};
    g_strlcpy((char *)name.value, "rows", sizeof name.value);
    append(log, (struct check_record){CHECK_START, 0, {CHECK_VERSION}});
    append(log, (struct check_record){.kind = CHECK_TEXT});
    append(log, name);
    append(log, (struct check_record){CHECK_SITE, 0, {id, 0, 0, threadcast_named_in_fortran}});
    return log;
}

static void expect_rows(TcCheckTallies *tallies, const char *path, const char *log, gsize bytes,
                        TcTally expected)
{
    cr_assert(g_file_set_contents(path, log, (gssize)bytes, NULL));
    const TcTally *rows = g_hash_table_lookup(tc_check_tallies_read(tallies), "rows");
    cr_assert(rows);
    cr_expect_eq(rows->instances, expected.instances);
    cr_expect_eq(rows->tasks, expected.tasks);
}

Test(progress, tallies_follow_growing_logs)
{
    g_autofree char *result = g_dir_make_tmp(NULL, NULL),
                    *first = g_build_filename(result, "1" CHECK_LOG_SUFFIX, NULL),
                    *second = g_build_filename(result, "2" CHECK_LOG_SUFFIX, NULL);
    g_autoptr(TcCheckTallies) tallies = tc_check_tallies_new(result);
    g_autoptr(GString) parent = log_with_rows_as(1), child = log_with_rows_as(7);
    append_tally(parent, 1, 1, 0, 10);
    append_tally(parent, 1, 2, 1, 25);
    expect_rows(tallies, first, parent->str, parent->len - 1, (TcTally){1, 10});
    expect_rows(tallies, first, parent->str, parent->len, (TcTally){3, 25});
    append_tally(parent, 1, 2, 0, 20);
    expect_rows(tallies, first, parent->str, parent->len, (TcTally){3, 25});
    append_tally(child, 7, 4, 0, 40);
    expect_rows(tallies, second, child->str, child->len, (TcTally){7, 65});
    append_tally(child, 7, 5, 0, 50);
    child->str[child->len - 1] ^= 1;
    expect_rows(tallies, second, child->str, child->len, (TcTally){7, 65});
    g_unlink(first);
    g_unlink(second);
    g_rmdir(result);
}
