/* A child of fork starts with its parent's translations, and most of a short one's time goes on
 * making the rest. So the parent translates what its children have needed, for those to come. */
#pragma once

#include "valgrind/tool/base.h"

void warming_before_fork(ThreadId thread);
void warming_in_child(void);

/* For each block that is translated. */
void warming_note(Addr code);
