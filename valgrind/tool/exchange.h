/* Counts the cache lines that would pass between two threads if the sites at one depth were split
 * statically, and all other code ran on the first. It follows a short stretch of the run after each
 * site's first instance has begun. */
#pragma once

#include "valgrind/tool/instance.h"

/* Of the trace. While any are left, it must be shown the records before each task begins. */
extern Long exchange_words_left;

/* Both are for the innermost checked instance, and come after a cut of the trace. */
void exchange_begin(void);
void exchange_end(void);

void exchange_show(const UWord *record, const UWord *end);
void exchange_log(void);
