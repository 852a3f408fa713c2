#include "lib/plan/choices.h"

#include "lib/plan/vectors.h"
#include "lib/result/contention.h"
#include "lib/result/sharing.h"
#include "lib/source/declarations.h"
#include "lib/survey/routines.h"

#include <math.h>

/* A patch outlives the machine that it was planned on, so it should suit a laptop's cores at least.
 */
enum { FEWEST_THREADS = 8 };

/* With this many equal tasks each, no thread waits for more than a fifth of its time. */
enum { ENOUGH_TASKS_PER_THREAD = 4 };

/* Of the order of one printf of a few real numbers, for when the samples do not tell. */
static const double output_seconds = 1e-6;

typedef struct {
    const TcMachine *machine;
    TcRuntime runtime;
    guint threads;
    double tasks; /* in an instance */
} Team;

/* In an instance. */
static double checked_tasks(const TcVerdict *verdict)
{
    return (double)MAX(verdict->tasks, 1) / (double)MAX(verdict->instances, 1);
}

static void add_updates(TcChanges *changes, const TcVariableVerdict *variable)
{
    if (variable->is_critical)
        changes->criticals += variable->updates;
    else
        tc_changes_add_atomics(changes, variable->updates,
                               variable->spread ? variable->spread : variable->bytes);
}

static double cost_of(const TcChanges *changes, Team team)
{
    TcCosts costs = tc_machine_costs(team.machine, team.runtime, team.threads);
    TcChangeSeconds seconds = tc_changes_seconds(changes, team.machine, &costs, team.tasks);
    return fmax(seconds.atomics + seconds.copies,
                seconds.busiest_line + changes->criticals * seconds.turn);
}

static gboolean prefers_atomics(const TcVariableVerdict *variable, Team team)
{
    TcChanges atomics = {0},
              copies = {.copied_bytes = (double)variable->bytes, .copy_updates = variable->updates};
    add_updates(&atomics, variable);
    return variable->class == TC_CLASS_REDUCTION && variable->atomics->len &&
           variable->updates > 0 && cost_of(&atomics, team) < cost_of(&copies, team);
}

static gboolean has_too_few(const TcVerdict *verdict, double tasks, guint threads)
{
    return verdict->nest_depth && tasks > 0 &&
           tasks < ENOUGH_TASKS_PER_THREAD * MAX(threads, FEWEST_THREADS);
}

/* The check's input is small. So it can weigh only an array that grows with the loop, and count
 * only a loop whose bounds are constants. */
void tc_choose_untimed(TcPlannedSite *site, const TcMachine *machine)
{
    const TcVerdict *verdict = site->verdict;
    Team team = {machine, TC_LIBGOMP, FEWEST_THREADS, checked_tasks(verdict)};
    TC_EACH (TcVariableVerdict, variable, verdict->variables)
        if (!variable->has_fixed_size && variable->bytes >= TC_LARGE_ON_STACK_BYTES &&
            prefers_atomics(variable, team))
            g_ptr_array_add(site->made_atomic, variable);
    site->collapses = has_too_few(verdict, (double)verdict->outer_count, team.threads);
}

static gboolean is_called_in_order(const TcVerdict *verdict, const char *function)
{
    TC_EACH (const TcMention, call, verdict->ordered_calls) {
        const char *found = function && call->name ? strstr(function, call->name) : NULL;
        if (found && (found == function || found[-1] == ':') &&
            strchr("(<_", found[strlen(call->name)]))
            return TRUE;
    }
    return FALSE;
}

/* All the time in the system's libraries but the mathematical one is taken to be the output's. */
static double ordered_share(const TcVerdict *verdict, const TcVariableVerdict *output,
                            const TcSite *site, TcSiteSamples *samples)
{
    TcSiteRoutines routines = tc_site_routines(samples, site);
    g_autoptr(GArray) times = routines.times;
    double least = output->updates * output_seconds * (double)site->tasks / site->seconds,
           share = 0;
    if (verdict->orders_most ||
        (routines.samples < TC_FEWEST_SITE_SAMPLES && verdict->ordered_calls->len))
        return 1;
    for (guint i = 0; routines.samples >= TC_FEWEST_SITE_SAMPLES && i < times->len; i++) {
        const TcCodeTime *time = &g_array_index(times, TcCodeTime, i);
        if (is_called_in_order(verdict, time->code->function))
            share += time->total;
        else if (tc_code_module_is_system(time->code->module) &&
                 !strstr(time->code->module->path, "/libm"))
            share += time->self;
    }
    return fmin(share > 0 ? share : least, 1);
}

/* An array that had about an element for each of the check's tasks is taken to grow with the loop.
 */
