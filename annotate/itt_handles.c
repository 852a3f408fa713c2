#include "annotate/itt_handles.h"

#include "annotate/itt_guest.h"
#include "annotate/system.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { BUCKETS = 4096 };

/* One name serves as either kind of handle. */
struct handle {
    struct itt_domain domain;
    struct itt_string string;
    struct handle *next_in_bucket;
};

static const char others_name[] = "(other names)";
static struct handle others = {.domain = {.enabled = 1, .name = others_name},
                               .string = {.name = others_name}};
static struct handle *buckets[BUCKETS];
static struct tcr_arena arena;
static uint32_t lock, count;

static struct handle *add(struct handle **bucket, const char *name)
{
    struct handle *handle = count < ITT_MAX_HANDLES ? tcr_arena_take(&arena, sizeof *handle) : NULL;
    const char *copy = handle ? tcr_arena_copy(&arena, name, strnlen(name, ITT_MAX_NAME)) : NULL;
    if (!copy)
        return &others;
    *handle = (struct handle){.domain = {.enabled = 1, .name = copy},
                              .string = {.name = copy},
                              .next_in_bucket = *bucket};
    count++;
    __atomic_store_n(bucket, handle, __ATOMIC_RELEASE);
    return handle;
}

static struct handle *find(struct handle *const *bucket, const char *name)
{
    struct handle *handle = __atomic_load_n(bucket, __ATOMIC_ACQUIRE);
    while (handle && strncmp(handle->string.name, name, ITT_MAX_NAME) != 0)
        handle = handle->next_in_bucket;
    return handle;
}

static void lock_arena(void)
{
    static uint32_t arena_process;
    uint32_t process = (uint32_t)getpid();
    tcr_itt_lock(&lock, process);
    if (arena_process != process) /* a fork may have caught it halfway */
        arena = (struct tcr_arena){0};
    arena_process = process;
}

static struct handle *handle_for(const char *name)
{
    struct handle **bucket = &buckets[tcr_itt_hash(0, name) % BUCKETS];
    struct handle *handle = find(bucket, name);
    if (handle)
        return handle;
    int saved_errno = errno;
    lock_arena();
    handle = find(bucket, name);
    if (!handle)
        handle = add(bucket, name);
    tcr_itt_unlock(&lock);
    errno = saved_errno;
    return handle;
}

ITT_ENTRY(void *, domain_create, (const char *name))
{
    return name ? &handle_for(name)->domain : NULL;
}

ITT_ENTRY(void *, string_handle_create, (const char *name))
{
    return name ? &handle_for(name)->string : NULL;
}

ITT_ENTRY(void *, clock_domain_create, (itt_clock_reader * read, void *data))
{
    struct itt_clock made = {.read = read, .data = data};
    if (read)
        read(&made.info, data);
    int saved_errno = errno;
    lock_arena();
    struct itt_clock *clock =
        count < ITT_MAX_HANDLES ? tcr_arena_take(&arena, sizeof *clock) : NULL;
    if (clock) {
        count++;
        *clock = made;
    }
    tcr_itt_unlock(&lock);
    errno = saved_errno;
    return clock;
}
