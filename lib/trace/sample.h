/* Sampled site instances, each standing for a share of a site's time. */
#pragma once

#include "lib/trace/tree.h"

typedef struct {
    GArray *records; /* struct trace_record */
    double tick_seconds;
    double seconds;
    double weight; /* the seconds of serial time that it stands for */
    gboolean damaged;
    gboolean invented; /* equal tasks, made up from the totals, for want of any real instance */
} TcSample;

/* Copies the records. */
TcSample *tc_sample_new(const struct trace_record *records, gsize count, double tick_seconds);
TcSample *tc_sample_of_equal_tasks(guint64 tasks, guint64 ticks, double tick_seconds);
void tc_sample_free(TcSample *sample);

/* The caller owns it. */
TcTaskTree *tc_sample_tree(const TcSample *sample);

/* A copy to thin, which shares the samples' records. The caller owns it. */
GPtrArray *tc_samples_copy(const GPtrArray *samples);

/* Keeps at most `most` of the samples, spread evenly by weight over all their lengths, and gives
 * them the weight of the rest. One with more than an even share is always kept. */
void tc_samples_thin(GPtrArray *samples, guint most);
