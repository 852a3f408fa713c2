/* The time, cheap enough to ask for at every instance. */
#pragma once

#include "valgrind/tool/base.h"

/* Since the process began. It may be behind by a millisecond or so. */
UInt clock_milliseconds(void);
