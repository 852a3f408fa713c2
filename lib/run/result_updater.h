/* Keeps a result up to date while its program runs, so that there is nothing to do at the end that
 * a kill could prevent. */
#pragma once

#include "lib/store/manifest.h"

typedef struct TcResultUpdater TcResultUpdater;

/* `traces` is where the recorders write. All the arguments must outlive it. */
TcResultUpdater *tc_result_updater_new(const char *result, const char *traces, TcManifest *manifest,
                                       GStrv search_dirs);
void tc_result_updater_free(TcResultUpdater *updater);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcResultUpdater, tc_result_updater_free)

gboolean tc_result_updater_save_manifest(TcResultUpdater *updater, GError **error);
void tc_result_updater_save_ending(TcResultUpdater *updater);

/* Starts to copy spooled traces and to save the names and verdicts of what has run, unless the last
 * such round is still going on. It takes another thread, since it may take long. */
void tc_result_updater_start_round(TcResultUpdater *updater);

/* Waits this long at most, and returns whether no round is going on. */
gboolean tc_result_updater_wait(TcResultUpdater *updater, double seconds);

/* Once the program has ended: copies spooled traces for the last time, and sets the manifest's
 * `traces`, or its `spool` if they do not fit. It does not wait for a round's analysis. */
void tc_result_updater_secure_traces(TcResultUpdater *updater);

/* After that, saves all the names and verdicts. A report can do without them. */
void tc_result_updater_finish(TcResultUpdater *updater);

/* Remembers which executable a process of the run is running. */
void tc_result_updater_note_process(TcResultUpdater *updater, GPid process);

/* Saves what is in those and in the ones that the command names, if no recorder has spoken for
 * them. */
void tc_result_updater_examine_command(TcResultUpdater *updater, char **arguments);

gboolean tc_result_updater_saw_annotations(const TcResultUpdater *updater);
