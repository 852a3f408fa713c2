/* Does things that a profiler may get in the way of. Each call of rows() is 1 instance of 10 tasks.
 */
#include "work.h"

#include <advisor-annotate.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *mode;
static volatile sig_atomic_t ticks;

static int is(const char *name)
{
    return strcmp(mode, name) == 0;
}

static void require(int condition)
{
    if (!condition)
        _exit(99);
}

static void rows(void)
{
    ANNOTATE_SITE_BEGIN(rows);
    for (int i = 0; i < 10; i++) {
        ANNOTATE_ITERATION_TASK(row);
        work(20000);
    }
    ANNOTATE_SITE_END();
}

/* Enough tasks that the trace must grow. Returns how often errno changed. */
static int long_loop(void)
{
    int changes = 0;
    errno = EDOM;
    ANNOTATE_SITE_BEGIN(long_loop);
    for (int i = 0; i < 20000; i++) {
        ANNOTATE_ITERATION_TASK(step);
        ANNOTATE_LOCK_ACQUIRE(0);
        work(2000);
        ANNOTATE_LOCK_RELEASE(0);
        changes += errno != EDOM;
    }
    ANNOTATE_SITE_END();
    return changes + (errno != EDOM);
}

static int count_entries(const char *path)
{
    DIR *listing = opendir(path);
    int count = 0;
    while (listing && readdir(listing))
        count++;
    if (listing)
        closedir(listing);
    return count;
}

static void describe_process(void)
{
    sigset_t blocked, pending;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    sigpending(&pending);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) == 0)
            printf("signal %d ignored %d caught %d blocked %d pending %d\n", number,
                   action.sa_handler == SIG_IGN,
                   action.sa_handler != SIG_IGN && action.sa_handler != SIG_DFL,
                   sigismember(&blocked, number), sigismember(&pending, number));
    }
    for (int which = ITIMER_REAL; which <= ITIMER_PROF; which++) {
        struct itimerval timer;
        getitimer(which, &timer);
        printf("timer %d set %d\n", which, timerisset(&timer.it_value));
    }
    for (int descriptor = 0; descriptor < 1024; descriptor++)
        if (fcntl(descriptor, F_GETFD) >= 0)
            printf("descriptor %d flags %x\n", descriptor, fcntl(descriptor, F_GETFL));
    for (int resource = 0; resource < RLIMIT_NLIMITS; resource++) {
        struct rlimit limit;
        getrlimit(resource, &limit);
        printf("limit %d is %lu\n", resource, (unsigned long)limit.rlim_cur);
    }
    stack_t stack;
    sigaltstack(NULL, &stack);
    printf("signal stack %d, group %d, umask %o, nice %d\n", stack.ss_flags, (int)getpgrp(),
           umask(022), getpriority(PRIO_PROCESS, 0));
    printf("threads %d, children %d\n", count_entries("/proc/self/task") - 2,
           waitpid(-1, NULL, WNOHANG) >= 0);
}

static void tick(int number)
{
    (void)number;
    ticks++;
}

static void tick_in_a_site(int number)
{
    ANNOTATE_SITE_BEGIN(handler);
    ANNOTATE_ITERATION_TASK(tick);
    tick(number);
    ANNOTATE_SITE_END();
}

static void run_under_timer(int which, int number, void (*handler)(int))
{
    ticks = 0;
    sigaction(number, &(struct sigaction){.sa_handler = handler}, NULL);
    setitimer(which, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    int changes = long_loop();
    while (!ticks)
        work(1000);
    setitimer(which, &(struct itimerval){{0, 0}, {0, 0}}, NULL);
    printf("timer %d fired, errno changed %d times\n", which, changes);
}

static void *thread_main(void *barrier)
{
    rows();
    pthread_barrier_wait(barrier);
    rows();
    return NULL;
}

static void run_threads(void)
{
    pthread_t threads[4];
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, 4);
    for (int i = 0; i < 4; i++)
        require(pthread_create(&threads[i], NULL, thread_main, &barrier) == 0);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
}

