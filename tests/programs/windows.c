/* Each instance fills another window of one array. With an argument, the last one has a dependence.
 */
#include <advisor-annotate.h>

enum { INSTANCES = 400000, WIDTH = 3 };

static int values[INSTANCES + WIDTH];

int main(int argc, char **argv)
{
    (void)argv;
    for (int first = 1; first <= INSTANCES; first++) {
        int back = argc > 1 && first == INSTANCES;
        ANNOTATE_SITE_BEGIN(window);
        for (int i = first; i < first + WIDTH; i++) {
            ANNOTATE_ITERATION_TASK(element);
            values[i] = values[i - back] + 1;
        }
        ANNOTATE_SITE_END();
    }
    return 0;
}
