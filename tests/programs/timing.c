/* usage: timing sleep|compete|large. Prints the CPU seconds of its site. */
#include <advisor-annotate.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "work.h"

enum { RIVALS = 3, LARGE_BYTES = 600 << 20 };

int main(int count, char **arguments)
{
    const char *mode = count > 1 ? arguments[1] : "";
    pid_t rivals[RIVALS] = {0};
    for (int i = 0; strcmp(mode, "compete") == 0 && i < RIVALS; i++)
        if ((rivals[i] = fork()) == 0)
            for (alarm(60);;)
                continue;
    if (strcmp(mode, "large") == 0) {
        volatile char *large = malloc(LARGE_BYTES);
        for (long at = 0; large && at < LARGE_BYTES; at += 4096)
            large[at] = 1;
    }

    clock_t start = clock();
    ANNOTATE_SITE_BEGIN(timed);
    for (int i = 0; i < 1000; i++) {
        ANNOTATE_ITERATION_TASK(step);
        if (strcmp(mode, "sleep") != 0)
            work(100000);
        else if (i % 100 == 0)
            usleep(10100);
    }
    ANNOTATE_SITE_END();
    printf("%f\n", (double)(clock() - start) / CLOCKS_PER_SEC);
    for (int i = 0; i < RIVALS; i++)
        if (rivals[i] > 0)
            kill(rivals[i], SIGKILL);
    return 0;
}
