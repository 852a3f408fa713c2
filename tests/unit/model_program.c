/* From sampled instances to the advice for sites and for the program. */
#include "tests/unit/synthetic.h"

#include "lib/model/forecast.h"
#include "lib/plan/brief_instances.h"

#include <criterion/criterion.h>
#include <math.h>

static TcContext *add_site(TcRecording *recording, const TcContext *parent, guint64 instances,
                           GArray *records)
{
    TcSample *sample =
        tc_sample_new((const struct trace_record *)records->data, records->len, TICK);
    g_autoptr(TcTaskTree) tree = synthetic_tree(records);
    sample->seconds = tc_tree_root(tree)->seconds;
    sample->weight = (double)instances * sample->seconds;
    TcSite *site = g_new(TcSite, 1);
    *site = (TcSite){.index = recording->sites->len,
                     .instances = instances,
                     .outermost = instances,
                     .tasks = instances * tree->items->len,
                     .seconds = sample->weight,
                     .contexts = g_ptr_array_new()};
    TcContext *context = g_new(TcContext, 1);
    *context =
        (TcContext){.site = site,
                    .index = recording->contexts->len,
                    .parent = parent,
                    .seconds = site->seconds,
                    .samples = g_ptr_array_new_with_free_func((GDestroyNotify)tc_sample_free)};
    g_ptr_array_add(context->samples, sample);
    g_ptr_array_add(site->contexts, context);
    g_ptr_array_add(recording->sites, site);
    g_ptr_array_add(recording->contexts, context);
    return context;
}

static GArray *equal(guint tasks, guint64 ticks)
{
    GArray *records = synthetic_site();
    synthetic_tasks(records, tasks, ticks);
    return records;
}

/* On a machine where entering a region takes a microsecond, an atomic update 10 ns, and nothing
 * else anything. */
static TcForecast *forecast_with(const TcRecording *recording, double seconds, guint threads,
                                 double handover, const TcChanges *changes)
{
    g_autoptr(TcMachine) machine = tc_machine_new();
    const TcCosts teams[] = {
        {.threads = 1},
        {.threads = 2, .region = 1e-6, .handover = handover, .atomic = 1e-8},
        {.threads = TC_MAX_THREADS, .region = 1e-6, .handover = handover, .atomic = 1e-8}};
    g_array_append_vals(machine->teams[TC_LIBGOMP], teams, G_N_ELEMENTS(teams));
    g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(guint));
    g_array_append_val(counts, threads);
    const TcContention contention = {.changes = changes ? *changes : (TcChanges){0}};
    return tc_forecast_new(recording, seconds,
                           &(TcQuestion){.machine = machine,
                                         .threads = counts,
                                         .memory = TC_MEMORY_IN_CACHE,
                                         .contention = changes ? &contention : NULL});
}

static TcForecast *forecast_on(const TcRecording *recording, double seconds, guint threads)
{
    return forecast_with(recording, seconds, threads, 0, NULL);
}

static const TcPrediction *prediction_of(const TcForecast *forecast, guint site)
{
    return (const TcPrediction *)g_array_index(forecast->sites, TcSiteForecast, site)
        .predictions->data;
}

Test(program, nested_sites_are_threaded_at_the_better_level_only)
{
    g_autoptr(TcRecording) recording = tc_recording_new();
    const TcContext *outer = add_site(recording, NULL, 1, equal(4, 1000000000));
    add_site(recording, outer, 4000, equal(100, 9000));

    g_autoptr(TcForecast) few = forecast_on(recording, 5, 4), many = forecast_on(recording, 5, 50);
    const TcProgramForecast *program = (const TcProgramForecast *)few->program->data;
    cr_expect(program->threaded[0] && !program->threaded[1]);
    cr_expect_float_eq(program->speedup[TC_LIKELY], 5 / (1 + 1 + 1e-6), 1e-9);
    program = (const TcProgramForecast *)many->program->data;
    cr_expect(!program->threaded[0] && program->threaded[1]);
    cr_expect_float_eq(program->speedup[TC_LIKELY], 5 / (1.4 + 4000 * 19e-6), 1e-9);
    cr_expect_eq(prediction_of(many, 0)->limit, TC_LOSS_TASK_COUNT);
}

