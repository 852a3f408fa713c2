/* Turns an instance's cells into runs of bytes that were used alike, and logs the new ones. */
#pragma once

#include "valgrind/tool/instance.h"

typedef enum {
    SUMMARY_FINISHED,
    SUMMARY_SO_FAR, /* the last task may be unfinished */
    SUMMARY_DEAD,   /* so may the instance, but the memory's life is over */
} SummaryKind;

void summary_log(const Instance *instance, Span span, SummaryKind kind);
