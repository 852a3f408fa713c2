/* Conflicts that the language or its library already makes safe. */
#pragma once

#include "lib/depend/context.h"

/* Explains those over shared_ptr counts, static locals that are set once, and what a library keeps
 * for calls that the standard lets threads make. Call it once the subjects have their classes. */
void tc_explain_safe_state(const TcSiteContext *context);