static void fork_in_tasks(void)
{
    ANNOTATE_SITE_BEGIN(forks);
    for (int i = 0; i < 3; i++) {
        ANNOTATE_ITERATION_TASK(child);
        if (fork() == 0) {
            rows();
            exit(0);
        }
        wait(NULL);
    }
    ANNOTATE_SITE_END();
}

static void close_all(void)
{
    for (int descriptor = 0; descriptor < 1024; descriptor++)
        close(descriptor);
}

/* Its own files take the numbers that a recorder might have kept. */
static void reuse_descriptors(void)
{
    close_all();
    for (int descriptor = 0; descriptor < 20; descriptor++)
        require(open("own.txt", O_RDWR | O_CREAT, 0600) == descriptor);
    long_loop();
    for (int descriptor = 0; descriptor < 20; descriptor++) {
        struct stat status;
        require(fstat(descriptor, &status) == 0 && status.st_size == 0);
    }
}

static void daemonise(int stay)
{
    require(daemon(0, 0) == 0);
    close_all();
    usleep(200000);
    rows();
    if (stay)
        sleep(120);
}

int main(int argc, char **argv)
{
    int first_errno = errno;
    mode = argc > 1 ? argv[1] : "";
    rows();
    if (is("state")) {
        feclearexcept(FE_ALL_EXCEPT);
        printf("errno starts as %d and changed %d times\n", first_errno, long_loop());
        printf("floating-point faults %d\n", fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT));
        describe_process();
    } else if (is("echo")) {
        for (int i = 2; i < argc; i++)
            printf("[%s]\n", argv[i]);
        for (int byte; (byte = getchar()) != EOF;)
            putchar(byte);
        fputs("on stderr\n", stderr);
        return 42;
    } else if (is("terminal")) {
        char line[64] = "";
        require(fgets(line, sizeof line, stdin) != NULL);
        printf("terminal %d%d%d foreground %d read %s", isatty(0), isatty(1), isatty(2),
               tcgetpgrp(0) == getpgrp(), line);
    } else if (is("timers")) {
        run_under_timer(ITIMER_REAL, SIGALRM, tick);
        run_under_timer(ITIMER_PROF, SIGPROF, tick);
    } else if (is("handler")) {
        run_under_timer(ITIMER_REAL, SIGALRM, tick_in_a_site);
    } else if (is("long")) {
        printf("errno changed %d times\n", long_loop());
    } else if (is("fork")) {
        for (int i = 0; i < 3; i++) {
            if (fork() == 0) {
                rows();
                return 0;
            }
        }
        while (wait(NULL) > 0)
            continue;
        rows();
    } else if (is("fork-in-task")) {
        fork_in_tasks();
    } else if (is("exec")) {
        execv(argv[2], argv + 2);
        return 99;
    } else if (is("daemon") || is("lasting-daemon")) {
        daemonise(is("lasting-daemon"));
    } else if (is("close")) {
        reuse_descriptors();
    } else if (is("no-descriptors")) {
        require(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0}) == 0);
        printf("errno changed %d times\n", long_loop());
    } else if (is("chdir")) {
        require(chdir("/") == 0 && clearenv() == 0);
        long_loop();
        if (fork() == 0)
            rows();
        wait(NULL);
    } else if (is("threads")) {
        run_threads();
    } else if (is("openmp-sites")) {
#pragma omp parallel num_threads(4)
        rows();
    } else if (is("openmp-tasks")) {
        ANNOTATE_SITE_BEGIN(shared);
#pragma omp parallel for num_threads(4) schedule(static)
        for (int i = 0; i < 40; i++) {
            ANNOTATE_ITERATION_TASK(part);
            work(20000);
        }
        ANNOTATE_SITE_END();
    } else if (is("secure")) {
        printf("%lu\n", getauxval(AT_SECURE));
    }
    return 0;
}
