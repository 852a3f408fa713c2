/* Does what each line of its input says and then echoes it, so that a test decides what happens
 * between two annotations. Each task takes a millisecond or more. */
#include <advisor-annotate.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static char line[64];

static int told(const char *word)
{
    return strcmp(line, word) == 0;
}

static int next(void)
{
    if (line[0])
        puts(line);
    fflush(stdout);
    return scanf("%63s", line) == 1;
}

static void whole(void)
{
    ANNOTATE_SITE_BEGIN(whole);
    for (int i = 0; i < 10; i++) {
        ANNOTATE_ITERATION_TASK(part);
        usleep(1000);
    }
    ANNOTATE_SITE_END();
}

static void stepped(void)
{
    ANNOTATE_SITE_BEGIN(stepped);
    while (next() && told("task")) {
        ANNOTATE_ITERATION_TASK(step);
        usleep(1000);
    }
    ANNOTATE_SITE_END();
}

int main(void)
{
    while (next() && !told("quit")) {
        if (told("whole"))
            whole();
        if (told("begin"))
            stepped();
        if (told("deaf"))
            signal(SIGTERM, SIG_IGN);
    }
    return 0;
}
