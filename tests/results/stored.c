/* The program whose results are kept here, one for each format version. */
#include <advisor-annotate.h>

#include "../programs/work.h"

static void rows(void)
{
    for (int pass = 0; pass < 3; pass++) {
        ANNOTATE_SITE_BEGIN(rows);
        for (int row = 0; row < 40; row++) {
            ANNOTATE_ITERATION_TASK(row);
            ANNOTATE_SITE_BEGIN(cells);
            for (int cell = 0; cell < 5; cell++) {
                ANNOTATE_ITERATION_TASK(cell);
                work(10000);
            }
            ANNOTATE_SITE_END();
        }
        ANNOTATE_SITE_END();
    }
}

int main(int count, char **arguments)
{
    (void)arguments;
    rows();
    ANNOTATE_SITE_BEGIN(locked);
    for (int i = 0; i < 50; i++) {
        ANNOTATE_TASK_BEGIN(item);
        work(50000);
        ANNOTATE_LOCK_ACQUIRE(0);
        work(50000);
        ANNOTATE_LOCK_RELEASE(0);
        ANNOTATE_TASK_END();
    }
    ANNOTATE_SITE_END();
    if (count > 1) {
        ANNOTATE_SITE_BEGIN(unreached);
        ANNOTATE_SITE_END();
    }
    return 0;
}
