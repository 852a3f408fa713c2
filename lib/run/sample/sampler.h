/* Samples the call stacks of a program, from a thread of the collector. */
#pragma once

#include "lib/store/manifest.h"

typedef enum { TC_SAMPLE_ANY_WAY, TC_SAMPLE_BY_PERF, TC_SAMPLE_BY_PTRACE } TcSamplingMethod;

typedef struct {
    TcSamplingMethod method;
    guint rate; /* samples a second of each thread's CPU time; 0 for what runs inside sites only */
    gboolean between_sites; /* with that 0, main threads are sampled outside sites too */
} TcSampling;

typedef struct TcSampler TcSampler;

/* Call it just before the program starts. */
void tc_sampler_prepare(TcSampling sampling);

/* `launched` says that the program is a child of the calling process. `page` must outlive it. */
TcSampler *tc_sampler_start(TcSampling sampling, GPid program, gboolean launched,
                            const char *directory, struct control_page *page);

/* Notes how it has sampled, or why it could not. */
void tc_sampler_report(TcSampler *sampler, TcManifest *manifest);

/* Reports for the last time, and frees it. */
void tc_sampler_stop(TcSampler *sampler, TcManifest *manifest);