static guint64 in_timed_run(const TcVerdict *verdict, const TcVariableVerdict *variable,
                            guint64 bytes, Team team)
{
    double each = (double)bytes / checked_tasks(verdict);
    gboolean grows = !variable->has_fixed_size && each >= sizeof(float) &&
                     each <= sizeof(double) * fmax(variable->updates, 1) * 2;
    return grows ? (guint64)(each * team.tasks) : bytes;
}

/* The largest is the one that is named. */
static void blame(TcCause *cause, const TcVariableVerdict *variable, double size)
{
    if (size > cause->bytes)
        *cause = (TcCause){.bytes = size, .variable = variable->name};
}

/* An array may be far larger than it was in the check, and most updates may fall in a few places.
 */
static void correct_by_samples(TcVariableVerdict *variable, const TcSamples *samples,
                               gboolean may_grow)
{
    guint64 crowded = G_MAXUINT64;
    TC_EACH (const TcEdit, edit, variable->atomics) {
        TcSampledStores stores = tc_stores_at(samples, edit->file, edit->line);
        crowded = stores.spread ? MIN(crowded, stores.spread) : crowded;
        if (may_grow) {
            variable->bytes = MAX(variable->bytes, stores.reach);
            variable->spread = MAX(variable->spread, stores.reach);
        }
    }
    variable->spread = MIN(variable->spread ? variable->spread : variable->bytes, crowded);
}

static TcChanges choose(TcPlannedSite *planned, const TcSite *site, Team team,
                        const TcResult *timed, TcSiteSamples *samples, TcCause *causes)
{
    const TcVerdict *verdict = planned->verdict;
    TcChanges changes = {0};
    g_ptr_array_set_size(planned->made_atomic, 0);
    TC_EACH (TcVariableVerdict, variable, verdict->variables) {
        TcVariableVerdict grown = *variable;
        grown.bytes = in_timed_run(verdict, variable, variable->bytes, team);
        grown.spread = in_timed_run(verdict, variable, variable->spread, team);
        correct_by_samples(&grown, timed->samples,
                           !variable->has_fixed_size && variable->bytes > 2 * sizeof(double));
        gboolean is_made_atomic = prefers_atomics(&grown, team);
        if (is_made_atomic)
            g_ptr_array_add(planned->made_atomic, variable);
        if (is_made_atomic || variable->class == TC_CLASS_ATOMIC ||
            (variable->class == TC_CLASS_SAFE && causes[TC_CAUSE_ATOMICS].rate <= 0)) {
            add_updates(&changes, &grown);
            blame(&causes[variable->is_critical ? TC_CAUSE_CRITICAL : TC_CAUSE_ADDED_ATOMICS],
                  variable, variable->updates);
        } else if (variable->class == TC_CLASS_REDUCTION ||
                   (variable->copies_in && variable->class >= TC_CLASS_PRIVATE)) {
            changes.copy_updates += variable->updates;
            changes.copied_bytes += (double)grown.bytes;
            blame(&causes[TC_CAUSE_COPIES], variable, (double)grown.bytes);
        } else if (variable->class == TC_CLASS_ORDERED && variable->updates > 0) {
            causes[TC_CAUSE_STREAM] = causes[TC_CAUSE_FORTRAN_IO] = (TcCause){0};
            changes.ordered_share =
                fmax(changes.ordered_share, ordered_share(verdict, variable, site, samples));
        }
    }
    planned->collapses = has_too_few(verdict, team.tasks, team.threads);
    changes.scalar_excess = tc_choose_inner_vectors(planned, site, samples);
    changes.loses_vectors = tc_choose_vectors(planned, site->place);
    if (planned->collapses)
        changes.finer = verdict->inner_count ? (double)verdict->inner_count : team.threads;
    return changes;
}

TcContention *tc_choose_timed(TcPlannedSite *const *planned, const TcResult *timed,
                              const TcQuestion *question)
{
    const GPtrArray *sites = timed->recording->sites;
    g_autofree const TcVerdict **verdicts = g_new0(const TcVerdict *, sites->len + 1);
    for (guint i = 0; i < sites->len; i++)
        verdicts[i] = planned[i] ? planned[i]->verdict : NULL;
    TcContention *contention = tc_result_contention(timed, verdicts);
    g_autoptr(TcSiteSamples) samples = tc_site_samples_new(timed->samples, timed->recording);
    TC_EACH (const TcSite, site, sites)
        if (planned[site->index])
            planned[site->index]->hides_task |=
                tc_task_slows_loop(planned[site->index], site->place);
    TC_EACH (const TcSite, site, sites)
        if (planned[site->index] && site->instances && site->seconds > 0 &&
            tc_verdict_outcome(planned[site->index]->verdict) < TC_OUTCOME_NOT_CHECKED)
            contention[site->index].changes =
                choose(planned[site->index], site,
                       (Team){question->machine, question->runtime,
                              g_array_index(question->threads, guint, question->focus),
                              (double)site->tasks / (double)site->instances},
                       timed, samples, contention[site->index].causes);
    return contention;
}
