#include "lib/report/csv_tables.h"

#include "lib/base/error.h"
#include "lib/report/document.h"
#include "lib/report/survey.h"

#include <string.h>

#define SITE "site=name file line"
#define TIMES "self_seconds total_seconds self_share total_share"
#define CODE "kind function=name|function file line module address system " TIMES
#define ACCESS(side) side ".iteration " side ".function " side ".file " side ".line " side ".source"

/* clang-format off */
static const TcCsvTable tables[] = {
    {"suitability", "predictions", {
        {"sites", SITE " serial_seconds share"},
        {"predictions", "threads schedule speedup low high extrapolated advice limit "
                        "losses.imbalance losses.overhead losses.locks losses.memory losses.serial "
                        "losses.task-count losses.sharing losses.kernel"}}},
    {"suitability", "sites", {
        {"sites", SITE " function inside instances outermost_instances unfinished_instances "
                  "paused_instances tasks serial_seconds share own_code_share lock_share "
                  "task_seconds.mean task_seconds.deviation task_seconds.longest memory.estimate "
                  "memory.bytes_per_second dependences.verdict dependences.directive"}}},
    {"suitability", "program", {
        {"program", "seconds"},
        {"predictions", "threads speedup low high extrapolated unchecked_share"}}},
    {"suitability", "schedules", {{"sites", SITE}, {"schedules", "schedule speedup"}}},
    {"suitability", "routines", {
        {"sites", SITE}, {"routines", "routine=name total_share self_share sampled"}}},

    {"survey", "hot", {{"functions loops", CODE}}},
    {"survey", "tree", {{"tree", "depth " CODE}}},
    {"survey", "callers", {
        {"callees", "callee=name"}, {"callers", "caller=name file line total_seconds total_share"}}},
    {"survey", "threads", {{"threads", "process thread name cpu_seconds wait_seconds"}}},
    {"survey", "folded", {{"stacks", "frames seconds"}}},
    {"survey", "advice", {
        {"advice", "function file line total_share ceiling changes"},
        {"paste", "before_line after_line text"}}},
    {"survey", "waits", {{"waits", "kind seconds call function file line"}}},
    {"survey", "concurrency", {{"concurrency", "running seconds"}}},
    {"survey", "timeline", {{"timeline", "start seconds running"}}},

    {"plan", "loops", {{"loops", SITE " function share speedup directive evidence"}}},
    {"plan", "left", {{"left", SITE " function share reason remedy"}}},
    {"dependencies", "sites", {
        {"sites", SITE " verdict instances checked_instances checked_tasks directive "
                  "task_directive changes reason"}}},
    {"dependencies", "variables", {
        {"sites", SITE}, {"variables", "variable=name class operator reason"}}},
    {"dependencies", "edits", {{"sites", "site=name"}, {"edits", "file before_line after_line text"}}},
    {"dependencies", "findings", {
        {"sites", SITE},
        {"findings", "kind variable count distance " ACCESS("first") " " ACCESS("second")}}},

    {"verify", "measurements", {
        {"sites", SITE},
        {"measurements", "threads seconds measured predicted low high error schedule"}}},

    {"tasks", "tasks", {{"tasks", "name domain count unfinished seconds cpu_seconds"}}},
    {"tasks", "frames", {
        {"frames", "domain count seconds min=percentiles.min p50=percentiles.p50 "
                   "p90=percentiles.p90 p99=percentiles.p99 max=percentiles.max"}}},

    {"annotations", "annotations", {{"annotations", "kind name file line"}}},

    {NULL, "ranks", {
        {"mpi", "size"},
        {"ranks", "rank host ending seconds mpi_seconds site_seconds cpu_seconds speedup"}}},
    {NULL, "diagnoses", {{"diagnoses", "id severity message note help count site file line source"}}},
};
/* clang-format on */

static gboolean is_of(const TcCsvTable *table, const char *report)
{
    return !table->report || !report || strcmp(table->report, report) == 0;
}

GPtrArray *tc_csv_table_names(const char *report)
{
    GPtrArray *names = g_ptr_array_new();
    for (gsize i = 0; i < G_N_ELEMENTS(tables); i++)
        if (is_of(&tables[i], report))
            g_ptr_array_add(names, (gpointer)tables[i].name);
    return names;
}

const TcCsvTable *tc_csv_table_find(const TcReport *report, const char *name, GError **error)
{
    const char *kind = tc_json_string(report, "report"), *view = tc_json_string(report, "view"),
               *wanted = name ? name : view;
    for (gsize i = 0; view && i < TC_VIEWS; i++) {
        if (strcmp(wanted, tc_view_names[i]) == 0 && strcmp(wanted, view) != 0) {
            g_set_error(error, TC_ERROR, TC_ERROR_USAGE, "choose that table with --view %s",
                        wanted);
            return NULL;
        }
    }
    for (gsize i = 0; i < G_N_ELEMENTS(tables); i++)
        if (is_of(&tables[i], kind) && (!wanted || strcmp(tables[i].name, wanted) == 0))
            return &tables[i];
    g_autoptr(GPtrArray) names = tc_csv_table_names(kind);
    g_ptr_array_add(names, NULL);
    g_autofree char *list = g_strjoinv(", ", (GStrv)names->pdata);
    g_set_error(error, TC_ERROR, TC_ERROR_USAGE, "the %s report has no table '%s'; it has %s", kind,
                wanted, list);
    return NULL;
}

gboolean tc_csv_table_has_source(const TcCsvTable *table)
{
    for (gsize i = 0; i < TC_CSV_LEVELS; i++)
        if (table->levels[i].columns && strstr(table->levels[i].columns, "source"))
            return TRUE;
    return FALSE;
}
