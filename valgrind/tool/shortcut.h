/* A task's annotation costs a microsecond by way of the recorder. Once one has been seen, the call
 * that made it is translated again, to tell the tool directly and go no further. */
#pragma once

#include "valgrind/tool/instance.h"

/* Only during a client request. */
void shortcut_learn(const Event *event);

/* For a call that returns to `code`, or NULL. */
Event *shortcut_at(Addr code);

/* Returns whether the call can be left out. */
UWord shortcut_take(Event *event, Addr stack);

void shortcut_forget(Span unmapped);
