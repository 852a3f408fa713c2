/* The real recorder writes a trace, which is then read back whole, cut and corrupted. */
#include "annotate/catalog.h"
#include "annotate/pairing.h"
#include "annotate/process.h"
#include "lib/model/forecast.h"

#include <criterion/criterion.h>
#include <glib/gstdio.h>

enum { OUTER = 6, INNER = 5 };

static void send(struct tcr_lane *lane, int kind, const char *name)
{
    tcr_pair_event(
        lane,
        &(tcr_event){.kind = kind, .name = name, .file = "a.c", .line = (unsigned char)name[0]});
    if (lane->chore_start)
        tcr_lane_finish_chore(lane);
}

/* The second instance of the outer site is left open, after its last task. */
static GBytes *small_trace(void)
{
    g_autofree char *directory = g_dir_make_tmp(NULL, NULL),
                    *path = g_build_filename(directory, "1.trace", NULL);
    tcr_process.start = tcr_clock_instant();
    struct tcr_lane *lane = tcr_lane_new(path, (struct tcr_costs){1, 1});
    cr_assert_not_null(lane);
    for (int instance = 0; instance < 2; instance++) {
        send(lane, threadcast_site_begin, "outer");
        for (int i = 0; i < OUTER; i++) {
            send(lane, threadcast_task_begin, "row");
            send(lane, threadcast_site_begin, "inner");
            for (int k = 0; k < INNER; k++)
                send(lane, threadcast_iteration_task, "cell");
            send(lane, threadcast_lock_acquire, "");
            send(lane, threadcast_lock_release, "");
            send(lane, threadcast_site_end, "");
            send(lane, threadcast_task_end, "");
        }
        if (!instance)
            send(lane, threadcast_site_end, "");
    }
    tcr_lane_free(lane);
    char *bytes;
    gsize size;
    cr_assert(g_file_get_contents(path, &bytes, &size, NULL));
    g_unlink(path);
    g_rmdir(directory);
    return g_bytes_new_take(bytes, size);
}

typedef struct {
    char *figures; /* every number that a report would show */
    TcLoss loss;
    guint64 inner_tasks, outer_tasks, unfinished;
} Reading;

static Reading read_trace(const void *bytes, gsize size)
{
    g_autofree void *copy =
        g_memdup2(bytes, size); /* so that a sanitizer sees any read past the end */
    g_autoptr(TcTraceImage) image = tc_trace_image_new(copy, size, TC_TRACE_WHOLE);
    g_autoptr(TcNames) names = tc_names_new(&(TcSearch){0});
    g_autoptr(TcRecording) recording = tc_recording_new();
    g_autoptr(TcMachine) machine = tc_machine_built_in();
    g_autoptr(GArray) threads = g_array_new(FALSE, FALSE, sizeof(guint));
    g_array_append_vals(threads, &(guint){3}, 1);
    tc_recording_add(recording, image, names);
    const TcSchedule schedule = {.kind = size % 2 ? TC_TASKS : TC_DYNAMIC},
                     fixed = {.kind = TC_DYNAMIC};
    tc_forecast_free(tc_forecast_new(
        recording, 1,
        &(TcQuestion){.machine = machine, .schedule = &schedule, .threads = threads}));
    g_autoptr(TcForecast) forecast = tc_forecast_new(
        recording, 1, &(TcQuestion){.machine = machine, .schedule = &fixed, .threads = threads});

    Reading reading = {.loss = recording->loss};
    GString *figures = g_string_new(NULL);
    for (guint i = 0; i < forecast->sites->len; i++) {
        const TcSiteForecast *one = &g_array_index(forecast->sites, TcSiteForecast, i);
        const TcSite *site = one->site;
        g_string_append_printf(figures, "%s %u %u %g %g;", site->place->name,
                               (guint)site->instances, (guint)site->tasks, site->seconds,
                               ((TcPrediction *)one->predictions->data)->speedup[TC_LIKELY]);
        *(g_str_equal(site->place->name, "inner") ? &reading.inner_tasks : &reading.outer_tasks) +=
            site->tasks;
        reading.unfinished += site->unfinished;
    }
    reading.figures = g_string_free(figures, FALSE);
    return reading;
}

Test(trace, an_open_instance_is_used_as_far_as_it_got)
{
    g_autoptr(GBytes) trace = small_trace();
    Reading whole = read_trace(g_bytes_get_data(trace, NULL), g_bytes_get_size(trace));
    cr_expect_eq(whole.outer_tasks, 2 * OUTER);
    cr_expect_eq(whole.inner_tasks, 2 * OUTER * INNER);
    cr_expect_eq(whole.unfinished, 1);
    cr_expect_eq(whole.loss.cut_files + whole.loss.damaged_files, 0);
    g_free(whole.figures);
}

Test(trace, truncation_at_every_byte_is_seen_and_keeps_what_is_left)
{
    g_autoptr(GBytes) trace = small_trace();
    gsize size;
    const void *bytes = g_bytes_get_data(trace, &size);
    Reading whole = read_trace(bytes, size);
    guint with_totals = 0;
    for (gsize length = 0; length < size; length++) {
        Reading cut = read_trace(bytes, length);
        cr_assert(cut.loss.cut_files == 1 && cut.loss.damaged_files == 0, "at %zu", length);
        if (!cut.loss.totals_lost) {
            with_totals++;
            cr_assert_eq(cut.inner_tasks, whole.inner_tasks, "at %zu", length);
        }
        if (!cut.loss.totals_lost && !cut.loss.truncated)
            cr_assert_str_eq(cut.figures, whole.figures, "at %zu", length);
        g_free(cut.figures);
    }
    cr_expect_gt(with_totals, size / 2);
    g_free(whole.figures);
}

