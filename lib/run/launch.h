/* Starts the user's program, and says exactly why if it cannot be. */
#pragma once

#include "lib/run/signals.h"
#include "lib/store/manifest.h"

/* Returns its process id, or 0 with the cause in `manifest`. */
GPid tc_launch(char **arguments, char **environment, const TcSignals *signals,
               TcManifest *manifest);

/* Whether it is an executable script or binary whose interpreter exists. */
gboolean tc_launch_can_start(const char *program);

/* The loader exits with 127 when a library is missing. Sets the cause in `manifest` if the
 * program lacks one, or an annotated program among its arguments does. */
void tc_launch_check_libraries(char **arguments, TcManifest *manifest);

/* The executables that a command names: its words, the words of those as `sh -c` takes them, and
 * the words of any script among them. The program itself is first. The caller owns the array. */
GPtrArray *tc_launch_executables(char **arguments);

/* The real path of the executable that `word` names, or NULL. The caller frees it. */
char *tc_launch_resolve(const char *word);
