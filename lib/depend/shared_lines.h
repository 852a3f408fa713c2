/* The stores by which tasks share cache lines, though no bytes. */
#pragma once

#include "lib/depend/context.h"

/* Adds one to the verdict for each line of source, from the instance in which it wrote most. Call
 * it once the subjects have their classes, since a thread's own copy shares nothing. */
void tc_note_shared_lines(const TcSiteContext *contexts, guint count);
