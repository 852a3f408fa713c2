#include "annotate/store.h"

#include "annotate/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    RECORD = sizeof(struct trace_record),
    FIRST_RECORDS = 256,
    TEXT_BYTES = 11,
    TOUCH_RECORDS = 4096 / RECORD, /* the smallest page */
    MOST_TOUCHED_AT_ONCE = 16 * TOUCH_RECORDS,
    /* With the first 17 KB of each of TRACE_MAX_THREADS, a process stays under 64 MB. */
    GROWTH_BUDGET = 42 << 20,
};

static const char unpublished[] = ".new";
static size_t grown; /* by all threads */

static size_t page_offset(size_t start)
{
    return start % (size_t)getpagesize();
}

static void *map(int descriptor, size_t start, size_t bytes)
{
    size_t lead = page_offset(start);
    int flags = descriptor < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED;
    char *pages = mmap(NULL, lead + bytes, PROT_READ | PROT_WRITE, flags, descriptor,
                       descriptor < 0 ? 0 : (off_t)(start - lead));
    return pages == MAP_FAILED ? NULL : pages + lead;
}

static void unmap_area(const struct tcr_area *area)
{
    size_t lead = page_offset(area->start);
    if (area->records)
        munmap((char *)area->records - lead, lead + (size_t)area->capacity * RECORD);
}

static int extend(struct tcr_store *store, int descriptor, size_t bytes)
{
    struct rlimit limit;
    /* Going past the limit would send the program SIGXFSZ. */
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && store->size + bytes > limit.rlim_cur)
        return EFBIG;
    int error;
    do
        error = posix_fallocate(descriptor, store->size, (off_t)bytes);
    while (error == EINTR);
    /* Give back what a failed attempt took: the program may need it. */
    if (error && ftruncate(descriptor, store->size) != 0)
        return errno;
    return error;
}

static void set_size(struct tcr_store *store, size_t size)
{
    store->size = size;
    for (int copy = 0; copy < 2; copy++)
        __atomic_store_n(&store->header->end[copy], trace_anchor(size, 0), __ATOMIC_RELEASE);
}

static int lay_out(struct tcr_store *store, int descriptor, size_t size)
{
    store->header = map(descriptor, 0, TRACE_ALIGNMENT);
    if (!store->header)
        return errno;
    memcpy(store->header->magic, TRACE_MAGIC, sizeof store->header->magic);
    store->header->version = TRACE_VERSION;
    store->header->version_check = trace_check(TRACE_VERSION, 0);
    set_size(store, size);
    /* The journal comes last, since it is the one that grows most often. */
    const enum trace_area order[] = {TRACE_CATALOG, TRACE_COUNTERS, TRACE_ARCHIVE, TRACE_JOURNAL};
    for (int i = 0; i < TRACE_AREAS; i++) {
        struct tcr_area *area = &store->areas[order[i]];
        *area = (struct tcr_area){.capacity = FIRST_RECORDS,
                                  .start = TRACE_ALIGNMENT + i * FIRST_RECORDS * RECORD,
                                  .anchor = store->header->anchors[order[i]]};
        area->records = map(descriptor, area->start, (size_t)FIRST_RECORDS * RECORD);
        if (!area->records)
            return errno;
        tcr_area_commit(area);
    }
    return 0;
}

int tcr_store_create(struct tcr_store *store)
{
    size_t size = TRACE_ALIGNMENT + TRACE_AREAS * FIRST_RECORDS * RECORD;
    if (!store->path[0])
        return lay_out(store, -1, size);

    memcpy(strchr(store->path, 0), unpublished, sizeof unpublished);
    int descriptor = tcr_open(store->path, O_RDWR | O_CREAT | O_EXCL);
    if (descriptor < 0)
        return errno;
    int error = extend(store, descriptor, size);
    if (!error)
        error = lay_out(store, descriptor, size);
    tcr_close(descriptor);
    if (error)
        unlink(store->path);
    return error;
}

int tcr_store_publish(struct tcr_store *store)
{
    char draft[sizeof store->path];
    memcpy(draft, store->path, sizeof draft);
    store->path[strlen(draft) - strlen(unpublished)] = 0;
    return rename(draft, store->path) == 0 ? 0 : errno;
}

void tcr_store_unmap(struct tcr_store *store)
{
    for (int i = 0; i < TRACE_AREAS; i++)
        unmap_area(&store->areas[i]);
    tcr_pages_free(store->header, TRACE_ALIGNMENT);
}

static int enlarge(struct tcr_store *store, struct tcr_area *area, uint32_t capacity,
                   int descriptor, size_t added)
{
    size_t old_bytes = (size_t)area->capacity * RECORD, bytes = (size_t)capacity * RECORD;
    size_t old_size = store->size;
    int error = extend(store, descriptor, added);
    if (error)
        return error;
    set_size(store, old_size + added);

    if (added < bytes) {
        size_t lead = page_offset(area->start);
        char *pages =
            tcr_pages_resize((char *)area->records - lead, lead + old_bytes, lead + bytes);
        if (!pages)
            return errno;
        area->records = (struct trace_record *)(pages + lead);
    } else {
        struct trace_record *records = map(descriptor, old_size, bytes);
        if (!records)
            return errno;
        memcpy(records, area->records, (size_t)area->length * RECORD);
        unmap_area(area);
        area->records = records;
        area->start = old_size;
        area->ready = area->length;
        tcr_area_commit(area);
    }
    area->capacity = capacity;
    return 0;
}

