#include "lib/machine/profile.h"

#include "lib/error.h"
#include "lib/result/document.h"

#include <math.h>
#include <string.h>

static const char *const runtime_names[] = {"libgomp", "libomp"};

static const TcField machine_fields[] = {
    TC_FIELD(TcMachine, name, TEXT), TC_FIELD(TcMachine, measured, BOOLEAN), {0}};

static const TcField team_fields[] = {
    TC_FIELD(TcCosts, threads, UINT),        TC_FIELD(TcCosts, region, DOUBLE),
    TC_FIELD(TcCosts, wake, DOUBLE),         TC_FIELD(TcCosts, start, DOUBLE),
    TC_FIELD(TcCosts, spin, DOUBLE),         TC_FIELD(TcCosts, chunk, DOUBLE),
    TC_FIELD(TcCosts, shared_chunk, DOUBLE), TC_FIELD(TcCosts, task, DOUBLE),
    TC_FIELD(TcCosts, shared_task, DOUBLE),  TC_FIELD(TcCosts, lock, DOUBLE),
    TC_FIELD(TcCosts, handover, DOUBLE),     {0}};

static double *cost_in(const TcCosts *costs, const TcField *field)
{
    return (double *)((char *)costs + field->offset);
}

const char *tc_runtime_name(TcRuntime runtime)
{
    return runtime_names[runtime];
}

gboolean tc_runtime_parse(const char *name, TcRuntime *runtime)
{
    for (*runtime = 0; *runtime < TC_RUNTIMES; ++*runtime)
        if (g_ascii_strcasecmp(name, runtime_names[*runtime]) == 0)
            return TRUE;
    return FALSE;
}

TcMachine *tc_machine_new(void)
{
    TcMachine *machine = g_new0(TcMachine, 1);
    for (int i = 0; i < TC_RUNTIMES; i++)
        machine->teams[i] = g_array_new(FALSE, FALSE, sizeof(TcCosts));
    return machine;
}

TcMachine *tc_machine_built_in(void)
{
    /* Rounded from measurements on an AMD EPYC virtual machine. */
    static const TcCosts teams[TC_RUNTIMES][2] = {
        {{1, 0.6e-6, 0, 0, 0, 3.5e-9, 0, 60e-9, 0, 10e-9, 0},
         {2, 1.4e-6, 30e-6, 100e-6, 5e-3, 3.5e-9, 10e-9, 60e-9, 200e-9, 10e-9, 50e-9}},
        {{1, 0.2e-6, 0, 0, 0, 10e-9, 0, 80e-9, 0, 20e-9, 0},
         {2, 1e-6, 30e-6, 200e-6, 0.2, 10e-9, 100e-9, 80e-9, 200e-9, 20e-9, 100e-9}},
    };
    TcMachine *machine = tc_machine_new();
    machine->name = g_strdup("built-in");
    for (int i = 0; i < TC_RUNTIMES; i++)
        g_array_append_vals(machine->teams[i], teams[i], G_N_ELEMENTS(teams[i]));
    return machine;
}

void tc_machine_free(TcMachine *machine)
{
    tc_fields_clear(machine_fields, machine);
    for (int i = 0; i < TC_RUNTIMES; i++)
        g_array_unref(machine->teams[i]);
    g_free(machine);
}

gboolean tc_machine_save(const TcMachine *machine, const char *path, GError **error)
{
    g_autoptr(xmlDoc) document = tc_document_new("machine", machine_fields, machine);
    for (int i = 0; i < TC_RUNTIMES; i++)
        for (guint k = 0; k < machine->teams[i]->len; k++)
            tc_document_add(xmlDocGetRootElement(document), runtime_names[i], team_fields,
                            &g_array_index(machine->teams[i], TcCosts, k));
    return tc_document_save(document, path, error);
}

static gboolean read_teams(const xmlNode *root, const char *runtime, GArray *teams)
{
    TC_DOCUMENT_EACH (node, root, runtime) {
        TcCosts costs = {0};
        tc_document_read(node, team_fields, &costs);
        if (teams->len ? costs.threads <= g_array_index(teams, TcCosts, teams->len - 1).threads
                       : costs.threads != 1)
            return FALSE;
        for (const TcField *field = team_fields + 1; field->name; field++)
            if (!isfinite(*cost_in(&costs, field)) || *cost_in(&costs, field) < 0)
                return FALSE;
        g_array_append_val(teams, costs);
    }
    return teams->len >= 2;
}

TcMachine *tc_machine_load(const char *path, gboolean sealed, GError **error)
{
    g_autoptr(xmlDoc) document = tc_document_load(path, "machine", sealed, error);
    if (!document)
        return NULL;
    g_autoptr(TcMachine) machine = tc_machine_new();
    const xmlNode *root = xmlDocGetRootElement(document);
    tc_document_read(root, machine_fields, machine);
    for (int i = 0; i < TC_RUNTIMES; i++) {
        if (!read_teams(root, runtime_names[i], machine->teams[i])) {
            g_set_error(
                error, TC_ERROR, TC_ERROR_DAMAGED,
                "%s needs <%s> elements for 1 thread and then for more, with no negative cost",
                path, runtime_names[i]);
            return NULL;
        }
    }
    return g_steal_pointer(&machine);
}

/* Published costs of libgomp's parallel loop are 0.4, 1.4 and 4.9 microseconds on 1, 4 and 16
 * threads: 0.3 a thread, as one counter serves its barrier. libomp's barrier is a tree. */
static const double region_seconds_per_thread = 0.3e-6;

static TcCosts extrapolate(TcCosts costs, TcRuntime runtime, guint threads)
{
    double workers = (double)(threads - 1) / (costs.threads - 1);
    if (runtime == TC_LIBGOMP)
        costs.region += (threads - costs.threads) *
                        fmin(region_seconds_per_thread, costs.region / costs.threads);
    else
        costs.region *= log2(threads) / log2(costs.threads);
    costs.wake *= log2(threads) / log2(costs.threads);
    costs.start *= workers;
    return costs;
}

TcCosts tc_machine_costs(const TcMachine *machine, TcRuntime runtime, guint threads)
{
    const TcCosts *teams = (const TcCosts *)machine->teams[runtime]->data;
    guint above = 0, count = machine->teams[runtime]->len;
    while (above < count && teams[above].threads < threads)
        above++;
    TcCosts costs = above == count ? extrapolate(teams[count - 1], runtime, threads) : teams[above];
    if (above > 0 && above < count) {
        const TcCosts *below = &teams[above - 1];
        double short_by = (double)(costs.threads - threads) / (costs.threads - below->threads);
        for (const TcField *field = team_fields + 1; field->name; field++)
            *cost_in(&costs, field) +=
                short_by * (*cost_in(below, field) - *cost_in(&costs, field));
    }
    costs.threads = threads;
    return costs;
}

double tc_machine_cost_doubt(const TcMachine *machine, TcRuntime runtime, guint threads)
{
    (void)machine, (void)runtime, (void)threads;
    return 2;
}

TcCosts tc_costs_scaled(TcCosts costs, double factor)
{
    double spin = costs.spin;
    for (const TcField *field = team_fields + 1; field->name; field++)
        *cost_in(&costs, field) *= factor;
    costs.spin = spin;
    return costs;
}
