/* Programs that are awkward to sample. The argument chooses one. */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "work.h"

#define APART __attribute__((noinline)) static

static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
static volatile sig_atomic_t signals;

static void work_for(double seconds)
{
    struct timespec used = {0}, start;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    do {
        work(100000);
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    } while ((double)(used.tv_sec - start.tv_sec) + 1e-9 * (double)(used.tv_nsec - start.tv_nsec) <
             seconds);
}

APART void *in_thread(void *unused)
{
    pthread_mutex_lock(&gate); /* waits for the lock */
    pthread_mutex_unlock(&gate);
    work_for(0.2);
    return unused;
}

APART int in_child(void)
{
    work_for(0.2);
    return signals;
}

static int family(const char *library)
{
    pthread_t thread;
    pthread_mutex_lock(&gate);
    pthread_create(&thread, NULL, in_thread, NULL);
    usleep(300000); /* sleeps */
    pthread_mutex_unlock(&gate);
    pthread_join(thread, NULL); /* joins */
    if (fork() == 0)
        _exit(in_child());
    wait(NULL);
    void *plugin = dlopen(library, RTLD_NOW);
    if (plugin)
        ((void (*)(int))dlsym(plugin, "library_loop"))(200000);
    return !plugin;
}

static void count_signal(int number)
{
    (void)number;
    signals++;
}

/* Counts what a stop could cause: stray signals, interrupted calls, short writes and lost signals.
 */
static int undisturbed(void)
{
    enum { BYTES = 1 << 20, ROUNDS = 1500 };
    static char buffer[BYTES];
    int ends[2], poller = epoll_create1(0), interrupted = 0, short_writes = 0;
    const int stray[] = {SIGPROF, SIGTRAP, SIGCONT, SIGALRM, SIGIO, SIGUSR1};
    for (size_t i = 0; i < sizeof stray / sizeof *stray; i++)
        signal(stray[i], count_signal);
    if (pipe(ends) != 0)
        return 1;
    if (fork() == 0) {
        close(ends[1]);
        long total = 0;
        for (ssize_t got; (got = read(ends[0], buffer, BYTES)) > 0;)
            total += got;
        _exit(total != (long)BYTES * ROUNDS);
    }
    for (int round = 0; round < ROUNDS; round++) {
        short_writes += write(ends[1], buffer, BYTES) != BYTES;
        for (int i = 0; i < 10; i++)
            raise(SIGUSR1);
        if (round % 4 == 0)
            interrupted += epoll_wait(poller, &(struct epoll_event){0}, 1, 1) < 0 && errno == EINTR;
    }
    close(ends[1]);
    int status;
    wait(&status);
    printf("%d %d %d %d\n", signals - 10 * ROUNDS, interrupted, short_writes, status);
    return 0;
}

int main(int count, char **arguments)
{
    const char *mode = count > 1 ? arguments[1] : "";
    if (strcmp(mode, "family") == 0 && count > 2)
        return family(arguments[2]);
    if (strcmp(mode, "undisturbed") == 0)
        return undisturbed();
    work_for(strcmp(mode, "forever") == 0 ? 100 : 0.15);
    return 0;
}
