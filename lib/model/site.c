#include "lib/model/site.h"

#include "lib/machine/bandwidth.h"
#include "lib/model/facts.h"
#include "lib/model/groups.h"
#include "lib/model/interruptions.h"
#include "lib/model/loop_replay.h"
#include "lib/model/task_replay.h"

#include <math.h>

enum {
    FEWEST_STEPS = 2048,
    MOST_STEPS = 32768,
    FEWEST_SAMPLES = 4,
    GRAPH_STEPS_PER_THREAD = 64, /* so that one magnified task is a small part of a thread's work */
};

/* Below this share of the threads' time, no loss is named as the limit. */
static const double notable_loss = 0.1;

/* Replaying measured task times matches real imbalance to about this much. */
#define REPLAY_DOUBT 0.03

/* What the samples miss, and a shared cache, only ever lose. The low end
 * allows as much again. */
static const double unseen_losses = REPLAY_DOUBT;

/* More, past the profile's cores: processors lower their clock by about this much for each doubling
 * of the busy ones. */
static const double doubt_per_doubling = 0.02;

typedef struct {
    TcTaskTree *tree;
    TcLoopCosts *loop;
    TcTaskGraph *graph;
    guint graph_steps, context;
    double times; /* how many instances it stands for */
} Instance;

struct TcSiteModel {
    const TcSite *site;
    const TcSetting *setting;
    GArray *instances;
    double *context_work; /* serial seconds, with the what-if */
    guint steps;
    TcFactTally tally;
};

static void clear_instance(gpointer data)
{
    Instance *instance = data;
    tc_task_tree_free(instance->tree);
    tc_loop_costs_free(instance->loop);
    g_clear_pointer(&instance->graph, tc_task_graph_free);
}

/* About how many steps it takes to replay one instance, at least. */
static double typical_steps(const TcSite *site, const GPtrArray *samples)
{
    double records = 0, tasks = (double)site->tasks / (double)MAX(site->outermost, 1);
    for (guint i = 0; i < samples->len; i++)
        records += ((TcSample *)samples->pdata[i])->records->len;
    return 64 + fmin(tasks, FEWEST_STEPS) + records / MAX(samples->len, 1) / 4;
}

static void add_context(TcSiteModel *model, guint index)
{
    const TcSite *site = model->site;
    const TcContext *context = site->contexts->pdata[index];
    double effort =
        model->setting->effort * (site->seconds > 0 ? context->seconds / site->seconds : 1);
    g_autoptr(GPtrArray) samples = tc_samples_copy(context->samples);
    tc_samples_thin(samples, (guint)fmax(effort / typical_steps(site, samples), FEWEST_SAMPLES));
    g_autoptr(GPtrArray) trees = g_ptr_array_new();
    for (guint i = 0; i < samples->len; i++)
        g_ptr_array_add(trees, tc_sample_tree(samples->pdata[i]));
    tc_interruptions_remove(trees, samples);
    for (guint i = 0; i < samples->len; i++) {
        const TcSample *sample = samples->pdata[i];
        Instance instance = {.tree = trees->pdata[i], .context = index};
        tc_groups_guess_peaks(instance.tree);
        double seconds = tc_tree_root(instance.tree)->seconds;
        instance.times = seconds > 0 ? sample->weight / seconds : 0;
        tc_facts_add(&model->tally, instance.tree, sample->weight);
        tc_what_if_scale(&model->setting->what_if, instance.tree);
        instance.loop = tc_loop_costs_new(instance.tree);
        model->context_work[index] += instance.times * tc_tree_root(instance.tree)->seconds;
        model->tally.facts.invented |= sample->invented;
        g_array_append_val(model->instances, instance);
    }
}

/* Each lock that a step takes is an event of its own. */
static double events_per_step(const GArray *instances)
{
    double items = 0, locks = 0;
    for (guint i = 0; i < instances->len; i++) {
        const TcTaskTree *tree = g_array_index(instances, Instance, i).tree;
        items += tree->items->len;
        locks += tree->locks->len;
    }
    return 1 + locks / fmax(items, 1);
}

