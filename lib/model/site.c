#include "lib/model/site.h"

#include "lib/model/facts.h"
#include "lib/model/groups.h"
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
static const double replay_doubt = 0.03;

typedef struct {
    TcTaskTree *tree;
    TcLoop *loop;
    TcTaskGraph *graph;
    guint graph_steps, context;
    double times; /* how many instances it stands for */
} Instance;

struct TcSiteModel {
    const TcSite *site;
    const TcSetting *setting;
    GArray *instances;
    guint steps;
    TcFactTally tally;
};

static void clear_instance(gpointer data)
{
    Instance *instance = data;
    tc_task_tree_free(instance->tree);
    tc_loop_free(instance->loop);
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
    tc_samples_thin(context->samples,
                    (guint)fmax(effort / typical_steps(site, context->samples), FEWEST_SAMPLES));
    for (guint i = 0; i < context->samples->len; i++) {
        const TcSample *sample = context->samples->pdata[i];
        Instance instance = {.tree = tc_sample_tree(sample), .context = index};
        tc_groups_guess_peaks(instance.tree);
        instance.loop = tc_loop_new(instance.tree);
        double seconds = tc_tree_root(instance.tree)->seconds;
        instance.times = seconds > 0 ? sample->weight / seconds : 0;
        tc_facts_add(&model->tally, instance.tree, sample->weight);
        model->tally.facts.invented |= sample->invented;
        g_array_append_val(model->instances, instance);
    }
}

TcSiteModel *tc_site_model_new(const TcSite *site, const TcSetting *setting)
{
    TcSiteModel *model = g_new(TcSiteModel, 1);
    *model = (TcSiteModel){
        .site = site, .setting = setting, .instances = g_array_new(FALSE, FALSE, sizeof(Instance))};
    g_array_set_clear_func(model->instances, clear_instance);
    for (guint i = 0; i < site->contexts->len; i++)
        add_context(model, i);
    model->steps = CLAMP(setting->effort / MAX(model->instances->len, 1), FEWEST_STEPS, MOST_STEPS);
    return model;
}

void tc_site_model_free(TcSiteModel *model)
{
    g_array_unref(model->instances);
    g_free(model);
}

const TcTaskFacts *tc_site_model_facts(const TcSiteModel *model)
{
    return &model->tally.facts;
}

static TcOutcome replay_instance(Instance *instance, const TcReplay *replay)
{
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

/* Adds up all instances. `context_seconds`, if given, has a stride of TC_ESTIMATES. */
static TcOutcome replay_site(TcSiteModel *model, guint threads, TcSchedule schedule,
                             TcEstimate estimate, double *context_seconds)
{
    const TcSetting *setting = model->setting;
    double doubt = tc_machine_cost_doubt(setting->machine, setting->runtime, threads);
    TcReplay replay = {
        .runtime = setting->runtime,
        .schedule = schedule,
        .costs = tc_costs_scaled(tc_machine_costs(setting->machine, setting->runtime, threads),
                                 estimate == TC_LOW    ? doubt
                                 : estimate == TC_HIGH ? 1 / doubt
                                                       : 1),
        .slowdown = 1,
        .exact_steps = model->steps,
    };
    replay.entry = replay.costs.region;
    TcOutcome total = {0};
    for (guint i = 0; i < model->instances->len; i++) {
        Instance *instance = &g_array_index(model->instances, Instance, i);
        TcOutcome outcome = replay_instance(instance, &replay);
        total.seconds += instance->times * outcome.seconds;
        total.work += instance->times * outcome.work;
        for (int loss = 0; loss < TC_LOSSES; loss++)
            total.losses[loss] += instance->times * outcome.losses[loss];
        if (context_seconds)
            context_seconds[instance->context * TC_ESTIMATES] += instance->times * outcome.seconds;
    }
    return total;
}

static double speedup_of(TcOutcome outcome)
{
    return outcome.work > 0 && outcome.seconds > 0 ? outcome.work / outcome.seconds : 1;
}

double tc_site_model_speedup(TcSiteModel *model, guint threads, TcSchedule schedule)
{
    return speedup_of(replay_site(model, threads, schedule, TC_LIKELY, NULL));
}

static void name_limit(TcPrediction *prediction, TcOutcome outcome)
{
    double lost = 0;
    TcLossKind largest = 0;
    for (TcLossKind loss = 0; loss < TC_LOSSES && outcome.seconds > 0; loss++) {
        prediction->losses[loss] = outcome.losses[loss] / (prediction->threads * outcome.seconds);
        lost += prediction->losses[loss];
        if (prediction->losses[loss] > prediction->losses[largest])
            largest = loss;
    }
    prediction->limit = lost >= notable_loss ? largest : TC_LOSSES;
}

/* Moves an end of the range to `speedup`, keeping the contexts' times in step. */
static void set_speedup(const TcSiteModel *model, TcPrediction *prediction, TcEstimate estimate,
                        double speedup)
{
    for (guint i = 0; i < model->site->contexts->len; i++)
        prediction->context_seconds[i * TC_ESTIMATES + estimate] *=
            prediction->speedup[estimate] / speedup;
    prediction->speedup[estimate] = speedup;
}

TcPrediction tc_site_model_predict(TcSiteModel *model, guint threads, TcSchedule schedule)
{
    TcPrediction prediction = {.threads = threads,
                               .schedule = schedule,
                               .context_seconds =
                                   g_new0(double, (gsize)model->site->contexts->len *TC_ESTIMATES)};
    for (TcEstimate estimate = 0; estimate < TC_ESTIMATES; estimate++) {
        TcOutcome outcome =
            replay_site(model, threads, schedule, estimate, prediction.context_seconds + estimate);
        prediction.speedup[estimate] = speedup_of(outcome);
        if (estimate == TC_LIKELY)
            name_limit(&prediction, outcome);
    }
    const double *speedup = prediction.speedup;
    double margin = threads > 1 ? replay_doubt : 0;
    double low = fmin(speedup[TC_LIKELY], fmin(speedup[TC_LOW], speedup[TC_HIGH])) / (1 + margin);
    double high = fmax(speedup[TC_LIKELY], fmax(speedup[TC_LOW], speedup[TC_HIGH])) * (1 + margin);
    set_speedup(model, &prediction, TC_LOW, model->tally.facts.invented ? fmin(low, 1) : low);
    set_speedup(model, &prediction, TC_HIGH, fmax(fmin(high, threads), speedup[TC_LIKELY]));
    return prediction;
}

void tc_prediction_clear(TcPrediction *prediction)
{
    g_clear_pointer(&prediction->context_seconds, g_free);
}
