/* Cache lines in which one task's bytes lie beside the next one's. */
#pragma once

#include "valgrind/tool/instance.h"

/* For an instance that has finished. */
void neighbours_log(const Instance *instance);
