/* The recorder's entry points, and the life of each thread's lane. */
#include "annotate/recorder.h"

#include "annotate/catalog.h"
#include "annotate/checking.h"
#include "annotate/frame.h"
#include "annotate/pairing.h"
#include "annotate/probe_pause.h"
#include "annotate/process.h"
#include "annotate/sites_only.h"
#include "annotate/task.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

static THREAD_LOCAL struct tcr_lane *own_lane;
static THREAD_LOCAL uint32_t lane_process; /* the process in which `own_lane` was settled, or 0 */

/* As C++ registers the destructor of a thread_local. A pthread key would not do: in a static
 * program its mere presence makes libgfortran call thread functions that are not linked in. */
extern int at_thread_exit(void (*function)(void *), void *argument,
                          void *module) __asm__("__cxa_thread_atexit_impl");

static void adopt_pause(struct tcr_lane *lane, struct control_pause pause)
{
    tcr_lane_follow_pause(lane, &pause);
    if (pause.transitions != lane->pause.transitions && lane->depth) {
        if (control_paused(&lane->pause))
            tcr_frame_resume(lane);
        tcr_task_stop_countdown(lane);
        tcr_task_split_group(lane, tcr_lane_top(lane));
    }
    lane->pause = pause;

    tcr_lane_upkeep(lane);
}

static void catch_up(struct tcr_lane *lane)
{
    lane->seen_changes = __atomic_load_n(tcr_process.changes, __ATOMIC_ACQUIRE);
    lane->seen_news = __atomic_load_n(&tcr_process.control->news, __ATOMIC_ACQUIRE);
    lane->probe_pause_at = 0;
    adopt_pause(lane, tcr_process_pause(0));
    tcr_probe_pause_collect(lane);
    tcr_catalog_modules(lane);
}

static void push_or_pop(struct tcr_lane *lane, int kind)
{
    bool pushes = kind == threadcast_disable_collection_push;
    bool pops = kind == threadcast_disable_collection_pop;
    if (pushes || kind == threadcast_disable_observation_push) {
        lane->pushed_kinds = lane->pushed_kinds << 1 | !pushes;
    } else {
        pops |= kind == threadcast_disable_pop && !(lane->pushed_kinds & 1);
        lane->pushed_kinds >>= 1;
    }
    if (pushes || pops) {
        tcr_process_pause(pushes ? 1 : -1);
        catch_up(lane);
    }
}

static void finish(struct tcr_lane *lane)
{
    catch_up(lane);
    tcr_pair_thread_end(lane);
    if (lane->close_ledger)
        lane->close_ledger(lane);
    lane->flags |= TRACE_EXITED;
    tcr_lane_store_status(lane);
}

static bool is_current(void)
{
    return own_lane && *tcr_process.changes && lane_process == tcr_process.id && !own_lane->busy;
}

static void on_thread_exit(void *unused)
{
    (void)unused;
    if (!is_current())
        return;
    struct tcr_lane *lane = own_lane;
    own_lane = NULL; /* and it stays so: `lane_process` is still set */
    finish(lane);
    tcr_process_return_lane(lane);
}

/* The lane stays usable, since the program's other destructors may hold annotations. */
__attribute__((destructor(101))) static void on_process_exit(void)
{
    if (!is_current())
        return;
    own_lane->busy = true;
    finish(own_lane);
    own_lane->busy = false;
}

static void inherit_sites(struct tcr_lane *lane, const struct tcr_lane *parent)
{
    lane->inherited = parent->inherited;
    for (uint32_t i = 0; i < parent->depth; i++) {
        const struct tcr_frame *frame = &parent->frames[i];
        if (frame->spawned || !frame->site)
            continue;
        lane->inherited++;
        lane->inherited_site = (tcr_event){.kind = threadcast_site_begin,
                                           .naming = (int)frame->site->stored.naming,
                                           .name = frame->site->name,
                                           .file = frame->site->file[0] ? frame->site->file : NULL,
                                           .line = frame->site->stored.line,
                                           .size = frame->site->name_length,
                                           .code = frame->begun.code};
    }
}

