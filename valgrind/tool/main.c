/* The dependence check's Valgrind tool: its options, and the recorder's requests. */
#include "annotate/check-request.h"
#include "valgrind/tool/access.h"
#include "valgrind/tool/core_changes.h"
#include "valgrind/tool/exchange.h"
#include "valgrind/tool/heap.h"
#include "valgrind/tool/hint.h"
#include "valgrind/tool/instrument.h"
#include "valgrind/tool/kernel.h"
#include "valgrind/tool/log.h"
#include "valgrind/tool/memory.h"
#include "valgrind/tool/shortcut.h"
#include "valgrind/tool/site.h"
#include "valgrind/tool/startup.h"
#include "valgrind/tool/warming.h"
#include "valgrind/tool/watch.h"

#include <pub_tool_libcassert.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_machine.h>
#include <pub_tool_options.h>

static ThreadId checked_thread;
static UWord pushed_kinds; /* a bit for each push, set for one of observation */

static void push_or_pop(Int kind)
{
    if (kind == threadcast_disable_observation_push || kind == threadcast_disable_collection_push) {
        pushed_kinds = pushed_kinds << 1 | (kind == threadcast_disable_observation_push);
        access_blinds.unobserved += pushed_kinds & 1;
        return;
    }
    Bool observes = kind == threadcast_disable_observation_pop ||
                    (kind == threadcast_disable_pop && pushed_kinds & 1);
    access_blinds.unobserved -= observes && access_blinds.unobserved;
    pushed_kinds >>= 1;
}

static void adopt(ThreadId thread)
{
    checked_thread = thread;
    access_blinds.other_thread = False;
    Addr top = VG_(thread_get_stack_max)(thread);
    access_stack = (Span){top - VG_(thread_get_stack_size)(thread), top};
}

static void take(const Event *event, Bool paused)
{
    switch (event->kind) {
    case threadcast_site_begin:
        instance_begin(event, paused);
        break;
    case threadcast_site_end:
        instance_end();
        break;
    case threadcast_task_begin:
    case threadcast_iteration_task:
        instance_task_begin(event);
        shortcut_learn(event);
        break;
    case threadcast_task_end:
        instance_task_end();
        shortcut_learn(event);
        break;
    case threadcast_lock_acquire:
        if (checked_count)
            instance_note_lock(event, access_acquire(event->address));
        break;
    case threadcast_lock_release:
        access_unlock(event->address);
        instance_note_lock(event, False);
        break;
    case threadcast_record_allocation:
        heap_record_allocation(event->address, event->size);
        break;
    case threadcast_record_deallocation:
        heap_record_deallocation(event->address);
        break;
    case threadcast_induction_uses:
    case threadcast_reduction_uses:
    case threadcast_observe_uses:
    case threadcast_clear_uses:
        hint_take(event);
        break;
    case threadcast_aggregate_task:
        break;
    default:
        push_or_pop(event->kind);
    }
}

static Bool answer(ThreadId thread, UWord *request, UWord *result)
{
    if (request[0] < CHECK_EVENT || request[0] > CHECK_ATTACHED)
        return False;
    *result = 0;
    startup_has_recorder = True;
    instrument_from_now_on();
    if (request[0] == CHECK_ATTACHED || startup_is_instrumented)
        return True;
    const Event *event = (const Event *)request[1];
    if (checked_count && thread != checked_thread) {
        if (request[0] == CHECK_EVENT && event->kind == threadcast_site_begin)
            site_doubt(site_of(event), CHECK_OTHER_THREADS);
        return True;
    }
    if (request[0] == CHECK_ERRNO) {
        replay_errno = request[1];
        return True;
    }
    if (!checked_count)
        adopt(thread);
    take(event, request[2] != 0);
    access_blinds.annotation_stack = checked_count ? (Addr)event->stack : 0;
    access_update();
    *result = checked_count > 0;
    return True;
}

static void conclude(Bool by_signal)
{
    startup_conclude();
    site_log_tallies();
    instance_log_open();
    segment_log_stores();
    exchange_log();
    log_end(by_signal);
}

static void stop_for_memory(void)
{
    log_limit(CHECK_NO_ROOM_FOR_CELLS);
    conclude(True);
    VG_(exit)(1);
}

static void on_running(ThreadId thread, ULong blocks)
{
    (void)blocks;
    access_blinds.other_thread = thread != checked_thread;
    access_update();
    instance_tick();
    if (memory_is_short)
        stop_for_memory();
    for (UInt i = 0; access_blinds.other_thread && i < checked_count; i++)
        site_doubt(checked[i]->site, CHECK_OTHER_THREADS);
}

static IRSB *translate(VgCallbackClosure *closure, IRSB *original, const VexGuestLayout *layout,
                       const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                       IRType host_word)
{
    (void)host, (void)guest_word, (void)host_word;
    startup_see_code(extents->base[0]);
    warming_note(closure->nraddr);
    return instrument(original, layout, extents);
}

static void before_signal(ThreadId thread, Int signal, Bool on_other_stack)
{
    (void)on_other_stack;
    if (signal == VKI_SIGSEGV || signal == VKI_SIGBUS || signal == VKI_SIGFPE)
        trace_salvage(VG_(get_IP)(thread));
}

static void before_fork(ThreadId thread)
{
    log_check_access();
    exchange_log(); /* or the child would, too */
    if (startup_has_recorder)
        warming_before_fork(thread);
}

static void in_child(ThreadId thread)
{
    (void)thread;
    log_restart();
    warming_in_child();
    instance_forget_all();
    watch_forget_all();
}

static void before_exec(void)
{
    log_check_access();
    conclude(False);
}

static void on_exit(Int status)
{
    (void)status;
    conclude(!kernel_saw_exit);
}

static Bool take_option(const HChar *option)
{
    return VG_STR_CLO(option, "--result", log_directory) ||
           VG_INT_CLO(option, "--most-memory", memory_most_bytes) ||
           VG_BOOL_CLO(option, "--sample-instances", site_samples_instances);
}

static void print_usage(void)
{
    VG_(printf)("    'threadcast dependencies' runs this tool\n");
}

static void after_options(void)
{
    core_has_loaded_program = True;
    VG_(clo_vex_control).guest_chase = False;
    trace_start(backlog_cut);
    VG_(atfork)(before_fork, NULL, in_child);
}

static void before_options(void)
{
    enum { TRANSLATION_BYTES = 300 };
    VG_(details_name)("threadcast");
    VG_(details_version)(PACKAGE_VERSION);
    VG_(details_description)("a dependence check");
    VG_(details_copyright_author)("Under the GNU GPL, as is Valgrind's core.");
    VG_(details_bug_reports_to)("threadcast's developers");
    VG_(details_avg_translation_sizeB)(TRANSLATION_BYTES);
    VG_(basic_tool_funcs)(after_options, translate, on_exit);
    VG_(needs_command_line_options)(take_option, print_usage, print_usage);
    VG_(needs_client_requests)(answer);
    VG_(track_start_client_code)(on_running);
    VG_(track_pre_deliver_signal)(before_signal);
    heap_replace_allocator();
    kernel_follow(before_exec);
}

VG_DETERMINE_INTERFACE_VERSION(before_options)