Test(program, a_site_that_would_get_slower_stays_serial)
{
    g_autoptr(TcRecording) recording = tc_recording_new();
    add_site(recording, NULL, 1000000, equal(8, 100));
    g_autoptr(TcForecast) forecast = forecast_on(recording, 1, 8);
    const TcProgramForecast *program = (const TcProgramForecast *)forecast->program->data;
    cr_expect_float_eq(prediction_of(forecast, 0)->speedup[TC_LIKELY], 800.0 / 1100, 1e-9);
    cr_expect_eq(prediction_of(forecast, 0)->limit, TC_LOSS_OVERHEAD);
    cr_expect(!program->threaded[0]);
    cr_expect_float_eq(program->speedup[TC_LIKELY], 1, 1e-12);
}

Test(program, the_simplest_good_schedule_is_recommended)
{
    g_autoptr(TcRecording) recording = tc_recording_new();
    GArray *falling = synthetic_site(), *rising = synthetic_site();
    for (guint i = 0; i < 1000; i++) {
        synthetic_tasks(falling, 1, 1000 * (guint64)(1000 - i));
        synthetic_tasks(rising, 1, 1000 * (guint64)i);
    }
    add_site(recording, NULL, 1, equal(1000, 100000));
    add_site(recording, NULL, 1, falling);
    add_site(recording, NULL, 1, rising);
    g_autoptr(TcForecast) forecast = forecast_on(recording, 1, 8);
    cr_expect_eq(prediction_of(forecast, 0)->schedule.kind, TC_STATIC);
    cr_expect_eq(prediction_of(forecast, 1)->schedule.kind, TC_DYNAMIC);
    cr_expect_eq(prediction_of(forecast, 1)->limit, TC_LOSSES);
    cr_expect_eq(prediction_of(forecast, 2)->schedule.kind, TC_GUIDED);
}

Test(program, an_interruption_in_one_instance_is_no_imbalance)
{
    g_autoptr(TcRecording) recording = tc_recording_new();
    GArray *interrupted = equal(100, 10000);
    synthetic_tasks(interrupted, 1, 500000);
    synthetic_tasks(interrupted, 899, 10000);
    TcContext *context = add_site(recording, NULL, 3, equal(1000, 10000));
    TcContext *other = add_site(recording, NULL, 2, interrupted);
    g_autoptr(TcForecast) alone = forecast_on(recording, 1, 8);
    cr_expect_neq(prediction_of(alone, 1)->schedule.kind, TC_STATIC);
    g_ptr_array_add(context->samples, g_ptr_array_steal_index(other->samples, 0));
    g_autoptr(TcForecast) among_others = forecast_on(recording, 1, 8);
    cr_expect_eq(prediction_of(among_others, 0)->schedule.kind, TC_STATIC);
    cr_expect_eq(prediction_of(among_others, 0)->schedule.chunk, 0);
}

/* Eight instances of 1,000 tasks of 1 us, each with one of 41 us that many tasks after the last's.
 */
static double speedup_with_spikes(guint apart)
{
    g_autoptr(TcRecording) recording = tc_recording_new();
    TcContext *first = NULL;
    for (guint i = 0; i < 8; i++) {
        GArray *records = equal(10 + i * apart, 1000);
        synthetic_tasks(records, 1, 41000);
        synthetic_tasks(records, 989 - i * apart, 1000);
        TcContext *context = add_site(recording, NULL, 1, records);
        if (first)
            g_ptr_array_add(first->samples, g_ptr_array_steal_index(context->samples, 0));
        first = first ? first : context;
    }
    g_autoptr(TcMachine) machine = tc_machine_built_in();
    const TcSetting setting = {
        .machine = machine, .what_if = {1, 1, .no_site_overhead = TRUE}, .effort = 1 << 16};
    g_autoptr(TcSiteModel) model = tc_site_model_new(first->site, &setting);
    return tc_site_model_speedup(model, 8, (TcSchedule){.kind = TC_STATIC});
}

Test(program, a_long_task_counts_only_if_it_comes_back_at_its_iteration)
{
    cr_expect_float_eq(speedup_with_spikes(0), 1040.0 / 165, 1e-6);
    cr_expect_float_eq(speedup_with_spikes(100), 8, 1e-6);
}

