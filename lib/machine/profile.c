#include "lib/machine/profile.h"

#include "lib/base/error.h"
#include "lib/base/quantile.h"
#include "lib/base/xml_document.h"

#include <math.h>
#include <string.h>

/* For the built-in profile, and for a stored one that lacks it. */
#define ATOMIC_SECONDS 8e-9
#define CONTENTION_OF_TWO                                                                          \
    .transfer = 2e-9, .ordered = 400e-9, .mapping = 80e-6, .shared_update = 4, .shared_store = 1,  \
    .shared_sweep = 20, .allocation = 0.5, .fault = 0.2

static const char *const runtime_names[] = {"libgomp", "libomp"};

#define TOPOLOGY_FIELD(member, kind)                                                               \
    {                                                                                              \
#member, TC_FIELD_##kind, offsetof(TcMachine, topology.member)                             \
    }

static const TcField machine_fields[] = {
    TC_FIELD(TcMachine, name, TEXT),
    TC_FIELD(TcMachine, date, TEXT),
    TC_FIELD(TcMachine, caveat, TEXT),
    TOPOLOGY_FIELD(processor, TEXT),
    TOPOLOGY_FIELD(cores, UINT),
    TOPOLOGY_FIELD(hardware_threads, UINT),
    TOPOLOGY_FIELD(memory_nodes, UINT),
    TOPOLOGY_FIELD(allowed_cores, UINT),
    TOPOLOGY_FIELD(allowed, TEXT),
    TOPOLOGY_FIELD(cache_bytes, UINT64),
    TOPOLOGY_FIELD(near_cache_bytes, UINT64),
    TOPOLOGY_FIELD(own_cache_bytes, UINT64),
    TOPOLOGY_FIELD(is_virtual, BOOLEAN),
    {"libgomp_measured", TC_FIELD_BOOLEAN, offsetof(TcMachine, runtime_measured[TC_LIBGOMP])},
    {"libomp_measured", TC_FIELD_BOOLEAN, offsetof(TcMachine, runtime_measured[TC_LIBOMP])},
    TC_FIELD(TcMachine, bandwidth_measured, BOOLEAN),
    TC_FIELD(TcMachine, short_of_memory, BOOLEAN),
    TC_FIELD(TcMachine, round_trip, DOUBLE),
    {0},
};

static const TcField bandwidth_fields[] = {
    TC_FIELD(TcBandwidth, threads, UINT), TC_FIELD(TcBandwidth, bytes_per_second, DOUBLE), {0}};

static const TcField team_fields[] = {TC_FIELD(TcCosts, threads, UINT),
                                      TC_FIELD(TcCosts, region, DOUBLE),
                                      TC_FIELD(TcCosts, wake, DOUBLE),
                                      TC_FIELD(TcCosts, start, DOUBLE),
                                      TC_FIELD(TcCosts, spin, DOUBLE),
                                      TC_FIELD(TcCosts, chunk, DOUBLE),
                                      TC_FIELD(TcCosts, shared_chunk, DOUBLE),
                                      TC_FIELD(TcCosts, task, DOUBLE),
                                      TC_FIELD(TcCosts, shared_task, DOUBLE),
                                      TC_FIELD(TcCosts, lock, DOUBLE),
                                      TC_FIELD(TcCosts, handover, DOUBLE),
                                      TC_FIELD(TcCosts, doubt, DOUBLE),
                                      TC_FIELD(TcCosts, own_chunk, DOUBLE),
                                      TC_FIELD(TcCosts, atomic, DOUBLE),
                                      TC_FIELD(TcCosts, transfer, DOUBLE),
                                      TC_FIELD(TcCosts, ordered, DOUBLE),
                                      TC_FIELD(TcCosts, mapping, DOUBLE),
                                      TC_FIELD(TcCosts, shared_update, DOUBLE),
                                      TC_FIELD(TcCosts, shared_store, DOUBLE),
                                      TC_FIELD(TcCosts, shared_sweep, DOUBLE),
                                      TC_FIELD(TcCosts, allocation, DOUBLE),
                                      TC_FIELD(TcCosts, fault, DOUBLE),
                                      {0}};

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
    machine->bandwidth = g_array_new(FALSE, FALSE, sizeof(TcBandwidth));
    for (int i = 0; i < TC_RUNTIMES; i++)
        machine->teams[i] = g_array_new(FALSE, FALSE, sizeof(TcCosts));
    return machine;
}

