/* Every macro, as real code spells it. It is also built as C++. */
#include <advisor-annotate.h>
#include <stddef.h>

#include "work.h"

ANNOTATE_DECLARE
ANNOTATE_DEFINE

int main(void)
{
    static volatile int counter;
    double sum = 0;
    int i, evaluated = 0;

    ANNOTATE_RECORD_ALLOCATION(&sum, sizeof sum);
    ANNOTATE_SITE_BEGIN(100 % "odd" {name}, with a comma)
    ANNOTATE_INDUCTION_USES(&i, sizeof i);
    ANNOTATE_REDUCTION_USES(&sum, sizeof sum);
    for (i = 0; i < 12; i++) {
        ANNOTATE_TASK_BEGIN(item)
        ANNOTATE_DISABLE_OBSERVATION_PUSH
        ANNOTATE_LOCK_ACQUIRE(0);
        ANNOTATE_LOCK_ACQUIRE(&counter);
        work(20000);
        ANNOTATE_LOCK_RELEASE(&counter);
        ANNOTATE_LOCK_RELEASE(NULL);
        ANNOTATE_DISABLE_OBSERVATION_POP
        ANNOTATE_TASK_END(item)
    }
    ANNOTATE_OBSERVE_USES(&sum, sizeof sum);
    ANNOTATE_CLEAR_USES(&sum);
    ANNOTATE_SITE_END(anything, at, all)
    ANNOTATE_RECORD_DEALLOCATION(&sum);

    ANNOTATE_SITE_BEGIN(aggregate);
    for (i = 0; i < 3000; i++) {
        ANNOTATE_ITERATION_TASK(row);
        ANNOTATE_AGGREGATE_TASK((evaluated++, 2000000));
    }
    ANNOTATE_SITE_END();

    for (i = 0; i < 5; i++) {
        if (i == 1)
            ANNOTATE_DISABLE_COLLECTION_PUSH
        if (i == 4)
            ANNOTATE_DISABLE_COLLECTION_POP
        ANNOTATE_SITE_BEGIN(sometimes_paused);
        ANNOTATE_ITERATION_TASK(only);
        work(1000);
        ANNOTATE_SITE_END();
    }
    return sum != 0 || counter != 0 || (evaluated != 0 && evaluated != 3000);
}
