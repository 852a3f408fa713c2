#include "annotate/sites_only.h"

#include <limits.h>
#include <stddef.h>

static __thread struct {
    struct threadcast_countdown_v1 countdown;
    unsigned ignored_depth;
} thread __attribute__((tls_model("initial-exec")));

static bool site_is_open;

struct threadcast_countdown_v1 *tcr_sites_only_skip(const tcr_event *event)
{
    if (event->kind == threadcast_iteration_task || event->kind == threadcast_task_begin) {
        const void *next =
            event->kind == threadcast_task_begin ? (const void *)&thread.countdown : event->name;
        thread.countdown.expected = thread.countdown.after_begin = next;
        thread.countdown.after_end = event->name;
        thread.countdown.left = LONG_MAX;
    } else if (event->kind == threadcast_lock_release) {
        thread.countdown.lock = event->address;
        thread.countdown.lock_kind = threadcast_lock_acquire;
    }
    return &thread.countdown;
}

void tcr_sites_only_skip_nothing(void)
{
    thread.countdown.expected = NULL;
    thread.countdown.lock_kind = 0;
}

bool tcr_sites_only_admits(const tcr_event *event, unsigned depth)
{
    if (depth)
        return true;
    if (event->kind == threadcast_site_end) {
        thread.ignored_depth -= thread.ignored_depth > 0;
        return false;
    }
    if (!thread.ignored_depth && !__atomic_load_n(&site_is_open, __ATOMIC_RELAXED) &&
        !__atomic_test_and_set(&site_is_open, __ATOMIC_ACQUIRE))
        return true;
    thread.ignored_depth++;
    return false;
}

void tcr_sites_only_settle(unsigned depth)
{
    if (!depth)
        __atomic_clear(&site_is_open, __ATOMIC_RELEASE);
}
