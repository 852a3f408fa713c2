#include "lib/run/supervisor.h"

#include "lib/base/processes.h"
#include "lib/run/exit_timer.h"

#include <math.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 25 };

/* All in seconds. */
static const double first_upkeep = 0.1, upkeep_interval = 1;
static const double orphan_grace = 1; /* for a background process to start recording */
static const double stop_grace = 5;   /* between SIGTERM and SIGKILL */

typedef struct {
    double now, next_upkeep, resume_at, stop_at, kill_at, give_up_at;
    TcEnding stopped; /* why the collector is ending the program, if it is */
    gboolean exited, announced_orphans;
    int status, background_signal;
} Watch;

void tc_supervisor_adopt_orphans(void)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

static GArray *program_processes(const TcSupervisor *supervisor)
{
    GArray *processes = tc_process_descendants(getpid());
    for (guint i = processes->len; i-- > 0;)
        if (g_array_index(processes, GPid, i) == tc_signals_witness(supervisor->signals))
            g_array_remove_index_fast(processes, i);
    return processes;
}

/* A shell does not pass a signal on to the program that it is waiting for, and a daemon is out of
 * the terminal's reach, so each recording process is told directly. */
static void send_signal(const TcSupervisor *supervisor, const Watch *watch, int number,
                        gboolean reached_group)
{
    gboolean ends = tc_signal_interrupts(number) || number == SIGKILL;
    g_autoptr(GArray) processes = program_processes(supervisor);
    /* A shell comes first, or it could see its child end and go on to the next command. */
    for (guint i = 1; i < processes->len; i++)
        if (g_array_index(processes, GPid, i) == supervisor->program) {
            g_array_index(processes, GPid, i) = g_array_index(processes, GPid, 0);
            g_array_index(processes, GPid, 0) = supervisor->program;
        }
    for (guint i = 0; i < processes->len; i++) {
        GPid process = g_array_index(processes, GPid, i);
        gboolean wanted =
            process == supervisor->program ||
            ((ends || watch->exited) && tc_control_is_used_by(supervisor->control, process));
        if (wanted && !(reached_group && (getpgid(process) == getpgrp() || !watch->exited)))
            kill(process, number);
    }
}

/* A script's other commands would be left running, and might start the program again. */
static void end_program(const TcSupervisor *supervisor, const Watch *watch, int number)
{
    g_autoptr(GArray) helpers = watch->exited ? NULL : tc_process_descendants(supervisor->program);
    for (guint i = helpers ? helpers->len : 0; i-- > 0;)
        if (tc_control_is_used_by(supervisor->control, g_array_index(helpers, GPid, i)))
            g_array_remove_index_fast(helpers, i);
    send_signal(supervisor, watch, number, FALSE);
    for (guint i = 0; helpers && i < helpers->len; i++)
        kill(g_array_index(helpers, GPid, i), number);
}

static void reap(const TcSupervisor *supervisor, Watch *watch)
{
    /* A stop of the sampler's shows here too, and must be left for it. */
    for (siginfo_t info = {0};
         waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT | __WNOTHREAD) == 0 && info.si_pid &&
         info.si_code != CLD_TRAPPED;
         info.si_pid = 0) {
        int status;
        struct rusage used;
        GPid child = wait4(info.si_pid, &status, WNOHANG, &used);
        if (child == supervisor->program) {
            supervisor->manifest->cpu_microseconds =
                (guint64)((used.ru_utime.tv_sec + used.ru_stime.tv_sec) * G_USEC_PER_SEC +
                          used.ru_utime.tv_usec + used.ru_stime.tv_usec);
            watch->exited = TRUE;
            watch->status = status;
            watch->give_up_at = watch->now + orphan_grace;
        }
    }
}

static gboolean is_over(const TcSupervisor *supervisor, Watch *watch)
{
    if (!watch->exited)
        return FALSE;
    g_autoptr(GArray) orphans = program_processes(supervisor);
    gboolean recording = FALSE;
    for (guint i = 0; i < orphans->len; i++)
        recording |= tc_control_is_used_by(supervisor->control, g_array_index(orphans, GPid, i));
    if (recording) {
        supervisor->manifest->end = 1000 * (guint64)g_get_monotonic_time();
        if (!watch->announced_orphans && !watch->stopped && watch->now > watch->give_up_at) {
            watch->announced_orphans = TRUE;
            supervisor->collection->notify("the program goes on in the background; end it with "
                                           "Ctrl-C or 'threadcast control stop'");
        }
    }
    return !recording && (!orphans->len || watch->stopped || watch->now > watch->give_up_at);
}