/* Rounded from calibrations of an AMD EPYC virtual machine whose cores shared no cache, and trusted
 * to a factor of two. */
static const TcCosts built_in_teams[TC_RUNTIMES][2] = {
    {{1, 0.5e-6, 0, 0, 0, 3e-9, 0, 50e-9, 0, 5e-9, 0, 2, 0, .atomic = ATOMIC_SECONDS},
     {2, 1.4e-6, 60e-6, 40e-6, 9e-3, 3e-9, 10e-9, 50e-9, 300e-9, 5e-9, 120e-9, 2, 0, ATOMIC_SECONDS,
      CONTENTION_OF_TWO}},
    {{1, 0.3e-6, 0, 0, 0, 5e-9, 0, 50e-9, 0, 20e-9, 0, 2, 5e-9, .atomic = ATOMIC_SECONDS},
     {2, 1.4e-6, 60e-6, 40e-6, 0.2, 5e-9, 100e-9, 50e-9, 200e-9, 20e-9, 120e-9, 2, 105e-9,
      ATOMIC_SECONDS, CONTENTION_OF_TWO}},
};

TcMachine *tc_machine_built_in(void)
{
    /* A server whose memory is saturated by about five cores. */
    static const TcBandwidth bandwidth[] = {{1, 12e9}, {16, 60e9}};
    TcMachine *machine = tc_machine_new();
    machine->name = g_strdup("built-in");
    g_array_append_vals(machine->bandwidth, bandwidth, G_N_ELEMENTS(bandwidth));
    for (int i = 0; i < TC_RUNTIMES; i++)
        g_array_append_vals(machine->teams[i], built_in_teams[i], G_N_ELEMENTS(built_in_teams[i]));
    return machine;
}

void tc_machine_free(TcMachine *machine)
{
    tc_fields_clear(machine_fields, machine);
    g_array_unref(machine->bandwidth);
    for (int i = 0; i < TC_RUNTIMES; i++)
        g_array_unref(machine->teams[i]);
    g_free(machine);
}

static xmlDoc *document_of(const TcMachine *machine)
{
    xmlDoc *document = tc_document_new("machine", machine_fields, machine);
    for (int i = 0; i < TC_RUNTIMES; i++)
        for (guint k = 0; k < machine->teams[i]->len; k++)
            tc_document_add(xmlDocGetRootElement(document), runtime_names[i], team_fields,
                            &g_array_index(machine->teams[i], TcCosts, k));
    for (guint i = 0; i < machine->bandwidth->len; i++)
        tc_document_add(xmlDocGetRootElement(document), "bandwidth", bandwidth_fields,
                        &g_array_index(machine->bandwidth, TcBandwidth, i));
    return document;
}

gboolean tc_machine_save(const TcMachine *machine, const char *path, GError **error)
{
    g_autoptr(xmlDoc) document = document_of(machine);
    return tc_document_save(document, path, error);
}

gboolean tc_machine_export(const TcMachine *machine, const char *path, GError **error)
{
    g_autoptr(xmlDoc) document = document_of(machine);
    return tc_document_export(document, path, error);
}

