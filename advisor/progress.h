#pragma once

/* Names the step that is now being done; NULL for none. One that takes over half a second is shown
 * on a terminal, with its time so far, and wiped when it ends. */
void tc_progress(const char *step);
