#include "lib/model/program.h"

#include <math.h>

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
    return prediction && prediction->speedup[TC_LIKELY] >= TC_WORTHWHILE_SPEEDUP;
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

void tc_program_predict(const TcPredictedSites *program, gboolean *threaded, double *speedup)
{
    const TcRecording *recording = program->recording;
    const GPtrArray *contexts = recording->contexts;
    g_autofree gboolean *better = choose_levels(program);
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
    tc_program_follow(program, threaded, speedup);
    if (speedup[TC_LIKELY] > 1)
        return;
    for (guint i = 0; i < recording->sites->len; i++)
        threaded[i] = FALSE;
    for (TcEstimate estimate = 0; estimate < TC_ESTIMATES; estimate++)
        speedup[estimate] = 1;
}

/* A directive applies wherever its site runs, unless that is inside another threaded site. */
void tc_program_follow(const TcPredictedSites *program, const gboolean *threaded, double *speedup)
{
    const GPtrArray *contexts = program->recording->contexts;
    g_autofree gboolean *covered = g_new0(gboolean, contexts->len + 1);
    double saved[TC_ESTIMATES] = {0};
    gboolean any = FALSE;
    for (guint i = 0; i < contexts->len; i++) {
        const TcContext *context = contexts->pdata[i];
        gboolean nested =
            context->parent ? covered[context->parent->index] : context->parent_unknown;
        covered[i] = nested || threaded[context->site->index];
        any |= covered[i] && !nested;
        for (TcEstimate estimate = 0; covered[i] && !nested && estimate < TC_ESTIMATES; estimate++)
            saved[estimate] += saving(program, context, estimate);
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
