/* The entry points of ITT's tasks, frames and pauses. */
#include "annotate/itt_frames.h"
#include "annotate/itt_handles.h"
#include "annotate/process.h"
#include "annotate/recorder.h"

#include <errno.h>

#define IGNORED __attribute__((unused))
#define TASK_IDS IGNORED struct itt_id task, IGNORED struct itt_id parent
#define OWN_CLOCK const struct itt_clock *clock, uint64_t timestamp
#define OWN_TIME tcr_itt_own_time(clock, timestamp)

enum { HOST_SCOPE = 1 };

static enum { UNKNOWN, RECORDING, ABSENT } state;
static bool detached;

struct call {
    struct tcr_lane *lane;
    struct tcr_ledger *ledger; /* NULL if the call cannot be recorded */
    int saved_errno;
};

/* Joining waits for the first task, frame or pause, since threading runtimes load any collector. It
 * announces no module, since these calls are not annotations. */
static bool is_recording(void)
{
    if (__atomic_load_n(&state, __ATOMIC_ACQUIRE) == UNKNOWN) {
        if (tcr_process.control && !*tcr_process.changes)
            tcr_process_renew();
        bool joined = tcr_itt_can_record() && tcr_process_attach(NULL);
        __atomic_store_n(&state, joined ? RECORDING : ABSENT, __ATOMIC_RELEASE);
    }
    return __atomic_load_n(&state, __ATOMIC_ACQUIRE) == RECORDING;
}

static struct call enter(void)
{
    struct call call = {.saved_errno = errno};
    call.lane = is_recording() ? tcr_recorder_enter() : NULL;
    if (call.lane) {
        tcr_lane_begin_chore(call.lane);
        call.ledger = tcr_ledger_open(call.lane);
    }
    return call;
}

static void leave(struct call call)
{
    if (call.lane)
        tcr_recorder_leave(call.lane);
    errno = call.saved_errno;
}

static void begin_task(const struct itt_domain *domain, const struct itt_string *name,
                       uint64_t own_time)
{
    struct call call = enter();
    if (call.ledger)
        tcr_ledger_begin_task(call.ledger, tcr_itt_domain_name(domain), tcr_itt_string_name(name),
                              own_time);
    leave(call);
}

static void end_task(const struct itt_domain *domain, uint64_t own_time)
{
    struct call call = enter();
    if (call.ledger)
        tcr_ledger_end_task(call.ledger, tcr_itt_domain_name(domain), own_time);
    leave(call);
}

static void begin_overlapped(const struct itt_domain *domain, const struct itt_id *id,
                             const struct itt_string *name, uint64_t own_time)
{
    struct call call = enter();
    if (call.ledger)
        tcr_itt_overlapped_begin(call.ledger, tcr_itt_domain_name(domain), id,
                                 tcr_itt_string_name(name), own_time);
    leave(call);
}

static void end_overlapped(const struct itt_domain *domain, const struct itt_id *id,
                           uint64_t own_time)
{
    struct call call = enter();
    if (call.ledger)
        tcr_itt_overlapped_end(call.ledger, tcr_itt_domain_name(domain), id, own_time);
    leave(call);
}

/* ITT's pause is a state, where the recorder counts pushes. */
static void set_paused(bool paused)
{
    struct call call = enter();
    if (call.lane) {
        struct control_pause pause = tcr_process_pause(0);
        if (paused && !pause.pushes)
            tcr_process_pause(1);
        while (!paused && (pause.pushes || pause.command == CONTROL_START_PAUSED))
            pause = tcr_process_pause(-1);
    }
    leave(call);
    leave(enter()); /* which stores the new state */
}

static void resume(void)
{
    if (!__atomic_load_n(&detached, __ATOMIC_RELAXED))
        set_paused(false);
}

