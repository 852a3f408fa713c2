/* Limits of Valgrind's that a check ran into, from the messages that it left in the result. */
#pragma once

#include "lib/result/result.h"

typedef enum {
    TC_LIMIT_NONE,
    TC_LIMIT_STATIC_DATA,
    TC_LIMIT_MEMORY,
    TC_LIMIT_THREADS,
    TC_LIMIT_MAPPINGS,
    TC_LIMIT_INSTRUCTION,
    TC_LIMIT_BREAK,
    TC_LIMIT_SET_ID,
    TC_LIMIT_SYSTEM_CALL,
    TC_LIMIT_INTERNAL_ERROR,
    TC_LIMIT_INSTRUMENTED,
    /* The rest leave the program alone, but hide some of what it did. */
    TC_LIMIT_FIRST_BLIND_SPOT,
    TC_LIMIT_NO_RECORDER = TC_LIMIT_FIRST_BLIND_SPOT,
    TC_LIMIT_NO_LOG,
    TC_LIMIT_MAPPED_TWICE,
    TC_LIMIT_LARGE_REMAPPING,
} TcCheckLimit;

TcCheckLimit tc_check_limit_reached(const TcResult *result);

/* Valgrind makes a file for every process, and most stay empty. */
void tc_check_remove_empty_messages(const char *result);
