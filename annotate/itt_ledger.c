#include "annotate/itt_ledger.h"

#include <string.h>
#include <time.h>

enum { BUCKETS = 512 };

struct histogram {
    uint32_t counters[ITT_BUCKET_COUNTERS]; /* 0 until needed */
    union trace_values counts[ITT_BUCKET_COUNTERS];
};

/* The totals of a task, or of a domain's frames. */
struct account {
    struct account *next_in_bucket;
    const char *domain, *name;
    struct histogram *histogram; /* NULL for a task */
    uint32_t number, counter;
    union itt_values values;
};

struct open_task {
    struct account *account; /* NULL past the limit on names */
    uint64_t domain_hash, start, own_start;
    bool begun_paused;
};

struct tcr_ledger {
    struct tcr_lane *lane;
    union itt_values values;
    uint32_t counter, tasks, frame_domains;
    uint32_t depth, beyond_depth;
    uint64_t last_monotonic, last_cpu; /* as read, with pauses */
    struct account *buckets[BUCKETS];
    struct open_task open[ITT_MAX_DEPTH];
};

static void store(struct tcr_ledger *ledger, uint32_t counter, const union trace_values *values)
{
    if (counter != TRACE_NONE)
        tcr_store_set_counter(&ledger->lane->store, counter, values);
}

/* A thread's CPU time is known only at its own calls, so a stretch between two that was partly
 * paused is shared out by wall time. */
static void advance(struct tcr_ledger *ledger)
{
    struct timespec spent = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &spent);
    uint64_t cpu = (uint64_t)spent.tv_sec * 1000000000u + (uint64_t)spent.tv_nsec;
    uint64_t monotonic = tcr_clock_nanoseconds();
    uint64_t wall = monotonic - control_paused_time(&ledger->lane->pause, monotonic);
    uint64_t counted = wall > ledger->values.thread.wall ? wall - ledger->values.thread.wall : 0;
    uint64_t elapsed = monotonic - ledger->last_monotonic, used = cpu - ledger->last_cpu;
    if (ledger->depth)
        ledger->values.thread.cpu +=
            counted >= elapsed ? used
                               : (uint64_t)((double)used * (double)counted / (double)elapsed);
    ledger->values.thread.wall += counted;
    ledger->last_monotonic = monotonic;
    ledger->last_cpu = cpu;
    store(ledger, ledger->counter, &ledger->values.stored);
}

static void close_task(struct tcr_ledger *ledger, uint32_t level, uint64_t own_time)
{
    struct open_task task = ledger->open[level];
    memmove(&ledger->open[level], &ledger->open[level + 1],
            (--ledger->depth - level) * sizeof task);
    if (!task.account)
        return;
    union itt_values *values = &task.account->values;
    bool counts = !task.begun_paused || ledger->values.thread.wall > task.start;
    values->task.count += counts;
    if (--values->task.open == 0) {
        values->task.wall += tcr_itt_duration(task.own_start, counts ? own_time : ITT_NO_TIME,
                                              ledger->values.thread.wall - values->task.wall_start);
        values->task.cpu += ledger->values.thread.cpu - values->task.cpu_start;
    }
    store(ledger, task.account->counter, &values->stored);
}

static void close_all_tasks(struct tcr_lane *lane)
{
    struct tcr_ledger *ledger = lane->ledger;
    advance(ledger);
    while (ledger->depth)
        close_task(ledger, ledger->depth - 1, ITT_NO_TIME);
    ledger->beyond_depth = 0;
}

struct tcr_ledger *tcr_ledger_open(struct tcr_lane *lane)
{
    if (!lane->ledger) {
        lane->ledger = tcr_pages_new(sizeof *lane->ledger);
        if (!lane->ledger)
            return NULL;
        lane->ledger->lane = lane;
        lane->ledger->counter = tcr_store_add_counter(&lane->store, TRACE_ITT_THREAD, 0, 0);
        lane->close_ledger = close_all_tasks;
    }
    advance(lane->ledger);
    return lane->ledger;
}

uint64_t tcr_ledger_now(const struct tcr_ledger *ledger)
{
    return ledger->values.thread.wall;
}

void tcr_ledger_drop(struct tcr_ledger *ledger)
{
    ledger->values.thread.dropped += !control_paused(&ledger->lane->pause);
    store(ledger, ledger->counter, &ledger->values.stored);
}

void tcr_ledger_note_exit(struct tcr_ledger *ledger)
{
    ledger->values.thread.exit = ledger->values.thread.wall;
    store(ledger, ledger->counter, &ledger->values.stored);
}

