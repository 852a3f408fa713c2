/* Where annotations go around a loop, and what stands in their way. Private to lib/source. */
#pragma once

#include "lib/source/loop_lines.h"

typedef struct {
    guint first, header_last, body_first, last; /* lines; all 0 where there is no loop */
} TcLoopShape;

/* Of the loop on `line`. It adds sentences to `changes`, for the caller to free. */
TcLoopShape tc_loop_changes(const TcLoopLines *lines, guint line, GPtrArray *changes);
