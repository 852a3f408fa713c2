/* usage: many INSTANCES TASKS [explicit]. The tasks do nothing. */
#include <advisor-annotate.h>
#include <stdlib.h>

int main(int count, char **arguments)
{
    long instances = count > 1 ? atol(arguments[1]) : 1, tasks = count > 2 ? atol(arguments[2]) : 1;
    for (long instance = 0; instance < instances; instance++) {
        ANNOTATE_SITE_BEGIN(many);
        for (long task = 0; task < tasks && count <= 3; task++)
            ANNOTATE_ITERATION_TASK(nothing);
        for (long task = 0; task < tasks && count > 3; task++) {
            ANNOTATE_TASK_BEGIN(nothing);
            ANNOTATE_TASK_END();
        }
        ANNOTATE_SITE_END();
    }
    return 0;
}
