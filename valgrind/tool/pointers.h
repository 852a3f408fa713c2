/* Logs what points where. That names heap blocks and dummy arguments, and shows aliases. */
#pragma once

#include "valgrind/tool/instance.h"

void pointers_log_frame(const Instance *instance);

/* Those in the static data of the site's module that point into `targets`, which are in order. */
void pointers_log_static(const Instance *instance, const Span *targets, UInt count);
