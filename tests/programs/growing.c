/* Outgrows any cache, and then runs its site until the file "finish" exists. */
#include <advisor-annotate.h>
#include <stdlib.h>
#include <unistd.h>

enum { BYTES = 300 << 20 };

int main(void)
{
    volatile char *large = malloc(BYTES);
    for (long at = 0; large && at < BYTES; at += 4096)
        large[at] = 1;
    ANNOTATE_SITE_BEGIN(waiting);
    do {
        ANNOTATE_ITERATION_TASK(look);
        usleep(1000);
    } while (access("finish", F_OK) != 0);
    ANNOTATE_SITE_END();
    free((void *)large);
}
