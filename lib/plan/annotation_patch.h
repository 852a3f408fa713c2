/* The patch that annotates loops of a survey in the user's own source. */
#pragma once

#include "lib/plan/hot_loops.h"
#include "lib/result/code_index.h"

/* `loops` are markable TcHotLoop from tc_sampled_loops, and `index` has their code. The rest is as
 * for tc_edits_patch. Fails if a source file is not as it was surveyed. */
GString *tc_annotation_patch(const GPtrArray *loops, TcCodeIndex *index, char **directory,
                             GError **error);
