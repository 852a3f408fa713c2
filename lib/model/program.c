#include "lib/model/program.h"

#include <math.h>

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

typedef struct {
    guint site;
    double seconds;
} Saving;

static int least_first(gconstpointer first, gconstpointer second)
{
    double a = ((const Saving *)first)->seconds, b = ((const Saving *)second)->seconds;
    return (a > b) - (a < b);
}

static void drop_slight(const TcPredictedSites *program, GArray *savings, double speedup,
                        gboolean *threaded, gboolean *slight)
{
    double room =
        program->seconds / (1 + enough_of_the_gain * (speedup - 1)) - program->seconds / speedup;
    g_array_sort(savings, least_first);
    for (guint i = 0; i < savings->len; i++) {
        const Saving *one = &g_array_index(savings, Saving, i);
        if (!threaded[one->site] || (room -= one->seconds) < 0)
            continue;
        threaded[one->site] = FALSE;
        slight[one->site] = TRUE;
    }
}

void tc_program_predict(const TcPredictedSites *program, gboolean *threaded, gboolean *slight,
                        double *speedup)
{
    const TcRecording *recording = program->recording;
    const GPtrArray *contexts = recording->contexts;
    g_autofree gboolean *better = choose_levels(program);
    g_autofree gboolean *covered = g_new0(gboolean, contexts->len + 1);
    g_autoptr(GArray) savings = g_array_new(FALSE, FALSE, sizeof(Saving));
    for (guint i = 0; i < recording->sites->len; i++) {
        threaded[i] = slight[i] = FALSE;
        g_array_append_val(savings, ((Saving){i, 0}));
    }
    for (guint i = 0; i < contexts->len; i++) {
        const TcContext *context = contexts->pdata[i];
        gboolean nested =
            context->parent ? covered[context->parent->index] : context->parent_unknown;
        covered[i] = nested || better[i];
        threaded[context->site->index] |= better[i] && !nested;
        if (better[i] && !nested)
            g_array_index(savings, Saving, context->site->index).seconds +=
                saving(program, context, TC_LIKELY);
    }
    tc_program_follow(program, threaded, speedup);
    if (speedup[TC_LIKELY] > 1) {
        drop_slight(program, savings, speedup[TC_LIKELY], threaded, slight);
        tc_program_follow(program, threaded, speedup);
        return;
    }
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