Test(trace, corruption_is_reported_or_changes_nothing)
{
    g_autoptr(GBytes) trace = small_trace();
    gsize size;
    const void *bytes = g_bytes_get_data(trace, &size);
    Reading whole = read_trace(bytes, size);
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    guint reported = 0;
    /* Each byte by itself, and then runs of random bytes and of zeros. */
    for (gsize trial = 0; trial < size + 4000; trial++) {
        g_autofree guint8 *copy = g_memdup2(bytes, size);
        gsize at = trial < size ? trial : (gsize)g_rand_int_range(random, 0, (gint32)size);
        gsize end = at + (trial < size ? 1 : g_rand_int_range(random, 2, 600));
        for (; at < MIN(end, size); at++)
            copy[at] = trial >= size && trial % 2 ? 0 : copy[at] ^ g_rand_int_range(random, 1, 256);
        Reading damaged = read_trace(copy, size);
        reported += damaged.loss.damaged_files;
        if (!damaged.loss.damaged_files)
            cr_assert_str_eq(damaged.figures, whole.figures, "trial %zu", trial);
        if (!damaged.loss.totals_lost)
            cr_assert_eq(damaged.inner_tasks, whole.inner_tasks, "trial %zu", trial);
        g_free(damaged.figures);
    }
    cr_expect_gt(reported, 4000);
    g_free(whole.figures);
}

Test(trace, a_copy_made_for_a_network_file_system_reads_the_same)
{
    g_autoptr(GBytes) trace = small_trace();
    g_autoptr(TcTraceImage) image =
        tc_trace_image_new(g_bytes_get_data(trace, NULL), g_bytes_get_size(trace), TC_TRACE_WHOLE);
    g_autoptr(GBytes) copy = tc_trace_image_serialize(image);
    Reading first = read_trace(g_bytes_get_data(trace, NULL), g_bytes_get_size(trace));
    Reading second = read_trace(g_bytes_get_data(copy, NULL), g_bytes_get_size(copy));
    cr_expect_str_eq(second.figures, first.figures);
    cr_expect_eq(second.loss.cut_files + second.loss.damaged_files, 0);
    g_free(first.figures);
    g_free(second.figures);
}

Test(trace, a_newer_version_is_not_read)
{
    struct trace_header header = {
        .magic = TRACE_MAGIC, .version = 2, .version_check = trace_check(2, 0)};
    g_autoptr(TcTraceImage) image = tc_trace_image_new(&header, sizeof header, TC_TRACE_WHOLE);
    cr_expect_eq(image->version, 2);
    cr_expect_eq(image->loss.damaged_files, 0);
}

static void send_lock(struct tcr_lane *lane, int kind, uintptr_t lock)
{
    tcr_pair_event(lane, &(tcr_event){.kind = kind, .name = "", .file = "a.c", .address = lock});
}

/* Lock 1 is held around lock 2, and then `alone` others are taken one after another. */
static TcTaskTree *record_locks(guint alone)
{
    tcr_process.start = tcr_clock_instant();
    struct tcr_lane *lane = tcr_lane_new(NULL, (struct tcr_costs){1, 1});
    send(lane, threadcast_site_begin, "site");
    send(lane, threadcast_task_begin, "task");
    send_lock(lane, threadcast_lock_acquire, 1);
    send_lock(lane, threadcast_lock_acquire, 2);
    send_lock(lane, threadcast_lock_release, 2);
    send_lock(lane, threadcast_lock_release, 1);
    for (guint i = 0; i < alone; i++) {
        send_lock(lane, threadcast_lock_acquire, 3 + i);
        send_lock(lane, threadcast_lock_release, 3 + i);
    }
    send(lane, threadcast_task_end, "");
    const struct tcr_area *journal = &lane->store.areas[TRACE_JOURNAL];
    TcTaskTree *tree = tc_task_tree_read(journal->records, journal->length, 1e-9);
    tcr_lane_free(lane);
    return tree;
}

Test(trace, a_lock_is_stored_with_its_nesting)
{
    g_autoptr(TcTaskTree) tree = record_locks(1);
    cr_assert_eq(tree->locks->len, 3);
    cr_expect(tc_tree_lock(tree, 0)->nesting == TRACE_INSIDE_LOCK);
    cr_expect(tc_tree_lock(tree, 1)->nesting == TRACE_AROUND_LOCK);
    cr_expect(tc_tree_lock(tree, 2)->nesting == 0);
}

Test(trace, locks_beyond_those_named_keep_their_count_and_leave_samples)
{
    g_autoptr(TcTaskTree) tree = record_locks(100);
    double acquisitions[TRACE_NESTINGS] = {0};
    for (guint i = 0; i < tree->locks->len; i++)
        acquisitions[tc_tree_lock(tree, i)->nesting] += tc_tree_lock(tree, i)->acquisitions;
    cr_expect(acquisitions[0] == 100 && acquisitions[TRACE_INSIDE_LOCK] == 1 &&
              acquisitions[TRACE_AROUND_LOCK] == 1);
    cr_expect_geq(tree->lock_samples->len, TRACE_LOCK_SAMPLES);
    for (guint i = 0; i < tree->lock_samples->len; i++)
        cr_expect_neq(g_array_index(tree->lock_samples, guint32, i), TRACE_SCATTERED_LOCK);
}
