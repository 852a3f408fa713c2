#include "annotate/process.h"

#include "annotate/cost.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#ifndef MADV_WIPEONFORK
#define MADV_WIPEONFORK 18
#endif

struct tcr_process tcr_process;

static bool locked;
static char directory[TRACE_MAX_PATH];
static struct control_pause pause_state = {.command = CONTROL_RESUME};
static struct tcr_costs costs;
static struct tcr_lane *idle_lanes;
static uint32_t lane_count;

static void lock(void)
{
    while (__atomic_test_and_set(&locked, __ATOMIC_ACQUIRE))
        sched_yield();
}

static void unlock(void)
{
    __atomic_clear(&locked, __ATOMIC_RELEASE);
}

static void mark_forked(void)
{
    *tcr_process.changes = 0;
}

static struct control_page *map_control(const char *folder)
{
    char path[sizeof directory + sizeof "/" CONTROL_FILE];
    stpcpy(stpcpy(path, folder), "/" CONTROL_FILE);
    int descriptor = tcr_open(path, O_RDWR);
    if (descriptor < 0)
        return NULL;
    struct stat status;
    struct control_page *page = MAP_FAILED;
    if (fstat(descriptor, &status) == 0 && (size_t)status.st_size >= sizeof *page)
        page = mmap(NULL, sizeof *page, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    tcr_close(descriptor);
    return page != MAP_FAILED && page->version == CONTROL_VERSION ? page : NULL;
}

static void join_collection(void)
{
    const char *folder = secure_getenv(CONTROL_DIRECTORY_VARIABLE);
    if (!folder || strlen(folder) >= sizeof directory)
        return;
    stpcpy(directory, folder);
    tcr_process.changes = tcr_pages_new(sizeof *tcr_process.changes);
    if (!tcr_process.changes)
        return;
    /* The kernel's wipe also covers a raw clone; the handler also covers an old kernel. */
    madvise(tcr_process.changes, sizeof *tcr_process.changes, MADV_WIPEONFORK);
    pthread_atfork(NULL, NULL, mark_forked);
    *tcr_process.changes = 1;
    tcr_clock_choose();
    tcr_process.start = tcr_clock_instant();
    tcr_process.id = (uint32_t)getpid();
    tcr_process.control = map_control(directory);
    if (tcr_process.control)
        costs = tcr_cost_measure();
    struct tcr_instant now = tcr_clock_instant();
    tcr_process.stretch_ticks = TCR_PREEMPTION_STRETCH_NANOSECONDS *
                                (now.ticks - tcr_process.start.ticks) /
                                (now.nanoseconds - tcr_process.start.nanoseconds + 1);
}

bool tcr_process_attach(const void *inside)
{
    lock();
    if (!tcr_process.changes)
        join_collection();
    if (tcr_process.control) {
        tcr_module_add(inside);
        __atomic_add_fetch(tcr_process.changes, 1, __ATOMIC_RELEASE);
    }
    unlock();
    return tcr_process.control != NULL;
}

void tcr_process_renew(void)
{
    static uint32_t renewer; /* the child may already have threads */
    uint32_t id = (uint32_t)getpid();
    if (__atomic_exchange_n(&renewer, id, __ATOMIC_ACQ_REL) == id) {
        while (!__atomic_load_n(tcr_process.changes, __ATOMIC_ACQUIRE))
            sched_yield();
        return;
    }
    unlock(); /* its holder, if any, did not come along */
    idle_lanes = NULL;
    lane_count = 0;
    tcr_store_forget_growth();
    tcr_process.start = tcr_clock_instant();
    tcr_process.id = id;
    __atomic_store_n(tcr_process.changes, 1, __ATOMIC_RELEASE);
}

static char *append_number(char *text, uint64_t number, char separator)
{
    char digits[20];
    int count = 0;
    do
        digits[count++] = (char)('0' + number % 10);
    while (number /= 10);
    *text++ = separator;
    while (count)
        *text++ = digits[--count];
    return text;
}

static struct tcr_lane *new_lane(uint32_t number)
{
    char path[sizeof directory + 56];
    char *end = append_number(stpcpy(path, directory), tcr_process.id, '/');
    end = append_number(end, tcr_process.start.nanoseconds, '-');
    stpcpy(append_number(end, number, '-'), TRACE_SUFFIX);
    return tcr_lane_new(path, costs);
}

struct tcr_lane *tcr_process_take_lane(void)
{
    lock();
    struct tcr_lane *lane = idle_lanes;
    uint32_t number = lane_count;
    if (lane)
        idle_lanes = lane->next_idle;
    else if (lane_count < TRACE_MAX_THREADS)
        lane_count++;
    unlock();

    __atomic_store_n(&tcr_process.control->process, tcr_process.id, __ATOMIC_RELAXED);
    errno = 0;
    if (!lane && number < TRACE_MAX_THREADS)
        lane = new_lane(number);
    if (!lane) {
        __atomic_store_n(&tcr_process.control->lost_errno, errno, __ATOMIC_RELAXED);
        __atomic_add_fetch(&tcr_process.control->lost_threads, 1, __ATOMIC_RELEASE);
    }
    return lane;
}

void tcr_process_return_lane(struct tcr_lane *lane)
{
    lock();
    lane->next_idle = idle_lanes;
    idle_lanes = lane;
    unlock();
}

struct control_pause tcr_process_pause(int pushes)
{
    const struct control_page *control = tcr_process.control;
    lock();
    uint32_t issued = __atomic_load_n(&control->issued, __ATOMIC_ACQUIRE);
    if (issued - pause_state.obeyed > CONTROL_RING)
        pause_state.obeyed = issued - CONTROL_RING;
    while (pause_state.obeyed != issued) {
        uint64_t command = control->commands[pause_state.obeyed % CONTROL_RING];
        control_obey(&pause_state, (enum control_command)(command & 3), command >> 2);
    }
    if (pushes) {
        if (pushes > 0 || pause_state.pushes)
            pause_state.pushes += pushes;
        else if (pause_state.command == CONTROL_START_PAUSED)
            pause_state.command = CONTROL_RESUME;
        control_settle(&pause_state, tcr_clock_nanoseconds());
        __atomic_add_fetch(tcr_process.changes, 1, __ATOMIC_RELEASE);
    }
    struct control_pause state = pause_state;
    __atomic_store_n(&tcr_process.control->pauses[tcr_process.id % CONTROL_BEACONS],
                     control_pause_notice(tcr_process.id, state.obeyed, control_paused(&state)),
                     __ATOMIC_RELAXED);
    unlock();
    return state;
}
