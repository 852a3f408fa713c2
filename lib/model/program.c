#include "lib/model/program.h"

#include <math.h>
#include <stdlib.h>

/* The sites that bring the rest are not worth changing. */
static const double enough_of_the_gain = 0.99;

static double saving(const TcPredictedSites *program, const TcContext *context, TcEstimate estimate)
{
    const TcPrediction *prediction = program->predictions[context->site->index];
    guint place = 0;
    g_ptr_array_find(context->site->contexts, context, &place);
    return program->context_seconds[context->index] *
           (1 - prediction->context_ratios[place * TC_ESTIMATES + estimate]);
}

static gboolean is_worthwhile(const TcPrediction *prediction)
{
    return prediction && tc_prediction_is_worthwhile(prediction);
}

/* Marks each context that saves more than the best that can be done inside it. */
static gboolean *choose_levels(const TcPredictedSites *program)
{
    const GPtrArray *contexts = program->recording->contexts;
    g_autofree double *inside = g_new0(double, contexts->len + 1);
    gboolean *better = g_new0(gboolean, contexts->len + 1);
    for (guint i = contexts->len; i-- > 0;) {
        const TcContext *context = contexts->pdata[i];
        double own = is_worthwhile(program->predictions[context->site->index])
                         ? saving(program, context, TC_LIKELY)
                         : 0;
        better[i] = own > 0 && own >= inside[i];
        if (context->parent)
            inside[context->parent->index] += fmax(own, inside[i]);
    }
    return better;
}

/* What a choice of sites comes to for one of them. */
typedef struct {
    guint site;
    gboolean has_threads; /* of its own, or of a site around it */
    double saved[TC_ESTIMATES], worst_memory_wait;
} Outcome;

static double exchange_seconds(const TcPredictedSites *program, const Outcome *outcomes,
                               guint index, TcEstimate estimate)
{
    TcSite *const *sites = (TcSite *const *)program->recording->sites->pdata;
    double most = 0;
    for (guint i = 0; program->contention && i < TC_MOST_PARTNERS; i++) {
        const TcPartner *partner = &program->contention[index].partners[i];
        if (partner->bytes > 0 && !outcomes[partner->site].has_threads)
            most = fmax(most,
                        fmin(partner->bytes, program->movable_bytes[estimate]) *
                            (double)MIN(sites[index]->outermost, sites[partner->site]->outermost));
    }
    /* Data that streams from memory is in no core's cache, so the worst case is one or the other.
     */
    double waited = estimate == TC_LOW ? outcomes[index].worst_memory_wait : 0;
    return fmax(most * program->transfer[estimate] - waited, 0);
}

/* A directive applies wherever its site runs, unless that is inside another threaded site. The
 * caller frees the array, which has one for each site. */
static Outcome *outcomes_of(const TcPredictedSites *program, const gboolean *threaded)
{
    const GPtrArray *contexts = program->recording->contexts;
    guint count = program->recording->sites->len;
    Outcome *outcomes = g_new0(Outcome, count + 1);
    g_autofree gboolean *covered = g_new0(gboolean, contexts->len + 1);
    for (guint i = 0; i < contexts->len; i++) {
        const TcContext *context = contexts->pdata[i];
        Outcome *outcome = &outcomes[context->site->index];
        gboolean nested =
            context->parent ? covered[context->parent->index] : context->parent_unknown;
        covered[i] = nested || threaded[context->site->index];
        outcome->has_threads |= covered[i];
        if (!covered[i] || nested)
            continue;
        for (TcEstimate estimate = 0; estimate < TC_ESTIMATES; estimate++)
            outcome->saved[estimate] += saving(program, context, estimate);
        outcome->worst_memory_wait += program->context_seconds[i] *
                                      program->predictions[context->site->index]->worst_memory_wait;
    }
    for (guint i = 0; i < count; i++) {
        outcomes[i].site = i;
        for (TcEstimate estimate = 0; threaded[i] && estimate < TC_ESTIMATES; estimate++)
            outcomes[i].saved[estimate] -= exchange_seconds(program, outcomes, i, estimate);
    }
    return outcomes;
}

/* Each site that is dropped is serial code to its own partners, so this goes on until none is. */
static void drop_for_partners(const TcPredictedSites *program, gboolean *threaded, TcAdvice *advice)
{
    for (gboolean dropped = TRUE; dropped;) {
        g_autofree Outcome *outcomes = outcomes_of(program, threaded);
        dropped = FALSE;
        for (guint i = 0; i < program->recording->sites->len; i++) {
            if (!threaded[i] || outcomes[i].saved[TC_LOW] >= 0 ||
                exchange_seconds(program, outcomes, i, TC_LOW) <= 0)
                continue;
            threaded[i] = FALSE;
            advice[i] = TC_ADVICE_PARTNER;
            dropped = TRUE;
        }
    }
}

