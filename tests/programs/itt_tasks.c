/* ITT tasks and frames in the situation that the argument names. */
#define INTEL_ITTNOTIFY_API_PRIVATE /* for overlapped tasks on a clock of their own */
#include "work.h"

#include <errno.h>
#include <ittnotify.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static __itt_domain *domain;

static void begin(const char *name)
{
    __itt_task_begin(domain, __itt_null, __itt_null, __itt_string_handle_create(name));
}

static void end(void)
{
    __itt_task_end(domain);
}

static void task(const char *name)
{
    begin(name);
    work(20000);
    end();
}

static void *worker(void *ends_frame)
{
    begin("never ended");
    for (int i = 0; i < 10; i++)
        task("shared");
    if (ends_frame)
        __itt_frame_end_v3(domain, NULL);
    return NULL;
}

static void threads(void)
{
    pthread_t workers[3];
    __itt_frame_begin_v3(domain, NULL);
    for (int i = 0; i < 3; i++)
        pthread_create(&workers[i], NULL, worker, i ? NULL : domain);
    for (int i = 0; i < 3; i++)
        pthread_join(workers[i], NULL);
    begin("parent");
    if (fork() == 0) {
        task("shared");
        end();
        _exit(0);
    }
    wait(NULL);
    end();
}

static void pauses(void)
{
    task("before");
    __itt_resume();
    begin("across");
    __itt_pause();
    __itt_pause();
    task("paused");
    usleep(50000);
    __itt_resume();
    end();
    task("after");
    begin("open at the end");
    work(20000);
    __itt_pause();
}

static void limits(void)
{
    begin("outer");
    for (int i = 0; i < 5000; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d", i);
        begin(name);
        end();
    }
    for (int i = 0; i < 2000; i++)
        begin("0");
    for (int i = 0; i < 2005; i++)
        end();
}

static void overlapped(void)
{
    __itt_id first = __itt_id_make(domain, 1), second = __itt_id_make(domain, 2);
    __itt_task_begin_overlapped(domain, first, __itt_null, __itt_string_handle_create("first"));
    usleep(20000);
    __itt_task_begin_overlapped(domain, second, __itt_null, __itt_string_handle_create("second"));
    __itt_task_end_overlapped(domain, first);
    task("inside");
    __itt_task_end_overlapped(domain, second);
}

static void ITTAPI describe_clock(__itt_clock_info *clock, void *unused)
{
    (void)unused;
    *clock = (__itt_clock_info){.clock_freq = 1000};
}

static void timestamps(void)
{
    __itt_clock_domain *clock = __itt_clock_domain_create(describe_clock, NULL);
    __itt_string_handle *name = __itt_string_handle_create("device");
    __itt_id id = __itt_id_make(domain, 1);
    __itt_task_begin_ex(domain, clock, 1000, __itt_null, __itt_null, name);
    __itt_task_end_ex(domain, clock, 3000);
    __itt_task_begin_overlapped_ex(domain, clock, 4000, id, __itt_null, name);
    __itt_task_end_overlapped_ex(domain, clock, 7000, id);

    __itt_timestamp start = __itt_get_timestamp();
    usleep(20000);
    __itt_frame_submit_v3(domain, NULL, start, __itt_get_timestamp());
    __itt_frame_submit_v3(domain, NULL, start, __itt_timestamp_none);
}

int main(int argc, char **argv)
{
    const char *situation = argc > 1 ? argv[1] : "";
    domain = __itt_domain_create("test");
    if (strcmp(situation, "threads") == 0) {
        threads();
    } else if (strcmp(situation, "pauses") == 0) {
        pauses();
    } else if (strcmp(situation, "overlapped") == 0) {
        overlapped();
    } else if (strcmp(situation, "timestamps") == 0) {
        timestamps();
    } else if (strcmp(situation, "limits") == 0) {
        limits();
    } else if (strcmp(situation, "killed") == 0) {
        begin("outer");
        task("inner");
        raise(SIGKILL);
    } else {
        __itt_string_handle *name = __itt_string_handle_create("only");
        errno = EDOM;
        __itt_task_begin(domain, __itt_null, __itt_null, name);
        end();
        return errno != EDOM;
    }
    return 0;
}
