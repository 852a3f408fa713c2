/* Variables that a procedure shares with its internal procedures. */
#pragma once

#include "lib/depend/outline.h"

/* Whether `function` is an internal procedure that may use its host's variable by name. */
gboolean tc_inner_names(const TcOutline *outline, const TcFunction *function,
                        const TcVariable *variable);

/* Whether the site's function gives its internal procedures access to this local of its own. */
gboolean tc_is_shared_with_inner(const TcOutline *outline, const TcVariable *variable);

/* Whether a host and its internal procedures use it only as the index of DOs. */
gboolean tc_host_only_counts(const TcOutline *outline, const TcVariable *variable);