TcSiteModel *tc_site_model_new(const TcSite *site, const TcSetting *setting)
{
    TcSiteModel *model = g_new(TcSiteModel, 1);
    *model = (TcSiteModel){.site = site,
                           .setting = setting,
                           .context_work = g_new0(double, site->contexts->len + 1),
                           .instances = g_array_new(FALSE, FALSE, sizeof(Instance))};
    g_array_set_clear_func(model->instances, clear_instance);
    for (guint i = 0; i < site->contexts->len; i++)
        add_context(model, i);
    double events = MIN(setting->effort / MAX(model->instances->len, 1), MOST_STEPS);
    model->steps = (guint)fmax(events / events_per_step(model->instances), FEWEST_STEPS);
    return model;
}

void tc_site_model_free(TcSiteModel *model)
{
    g_array_unref(model->instances);
    g_free(model->context_work);
    g_free(model);
}

const TcTaskFacts *tc_site_model_facts(const TcSiteModel *model)
{
    return &model->tally.facts;
}

double tc_site_model_growth(const TcSiteModel *model, guint context)
{
    const TcWhatIf *what_if = &model->setting->what_if;
    double recorded = ((const TcContext *)model->site->contexts->pdata[context])->seconds;
    return recorded > 0 && (what_if->iterations != 1 || what_if->time != 1)
               ? model->context_work[context] / recorded
               : 1;
}

static TcReplayOutcome replay_instance(Instance *instance, const TcReplay *replay)
{
    if (replay->timeline)
        tc_timeline_restart(replay->timeline, replay->entry);
    if (replay->schedule.kind != TC_TASKS)
        return tc_loop_replay(instance->loop, replay);
    guint steps = MAX(replay->exact_steps, GRAPH_STEPS_PER_THREAD * replay->costs.threads);
    if (instance->graph_steps != steps) {
        g_clear_pointer(&instance->graph, tc_task_graph_free);
        instance->graph = tc_task_graph_new(instance->tree, steps);
        instance->graph_steps = steps;
    }
    return tc_task_replay(instance->graph, replay);
}

/* Threads that are idle or waiting take no bandwidth, so the slowdown is that of those at work. */
static TcReplayOutcome replay_with_memory(const TcSiteModel *model, Instance *instance,
                                          TcReplay replay, TcEstimate estimate)
{
    const TcMachine *machine = model->setting->machine;
    TcReplayOutcome outcome = replay_instance(instance, &replay);
    double own = replay.schedule.kind == TC_TASKS ? 0 : instance->loop->own_seconds;
    double parallel = outcome.seconds - own - replay.entry,
           load = model->setting->traffic.load[estimate];
    if (load <= 0 || parallel <= 0)
        return outcome;
    double working = fmin((outcome.work - own) / parallel, replay.costs.threads);
    double ranks = 1.0 + model->setting->neighbours, threads = ranks * replay.costs.threads;
    /* At best, a machine with more cores than the profile's has more bandwidth in proportion. */
    if (estimate == TC_HIGH && machine->topology.allowed_cores &&
        threads > machine->topology.allowed_cores)
        working *= machine->topology.allowed_cores / threads;
    /* The recorded times already hold what the ranks cost each other. */
    replay.slowdown = fmax(tc_bandwidth_slowdown(machine, load, ranks * working) /
                               tc_bandwidth_slowdown(machine, load, ranks),
                           1);
    return replay.slowdown > 1 ? replay_instance(instance, &replay) : outcome;
}

/* Threads that were early in a lock's queue then idle at the end. That is the lock's doing, as far
 * as it would not happen without the queue. */
static void blame_locks(const TcSiteModel *model, Instance *instance, TcReplay replay,
                        TcReplayOutcome *outcome)
{
    const TcLossKind idle[] = {TC_LOSS_IMBALANCE, TC_LOSS_SERIAL, TC_LOSS_TASK_COUNT};
    replay.locks_never_wait = TRUE;
    TcReplayOutcome unqueued = replay_with_memory(model, instance, replay, TC_LIKELY);
    for (gsize i = 0; i < G_N_ELEMENTS(idle); i++) {
        double caused = fmax(outcome->losses[idle[i]] - unqueued.losses[idle[i]], 0);
        outcome->losses[idle[i]] -= caused;
        outcome->losses[TC_LOSS_LOCKS] += caused;
    }
}

