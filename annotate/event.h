/* The recorder's view of the ABI: the types of advisor-annotate.h, without the loader. */
#pragma once

#define THREADCAST_TYPES_ONLY
#include "annotate/advisor-annotate.h"

typedef struct threadcast_event_v1 tcr_event;
