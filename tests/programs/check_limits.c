/* Goes to one of the dependence check's limits, which the first argument names. */
#include <advisor-annotate.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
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

static void fill_alias(void)
{
    int file = fileno(tmpfile());
    if (ftruncate(file, 1000) == 0 && mmap(NULL, 1000, PROT_READ, MAP_SHARED, file, 0))
        fill(mmap(NULL, 1000, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0), 1000);
}

static void protect(long size)
{
    void *pages = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ANNOTATE_SITE_BEGIN(protect);
    for (int i = 0; i < 2; i++) {
        ANNOTATE_ITERATION_TASK(change);
        mprotect(pages, size, PROT_READ);
    }
    ANNOTATE_SITE_END();
}

static void fill_in_child_of(uid_t user)
{
    if (setuid(user) == 0 && fork() == 0) {
        fill(statics, 1000);
        puts("child ran");
        exit(0);
    }
    wait(NULL);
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
    if (strcmp(mode, "alias") == 0)
        fill_alias();
    if (strcmp(mode, "protect") == 0)
        protect(amount);
    if (strcmp(mode, "user") == 0)
        fill_in_child_of((uid_t)amount);
    if (strcmp(mode, "killed") == 0)
        raise(SIGKILL);
    for (long i = 0; strcmp(mode, "threads") == 0 && i < amount; i++)
        pthread_create(&thread, NULL, idle, NULL);
    printf("%s %s\n", getenv("DEBUGINFOD_URLS") ? "set" : "unset",
           write(STDERR_FILENO, "", 0) < 0 ? "closed" : "open");
    return 0;
}