TcCosts tc_costs_for(const TcMachine *machine, TcRuntime runtime, guint threads,
                     TcEstimate estimate)
{
    if (estimate == TC_LOW)
        return tc_machine_worst_costs(machine, runtime, threads);
    TcCosts costs = tc_machine_costs(machine, runtime, threads);
    return tc_costs_scaled(costs, estimate == TC_HIGH ? 1 / costs.doubt : 1);
}

static TcReplay replay_for(const TcSiteModel *model, guint threads, TcSchedule schedule,
                           TcEstimate estimate)
{
    const TcSetting *setting = model->setting;
    TcReplay replay = {
        .runtime = setting->runtime,
        .built_by_gcc = model->site->place && model->site->place->built_by_gcc,
        .schedule = schedule,
        .costs = tc_costs_for(setting->machine, setting->runtime, threads, estimate),
        .slowdown = 1,
        .is_best_case = estimate == TC_HIGH,
        .exact_steps = model->steps,
    };
    tc_what_if_discount(&setting->what_if, &replay);
    return replay;
}

static double entry_seconds(const Instance *instance, const TcCosts *costs)
{
    return costs->region + (instance->tree->idle > costs->spin ? costs->wake : 0);
}

static TcInstanceSize mean_instance(const TcSiteModel *model, TcEstimate estimate)
{
    const TcSite *site = model->site;
    const TcWhatIf *what_if = &model->setting->what_if;
    double instances = (double)MAX(site->outermost, 1);
    return (TcInstanceSize){
        (double)site->tasks / instances * what_if->iterations,
        site->seconds / instances * what_if->iterations * what_if->time,
        site->outermost > 1 ? tc_movable_bytes(model->setting->machine, estimate) : 0};
}

/* Every context is taken to lose the same share of its work. */
static void add_contention(const TcSiteModel *model, const TcReplay *replay, TcEstimate estimate,
                           TcReplayOutcome *total, TcPrediction *prediction)
{
    TcDelay delays[TC_CAUSES];
    double lost[TC_CAUSES], before = total->seconds;
    tc_contention_delays(&model->setting->contention, model->setting->machine, replay,
                         mean_instance(model, estimate), delays);
    tc_outcome_delay(total, replay->costs.threads, delays, lost);
    if (!prediction || total->work <= 0)
        return;
    for (guint i = 0; i < model->site->contexts->len; i++)
        prediction->context_ratios[i * TC_ESTIMATES + estimate] +=
            (total->seconds - before) / total->work;
    for (TcCauseKind kind = 0; estimate == TC_LIKELY && kind < TC_CAUSES; kind++)
        prediction->causes[kind] = lost[kind] / (replay->costs.threads * total->seconds);
}

/* Adds up all instances. With a prediction, it fills in that estimate's contexts and causes. */
static TcReplayOutcome replay_site(TcSiteModel *model, guint threads, TcSchedule schedule,
                                   TcEstimate estimate, TcPrediction *prediction)
{
    double *context_ratios = prediction ? prediction->context_ratios + estimate : NULL;
    TcReplay replay = replay_for(model, threads, schedule, estimate);
    TcReplayOutcome total = {0};
    for (guint i = 0; i < model->instances->len; i++) {
        Instance *instance = &g_array_index(model->instances, Instance, i);
        replay.entry = entry_seconds(instance, &replay.costs);
        TcReplayOutcome outcome = replay_with_memory(model, instance, replay, estimate);
        if (context_ratios && estimate == TC_LIKELY && instance->loop->locks)
            blame_locks(model, instance, replay, &outcome);
        total.seconds += instance->times * outcome.seconds;
        total.work += instance->times * outcome.work;
        for (int loss = 0; loss < TC_LOSSES; loss++)
            total.losses[loss] += instance->times * outcome.losses[loss];
        if (context_ratios && model->context_work[instance->context] > 0)
            context_ratios[instance->context * TC_ESTIMATES] +=
                instance->times * outcome.seconds / model->context_work[instance->context];
    }
    add_contention(model, &replay, estimate, &total, prediction);
    /* A program creates its threads once, in whichever site comes first. It may be this one. */
    if (estimate == TC_LOW)
        total.seconds += replay.costs.start;
    return total;
}

