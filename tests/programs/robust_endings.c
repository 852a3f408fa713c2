/* Finishes 3 instances of 10 tasks, and ends as its argument says after 5 tasks of a fourth.
 * Where it waits to be ended, it first writes its process id to the file "ready". */
#include "work.h"

#include <advisor-annotate.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { WATCHDOG_SECONDS = 120 };

static const char *mode;
static volatile sig_atomic_t interrupts, released;

static int is(const char *name)
{
    return strcmp(mode, name) == 0;
}

static void announce(void)
{
    FILE *file = fopen("ready", "w");
    if (!file || fprintf(file, "%d\n", (int)getpid()) < 0 || fclose(file))
        exit(99);
}

static void note(int number)
{
    if (number == SIGINT)
        interrupts += write(STDOUT_FILENO, "interrupt\n", 10) > 0;
    else
        released = 1;
}

/* SIGUSR1 ends the count. Being relayed after SIGINT, it cannot overtake a second copy of that. */
static void count_interrupts(void)
{
    sigaction(SIGINT, &(struct sigaction){.sa_handler = note}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = note}, NULL);
    announce();
    while (!released)
        usleep(1000);
    printf("%d in all\n", (int)interrupts);
}

static int overflow(const volatile char *above)
{
    volatile char frame[1024] = {0};
    return released ? above[0] : overflow(frame) + frame[1];
}

static void end(void)
{
    if (is("segfault"))
        *(volatile char *)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 0;
    if (is("overflow"))
        overflow("");
    if (is("abort"))
        abort();
    if (is("exit"))
        exit(0);
    if (is("_exit"))
        _exit(7);
    if (is("quick_exit"))
        quick_exit(0);
    if (is("exec"))
        execlp("sh", "sh", "-c", "exit 5", (char *)NULL);
    if (is("pipe")) {
        int ends[2];
        signal(SIGPIPE, SIG_DFL);
        if (pipe(ends) || close(ends[0]) || write(ends[1], "", 1))
            exit(99);
    }
    if (is("count"))
        count_interrupts();
    if (is("wait")) {
        announce();
        for (;;)
            pause();
    }
}

/* Stays in the recorder as much as it can. The file "progress" holds how many rounds it finished.
 */
static void spin(long steps)
{
    int file = open("progress", O_RDWR | O_CREAT | O_TRUNC, 0600);
    if (file < 0 || ftruncate(file, sizeof(long)))
        exit(99);
    volatile long *rounds = mmap(NULL, sizeof(long), PROT_WRITE, MAP_SHARED, file, 0);
    for (;;) {
        ANNOTATE_SITE_BEGIN(outer);
        for (int i = 0; i < 4; i++) {
            ANNOTATE_ITERATION_TASK(row);
            ANNOTATE_SITE_BEGIN(inner);
            for (int k = 0; k < 25; k++) {
                ANNOTATE_ITERATION_TASK(cell);
                work(steps);
            }
            ANNOTATE_SITE_END();
        }
        ANNOTATE_SITE_END();
        if (++*rounds == 1)
            announce();
    }
}

int main(int argc, char **argv)
{
    mode = argc > 1 ? argv[1] : "return";
    alarm(WATCHDOG_SECONDS);
    if (is("spin"))
        spin(argc > 2 ? atol(argv[2]) : 0);
    for (int instance = 0; instance < 4; instance++) {
        ANNOTATE_SITE_BEGIN(rows);
        for (int i = 0; i < 10; i++) {
            ANNOTATE_ITERATION_TASK(row);
            if (instance == 3 && i == 5)
                end();
            usleep(1000);
        }
        ANNOTATE_SITE_END();
    }
    return 0;
}