Test(program, the_sites_that_bring_the_last_hundredth_of_the_gain_stay_serial)
{
    g_autoptr(TcRecording) recording = tc_recording_new();
    add_site(recording, NULL, 1, equal(1000, 980000));
    add_site(recording, NULL, 1, equal(1000, 19000));
    add_site(recording, NULL, 1, equal(1000, 1000));
    g_autoptr(TcForecast) forecast = forecast_on(recording, 1, 4);
    const TcProgramForecast *program = (const TcProgramForecast *)forecast->program->data;
    cr_expect(program->threaded[0] && program->threaded[1]);
    cr_expect_eq(program->advice[2], TC_ADVICE_SLIGHT);
    cr_expect_float_eq(program->speedup[TC_LIKELY], 1 / (0.999 / 4 + 0.001 + 2e-6), 1e-9);
}

Test(program, a_site_whose_range_reaches_below_one_is_not_counted)
{
    g_autoptr(TcRecording) recording = tc_recording_new();
    add_site(recording, NULL, 100000, equal(4, 357));
    g_autoptr(TcForecast) forecast = forecast_on(recording, 1, 4);
    const TcProgramForecast *program = (const TcProgramForecast *)forecast->program->data;
    cr_expect_float_eq(prediction_of(forecast, 0)->speedup[TC_LIKELY], 1428.0 / 1357, 1e-9);
    cr_expect_eq(program->advice[0], TC_ADVICE_MAY_LOSE);
    cr_expect_eq(program->speedup[TC_LIKELY], 1);
}

Test(program, a_site_pays_for_data_that_goes_to_one_that_stays_serial)
{
    g_autoptr(TcRecording) recording = tc_recording_new();
    add_site(recording, NULL, 1000, equal(4, 10000));
    add_site(recording, NULL, 1000, equal(4, 100));
    g_autoptr(TcMachine) machine = tc_machine_new();
    const TcCosts teams[] = {{.threads = 1}, {.threads = 4, .region = 1e-6, .transfer = 1e-8}};
    g_array_append_vals(machine->teams[TC_LIBGOMP], teams, G_N_ELEMENTS(teams));
    g_autoptr(GArray) counts =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(guint)), &(guint){4}, 1);
    TcContention contention[2] = {{.partners = {{1, 64000}}}};
    const TcQuestion question = {.machine = machine,
                                 .threads = counts,
                                 .memory = TC_MEMORY_IN_CACHE,
                                 .contention = contention};

    g_autoptr(TcForecast) some = tc_forecast_new(recording, 0.05, &question);
    const TcProgramForecast *program = (const TcProgramForecast *)some->program->data;
    cr_expect_float_eq(program->speedup[TC_LIKELY], 50.0 / (10 + 11 + 10), 1e-9);
    /* It may stream from memory, but then its data is not also handed from cache to cache. */
    const TcBandwidth curve[] = {{1, 10e9}, {4, 10e9}};
    g_array_append_vals(machine->bandwidth, curve, G_N_ELEMENTS(curve));
    TcQuestion unmeasured = question;
    unmeasured.memory = TC_MEMORY_NOT_WANTED;
    g_autoptr(TcForecast) streaming = tc_forecast_new(recording, 0.05, &unmeasured);
    cr_expect_eq(((const TcProgramForecast *)streaming->program->data)->advice[0],
                 TC_ADVICE_THREAD);
    contention[0].partners[0].bytes *= 3;
    g_autoptr(TcForecast) much = tc_forecast_new(recording, 0.05, &question);
    program = (const TcProgramForecast *)much->program->data;
    cr_expect_eq(program->advice[0], TC_ADVICE_PARTNER);
    cr_expect_eq(program->speedup[TC_LIKELY], 1);
}

Test(program, a_smaller_input_is_too_brief_for_threads)
{
    /* An instance takes 20 ms, and two threads break even at 2 us. */
    g_autoptr(TcRecording) recording = tc_recording_new();
    const TcSite *site = add_site(recording, NULL, 1, equal(1250, 16000))->site;
    g_autoptr(TcMachine) machine = tc_machine_new();
    const TcCosts teams[] = {{.threads = 1}, {.threads = 2, .region = 1e-6}};
    g_array_append_vals(machine->teams[TC_LIBGOMP], teams, G_N_ELEMENTS(teams));
    cr_expect_eq(tc_tasks_of_brief_instances(site, machine, 2, 1), 0);
    cr_expect_eq(tc_tasks_of_brief_instances(site, machine, 2, 2), 12);
}

