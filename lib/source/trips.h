/* How many iterations a loop has, as source text that can be put just before it. */
#pragma once

#include "lib/source/loop_form.h"

/* Each gives NULL unless that can be written without repeating an effect. The caller frees it. */

/* To within one; never negative. */
char *tc_trips_text(const TcRoutine *routine, const TcNode *loop);

/* A condition that it has more than `count`. */
char *tc_trips_exceed(const TcRoutine *routine, const TcNode *loop, guint64 count);

/* Whether its bounds are not all constants; and how deep such loops nest in it, itself included. */
gboolean tc_trips_vary(const TcNode *loop);
guint tc_trips_varying_depth(const TcNode *loop);
