/* One site has a spike among its tasks, the other misuses a lock, and one loop has no site. */
#include "work.h"

#include <advisor-annotate.h>

__attribute__((noinline)) static void outside(void)
{
    for (volatile int i = 0; i < 100; i++)
        work(1000000);
}

int main(void)
{
    outside();

    ANNOTATE_SITE_BEGIN(spiked);
    for (int i = 0; i < 100; i++) {
        ANNOTATE_ITERATION_TASK(step);
        work(i == 40 ? 100000000 : 10000);
    }
    ANNOTATE_SITE_END();

    ANNOTATE_SITE_BEGIN(careless);
    for (int i = 0; i < 100; i++) {
        ANNOTATE_ITERATION_TASK(step);
        work(10000);
        ANNOTATE_LOCK_RELEASE(0);
    }
    ANNOTATE_SITE_END();
    return 0;
}
