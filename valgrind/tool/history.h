/* What has touched a cell: a set of contexts and findings. Statements that pick elements at random
 * would give each element a set of its own. So once there are many sets, the cells that one context
 * touches share a pool, which has the members of them all. 0 is empty. */
#pragma once

#include "valgrind/tool/base.h"

UInt history_with_context(UInt history, UInt site, UInt context);
UInt history_with_finding(UInt history, UInt site, UInt finding);

/* Its members so far: context * 2, or finding * 2 + 1. */
UInt history_set(UInt history);
