/* The edits that thread a plan's sites, and the patch that has them all. */
#pragma once

#include "lib/plan/plan.h"
#include "lib/source/compilation.h"

/* The TcEdit of one threaded site, in an array that owns them. */
GPtrArray *tc_plan_edits(const TcPlan *plan, const TcVerdict *verdict, const char *schedule);

/* Those of the whole plan. */
GPtrArray *tc_plan_all_edits(const TcPlan *plan);

/* From each path, in order, to an array with copies of its TcEdit. The caller owns it. */
GTree *tc_edits_by_file(const GPtrArray *edits);

/* Whether one site's are right without any other site's, or the plan's own. */
gboolean tc_plan_stands_alone(const TcPlan *plan, const TcVerdict *verdict);

/* Where a patch's paths start, unless a file lies outside it. The caller frees it. */
char *tc_patch_directory(void);

/* Moves `*directory` up until it holds `path`. */
void tc_patch_directory_widen(char **directory, const char *path);

/* A unified diff, empty if there are no edits. Its paths start from `*directory`, which is moved up
 * until it holds every file. The caller owns it. */
GString *tc_edits_patch(const GPtrArray *edits, TcSourceTexts *texts, char **directory,
                        GError **error);

/* The same for a plan. Fails if a source file is not as it was checked. */
GString *tc_plan_patch(const TcPlan *plan, char **directory, GError **error);

/* Adds the edits that switch its task annotation off under OpenMP, if that slows its loop. */
void tc_plan_hide_task(const TcPlannedSite *site, GPtrArray *edits);

/* Fails if a source file is no longer as it was checked. */
gboolean tc_plan_is_current(const TcPlan *plan, GError **error);
