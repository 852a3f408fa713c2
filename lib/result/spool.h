/* A recorder writes through a shared mapping, which is unsafe on a network file system: a server
 * that is full or gone would kill the program. There, traces go to a directory on this node. */
#pragma once

#include "lib/store/manifest.h"
#include "lib/trace/image.h"

typedef struct {
    char *path;
    int lock; /* a descriptor that shows the collector to be alive, or -1 */
} TcSpool;

/* Makes the node-local directory if `result` needs one, or if `parent` names where to, and recovers
 * any that were abandoned beside it. Otherwise its path is that of `result`. */
TcSpool *tc_spool_new(const char *result, const char *parent, GError **error);

/* Leaves the directory as it is. */
void tc_spool_free(TcSpool *spool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcSpool, tc_spool_free)

/* If the result's collector left a spool on this node, and nothing can write to it any more, moves
 * its traces into the result and removes it. Updates `manifest`, and the stored one. */
void tc_spool_recover(const char *result, TcManifest *manifest);

/* A spooled trace that may take the place of its last copy, or NULL. The caller owns it. */
TcTraceImage *tc_spool_load_intact(const char *trace);

/* Copies a trace, as it is at one moment, into the result. */
gboolean tc_spool_copy(const char *trace, const char *result, GError **error);

/* Removes a directory and the files in it. */
void tc_spool_remove(const char *spool);
