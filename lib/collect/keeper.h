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

/* Saves the names of what has run, copies spooled traces, and returns how many traces there are. */
guint tc_keeper_catch_up(TcKeeper *keeper);

/* How far a dependence check has got. The caller frees it. */
char *tc_keeper_progress(const TcKeeper *keeper);

/* Remembers which executable a process of the run is running. */
void tc_keeper_note_process(TcKeeper *keeper, GPid process);

/* Saves what is in those and in the ones that the command names, if no recorder has spoken for
 * them. */
void tc_keeper_examine_command(TcKeeper *keeper, char **arguments);

/* False if some spooled trace is not in the result as it stands. */
gboolean tc_keeper_has_copied_all(const TcKeeper *keeper);

gboolean tc_keeper_saw_annotations(const TcKeeper *keeper);
