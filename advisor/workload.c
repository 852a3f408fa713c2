/* The known-good program that `threadcast doctor` runs: an ordinary annotated one. */
#include "advisor/workload.h"

#include "annotate/advisor-annotate.h"

static volatile double sink;

int main(void)
{
    for (int instance = 0; instance < TC_WORKLOAD_INSTANCES; instance++) {
        ANNOTATE_SITE_BEGIN(known_good);
        for (int task = 0; task < TC_WORKLOAD_TASKS; task++) {
            ANNOTATE_ITERATION_TASK(step);
            double value = sink;
            for (int step = 0; step < 50000; step++)
                value = value * 0.999 + 1;
            sink = value;
        }
        ANNOTATE_SITE_END();
    }
    return 0;
}
