/* What a site does depends on the argument: "counts" adds to a sum, "swaps" uses scratch, and
 * "reads" needs that scratch variable's value from before. */
#include <advisor-annotate.h>
#include <stdio.h>

int main(int count, char **words)
{
    char mode = count > 1 ? words[1][0] : 0;
    long hits = 0, values[20] = {0}, scratch = 3;
    ANNOTATE_SITE_BEGIN(scan);
    for (int i = 0; i < 20; i++) {
        ANNOTATE_ITERATION_TASK(step);
        if (mode == 'c')
            hits += 1;
        if (mode == 's')
            scratch = i;
        if (mode == 's' || mode == 'r')
            values[i] = scratch;
    }
    ANNOTATE_SITE_END();
    printf("%ld %ld\n", hits, values[9]);
    return 0;
}