static double speedup_of(TcReplayOutcome outcome)
{
    return outcome.work > 0 && outcome.seconds > 0 ? outcome.work / outcome.seconds : 1;
}

double tc_site_model_speedup(TcSiteModel *model, guint threads, TcSchedule schedule)
{
    return speedup_of(replay_site(model, threads, schedule, TC_LIKELY, NULL));
}

double tc_site_model_static_speedup(TcSiteModel *model, guint threads, double *ceiling)
{
    TcReplayOutcome outcome =
        replay_site(model, threads, (TcSchedule){.kind = TC_STATIC}, TC_LIKELY, NULL);
    const double *lost = outcome.losses;
    double avoidable = lost[TC_LOSS_IMBALANCE] + lost[TC_LOSS_TASK_COUNT] + lost[TC_LOSS_LOCKS],
           speedup = speedup_of(outcome);
    outcome.seconds -= avoidable / threads;
    *ceiling = outcome.seconds > 0 ? speedup_of(outcome) : threads;
    return speedup;
}

double tc_site_model_share_gaining(TcSiteModel *model, guint threads, TcSchedule schedule,
                                   double factor)
{
    TcReplay replay = replay_for(model, threads, schedule, TC_LIKELY),
             plain = replay_for(model, threads, (TcSchedule){.kind = TC_STATIC}, TC_LIKELY);
    double gaining = 0, all = 0;
    for (guint i = 0; i < model->instances->len; i++) {
        Instance *instance = &g_array_index(model->instances, Instance, i);
        replay.entry = plain.entry = entry_seconds(instance, &replay.costs);
        TcReplayOutcome outcome = replay_with_memory(model, instance, replay, TC_LIKELY);
        all += instance->times * outcome.work;
        if (outcome.seconds * factor <
            replay_with_memory(model, instance, plain, TC_LIKELY).seconds)
            gaining += instance->times * outcome.work;
    }
    return all > 0 ? gaining / all : 0;
}

static void name_limit(TcPrediction *prediction)
{
    double lost = 0;
    TcLossKind largest = 0;
    for (TcLossKind loss = 0; loss < TC_LOSSES; loss++) {
        lost += prediction->losses[loss];
        if (prediction->losses[loss] > prediction->losses[largest])
            largest = loss;
    }
    prediction->limit = lost >= notable_loss ? largest : TC_LOSSES;
}

void tc_prediction_set_speedup(TcPrediction *prediction, const TcSite *site, TcEstimate estimate,
                               double speedup)
{
    for (guint i = 0; i < site->contexts->len; i++)
        prediction->context_ratios[i * TC_ESTIMATES + estimate] *=
            prediction->speedup[estimate] / speedup;
    prediction->speedup[estimate] = speedup;
}

/* Threads that wait for memory gain nothing, but are no slower than one. */
static double low_without_traffic(TcSiteModel *model, guint threads, TcSchedule schedule)
{
    const TcSetting *setting = model->setting;
    if (setting->traffic.load[TC_LOW] <= 0)
        return 0;
    TcSetting in_cache = *setting;
    in_cache.traffic = (TcTraffic){0};
    model->setting = &in_cache;
    double speedup = speedup_of(replay_site(model, threads, schedule, TC_LOW, NULL));
    model->setting = setting;
    return speedup;
}