Test(program, short_tasks_are_not_dealt_one_at_a_time)
{
    g_autoptr(TcRecording) recording = tc_recording_new();
    GArray *ramp = synthetic_site();
    for (guint i = 0; i < 2000; i++)
        synthetic_tasks(ramp, 1, 20 + i / 10);
    add_site(recording, NULL, 1, ramp);
    g_autoptr(TcForecast) forecast = forecast_with(recording, 1, 2, 1e-7, NULL);
    TcSchedule schedule = prediction_of(forecast, 0)->schedule;
    cr_expect(schedule.kind == TC_GUIDED || (schedule.kind == TC_DYNAMIC && schedule.chunk >= 16));
}

Test(program, a_patch_pays_for_its_changes)
{
    /* A task is 100 us, and four threads take 25.001 us for each. */
    static const struct {
        TcChanges changes;
        double speedup;
    } cases[] = {{{.atomics = 10000}, 100 / 50.001},
                 {{.atomics = 10000, .busiest = 10000}, 1},
                 {{.criticals = 2500}, 2},
                 {{.ordered_share = 0.5}, 100 / 50.02},
                 {{.ordered_share = 0.1}, 100 / 25.001}};
    g_autoptr(TcRecording) recording = tc_recording_new();
    add_site(recording, NULL, 1, equal(1000, 100000));
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TcForecast) forecast = forecast_with(recording, 1, 4, 0, &cases[i].changes);
        cr_expect_float_eq(prediction_of(forecast, 0)->speedup[TC_LIKELY], cases[i].speedup, 1e-6,
                           "case %zu", i);
    }
}

Test(program, collapse_makes_more_tasks_of_the_same_work)
{
    g_autoptr(TcRecording) recording = tc_recording_new();
    add_site(recording, NULL, 1, equal(3, 4000000));
    g_autoptr(TcForecast) outer = forecast_on(recording, 1, 4),
                          nest = forecast_with(recording, 1, 4, 0, &(TcChanges){.finer = 4});
    cr_expect_float_eq(prediction_of(outer, 0)->speedup[TC_LIKELY], 12000.0 / 4001, 1e-6);
    cr_expect_float_eq(prediction_of(nest, 0)->speedup[TC_LIKELY], 12000.0 / 3001, 1e-6);
}

Test(program, thinning_samples_keeps_the_weight_and_the_rare_long_one)
{
    g_autoptr(GPtrArray) samples = g_ptr_array_new_with_free_func((GDestroyNotify)tc_sample_free);
    for (guint i = 0; i <= 1000; i++) {
        TcSample *sample = tc_sample_of_equal_tasks(1, i == 500 ? 300000 : 1000, 1);
        sample->weight = sample->seconds;
        g_ptr_array_add(samples, sample);
    }
    tc_samples_thin(samples, 11);
    cr_assert_eq(samples->len, 11);
    for (guint i = 0; i < samples->len; i++)
        cr_expect_float_eq(((TcSample *)samples->pdata[i])->weight, i == 10 ? 300000 : 100000,
                           1e-6);
}

/* The speedup of a streaming site on each of `ranks` ranks of a node that five threads saturate. */
static double streaming_speedup(guint ranks, guint threads)
{
    g_autoptr(TcRecording) recording = tc_recording_new();
    add_site(recording, NULL, 1, equal(6400, 1000000))->site->memory = (TcMemoryTrials){99, 99, 99};
    g_autoptr(TcMachine) machine = tc_machine_built_in();
    g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(guint));
    g_array_append_val(counts, threads);
    const TcQuestion question = {.machine = machine,
                                 .threads = counts,
                                 .memory = TC_MEMORY_PROBED,
                                 .load_scale = 1,
                                 .neighbours = ranks - 1};
    g_autoptr(TcForecast) forecast = tc_forecast_new(recording, 6.4, &question);
    return prediction_of(forecast, 0)->speedup[TC_LIKELY];
}

Test(program, ranks_on_a_node_share_its_bandwidth)
{
    cr_expect_float_eq(streaming_speedup(1, 16), 5, 0.01);
    cr_expect_float_eq(streaming_speedup(2, 16), 2.5 * (1 + 0.2 * 0.2 / 2), 0.01);
    cr_expect_float_eq(streaming_speedup(16, 16), 1, 0.01);
}