static void obey_commands(const TcSupervisor *supervisor, Watch *watch)
{
    TcManifest *manifest = supervisor->manifest;
    guint seen = manifest->commands->len;
    if (watch->now >= watch->resume_at) {
        watch->resume_at = INFINITY;
        tc_control_issue(supervisor->control, CONTROL_RESUME, manifest);
    }
    gboolean timed = watch->now >= watch->stop_at;
    if (timed)
        tc_control_issue(supervisor->control, CONTROL_STOP, manifest);
    tc_control_serve(supervisor->control, manifest);
    for (; seen < manifest->commands->len; seen++) {
        watch->next_upkeep = watch->now;
        if (g_array_index(manifest->commands, TcControlCommand, seen).command == CONTROL_STOP &&
            !watch->stopped) {
            watch->stopped = timed ? TC_ENDING_TIMED : TC_ENDING_STOPPED;
            watch->stop_at = INFINITY;
            watch->kill_at = watch->now + stop_grace;
            if (!supervisor->collection->attach)
                end_program(supervisor, watch, SIGTERM);
        }
    }
    if (watch->now >= watch->kill_at)
        end_program(supervisor, watch, SIGKILL);
}

static void keep_up(const TcSupervisor *supervisor, Watch *watch)
{
    tc_control_read_back(supervisor->control, supervisor->manifest);
    if (supervisor->memory)
        tc_memory_probe_report(supervisor->memory, supervisor->manifest);
    if (supervisor->sampler)
        tc_sampler_report(supervisor->sampler, supervisor->manifest);
    tc_result_updater_save_manifest(supervisor->updater, NULL);
    tc_result_updater_start_round(supervisor->updater);
    g_autoptr(GArray) processes = tc_result_updater_saw_annotations(supervisor->updater)
                                      ? NULL
                                      : program_processes(supervisor);
    for (guint i = 0; processes && i < processes->len; i++)
        tc_result_updater_note_process(supervisor->updater, g_array_index(processes, GPid, i));
    watch->next_upkeep = watch->now + upkeep_interval;
}

void tc_supervise(TcSupervisor *supervisor)
{
    const TcCollection *collection = supervisor->collection;
    TcManifest *manifest = supervisor->manifest;
    Watch watch = {.next_upkeep = first_upkeep,
                   .resume_at = collection->resume_after > 0 ? collection->resume_after : INFINITY,
                   .stop_at = collection->duration > 0
                                  ? collection->resume_after + collection->duration
                                  : INFINITY,
                   .kill_at = INFINITY};
    GThread *exit_timer = collection->attach ? NULL : tc_exit_timer_start(supervisor->program);
    for (;;) {
        gboolean reached_group = FALSE;
        double until_timer = 1000 * (fmin(watch.resume_at, watch.stop_at) - watch.now);
        int number = tc_signals_wait(supervisor->signals,
                                     (int)CLAMP(until_timer, 1, POLL_MILLISECONDS), &reached_group);
        guint64 now = 1000 * (guint64)g_get_monotonic_time();
        watch.now = 1e-9 * (double)(now - manifest->start);
        if (!watch.exited)
            manifest->end = now;
        if (tc_result_updater_wait(supervisor->updater, 0))
            supervisor->interruption = 0;
        else if (tc_signal_interrupts(number))
            supervisor->interruption = number;
        if (collection->attach && number)
            watch.stopped = TC_ENDING_STOPPED;
        if (collection->attach && (watch.stopped || !tc_process_birth(collection->attach)))
            break;
        if (number)
            send_signal(supervisor, &watch, number, reached_group);
        if (number && watch.exited)
            watch.background_signal = number;
        reap(supervisor, &watch);
        if (watch.exited && exit_timer)
            manifest->end = tc_exit_timer_finish(g_steal_pointer(&exit_timer));
        if (is_over(supervisor, &watch))
            break;
        obey_commands(supervisor, &watch);
        if (watch.now >= watch.next_upkeep)
            keep_up(supervisor, &watch);
        if (supervisor->progress)
            tc_check_progress_tell(supervisor->progress, watch.now);
    }
    tc_signals_discard(supervisor->signals);
    int fatal = WIFSIGNALED(watch.status) ? WTERMSIG(watch.status) : watch.background_signal;
    manifest->ending = watch.stopped ? watch.stopped
                       : fatal       ? TC_ENDING_SIGNALLED
                                     : TC_ENDING_EXITED;
    manifest->status = watch.stopped ? 0 : fatal ? fatal : WEXITSTATUS(watch.status);
}
