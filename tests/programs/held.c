/* usage: held FILE
 * Runs a site four times, and waits after the third until FILE exists. EXTRA in the environment
 * gives each instance more tasks. */
#include <advisor-annotate.h>
#include <stdlib.h>
#include <unistd.h>

enum { INSTANCES = 4, TASKS = 10, NAP_MICROSECONDS = 20000 };

int main(int argc, char **argv)
{
    static int values[INSTANCES * TASKS];
    int tasks = getenv("EXTRA") ? INSTANCES * TASKS : TASKS;
    for (int instance = 1; instance <= INSTANCES; instance++) {
        ANNOTATE_SITE_BEGIN(rows);
        for (int i = 0; i < tasks; i++) {
            ANNOTATE_ITERATION_TASK(row);
            values[i] += i;
        }
        ANNOTATE_SITE_END();
        while (instance == INSTANCES - 1 && argc > 1 && access(argv[1], F_OK) != 0)
            usleep(NAP_MICROSECONDS);
    }
    return 0;
}