static int least_first(const void *first, const void *second)
{
    double a = ((const Outcome *)first)->saved[TC_LIKELY],
           b = ((const Outcome *)second)->saved[TC_LIKELY];
    return (a > b) - (a < b);
}

static gboolean is_partner_of_threaded(const TcPredictedSites *program, const gboolean *threaded,
                                       guint site)
{
    for (guint i = 0; program->contention && i < program->recording->sites->len; i++)
        for (guint k = 0; threaded[i] && k < TC_MOST_PARTNERS; k++)
            if (program->contention[i].partners[k].bytes > 0 &&
                program->contention[i].partners[k].site == site)
                return TRUE;
    return FALSE;
}

/* A site is worth more than it saves if it keeps another's data with the threads. */
static void drop_slight(const TcPredictedSites *program, double speedup, gboolean *threaded,
                        TcAdvice *advice)
{
    guint count = program->recording->sites->len;
    double room =
        program->seconds / (1 + enough_of_the_gain * (speedup - 1)) - program->seconds / speedup;
    g_autofree Outcome *outcomes = outcomes_of(program, threaded);
    qsort(outcomes, count, sizeof *outcomes, least_first);
    for (const Outcome *one = outcomes; one < outcomes + count; one++) {
        if (!threaded[one->site] || one->saved[TC_LIKELY] > room ||
            is_partner_of_threaded(program, threaded, one->site))
            continue;
        room -= one->saved[TC_LIKELY];
        threaded[one->site] = FALSE;
        advice[one->site] = TC_ADVICE_SLIGHT;
    }
}

static void thread_better_levels(const TcPredictedSites *program, gboolean *threaded,
                                 TcAdvice *advice)
{
    const GPtrArray *contexts = program->recording->contexts;
    g_autofree gboolean *better = choose_levels(program);
    g_autofree gboolean *covered = g_new0(gboolean, contexts->len + 1);
    for (guint i = 0; i < program->recording->sites->len; i++) {
        const TcPrediction *prediction = program->predictions[i];
        threaded[i] = FALSE;
        advice[i] = is_worthwhile(prediction) ? TC_ADVICE_OTHER_LEVEL
                    : prediction && prediction->speedup[TC_LIKELY] >= TC_WORTHWHILE_SPEEDUP
                        ? TC_ADVICE_MAY_LOSE
                        : TC_ADVICE_NO_GAIN;
    }
    for (guint i = 0; i < contexts->len; i++) {
        const TcContext *context = contexts->pdata[i];
        gboolean nested =
            context->parent ? covered[context->parent->index] : context->parent_unknown;
        covered[i] = nested || better[i];
        if (better[i] && !nested) {
            threaded[context->site->index] = TRUE;
            advice[context->site->index] = TC_ADVICE_THREAD;
        }
    }
}

void tc_program_predict(const TcPredictedSites *program, gboolean *threaded, TcAdvice *advice,
                        double *speedup)
{
    thread_better_levels(program, threaded, advice);
    drop_for_partners(program, threaded, advice);
    tc_program_follow(program, threaded, speedup);
    if (speedup[TC_LIKELY] > 1)
        drop_slight(program, speedup[TC_LIKELY], threaded, advice);
    for (guint i = 0; speedup[TC_LIKELY] <= 1 && i < program->recording->sites->len; i++) {
        threaded[i] = FALSE;
        advice[i] = MAX(advice[i], TC_ADVICE_NO_GAIN);
    }
    tc_program_follow(program, threaded, speedup);
}

void tc_program_follow(const TcPredictedSites *program, const gboolean *threaded, double *speedup)
{
    g_autofree Outcome *outcomes = outcomes_of(program, threaded);
    double saved[TC_ESTIMATES] = {0};
    gboolean any = FALSE;
    for (guint i = 0; i < program->recording->sites->len; i++) {
        any |= threaded[i] && outcomes[i].has_threads;
        for (TcEstimate estimate = 0; estimate < TC_ESTIMATES; estimate++)
            saved[estimate] += outcomes[i].saved[estimate];
    }
    for (TcEstimate estimate = 0; estimate < TC_ESTIMATES; estimate++) {
        double left = program->seconds - saved[estimate] + program->start[estimate];
        speedup[estimate] = any && program->seconds > 0
                                ? program->seconds / fmax(left, program->seconds / TC_MAX_THREADS)
                                : 1;
    }
    speedup[TC_LOW] = fmin(speedup[TC_LOW], speedup[TC_LIKELY]);
    speedup[TC_HIGH] = fmax(speedup[TC_HIGH], speedup[TC_LIKELY]);
}