TcPrediction tc_site_model_predict(TcSiteModel *model, guint threads, TcSchedule schedule)
{
    TcPrediction prediction = {.threads = threads,
                               .schedule = schedule,
                               .context_ratios =
                                   g_new0(double, (gsize)model->site->contexts->len *TC_ESTIMATES)};
    for (TcEstimate estimate = 0; estimate < TC_ESTIMATES; estimate++) {
        TcReplayOutcome outcome = replay_site(model, threads, schedule, estimate, &prediction);
        prediction.speedup[estimate] = speedup_of(outcome);
        for (TcLossKind loss = 0; estimate == TC_LIKELY && outcome.seconds > 0 && loss < TC_LOSSES;
             loss++)
            prediction.losses[loss] = outcome.losses[loss] / (threads * outcome.seconds);
    }
    name_limit(&prediction);
    const double *speedup = prediction.speedup;
    guint cores = model->setting->machine->topology.allowed_cores;
    double busy = (1.0 + model->setting->neighbours) * threads;
    double doublings = cores && busy > cores ? log2(busy / cores) : 0;
    double margin = threads > 1 ? REPLAY_DOUBT + doublings * doubt_per_doubling : 0;
    double low = fmin(speedup[TC_LIKELY], fmin(speedup[TC_LOW], speedup[TC_HIGH])) /
                 (1 + margin + (threads > 1 ? unseen_losses : 0));
    double high = fmax(speedup[TC_LIKELY], fmax(speedup[TC_LOW], speedup[TC_HIGH])) * (1 + margin);
    double in_cache =
        low < 1 || model->setting->contention.partners[0].bytes > 0
            ? low_without_traffic(model, threads, schedule) / (1 + margin + unseen_losses)
            : 0;
    low = low < 1 ? fmax(low, fmin(in_cache, fmin(speedup[TC_LIKELY], 1))) : low;
    prediction.worst_memory_wait = in_cache > low ? 1 / low - 1 / in_cache : 0;
    tc_prediction_set_speedup(&prediction, model->site, TC_LOW,
                              model->tally.facts.invented ? fmin(low, 1) : low);
    tc_prediction_set_speedup(&prediction, model->site, TC_HIGH,
                              fmax(fmin(high, threads), speedup[TC_LIKELY]));
    return prediction;
}

gboolean tc_prediction_is_worthwhile(const TcPrediction *prediction)
{
    return prediction->speedup[TC_LIKELY] >= TC_WORTHWHILE_SPEEDUP &&
           prediction->speedup[TC_LOW] >= 1;
}

void tc_prediction_clear(TcPrediction *prediction)
{
    g_clear_pointer(&prediction->context_ratios, g_free);
    tc_sketch_clear(&prediction->sketch);
}

static double length_of(const Instance *instance)
{
    return tc_tree_root(instance->tree)->seconds;
}

static int shortest_first(gconstpointer first, gconstpointer second)
{
    double a = length_of(*(Instance *const *)first), b = length_of(*(Instance *const *)second);
    return (a > b) - (a < b);
}

static Instance *typical_instance(const TcSiteModel *model)
{
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    double half = 0;
    for (guint i = 0; i < model->instances->len; i++) {
        Instance *instance = &g_array_index(model->instances, Instance, i);
        half += instance->times * length_of(instance) / 2;
        g_ptr_array_add(order, instance);
    }
    g_ptr_array_sort(order, shortest_first);
    for (guint i = 0; i < order->len; i++) {
        Instance *instance = order->pdata[i];
        half -= instance->times * length_of(instance);
        if (half <= 0)
            return instance;
    }
    return NULL;
}

TcTaskTimes tc_site_model_task_times(const TcSiteModel *model, guint most_bars)
{
    const Instance *instance = typical_instance(model);
    return instance ? tc_task_times_of(instance->loop, most_bars) : (TcTaskTimes){0};
}

TcSketch tc_site_model_sketch(const TcSiteModel *model, guint threads, TcSchedule schedule,
                              guint most_strokes)
{
    Instance *instance = typical_instance(model);
    if (!instance)
        return (TcSketch){0};
    g_autoptr(TcTimeline) timeline = tc_timeline_new(threads);
    TcReplay replay = replay_for(model, threads, schedule, TC_LIKELY);
    replay.entry = entry_seconds(instance, &replay.costs);
    replay.timeline = timeline;
    replay_with_memory(model, instance, replay, TC_LIKELY);
    return tc_timeline_sketch(timeline, most_strokes);
}
