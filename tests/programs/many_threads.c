/* usage: many_threads IDLE BUSY. Starts that many of each, and prints its CPU time in seconds. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "work.h"

enum { MOST_BUSY = 64 };

static void *idle(void *unused)
{
    pause();
    return unused;
}

static void *busy(void *unused)
{
    for (struct timespec used = {0}; used.tv_nsec < 50000000;
         clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used))
        work(100000);
    return unused;
}

int main(int count, char **arguments)
{
    pthread_t threads[MOST_BUSY];
    long idlers = count > 2 ? strtol(arguments[1], NULL, 10) : 0,
         workers = count > 2 ? strtol(arguments[2], NULL, 10) % MOST_BUSY : 0;
    for (long i = 0; i < idlers; i++)
        pthread_create(threads, NULL, idle, NULL);
    usleep(idlers ? 500000 : 0);
    for (long i = 0; i < workers; i++)
        pthread_create(threads + i, NULL, busy, NULL);
    for (long i = 0; i < workers; i++)
        pthread_join(threads[i], NULL);
    printf("%f\n", (double)clock() / CLOCKS_PER_SEC);
    return 0;
}
