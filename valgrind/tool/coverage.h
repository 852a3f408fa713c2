/* Logs which of the user's code has run, and in which sites. */
#pragma once

#include "valgrind/tool/segment.h"

/* A hash of the open sites. Instrumented code calls coverage_note for a segment that last ran in
 * others. It is 0 until the first site begins. */
extern UWord coverage_sites;

void coverage_note(Segment *segment);

/* For a call through a pointer. */
void coverage_note_call(Addr code, Addr target);

/* Call it when the checked instances have changed. */
void coverage_sites_changed(void);
void coverage_set_blind(Bool blind);