__attribute__((destructor)) static void on_process_exit(void)
{
    if (__atomic_load_n(&state, __ATOMIC_ACQUIRE) != RECORDING || !*tcr_process.changes)
        return;
    struct call call = enter();
    if (call.ledger)
        tcr_ledger_note_exit(call.ledger);
    leave(call);
}

/* Its presence makes libittnotify.a bind the other entry points by name. */
ITT_ENTRY(const char *, api_version, (void))
{
    return "threadcast";
}

ITT_ENTRY(void, task_begin, (const void *domain, TASK_IDS, const void *name))
{
    begin_task(domain, name, ITT_NO_TIME);
}

ITT_ENTRY(void, task_begin_ex, (const void *domain, OWN_CLOCK, TASK_IDS, const void *name))
{
    begin_task(domain, name, OWN_TIME);
}

ITT_ENTRY(void, task_begin_fn, (const void *domain, TASK_IDS, IGNORED const void *function))
{
    begin_task(domain, NULL, ITT_NO_TIME);
}

ITT_ENTRY(void, task_begin_fn_ex,
          (const void *domain, OWN_CLOCK, TASK_IDS, IGNORED const void *function))
{
    begin_task(domain, NULL, OWN_TIME);
}

ITT_ENTRY(void, task_end, (const void *domain))
{
    end_task(domain, ITT_NO_TIME);
}

ITT_ENTRY(void, task_end_ex, (const void *domain, OWN_CLOCK))
{
    end_task(domain, OWN_TIME);
}

ITT_ENTRY(void, task_begin_overlapped, (const void *domain, TASK_IDS, const void *name))
{
    begin_overlapped(domain, &task, name, ITT_NO_TIME);
}

ITT_ENTRY(void, task_begin_overlapped_ex,
          (const void *domain, OWN_CLOCK, TASK_IDS, const void *name))
{
    begin_overlapped(domain, &task, name, OWN_TIME);
}

ITT_ENTRY(void, task_end_overlapped, (const void *domain, struct itt_id task))
{
    end_overlapped(domain, &task, ITT_NO_TIME);
}

ITT_ENTRY(void, task_end_overlapped_ex, (const void *domain, OWN_CLOCK, struct itt_id task))
{
    end_overlapped(domain, &task, OWN_TIME);
}

ITT_ENTRY(uint64_t, get_timestamp, (void))
{
    struct call call = enter();
    uint64_t now = call.ledger ? tcr_ledger_now(call.ledger) : 0;
    leave(call);
    return now;
}

ITT_ENTRY(void, frame_submit_v3,
          (const void *domain, IGNORED const struct itt_id *id, uint64_t begin, uint64_t end))
{
    struct call call = enter();
    if (call.ledger)
        tcr_ledger_add_frame(
            call.ledger, tcr_itt_domain_name(domain),
            tcr_itt_duration(begin, end == ITT_NO_TIME ? tcr_ledger_now(call.ledger) : end, 0));
    leave(call);
}

ITT_ENTRY(void, frame_begin_v3, (const void *domain, const struct itt_id *id))
{
    struct call call = enter();
    if (call.ledger)
        tcr_itt_frame_begin(call.ledger, tcr_itt_domain_name(domain), id);
    leave(call);
}

ITT_ENTRY(void, frame_end_v3, (const void *domain, const struct itt_id *id))
{
    struct call call = enter();
    if (call.ledger)
        tcr_itt_frame_end(call.ledger, tcr_itt_domain_name(domain), id);
    leave(call);
}

ITT_ENTRY(void, pause, (void))
{
    set_paused(true);
}

ITT_ENTRY(void, resume, (void))
{
    resume();
}

ITT_ENTRY(void, pause_scoped, (int scope))
{
    if (scope & HOST_SCOPE)
        set_paused(true);
}

ITT_ENTRY(void, resume_scoped, (int scope))
{
    if (scope & HOST_SCOPE)
        resume();
}

ITT_ENTRY(void, detach, (void))
{
    __atomic_store_n(&detached, true, __ATOMIC_RELAXED);
    set_paused(true);
}