/* For a new thread, and for the one that called fork. */
static void settle_lane(void)
{
    uint64_t start = tcr_clock_ticks();
    struct tcr_lane *parent = own_lane;
    own_lane = NULL;
    lane_process = tcr_process.id;
    struct tcr_lane *lane = tcr_process_take_lane();
    if (parent) { /* other modules still point at its countdown, so it is never freed */
        parent->countdown.expected = NULL;
        parent->countdown.left = parent->countdown.lock_kind = 0;
        tcr_store_unmap(&parent->store);
    }
    if (!lane)
        return;
    if (parent)
        inherit_sites(lane, parent);
    tcr_lane_adopt(lane);
    if (syscall(SYS_gettid) != tcr_process.id)
        at_thread_exit(on_thread_exit, NULL, &tcr_process);
    lane->own_ticks += tcr_clock_ticks() - start;
    lane->seen_changes = 0;
    own_lane = lane;
}

/* Returns the calling thread's lane, up to date and marked busy, or NULL. */
__attribute__((noinline)) static struct tcr_lane *enter_slowly(void)
{
    if (!__atomic_load_n(tcr_process.changes, __ATOMIC_ACQUIRE))
        tcr_process_renew();
    if (lane_process != tcr_process.id)
        settle_lane();
    struct tcr_lane *lane = own_lane;
    if (!lane || lane->busy)
        return NULL;
    lane->busy = true;
    catch_up(lane);
    return lane;
}

static void leave(struct tcr_lane *lane)
{
    if (tcr_unlikely(lane->chore_start))
        tcr_lane_finish_chore(lane);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    lane->busy = false;
}

static inline bool is_ready(const struct tcr_lane *lane)
{
    return lane && !lane->busy && lane_process == tcr_process.id &&
           lane->seen_changes == __atomic_load_n(tcr_process.changes, __ATOMIC_RELAXED) &&
           lane->seen_news == __atomic_load_n(&tcr_process.control->news, __ATOMIC_RELAXED);
}

struct tcr_lane *tcr_recorder_enter(void)
{
    struct tcr_lane *lane = is_ready(own_lane) ? own_lane : enter_slowly();
    if (lane)
        lane->busy = true;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return lane;
}

void tcr_recorder_leave(struct tcr_lane *lane)
{
    leave(lane);
}

static struct threadcast_countdown_v1 *handle(const tcr_event *event)
{
    int saved_errno = errno;
    struct tcr_lane *lane = own_lane;
    if (tcr_unlikely(!is_ready(lane)))
        lane = enter_slowly();
    if (lane) {
        lane->busy = true; /* a signal handler's annotations are ignored meanwhile */
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
        if (event->kind < threadcast_disable_observation_push)
            tcr_pair_event(lane, event);
        else
            push_or_pop(lane, event->kind);
        if (tcr_unlikely(lane->now >= lane->probe_pause_at) &&
            (event->kind == threadcast_iteration_task || event->kind == threadcast_task_begin))
            tcr_probe_pause_if_asked(lane);
        leave(lane);
    }
    errno = saved_errno;
    return own_lane ? &own_lane->countdown : NULL;
}

static struct threadcast_countdown_v1 *handle_sites_only(const tcr_event *event)
{
    if (event->kind >= threadcast_disable_collection_push) {
        handle(event);
    } else if (event->kind <= threadcast_site_end &&
               tcr_process.control->detail == CONTROL_SITES_ONLY &&
               tcr_sites_only_admits(event, own_lane ? own_lane->depth : 0)) {
        handle(event);
        tcr_sites_only_settle(own_lane ? own_lane->depth : 0);
    }
    return tcr_sites_only_skip(event);
}

static bool is_paused(void)
{
    if (is_ready(own_lane))
        return control_paused(&own_lane->pause);
    struct control_pause pause = tcr_process_pause(0);
    return control_paused(&pause);
}

/* The trace gets only the sites, for their names and counts. */
static struct threadcast_countdown_v1 *handle_checked(const tcr_event *event)
{
    bool is_site = event->kind <= threadcast_site_end;
    bool wants_all = tcr_checking_tell(event, is_site && is_paused());
    if (is_site || event->kind >= threadcast_disable_observation_push) {
        handle(event);
        tcr_checking_resume();
    }
    if (!wants_all)
        return tcr_sites_only_skip(event);
    tcr_sites_only_skip_nothing();
    return NULL;
}

threadcast_recorder_v1 *threadcast_attach_v1(const void *inside)
{
    if (tcr_process.control && !*tcr_process.changes)
        tcr_process_renew();
    if (!tcr_process_attach(inside))
        return NULL;

    struct tcr_lane *lane = enter_slowly();
    if (lane)
        leave(lane);
    if (tcr_process.control->detail == CONTROL_DEPENDENCES) {
        tcr_checking_start();
        return handle_checked;
    }
    return tcr_process.control->detail == CONTROL_ALL_TASKS ? handle : handle_sites_only;
}
