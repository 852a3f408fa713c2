/* Adds the writing of the trace to the program's code. */
#pragma once

#include "valgrind/tool/base.h"

#include <pub_tool_tooliface.h>

/* Code runs as it is until this is first called, which only a client request may do. */
void instrument_from_now_on(void);

IRSB *instrument(IRSB *original, const VexGuestLayout *layout, const VexGuestExtents *extents);