static gboolean read_teams(const xmlNode *root, const char *runtime, GArray *teams)
{
    TC_DOCUMENT_EACH (node, root, runtime) {
        TcCosts costs = teams->len ? (TcCosts){CONTENTION_OF_TWO} : (TcCosts){0};
        costs.own_chunk = NAN;
        tc_document_read(node, team_fields, &costs);
        if (isnan(costs.own_chunk)) /* it is optional */
            costs.own_chunk = costs.chunk + costs.shared_chunk;
        costs.spin = MAX(costs.spin, 0); /* stored profiles have it a little below */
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

static gboolean read_bandwidth(const xmlNode *root, GArray *curve)
{
    TC_DOCUMENT_EACH (node, root, "bandwidth") {
        TcBandwidth point = {0};
        tc_document_read(node, bandwidth_fields, &point);
        guint least =
            curve->len ? g_array_index(curve, TcBandwidth, curve->len - 1).threads + 1 : 1;
        if (point.threads < least || point.threads > (curve->len ? G_MAXUINT16 : 1) ||
            !isfinite(point.bytes_per_second) || point.bytes_per_second <= 0)
            return FALSE;
        g_array_append_val(curve, point);
    }
    return curve->len >= 2;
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
    if (!machine->name || !read_bandwidth(root, machine->bandwidth)) {
        g_set_error(error, TC_ERROR, TC_ERROR_DAMAGED,
                    "%s needs a name, and <bandwidth> elements for 1 thread and then for more",
                    path);
        return NULL;
    }
    return g_steal_pointer(&machine);
}

/* Published costs of libgomp's parallel loop are 0.4, 1.4 and 4.9 microseconds on 1, 4 and 16
 * threads: 0.3 a thread, as one counter serves its barrier. libomp's barrier is a tree. */
static const double region_seconds_per_thread = 0.3e-6;

/* Linear and logarithmic growth part by about this much for each doubling of the team. */
static const double doubt_per_doubling = 1.3;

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
    /* Mappings are changed under one lock, and each change interrupts every other thread. Faults
     * share only a few counters. */
    costs.mapping *= workers;
    costs.fault *= log2(threads) / log2(costs.threads);
    costs.doubt *= pow(doubt_per_doubling, log2((double)threads / costs.threads));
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
    costs.atomic = costs.atomic > 0 ? costs.atomic : ATOMIC_SECONDS;
    costs.doubt = fmax(costs.doubt, 1);
    return costs;
}

TcCosts tc_costs_scaled(TcCosts costs, double factor)
{
    TcCosts unscaled = costs;
    for (const TcField *field = team_fields + 1; field->name; field++)
        *cost_in(&costs, field) *= factor;
    costs.spin = unscaled.spin;
    costs.doubt = unscaled.doubt;
    return costs;
}

/* A hypervisor may move the cores apart for minutes, where calibration found them side by side. */
TcCosts tc_machine_worst_costs(const TcMachine *machine, TcRuntime runtime, guint threads)
{
    TcCosts costs = tc_machine_costs(machine, runtime, threads);
    costs = tc_costs_scaled(costs, costs.doubt);
    if (!machine->topology.is_virtual || threads < 2)
        return costs;
    TcCosts apart = extrapolate(built_in_teams[runtime][1], runtime, threads);
    costs.region = fmax(costs.region, apart.region);
    costs.wake = fmax(costs.wake, apart.wake);
    costs.handover = fmax(costs.handover, apart.handover);
    costs.ordered = fmax(costs.ordered, apart.ordered);
    costs.shared_sweep = fmax(costs.shared_sweep, apart.shared_sweep);
    costs.transfer =
        fmax(costs.transfer, apart.transfer * apart.doubt); /* few loops stream so well */
    return costs;
}

/* A real loop passes more or fewer cache lines between threads than the probe's three or so. */
static const double least_doubt = 4.0 / 3;

/* Whatever shares a machine only ever adds time, so the least of each cost is kept, with the others
 * in its doubt. The very slowest launch may be an accident. */
TcCosts tc_costs_of_launches(const GArray *launches)
{
    TcCosts least = g_array_index(launches, TcCosts, 0);
    g_autoptr(GArray) spins = g_array_new(FALSE, FALSE, sizeof(double));
    double slowest = 0, next_slowest = 0;
    for (guint i = 0; i < launches->len; i++) {
        const TcCosts *costs = &g_array_index(launches, TcCosts, i);
        for (const TcField *field = team_fields + 1; field->name; field++)
            *cost_in(&least, field) = fmin(*cost_in(&least, field), *cost_in(costs, field));
        g_array_append_val(spins, costs->spin);
        next_slowest = fmax(next_slowest, fmin(slowest, costs->region));
        slowest = fmax(slowest, costs->region);
    }
    /* A worker that is kept off its processor seems not to spin at all. */
    least.spin = tc_quantile(spins, 0.5);
    least.doubt =
        fmax(fmax(least.doubt, least_doubt), least.region > 0 ? next_slowest / least.region : 1);
    return least;
}

TcCosts tc_costs_parse(const char *line)
{
    char *rest;
    TcCosts costs = {.threads = (guint)g_ascii_strtoull(line, &rest, 10)};
    for (const TcField *field = team_fields + 1; field->name; field++) {
        /* Each is a difference or a ratio of clock readings, which can come out at anything. */
        double cost = g_ascii_strtod(rest, &rest);
        *cost_in(&costs, field) = isfinite(cost) && cost > 0 ? cost : 0;
    }
    return costs;
}
