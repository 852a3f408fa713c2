/* A recorder writes through a shared mapping, which is unsafe on a network file system: a server
 * that is full or gone would kill the program. There, traces go to a directory on this node. */
#pragma once

#include <glib.h>

/* Makes the node-local directory if `result` needs one, or if `parent` names where to. Otherwise
 * returns a copy of `result`. */
char *tc_spool_create(const char *result, const char *parent, GError **error);

/* Copies a trace, as it is at one moment, into the result. */
gboolean tc_spool_copy(const char *trace, const char *result, GError **error);

/* Removes a directory and the files in it. */
void tc_spool_remove(const char *spool);
