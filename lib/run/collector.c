#include "lib/run/collector.h"

#include "lib/result/parts.h"
#include "lib/result/result.h"
#include "lib/result/spool.h"
#include "lib/run/launch.h"
#include "lib/run/supervisor.h"
#include "lib/store/project.h"

#include <signal.h>
#include <string.h>

enum { LOADER_FAILURE_STATUS = 127 };

/* A signal that ends the program also ends the analysis that it came upon, unless that is done
 * within this many seconds. */
static const double analysis_grace = 2;

static GStrv environment_for(const TcCollection *collection, const char *traces)
{
    GStrv environment =
        g_environ_setenv(g_get_environ(), CONTROL_RECORDER_VARIABLE, collection->recorder, TRUE);
    environment = g_environ_setenv(environment, "INTEL_LIBITTNOTIFY64", collection->recorder, TRUE);
    environment = g_environ_setenv(environment, "INTEL_ITTNOTIFY_GROUPS", "all", TRUE);
    g_autofree char *threads = g_strdup_printf("%u", collection->threads);
    if (collection->threads)
        environment = g_environ_setenv(environment, "OMP_NUM_THREADS", threads, TRUE);
    if (collection->schedule)
        environment = g_environ_setenv(environment, "OMP_SCHEDULE", collection->schedule, TRUE);
    if (collection->checking)
        environment = tc_check_environment(collection->checking, environment);
    return g_environ_setenv(environment, CONTROL_DIRECTORY_VARIABLE, traces, TRUE);
}

static gboolean is_sampled(const TcSupervisor *supervisor)
{
    return tc_control_page(supervisor->control)->detail != CONTROL_SITES_ONLY &&
           !supervisor->collection->no_sampling;
}

static void observe(TcSupervisor *supervisor, const char *traces)
{
    const TcCollection *collection = supervisor->collection;
    struct control_page *page = tc_control_page(supervisor->control);
    if (page->detail == CONTROL_ALL_TASKS)
        supervisor->memory = tc_memory_probe_start(
            page, collection->machine, collection->probe_memory, supervisor->manifest->node_ranks);
    if (is_sampled(supervisor))
        supervisor->sampler = tc_sampler_start(collection->sampling, supervisor->program,
                                               !collection->attach, traces, page);
    if (collection->attach && collection->progress)
        collection->progress("sampling; Ctrl-C ends that and leaves the process running");
    tc_supervise(supervisor);
    if (collection->progress)
        collection->progress("reading symbols and sources");
    if (supervisor->sampler)
        tc_sampler_stop(supervisor->sampler, supervisor->manifest);
    if (supervisor->memory) {
        tc_memory_probe_report(supervisor->memory, supervisor->manifest);
        tc_memory_probe_stop(supervisor->memory);
    }
}

/* A program that cannot start is tried by itself, which shows why. */
static GStrv command_for(const TcCollection *collection, const char *result)
{
    return collection->checking && tc_launch_can_start(collection->arguments[0])
               ? tc_check_command(collection->checking, result, collection->arguments)
               : g_strdupv(collection->arguments);
}

static void run(TcSupervisor *supervisor, const char *result, const char *traces)
{
    const TcCollection *collection = supervisor->collection;
    TcManifest *manifest = supervisor->manifest;
    g_auto(GStrv) environment = environment_for(collection, traces),
                  command = command_for(collection, result);
    if (collection->start_paused || collection->resume_after > 0)
        tc_control_issue(supervisor->control, CONTROL_START_PAUSED, manifest);
    struct control_page *page = tc_control_page(supervisor->control);
    page->detail = collection->sampling.rate ? CONTROL_NO_SITES
                   : collection->checking    ? CONTROL_DEPENDENCES
                   : collection->threads     ? CONTROL_SITES_ONLY
                                             : CONTROL_ALL_TASKS;
    manifest->attached = (guint)collection->attach;
    manifest->sample_rate = collection->sampling.rate;
    tc_supervisor_adopt_orphans();
    if (is_sampled(supervisor))
        tc_sampler_prepare(collection->sampling);
    manifest->start = 1000 * (guint64)g_get_monotonic_time();
    supervisor->program = collection->attach
                              ? collection->attach
                              : tc_launch(command, environment, supervisor->signals, manifest);
    manifest->end = manifest->start;
    if (manifest->commands->len)
        manifest->start = g_array_index(manifest->commands, TcControlCommand, 0).time;
    if (supervisor->program)
        observe(supervisor, traces);
}

