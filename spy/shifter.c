/* Preloaded into a serial run, to find which of its outputs come from the clock. */
#include "spy/shifter.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))
#define IS_SHIFTED() is_shifted(__builtin_return_address(0))

#define MILLION INT64_C(1000000)

enum { KNOWN_CALLERS = 64, SHORT_SLEEP_NANOSECONDS = 10000000 };

typedef enum { DATE, UPTIME, PROCESSOR } Clock;

/* These keep the real time. They wait for deadlines, and read the clock as often as chance has it.
 */
static const char *const runtimes[] = {"libmpi",    "libopen-",    "libpmix",      "libevent",
                                       "mca_",      "libmca",      "libuc",        "libpsm",
                                       "libfabric", "libhwloc",    "libgomp",      "libomp",
                                       "libiomp",   "libjemalloc", "libinfinipath"};

static int64_t first_date, first_processor_time, step;
static _Atomic int64_t readings;

/* Another library's constructor may read the clock before this one has run. */
__attribute__((constructor)) static void read_setting(void)
{
    char *text = getenv(TC_SHIFTER_VARIABLE);
    if (!text || step)
        return;
    first_date = strtoll(text, &text, 10);
    first_processor_time = strtoll(text, &text, 10);
    step = strtoll(text, NULL, 10);
}

static bool is_runtime(const void *caller)
{
    Dl_info found;
    const char *slash = dladdr(caller, &found) ? strrchr(found.dli_fname, '/') : NULL;
    for (size_t i = 0; slash && i < sizeof runtimes / sizeof *runtimes; i++)
        if (strncmp(slash + 1, runtimes[i], strlen(runtimes[i])) == 0)
            return true;
    return false;
}

static bool is_shifted(const void *caller)
{
    /* dladdr is slow. Each entry is an address, and then a bit for the answer. */
    static _Atomic uintptr_t known[KNOWN_CALLERS];
    if (!step)
        read_setting();
    if (!step)
        return false;
    _Atomic uintptr_t *slot = &known[(uintptr_t)caller % KNOWN_CALLERS];
    uintptr_t entry = *slot;
    if (entry >> 1 != (uintptr_t)caller)
        *slot = entry = (uintptr_t)caller << 1 | !is_runtime(caller);
    return entry & 1;
}

/* In microseconds. */
static int64_t read_clock(Clock kind)
{
    static const int64_t limits[] = {TC_SHIFTER_FEW_READINGS, TC_SHIFTER_MANY_READINGS, INT64_MAX};
    int64_t left = ++readings, stride = step;
    int64_t now = kind == DATE     ? first_date
                  : kind == UPTIME ? first_date % (TC_SHIFTER_UPTIME_SECONDS * MILLION)
                                   : first_processor_time;
    for (const int64_t *limit = limits; left > 0; limit++, stride /= TC_SHIFTER_SLOWING) {
        int64_t taken = left < *limit ? left : *limit;
        now += taken * stride;
        left -= taken;
    }
    return now;
}

static struct timeval as_timeval(int64_t microseconds)
{
    return (struct timeval){microseconds / MILLION, microseconds % MILLION};
}

static int read_timespec(bool shifted, clockid_t id, struct timespec *now)
{
    if (!shifted)
        return syscall(SYS_clock_gettime, id, now);
    bool is_date = id == CLOCK_REALTIME || id == CLOCK_REALTIME_COARSE || id == CLOCK_TAI;
    bool is_processor = id == CLOCK_PROCESS_CPUTIME_ID || id == CLOCK_THREAD_CPUTIME_ID || id < 0;
    struct timeval value = as_timeval(read_clock(is_date        ? DATE
                                                 : is_processor ? PROCESSOR
                                                                : UPTIME));
    TIMEVAL_TO_TIMESPEC(&value, now);
    return 0;
}

static int64_t read_microseconds(bool shifted, clockid_t id)
{
    struct timespec now = {0};
    read_timespec(shifted, id, &now);
    return now.tv_sec * MILLION + now.tv_nsec / 1000;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved */

EXPORTED int clock_gettime(clockid_t id, struct timespec *now)
{
    return read_timespec(IS_SHIFTED(), id, now);
}

EXPORTED int timespec_get(struct timespec *now, int base)
{
    return base == TIME_UTC && read_timespec(IS_SHIFTED(), CLOCK_REALTIME, now) == 0 ? base : 0;
}

EXPORTED int gettimeofday(struct timeval *restrict now, void *restrict zone)
{
    if (zone)
        syscall(SYS_gettimeofday, NULL, zone);
    *now = as_timeval(read_microseconds(IS_SHIFTED(), CLOCK_REALTIME));
    return 0;
}

EXPORTED time_t time(time_t *copy)
{
    time_t now = read_microseconds(IS_SHIFTED(), CLOCK_REALTIME) / MILLION;
    if (copy)
        *copy = now;
    return now;
}

EXPORTED clock_t clock(void)
{
    return read_microseconds(IS_SHIFTED(), CLOCK_PROCESS_CPUTIME_ID);
}

/* The system's share of processor time, as a divisor. It is not 0, so that it is found too. */
enum { SYSTEM_SHARE = 4 };

EXPORTED clock_t times(struct tms *used)
{
    if (!IS_SHIFTED())
        return syscall(SYS_times, used);
    int64_t tick = MILLION / sysconf(_SC_CLK_TCK), user = read_clock(PROCESSOR) / tick;
    if (used)
        *used = (struct tms){user, user / SYSTEM_SHARE, user, user / SYSTEM_SHARE};
    return read_clock(UPTIME) / tick;
}

/* Memory and the counts of events vary as times do, so here they follow the clock. */
EXPORTED int getrusage(__rusage_who_t who, struct rusage *used)
{
    if (!IS_SHIFTED())
        return syscall(SYS_getrusage, who, used);
    int64_t user = read_clock(PROCESSOR);
    long count = (user - first_processor_time) / 100;
    *used =
        (struct rusage){.ru_utime = as_timeval(user), .ru_stime = as_timeval(user / SYSTEM_SHARE)};
    used->ru_maxrss = used->ru_minflt = used->ru_majflt = used->ru_inblock = used->ru_oublock =
        used->ru_nvcsw = used->ru_nivcsw = count;
    return 0;
}

/* A deadline on the shifted clock could be hours away on the real one. */
EXPORTED int clock_nanosleep(clockid_t id, int flags, const struct timespec *until,
                             struct timespec *left)
{
    static const struct timespec moment = {0, SHORT_SLEEP_NANOSECONDS};
    if (flags & TIMER_ABSTIME && IS_SHIFTED()) {
        flags = 0;
        until = &moment;
    }
    int saved = errno, failure = syscall(SYS_clock_nanosleep, id, flags, until, left) ? errno : 0;
    errno = saved;
    return failure;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* The timers that the runtimes above offer to programs. */
#define TIMER(name)                                                                                \
    EXPORTED double name(void);                                                                    \
    double name(void)                                                                              \
    {                                                                                              \
        read_setting();                                                                            \
        return read_microseconds(step != 0, CLOCK_MONOTONIC) / 1e6;                                \
    }

TIMER(MPI_Wtime)
TIMER(PMPI_Wtime)
TIMER(mpi_wtime_)
TIMER(omp_get_wtime)
TIMER(omp_get_wtime_)
