/* Adds calls to the program's code. Between checked instances it adds next to nothing. */
#pragma once

#include "valgrind/tool/base.h"

#include <pub_tool_tooliface.h>

/* Has all code translated afresh, if that changes anything. Only during a client request. */
void instrument_for(Bool wanted);

IRSB *instrument(VgCallbackClosure *closure, IRSB *original, const VexGuestLayout *layout,
                 const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                 IRType host_word);
