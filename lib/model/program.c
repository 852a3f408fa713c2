#include "lib/model/program.h"

#include <math.h>

static double saving(const TcContext *context, const TcPrediction *prediction, TcEstimate estimate)
{
    guint place = 0;
    g_ptr_array_find(context->site->contexts, context, &place);
    return context->seconds - prediction->context_seconds[place * TC_ESTIMATES + estimate];
}

static gboolean is_worthwhile(const TcPrediction *prediction)
{
    return prediction && prediction->speedup[TC_LIKELY] >= TC_WORTHWHILE_SPEEDUP;
}

/* Marks each context that saves more than the best that can be done inside it. */
static gboolean *choose_levels(const GPtrArray *contexts, const TcPrediction *const *predictions)
{
    g_autofree double *inside = g_new0(double, contexts->len + 1);
    gboolean *better = g_new0(gboolean, contexts->len + 1);
    for (guint i = contexts->len; i-- > 0;) {
        const TcContext *context = contexts->pdata[i];
        const TcPrediction *prediction = predictions[context->site->index];
        double own = is_worthwhile(prediction) ? saving(context, prediction, TC_LIKELY) : 0;
        better[i] = own > 0 && own >= inside[i];
        if (context->parent)
            inside[context->parent->index] += fmax(own, inside[i]);
    }
    return better;
}

void tc_program_predict(const TcRecording *recording, double seconds,
                        const TcPrediction *const *predictions, gboolean *threaded, double *speedup)
{
    const GPtrArray *contexts = recording->contexts;
    g_autofree gboolean *better = choose_levels(contexts, predictions);
    g_autofree gboolean *covered = g_new0(gboolean, contexts->len + 1);
    for (guint i = 0; i < recording->sites->len; i++)
        threaded[i] = FALSE;
    for (guint i = 0; i < contexts->len; i++) {
        const TcContext *context = contexts->pdata[i];
        gboolean nested =
            context->parent ? covered[context->parent->index] : context->parent_unknown;
        covered[i] = nested || better[i];
        threaded[context->site->index] |= better[i] && !nested;
    }

    /* A directive applies wherever its site runs, unless that is inside another threaded site. */
    double saved[TC_ESTIMATES] = {0};
    for (guint i = 0; i < contexts->len; i++) {
        const TcContext *context = contexts->pdata[i];
        gboolean nested =
            context->parent ? covered[context->parent->index] : context->parent_unknown;
        covered[i] = nested || threaded[context->site->index];
        for (TcEstimate estimate = 0; covered[i] && !nested && estimate < TC_ESTIMATES; estimate++)
            saved[estimate] += saving(context, predictions[context->site->index], estimate);
    }
    for (TcEstimate estimate = 0; estimate < TC_ESTIMATES; estimate++)
        speedup[estimate] =
            seconds > 0 ? seconds / fmax(seconds - saved[estimate], seconds / TC_MAX_THREADS) : 1;
    speedup[TC_LOW] = fmin(speedup[TC_LOW], speedup[TC_LIKELY]);
    speedup[TC_HIGH] = fmax(speedup[TC_HIGH], speedup[TC_LIKELY]);
}
