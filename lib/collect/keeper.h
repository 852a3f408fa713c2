/* Keeps a result up to date while its program runs, so that there is nothing to do at the end that
 * a kill could prevent. */
#pragma once

#include "lib/result/manifest.h"

typedef struct TcKeeper TcKeeper;

/* `traces` is where the recorders write. All the arguments must outlive it. */
TcKeeper *tc_keeper_new(const char *result, const char *traces, TcManifest *manifest,
                        GStrv search_dirs);
void tc_keeper_free(TcKeeper *keeper);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcKeeper, tc_keeper_free)

gboolean tc_keeper_save_manifest(TcKeeper *keeper, GError **error);
void tc_keeper_save_ending(TcKeeper *keeper);

/* Starts to copy spooled traces and to save the names and verdicts of what has run, unless the last
 * such round is still going on. It takes another thread, since it may take long. */
void tc_keeper_start_round(TcKeeper *keeper);

/* Waits this long at most, and returns whether no round is going on. */
gboolean tc_keeper_wait(TcKeeper *keeper, double seconds);

/* Once the program has ended: copies spooled traces for the last time, and sets the manifest's
 * `traces`, or its `spool` if they do not fit. It does not wait for a round's analysis. */
void tc_keeper_secure_traces(TcKeeper *keeper);

/* After that, saves all the names and verdicts. A report can do without them. */
void tc_keeper_finish(TcKeeper *keeper);

/* How far a dependence check has got. Call it between rounds. The caller frees it. */
char *tc_keeper_progress(const TcKeeper *keeper);

/* Remembers which executable a process of the run is running. */
void tc_keeper_note_process(TcKeeper *keeper, GPid process);

/* Saves what is in those and in the ones that the command names, if no recorder has spoken for
 * them. */
void tc_keeper_examine_command(TcKeeper *keeper, char **arguments);

gboolean tc_keeper_saw_annotations(const TcKeeper *keeper);
