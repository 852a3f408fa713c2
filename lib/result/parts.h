/* The result of an MPI launch holds a whole result for each rank, called its part. Ranks agree on
 * it by steps that a shared file system takes atomically, so none holds a lock or waits to start.
 */
#pragma once

#include "lib/store/rank.h"

/* Finds or makes the launch's result, and returns the absolute path of a new part in it. */
char *tc_part_new(const char *project, const char *kind, const TcRank *rank, GError **error);

/* For a rank that will not run after all. */
void tc_part_leave(const char *part, const TcRank *rank);

/* Call when the rank's program has ended. True for the one rank that is to sum up the launch: the
 * last, or the first to end `early`, which its launcher may answer by killing the others. */
gboolean tc_part_finish(const char *part, const TcRank *rank, gboolean early);

/* A rank that ended early must not exit before the summary is out. Waiting returns `has_data`. */
void tc_parts_announce_summary(const char *result, gboolean has_data);
gboolean tc_parts_await_summary(const char *result);

/* The ranks that have a part, as rising guint; none for a result of no launch. */
GArray *tc_parts_list(const char *result);

char *tc_part_path(const char *result, guint rank);
