/* The copy of the user's directory. It lies in a mirror of the file system, whose other names are
 * links to the real ones, so that relative paths out of it still lead somewhere. */
#pragma once

#include "lib/run/trial/workspace.h"

typedef struct TcPrivateCopy TcPrivateCopy;

/* `scratch` is the request's, made canonical. */
TcPrivateCopy *tc_private_copy_new(const TcWorkspaceRequest *request, const char *scratch,
                                   GError **error);
void tc_private_copy_free(TcPrivateCopy *copy);

const char *tc_private_copy_original(const TcPrivateCopy *copy);
const char *tc_private_copy_path(const TcPrivateCopy *copy);
const char *tc_private_copy_mirror(const TcPrivateCopy *copy);
const char *tc_private_copy_digest(const TcPrivateCopy *copy);

/* Where an absolute path into the user's directory leads in the copy; NULL for any other. The
 * caller frees it. */
char *tc_private_copy_turn(const TcPrivateCopy *copy, const char *path);

/* Until the next restore, the mirror has a link to `substitute` in place of the canonical `path`.
 */
gboolean tc_private_copy_substitute(TcPrivateCopy *copy, const char *path, const char *substitute,
                                    GError **error);

/* Moves what has changed to the run folder `outputs`, or drops it if that is NULL, and makes the
 * copy as it was. */
gboolean tc_private_copy_restore(TcPrivateCopy *copy, const char *outputs, GError **error);
