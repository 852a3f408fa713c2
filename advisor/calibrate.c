#include "advisor/collecting.h"
#include "advisor/installation.h"
#include "advisor/options.h"
#include "advisor/output.h"
#include "lib/base/words.h"
#include "lib/machine/cache.h"
#include "lib/report/table.h"

static char *output;

static const GOptionEntry options[] = {
    TC_TEXT_OPTION("output", &output, "FILE",
                   "also write the profile there, for --machine on another computer"),
    {0}};

static void add_costs(TcTable *table, const char *runtime, const TcCosts *costs)
{
    const double shown[] = {costs->region, costs->region + costs->wake,
                            costs->chunk + costs->shared_chunk, costs->task + costs->shared_task,
                            costs->lock + costs->handover};
    tc_table_cell(table, TC_PLAIN, "%s", runtime);
    tc_table_cell(table, TC_PLAIN, "%u", costs->threads);
    for (gsize i = 0; i < G_N_ELEMENTS(shown); i++) {
        g_autofree char *seconds = tc_words_seconds(shown[i]);
        tc_table_cell(table, TC_PLAIN, "%s", seconds);
    }
}

static void describe(TcPage *page, const TcMachine *machine)
{
    static const char *const headings[] = {"threads", "region", "after a gap",
                                           "chunk",   "task",   "lock"};
    const TcTopology *topology = &machine->topology;
    g_autofree char *nodes = tc_words_count(topology->memory_nodes, "memory node");
    tc_page_write(page, TC_STRONG, "%s", topology->processor);
    tc_page_write(page, TC_PLAIN,
                  ": %u of %u cores allowed, %u hardware threads, %s, %.0f MB of last-level cache.",
                  topology->allowed_cores, topology->cores, topology->hardware_threads, nodes,
                  (double)topology->cache_bytes / (1 << 20));
    tc_page_skip(page);
    g_autoptr(TcTable) table = tc_table_new();
    tc_table_column(table, TC_LEFT, "runtime");
    for (gsize i = 0; i < G_N_ELEMENTS(headings); i++)
        tc_table_column(table, TC_RIGHT, "%s", headings[i]);
    for (TcRuntime runtime = 0; runtime < TC_RUNTIMES; runtime++)
        for (guint i = 0; machine->runtime_measured[runtime] && i < machine->teams[runtime]->len;
             i++)
            add_costs(table, tc_runtime_name(runtime),
                      &g_array_index(machine->teams[runtime], TcCosts, i));
    tc_table_write(table, page, 0);
    tc_page_skip(page);
    tc_page_write(page, TC_PLAIN, "Memory bandwidth%s",
                  machine->bandwidth_measured ? ""
                  : machine->short_of_memory
                      ? " could not be measured in the memory that is allowed"
                      : " could not be measured");
    for (guint i = 0; machine->bandwidth_measured && i < machine->bandwidth->len; i++) {
        const TcBandwidth *point = &g_array_index(machine->bandwidth, TcBandwidth, i);
        tc_page_write(page, TC_PLAIN, "%s %.1f GB/s on %u%s", i ? "," : ":",
                      1e-9 * point->bytes_per_second, point->threads, i ? "" : " thread");
    }
    tc_page_write(page, TC_PLAIN, ".");
    tc_page_end_line(page);
}

static TcExit run(char **operands, GError **error)
{
    if (operands[0])
        return tc_usage_error(
            error, "calibrate takes no '%s'; to write a file, give it with --output", operands[0]);
    g_autofree char *probe = tc_installed_file(TC_PROBE_FILE, NULL), *cached = NULL;
    g_autoptr(TcMachine) machine =
        tc_machine_refresh(&(TcCalibration){probe, tc_collecting_progress}, &cached, error);
    if (!machine || (output && !tc_machine_export(machine, output, error)))
        return TC_EXIT_FAILED;
    g_autoptr(GString) text = g_string_new(NULL);
    TcPage page = {.text = text, .colour = tc_output_wants_colour(stdout)};
    describe(&page, machine);
    tc_page_write(&page, TC_PLAIN, "The profile %s%s.",
                  cached ? "is cached in " : "could not be cached", cached ? cached : "");
    puts(text->str);
    return TC_EXIT_DATA;
}

const TcCommand tc_calibrate_command = {
    .name = "calibrate",
    .operands = "",
    .summary = "measure this machine's OpenMP overheads and memory bandwidth again",
    .example = "--output node.xml",
    .options = (const GOptionEntry *const[]){options, NULL},
    .run = run,
};
