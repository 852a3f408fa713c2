/* What the commands do differently under an MPI launcher, and with its results. */
#pragma once

#include "advisor/command.h"
#include "lib/store/manifest.h"
#include "lib/store/rank.h"

extern const GOptionEntry tc_rank_options[];

/* Replaces `*result`, a path or NULL, with that of the part that --mpi-rank names, if given. */
gboolean tc_ranks_choose(char **result, GError **error);

/* This process's rank, or NULL if it is not one of several. */
const TcRank *tc_ranks_own(void);

/* Takes what tc_collect returned. True if this process is to print the summary; for a launch,
 * `*path` is then the whole result's and `*manifest` NULL. Otherwise it frees the manifest and sets
 * the command's `status`. */
gboolean tc_ranks_gather(char **path, TcManifest **manifest, TcExit *status);
