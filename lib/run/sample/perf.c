#include "lib/run/sample/perf.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef __x86_64__
/* ax bx cx dx si di bp sp ip, then r8 to r15. */
static const guint64 register_mask = 0xff01ff;
static const int dwarf_numbers[] = {0, 3, 2, 1, 4, 5, 6, 7, -1, 8, 9, 10, 11, 12, 13, 14, 15};
#define DWARF_NUMBER(index) dwarf_numbers[index]
#else
static const guint64 register_mask = 0x1ffffffff;
#define DWARF_NUMBER(index) ((index) < TC_REGISTERS ? (index) : -1)
#endif

struct TcPerf {
    int descriptor;
    struct perf_event_mmap_page *head;
    const guint8 *ring;
    gsize ring_bytes;
    guint64 clock, period;
    gboolean sees_kernel;
};

TcPerf *tc_perf_open(GPid thread, guint64 period_nanoseconds, gsize ring_bytes)
{
    struct perf_event_attr event = {
        .type = PERF_TYPE_SOFTWARE,
        .size = sizeof event,
        .config = PERF_COUNT_SW_TASK_CLOCK,
        .sample_period = period_nanoseconds,
        .sample_type = PERF_SAMPLE_READ | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
        .sample_regs_user = register_mask,
        .sample_stack_user = TC_SNAPSHOT_STACK_BYTES,
        .exclude_hv = 1,
        .wakeup_events = 1,
    };
    /* Without the right to sample in the kernel, time there goes to the next sample outside it. */
    int descriptor = -1;
    for (int attempt = 0; attempt < 2 && descriptor < 0; attempt++) {
        event.exclude_kernel = attempt;
        descriptor =
            (int)syscall(SYS_perf_event_open, &event, thread, -1, -1, PERF_FLAG_FD_CLOEXEC);
    }
    if (descriptor < 0)
        return NULL;
    ring_bytes = MAX(ring_bytes, (gsize)getpagesize());
    guint8 *pages =
        mmap(NULL, getpagesize() + ring_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (pages == MAP_FAILED) {
        int number = errno == EPERM ? ENOBUFS : errno;
        close(descriptor);
        errno = number;
        return NULL;
    }
    TcPerf *perf = g_new(TcPerf, 1);
    *perf = (TcPerf){descriptor,
                     (struct perf_event_mmap_page *)pages,
                     pages + getpagesize(),
                     ring_bytes,
                     0,
                     period_nanoseconds,
                     !event.exclude_kernel};
    return perf;
}

void tc_perf_close(TcPerf *perf)
{
    munmap(perf->head, getpagesize() + perf->ring_bytes);
    close(perf->descriptor);
    g_free(perf);
}

void tc_perf_set_period(TcPerf *perf, guint64 period_nanoseconds)
{
    perf->period = period_nanoseconds;
    ioctl(perf->descriptor, PERF_EVENT_IOC_PERIOD, &period_nanoseconds);
}

int tc_perf_descriptor(const TcPerf *perf)
{
    return perf->descriptor;
}

static void take(const TcPerf *perf, guint64 *position, void *into, gsize size)
{
    gsize offset = *position % perf->ring_bytes, first = MIN(size, perf->ring_bytes - offset);
    memcpy(into, perf->ring + offset, first);
    memcpy((guint8 *)into + first, perf->ring, size - first);
    *position += size;
}

static gboolean read_sample(TcPerf *perf, guint64 position, TcSnapshot *snapshot,
                            guint64 *nanoseconds)
{
    guint64 clock, abi, value, size;
    take(perf, &position, &clock, sizeof clock);
    take(perf, &position, &abi, sizeof abi);
    if (abi != PERF_SAMPLE_REGS_ABI_64)
        return FALSE;
    for (int i = 0; i <= TC_REGISTERS; i++) {
        take(perf, &position, &value, sizeof value);
        *(DWARF_NUMBER(i) < 0 ? &snapshot->pc : &snapshot->registers[DWARF_NUMBER(i)]) = value;
    }
    take(perf, &position, &size, sizeof size);
    guint64 used = 0, after = position + size;
    if (size)
        take(perf, &after, &used, sizeof used);
    snapshot->stack_size = MIN(used, sizeof snapshot->stack);
    snapshot->only_stack_pointer = FALSE;
    take(perf, &position, snapshot->stack, snapshot->stack_size);
    *nanoseconds = clock - perf->clock;
    perf->clock = clock;
    return TRUE;
}

static void note_kernel_time(const TcPerf *perf, guint16 flags, TcSnapshot *snapshot,
                             guint64 nanoseconds)
{
    guint64 periods = (nanoseconds + perf->period / 2) / perf->period;
    snapshot->kernel_nanoseconds =
        (flags & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL ? nanoseconds : 0;
    snapshot->unseen_nanoseconds =
        !perf->sees_kernel && periods > 1 ? (periods - 1) * perf->period : 0;
}

gboolean tc_perf_next(TcPerf *perf, TcSnapshot *snapshot, guint64 *nanoseconds)
{
    gboolean found = FALSE;
    guint64 head = __atomic_load_n(&perf->head->data_head, __ATOMIC_ACQUIRE),
            tail = perf->head->data_tail;
    while (!found && tail < head) {
        struct perf_event_header header;
        guint64 position = tail;
        take(perf, &position, &header, sizeof header);
        found =
            header.type == PERF_RECORD_SAMPLE && read_sample(perf, position, snapshot, nanoseconds);
        if (found)
            note_kernel_time(perf, header.misc, snapshot, *nanoseconds);
        tail += MAX(header.size, sizeof header);
    }
    __atomic_store_n(&perf->head->data_tail, tail, __ATOMIC_RELEASE);
    return found;
}