/* Stores all that a report needs, so that the analysis after it may be cut short. */
static void secure(TcSupervisor *supervisor)
{
    TcManifest *manifest = supervisor->manifest;
    tc_control_read_back(supervisor->control, manifest);
    tc_result_updater_secure_traces(supervisor->updater);
    g_autofree char *spool = g_steal_pointer(&manifest->live_spool);
    if (spool && !manifest->spool)
        tc_spool_remove(spool);
    /* Why a run has no trace is not known until its command has been examined. */
    if (manifest->traces || manifest->spool)
        tc_result_updater_save_ending(supervisor->updater);
}

static void analyse(TcSupervisor *supervisor)
{
    const TcCollection *collection = supervisor->collection;
    TcManifest *manifest = supervisor->manifest;
    if (collection->secured)
        collection->secured();
    tc_signals_release(supervisor->signals);
    if (supervisor->interruption && !tc_result_updater_wait(supervisor->updater, analysis_grace))
        raise(supervisor->interruption);
    tc_result_updater_finish(supervisor->updater);
    if (!manifest->traces && !manifest->spool && manifest->ending == TC_ENDING_EXITED &&
        manifest->status == LOADER_FAILURE_STATUS)
        tc_launch_check_libraries(collection->arguments, manifest);
    if (manifest->ending != TC_ENDING_NOT_STARTED && !collection->sampling.rate)
        tc_result_updater_examine_command(supervisor->updater, collection->arguments);
    tc_result_updater_save_ending(supervisor->updater);
}

static gboolean collect_into(const char *result, const char *traces, const TcCollection *collection,
                             TcManifest *manifest, GError **error)
{
    g_autoptr(TcSignals) signals = tc_signals_new(error);
    g_autoptr(TcControl) control = signals ? tc_control_new(result, traces, error) : NULL;
    if (!control)
        return FALSE;
    g_autofree char *machine = g_build_filename(result, TC_RESULT_MACHINE_FILE, NULL);
    g_autoptr(TcResultUpdater) updater =
        tc_result_updater_new(result, traces, manifest, collection->search_dirs);
    g_autoptr(TcCheckProgress) progress =
        collection->tells_progress ? tc_check_progress_new(collection, result, manifest) : NULL;
    manifest->start = manifest->end = 1000 * (guint64)g_get_monotonic_time();
    manifest->live_spool = strcmp(traces, result) != 0 ? g_strdup(traces) : NULL;
    if (!tc_result_updater_save_manifest(updater, error))
        return FALSE;
    manifest->has_machine =
        collection->machine && tc_machine_save(collection->machine, machine, NULL);
    manifest->disk_full = collection->machine && !manifest->has_machine;
    TcSupervisor supervisor = {.collection = collection,
                               .manifest = manifest,
                               .signals = signals,
                               .control = control,
                               .updater = updater,
                               .progress = progress};
    run(&supervisor, result, traces);
    secure(&supervisor);
    analyse(&supervisor);
    return TRUE;
}

static void note_rank(TcManifest *manifest, const TcRank *rank)
{
    g_auto(TcTopology) topology = {0};
    tc_topology_read(&topology, NULL);
    manifest->rank = rank->number;
    manifest->ranks = rank->count;
    manifest->node_ranks = rank->on_node;
    manifest->node_cores = topology.cores;
}

char *tc_collect(const TcCollection *collection, TcManifest **manifest, GError **error)
{
    g_autofree char *result =
        collection->rank
            ? tc_part_new(collection->project, collection->kind, collection->rank, error)
            : tc_project_new_result(collection->project, collection->kind, error);
    if (!result)
        return NULL;
    g_autoptr(TcManifest) own = tc_manifest_new();
    tc_manifest_claim(own);
    own->no_source = collection->no_source;
    if (collection->rank)
        note_rank(own, collection->rank);
    own->compile_flags =
        g_strdup(collection->checking ? collection->checking->compile_flags : NULL);
    own->threads = collection->threads;
    own->schedule = g_strdup(collection->schedule);
    for (char **argument = collection->arguments; *argument; argument++)
        g_ptr_array_add(own->arguments, g_strdup(*argument));

    g_autoptr(TcSpool) spool = tc_spool_new(result, collection->spool_parent, error);
    if (!spool || !collect_into(result, spool->path, collection, own, error)) {
        if (spool)
            tc_spool_remove(spool->path);
        tc_spool_remove(result);
        if (collection->rank)
            tc_part_leave(result, collection->rank);
        return NULL;
    }
    *manifest = g_steal_pointer(&own);
    return g_steal_pointer(&result);
}
