/* The flags that debug information lacks: the user's own, or those in compile_commands.json. */
#pragma once

#include <glib.h>

/* Adds `given_flags`, which are shell words, to each TcCompilation. If that is NULL, a compilation
 * takes its flags from the first compile_commands.json that lists its file, in or above one of
 * `directories` (NULL-terminated, or NULL) or its own. It fails only on words that do not parse. */
gboolean tc_compilations_apply_flags(GPtrArray *compilations, const char *given_flags,
                                     const char *const *directories, GError **error);
