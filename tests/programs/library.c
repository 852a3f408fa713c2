#include <advisor-annotate.h>

#include "work.h"

#ifndef SITE
#define SITE in_library
#endif
#define NAMED_SITE(name) ANNOTATE_SITE_BEGIN(name)

void library_loop(int count);
void library_task(void);

void library_loop(int count)
{
    NAMED_SITE(SITE);
    for (int i = 0; i < count; i++) {
        ANNOTATE_ITERATION_TASK(step);
        work(500);
    }
    ANNOTATE_SITE_END();
}

void library_task(void)
{
    ANNOTATE_ITERATION_TASK(for_the_caller);
    work(500);
}
