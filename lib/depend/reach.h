/* Whether a clause on a variable would reach every access to it, and whether its last value may be
 * read once the site has ended. */
#pragma once

#include "lib/depend/liveness.h"
#include "lib/depend/storage.h"

TcSlot tc_frame_slot(const TcVariable *variable);

/* Whether it is a local that only the site's function can reach, or lend for a call. */
gboolean tc_is_confined(const TcOutline *outline, const TcStorage *storage);

/* A routine that the site calls and that names the storage for itself, or NULL. */
const TcFunction *tc_named_by_callee(const TcOutline *outline, const TcStorage *storage);

/* Why no clause at all can be put on it, or NULL. The caller frees it. */
char *tc_why_no_clause(const TcOutline *outline, const TcStorage *storage);

/* Whether the site's own function can name it, and does so in the loop. */
gboolean tc_is_named_by_site(const TcOutline *outline, const TcStorage *storage);

typedef enum { TC_DEAD, TC_MAYBE_LIVE, TC_LIVE } TcLiveness;

/* TC_MAYBE_LIVE is for a run that was cut short. */
TcLiveness tc_liveness_after(const TcOutline *outline, const TcStorage *storage);
