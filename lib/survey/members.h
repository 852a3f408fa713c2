/* The sites that a sample lies in. */
#pragma once

#include "lib/survey/samples.h"
#include "lib/trace/recording.h"

gboolean tc_loop_is_in_site(const TcSampledCode *loop, const TcPlace *site);

typedef struct TcMembership TcMembership;

/* Both arguments must outlive it. */
TcMembership *tc_membership_new(const TcSamples *samples, const TcRecording *recording);
void tc_membership_free(TcMembership *membership);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcMembership, tc_membership_free)

/* Each TcSite once. The array lasts until the next call. NULL for the recorder's own code. */
const GPtrArray *tc_membership_sites(TcMembership *membership, guint node);

/* Whether a node that was filed under a site is neither in its loops nor in a routine that it
 * calls. */
gboolean tc_membership_is_stray(const TcMembership *membership, const TcSite *site, guint node);