static struct account *new_account(struct tcr_ledger *ledger, enum trace_kind kind,
                                   const char *domain, const char *name)
{
    struct tcr_lane *lane = ledger->lane;
    bool frames = kind == TRACE_ITT_FRAMES;
    uint32_t *count = frames ? &ledger->frame_domains : &ledger->tasks;
    if (*count == (frames ? ITT_MAX_FRAME_DOMAINS : ITT_MAX_TASKS))
        return NULL;
    uint32_t number = ledger->tasks + ledger->frame_domains;
    ++*count;
    const struct tcr_text parts[] = {
        {domain, strnlen(domain, ITT_MAX_NAME)}, {"", 1}, {name, strnlen(name, ITT_MAX_NAME)}};
    struct account *account = tcr_arena_take(&lane->arena, sizeof *account);
    if (!account || !tcr_store_add_entry(&lane->store, TRACE_ITT_NAME, number, parts, 3))
        return NULL;
    account->domain = tcr_arena_copy(&lane->arena, domain, parts[0].length);
    account->name = tcr_arena_copy(&lane->arena, name, parts[2].length);
    account->histogram = frames ? tcr_arena_take(&lane->arena, sizeof *account->histogram) : NULL;
    account->number = number;
    account->counter = tcr_store_add_counter(&lane->store, kind, number, 0);
    return account->domain && account->name && (account->histogram || !frames) ? account : NULL;
}

/* By text, since a library that is unloaded takes its handles along. */
static struct account *account_for(struct tcr_ledger *ledger, enum trace_kind kind,
                                   const char *domain, const char *name)
{
    struct account **bucket =
        &ledger->buckets[tcr_itt_hash(tcr_itt_hash(0, domain), name) % BUCKETS];
    for (struct account *account = *bucket; account; account = account->next_in_bucket)
        if ((account->histogram != NULL) == (kind == TRACE_ITT_FRAMES) &&
            strncmp(account->name, name, ITT_MAX_NAME) == 0 &&
            strncmp(account->domain, domain, ITT_MAX_NAME) == 0)
            return account;
    struct account *account = new_account(ledger, kind, domain, name);
    if (account) {
        account->next_in_bucket = *bucket;
        *bucket = account;
    } else {
        tcr_ledger_drop(ledger);
    }
    return account;
}

void tcr_ledger_begin_task(struct tcr_ledger *ledger, const char *domain, const char *name,
                           uint64_t own_time)
{
    if (ledger->depth == ITT_MAX_DEPTH) {
        ledger->beyond_depth++;
        tcr_ledger_drop(ledger);
        return;
    }
    struct account *account = account_for(ledger, TRACE_ITT_TASK, domain, name);
    ledger->open[ledger->depth++] =
        (struct open_task){account, tcr_itt_hash(0, domain), ledger->values.thread.wall, own_time,
                           control_paused(&ledger->lane->pause)};
    if (!account)
        return;
    if (account->values.task.open++ == 0) {
        account->values.task.wall_start = ledger->values.thread.wall;
        account->values.task.cpu_start = ledger->values.thread.cpu;
    }
    store(ledger, account->counter, &account->values.stored);
}

void tcr_ledger_end_task(struct tcr_ledger *ledger, const char *domain, uint64_t own_time)
{
    if (ledger->beyond_depth) {
        ledger->beyond_depth--;
        return;
    }
    uint64_t domain_hash = tcr_itt_hash(0, domain);
    uint32_t level = ledger->depth;
    while (level && ledger->open[level - 1].domain_hash != domain_hash)
        level--;
    if (level)
        close_task(ledger, level - 1, own_time);
}

void tcr_ledger_add_task(struct tcr_ledger *ledger, const char *domain, const char *name,
                         uint64_t nanoseconds)
{
    struct account *account = account_for(ledger, TRACE_ITT_TASK, domain, name);
    if (!account || (!nanoseconds && control_paused(&ledger->lane->pause)))
        return;
    account->values.task.count++;
    account->values.task.wall += nanoseconds;
    store(ledger, account->counter, &account->values.stored);
}

void tcr_ledger_add_frame(struct tcr_ledger *ledger, const char *domain, uint64_t nanoseconds)
{
    struct account *account = account_for(ledger, TRACE_ITT_FRAMES, domain, "");
    if (!account || !nanoseconds)
        return;
    union itt_values *values = &account->values;
    if (!values->frames.count++ || nanoseconds < values->frames.shortest)
        values->frames.shortest = nanoseconds;
    if (nanoseconds > values->frames.longest)
        values->frames.longest = nanoseconds;
    values->frames.wall += nanoseconds;

    struct histogram *histogram = account->histogram;
    uint32_t bucket = itt_bucket_of(nanoseconds), group = bucket / TRACE_VALUES;
    if (!histogram->counters[group])
        histogram->counters[group] = tcr_store_add_counter(
            &ledger->lane->store, TRACE_ITT_FRAME_TIMES, account->number, group * TRACE_VALUES);
    histogram->counts[group].all[bucket % TRACE_VALUES]++;
    store(ledger, histogram->counters[group], &histogram->counts[group]);
    store(ledger, account->counter, &values->stored);
}