static bool grow(struct tcr_store *store, struct tcr_area *area, uint32_t capacity)
{
    bool at_end = area->start + (size_t)area->capacity * RECORD == store->size;
    size_t added = (size_t)(capacity - (at_end ? area->capacity : 0)) * RECORD;
    if (!store->path[0] || capacity > TCR_AREA_MAX_RECORDS)
        return false;

    bool grew = false;
    if (__atomic_add_fetch(&grown, added, __ATOMIC_RELAXED) <= GROWTH_BUDGET) {
        int descriptor = tcr_open(store->path, O_RDWR);
        int error = descriptor < 0 ? errno : enlarge(store, area, capacity, descriptor, added);
        if (descriptor >= 0)
            tcr_close(descriptor);
        if (error == ENOSPC || error == EDQUOT || error == EFBIG)
            store->failures |= TRACE_DISK_FULL;
        grew = !error;
    }
    if (!grew)
        __atomic_sub_fetch(&grown, added, __ATOMIC_RELAXED);
    return grew;
}

void tcr_store_forget_growth(void)
{
    grown = 0;
}

static uint32_t usable(enum trace_area which, uint32_t capacity)
{
    return which == TRACE_JOURNAL || which == TRACE_ARCHIVE ? capacity / 4 * 3 : capacity;
}

bool tcr_store_reserve(struct tcr_store *store, enum trace_area which, uint32_t count)
{
    struct tcr_area *area = &store->areas[which];
    uint32_t needed = area->length + count, capacity = area->capacity;
    while (needed > usable(which, capacity))
        capacity *= 2;
    if (capacity > area->capacity && !grow(store, area, capacity))
        return false;

    /* A page fault costs microseconds. Take it now, where its time is not the program's. */
    uint32_t ahead = needed < MOST_TOUCHED_AT_ONCE ? needed : MOST_TOUCHED_AT_ONCE;
    uint32_t ready = needed + (ahead > TOUCH_RECORDS ? ahead : TOUCH_RECORDS);
    if (ready > usable(which, capacity))
        ready = usable(which, capacity);
    if (needed > area->ready) {
        for (uint32_t i = area->ready; i < ready; i += TOUCH_RECORDS)
            __atomic_store_n(&area->records[i].word, 0, __ATOMIC_RELAXED);
        __atomic_store_n(&area->records[ready - 1].word, 0, __ATOMIC_RELAXED);
        area->ready = ready;
    }
    return true;
}

void tcr_area_rewrite(struct tcr_area *area, struct trace_record *records, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        records[i].check = trace_record_check(&records[i], i);
    uint32_t spare = area->capacity / 4 * 3;
    struct tcr_area detour = *area;
    detour.start += spare * RECORD;
    detour.length = area->length = count;
    memcpy(area->records + spare, records, (size_t)count * RECORD);
    tcr_area_commit(&detour);
    memcpy(area->records, records, (size_t)count * RECORD);
    tcr_area_commit(area);
}

uint32_t tcr_store_add_counter(struct tcr_store *store, enum trace_kind kind, uint32_t value,
                               uint32_t argument)
{
    struct tcr_area *area = &store->areas[TRACE_COUNTERS];
    if (!tcr_store_reserve(store, TRACE_COUNTERS, TRACE_COUNTER_RECORDS)) {
        store->failures |= TRACE_UNWRITABLE;
        return TRACE_NONE;
    }
    uint32_t number = area->length / TRACE_COUNTER_RECORDS;
    struct trace_counter *counter = (struct trace_counter *)area->records + number;
    *counter = (struct trace_counter){.kind_and_value = (uint32_t)kind << 24 | value,
                                      .argument = argument};
    counter->check = trace_counter_check(counter, number);
    tcr_store_set_counter(store, number, &(union trace_values){{0}});
    area->length += TRACE_COUNTER_RECORDS;
    tcr_area_commit(area);
    return number;
}

bool tcr_store_add_entry(struct tcr_store *store, enum trace_kind kind, uint32_t number,
                         const struct tcr_text *parts, int part_count)
{
    struct tcr_area *area = &store->areas[TRACE_CATALOG];
    size_t length = 0;
    for (int i = 0; i < part_count; i++)
        length += parts[i].length;
    if (!tcr_store_reserve(store, TRACE_CATALOG, length / TEXT_BYTES + 2)) {
        store->failures |= TRACE_UNWRITABLE;
        return false;
    }
    tcr_area_put(area, trace_record(kind, length, number));
    uint64_t value = 0;
    uint32_t argument = 0;
    size_t written = 0;
    for (int i = 0; i < part_count; i++) {
        for (size_t k = 0; k < parts[i].length; k++) {
            uint64_t byte = (unsigned char)parts[i].bytes[k], place = written++ % TEXT_BYTES;
            if (place < 7)
                value |= byte << 8 * place;
            else
                argument |= (uint32_t)byte << 8 * (place - 7);
            if (place == TEXT_BYTES - 1 || written == length) {
                tcr_area_put(area, trace_record(TRACE_TEXT, value, argument));
                value = argument = 0;
            }
        }
    }
    tcr_area_commit(area);
    return true;
}
