/* Goes to one of the dependence check's limits, which the first argument names. */
#include <advisor-annotate.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef STATIC_BYTES
#define STATIC_BYTES 1000
#endif

static char statics[STATIC_BYTES];

static void fill(char *bytes, long count)
{
    ANNOTATE_SITE_BEGIN(fill);
    for (long row = 0; row < count; row += 100) {
        ANNOTATE_ITERATION_TASK(row);
        memset(bytes + row, 1, 99);
    }
    ANNOTATE_SITE_END();
}

static void descend(int depth)
{
    ANNOTATE_SITE_BEGIN(descend);
    for (int i = 0; i < 2; i++) {
        ANNOTATE_ITERATION_TASK(branch);
        if (i && depth)
            descend(depth - 1);
    }
    ANNOTATE_SITE_END();
}

/* Every other element is scratch, so the array is in 600 pieces. */
static double scratch[1200], sums[3];

static void scatter(void)
{
    ANNOTATE_SITE_BEGIN(scatter);
    for (int i = 0; i < 3; i++) {
        ANNOTATE_ITERATION_TASK(row);
        for (int k = 0; k < 1200; k += 2)
            scratch[k] = i;
        for (int k = 0; k < 1200; k += 2)
            sums[i] += scratch[k];
    }
    ANNOTATE_SITE_END();
}

static void *idle(void *unused)
{
    pause();
    return unused;
}

int main(int count, char **words)
{
    const char *mode = count > 1 ? words[1] : "";
    long amount = count > 2 ? strtol(words[2], NULL, 10) : 0;
    pthread_t thread;
    fill(statics + sizeof statics - 1000, 1000);
    if (strcmp(mode, "memory") == 0)
        fill(malloc(amount), amount);
    if (strcmp(mode, "depth") == 0)
        descend((int)amount);
    if (strcmp(mode, "pieces") == 0)
        scatter();
    for (long i = 0; strcmp(mode, "threads") == 0 && i < amount; i++)
        pthread_create(&thread, NULL, idle, NULL);
    printf("%s %s\n", getenv("DEBUGINFOD_URLS") ? "set" : "unset",
           write(STDERR_FILENO, "", 0) < 0 ? "closed" : "open");
    return 0;
}
