#include "lib/result/combine.h"

#include "lib/result/mpi_time.h"

#include <signal.h>

enum { MOST_PROBLEMS = 20 };

TcPart tc_part_describe(const TcResult *part, guint rank)
{
    return (TcPart){.rank = rank,
                    .host = g_intern_string(part->manifest->host),
                    .ending = part->manifest->ending,
                    .status = part->manifest->status,
                    .running = part->running,
                    .seconds = part->seconds,
                    .site_seconds = tc_recording_seconds(part->recording),
                    .cpu_seconds = part->samples->seconds,
                    .mpi_seconds = tc_mpi_time(part).seconds};
}

/* One rank's failure makes the launcher end the rest, so the gravest ending is the cause. */
static int gravity(const TcResult *part)
{
    enum { WELL, STOPPED, RUNNING, UNSEEN, TERMINATED, KILLED, FAILED, CRASHED, NOT_STARTED };
    const TcManifest *manifest = part->manifest;
    switch (manifest->ending) {
    case TC_ENDING_NOT_STARTED:
        return NOT_STARTED;
    case TC_ENDING_SIGNALLED:
        return manifest->status == SIGTERM   ? TERMINATED
               : manifest->status == SIGKILL ? KILLED
                                             : CRASHED;
    case TC_ENDING_EXITED:
        return manifest->status ? FAILED : WELL;
    case TC_ENDING_UNKNOWN:
        return part->running ? RUNNING : UNSEEN;
    default:
        return STOPPED;
    }
}

static void take_text(char **into, char **from)
{
    if (!*into)
        *into = g_steal_pointer(from);
}

static void add_manifest(TcManifest *all, TcManifest *one)
{
    all->lost_threads += one->lost_threads;
    all->lost_errno = all->lost_errno ? all->lost_errno : one->lost_errno;
    all->lost_samples += one->lost_samples;
    all->sample_rate = MAX(all->sample_rate, one->sample_rate);
    all->disk_full |= one->disk_full;
    all->no_source |= one->no_source;
    all->by_perf |= one->by_perf;
    all->by_ptrace |= one->by_ptrace;
    all->kernel_unseen |= one->kernel_unseen;
    all->ranks = MAX(all->ranks, one->ranks);
    all->node_ranks = MAX(all->node_ranks, one->node_ranks);
    all->memory = MAX(all->memory, one->memory); /* in the cache only if every rank was */
    take_text(&all->refusal, &one->refusal);
    take_text(&all->refusal_remedy, &one->refusal_remedy);
    if (one->spool && !all->spool) {
        g_clear_pointer(&all->host, g_free);
        take_text(&all->host, &one->host);
        take_text(&all->spool, &one->spool);
    }
}

static void add_run(TcResult *launch, TcResult *part)
{
    if (part->has_manifest && (!launch->has_manifest || gravity(part) > gravity(launch))) {
        TcManifest *milder = launch->manifest;
        launch->manifest = part->manifest;
        part->manifest = milder;
        launch->has_manifest = TRUE;
        launch->running = part->running;
    }
    add_manifest(launch->manifest, part->manifest);
    if (!launch->machine)
        launch->machine = g_steal_pointer(&part->machine);
    while (part->problems->len && launch->problems->len < MOST_PROBLEMS)
        g_ptr_array_add(launch->problems, g_ptr_array_steal_index(part->problems, 0));
    launch->seconds += part->seconds;
    launch->paused_seconds = MAX(launch->paused_seconds, part->paused_seconds);
}

/* Numbers a process and a thread by the order in which they began, which the ranks have in common.
 */
static TcCallRoot common_thread(const GArray *roots, TcCallRoot root)
{
    TcCallRoot common = {.process = 1, .thread = 1, .name = root.name};
    for (guint i = 0; i < roots->len; i++) {
        const TcCallRoot *other = &g_array_index(roots, TcCallRoot, i);
        common.process +=
            other->thread && other->thread == other->process && other->process < root.process;
        common.thread += other->process == root.process && other->thread < root.thread;
    }
    return common;
}

static void add_samples(TcResult *launch, const TcResult *part, const GPtrArray *contexts)
{
    const GArray *roots = part->samples->roots;
    g_autofree guint *nodes = g_new0(guint, roots->len + 1);
    for (guint i = 0; i < roots->len; i++) {
        TcCallRoot root = g_array_index(roots, TcCallRoot, i), common = {0};
        const TcContext *context =
            root.beacon ? tc_recording_context_of(part->recording, root.beacon, root.context)
                        : NULL;
        if (context)
            common = (TcCallRoot){.beacon = TC_COMBINED_BEACON,
                                  .context = ((TcContext *)contexts->pdata[context->index])->index};
        else if (root.thread)
            common = common_thread(roots, root);
        common.name = g_strdup(common.name);
        nodes[i] = tc_samples_root(launch->samples, common);
    }
    tc_samples_absorb(launch->samples, part->samples, nodes);
}

void tc_combine(TcResult *launch, TcResult *part, guint rank)
{
    TcPart described = tc_part_describe(part, rank);
    g_array_append_val(launch->parts, described);
    g_autoptr(GPtrArray) contexts = tc_recording_absorb(launch->recording, part->recording, rank);
    add_samples(launch, part, contexts);
    add_run(launch, part);
}
