#include "lib/report/vocabulary.h"

#include "lib/diagnose/catalog.h"
#include "lib/report/contention.h"
#include "lib/report/suitability.h"
#include "lib/report/survey_advice.h"
#include "lib/source/kind.h"

#include <string.h>

/* clang-format off */
static const char *const members[] = {
    "address", "advice", "after_line", "alternatives", "annotations", "assumed_equal", "at_most",
    "attached", "before_line", "bytes_per_second", "call", "callees", "callers", "cause", "caveat",
    "ceiling", "changes", "checked_instances", "checked_tasks", "class", "combined", "command", "common",
    "concurrency", "contention", "cores", "count", "cpu_seconds", "cut", "date", "dependences", "dependencies",
    "depth", "deviation", "diagnoses", "directive", "directives", "distance", "domain", "edits",
    "ending", "error", "estimate", "evidence", "excerpt", "exit_status", "extrapolated", "file", "findings",
    "first", "focus_threads", "frames", "function", "functions", "help", "high", "host", "id",
    "imbalance", "inside", "instances", "iteration", "iterations", "kernel", "kind", "lanes", "least_rank",
    "least_seconds", "left", "limit", "line", "lock_share", "locks", "longest", "longest_seconds", "loops",
    "losses", "low", "machine", "max", "mean", "mean_seconds", "measured", "measurements", "memory",
    "message", "min", "missing", "model", "module", "most_rank", "most_seconds", "mpi",
    "mpi_seconds", "name", "no_lock_contention", "no_lock_overhead", "no_site_overhead",
    "no_source", "no_task_overhead", "note", "omitted_findings", "omitted_functions",
    "omitted_loops", "omitted_routines", "operator", "outermost_instances", "overhead",
    "own_code_share", "p50", "p90", "p99", "paste", "paused_instances", "paused_seconds",
    "percentiles", "predicted", "predictions", "process", "processes", "program", "rank", "ranks",
    "ranks_per_node", "rate", "reason", "remedy", "report", "routines", "run", "running", "runs", "runtime",
    "sampled", "sampler", "samples", "sampling_refused", "schedule", "schedules", "schema",
    "second", "seconds", "self_seconds", "self_share", "serial", "serial_seconds", "severity",
    "share", "sharing", "signal", "site", "site_seconds", "sites", "size", "slices", "slowest_rank", "speedup",
    "stack", "stacks", "start", "stays_serial", "suitability", "suits_tasks", "survey", "system", "task-count",
    "task_directive", "task_seconds", "tasks", "text", "thread", "threads", "time", "timeline",
    "total_seconds", "total_share", "tree", "trials", "unannotated", "unchecked_share", "unfinished",
    "unfinished_instances", "unit_seconds", "variable", "variables", "verdict", "verify",
    "verify_site", "in_patch", "nature", "passed_over", "threaded",
    "diff", "last_line", "plan", "planned",
    "absolute", "directory", "field", "files", "flags", "label", "largest_difference", "masked", "outputs", "patch",
    "relative", "standard_output", "tolerance", "varies_with", "view", "wait_seconds", "waits", "what_if", NULL};
/* clang-format on */

static gboolean is_diagnosis(const char *text)
{
    return tc_catalog_find(text) != NULL;
}

static gboolean is_annotation(const char *text)
{
    const TcKind *kind = tc_kind_by_name(text, strlen(text));
    return kind && strcmp(kind->name, text) == 0;
}

/* A pattern must match the whole text. It spells out every letter: only digits may vary. */
static const struct {
    const char *member, *pattern;
    gboolean (*is_listed)(const char *text);
} values[] = {
    {"advice", "thread|dependent|other-level|leave-serial", NULL},
    {"cause", NULL, is_diagnosis},
    {"class", "private|lastprivate|threadprivate|reduction|selected|ordered|atomic|carried", NULL},
    {"date", "\\d{4}-\\d\\d-\\d\\d(T\\d\\d:\\d\\d:\\d\\d[-+]\\d\\d:\\d\\d)?", NULL},
    {"ending", "unknown|exited|killed|stopped|timed|not-started|running", NULL},
    {"estimate", "in-cache|none|measured", NULL},
    {"evidence", "predicted|measured", NULL},
    {"id", NULL, is_diagnosis},
    {"kind", "function|loop|lock|condition|io|sleep", NULL},
    {"kind", "read-after-write|write-after-read|write-after-write", NULL},
    {"kind", NULL, is_annotation},
    {"kind", NULL, tc_report_is_cause},
    {"lanes", "(\\d++:([tsoli]\\d++)*+ ?)++", NULL},
    {"left", "slight|may-lose|partner", NULL},
    {"limit", "imbalance|overhead|locks|memory|serial|task-count|sharing|kernel|none", NULL},
    {"missing", "(\\d++(-|, )?)++", NULL},
    {"nature", NULL, tc_report_is_nature},
    {"operator", "[-+*&|^]|&&|\\|\\||max|min|iand|ior|ieor|\\.(and|or|eqv|neqv)\\.|declared", NULL},
    {"reason", NULL, tc_report_is_memory_reason},
    {"report", "survey|suitability|dependencies|verify|tasks|annotations|project|plan", NULL},
    {"runtime", "libgomp|libomp", NULL},
    {"sampler", "perf|ptrace", NULL},
    {"schedule", "(monotonic:)?(static|dynamic|guided)(,\\d+)?|tasks", NULL},
    {"severity", "error|warning|note", NULL},
    {"varies_with", "clock|process|threads", NULL},
    {"verdict", "independent|needs-clauses|not-checked|dependent", NULL},
    {"view", "hot|tree|callers|threads|folded", NULL},
};

gboolean tc_vocabulary_has_member(const char *name)
{
    return g_strv_contains(members, name);
}

static gboolean matches(gsize row, const char *text)
{
    static GRegex *compiled[G_N_ELEMENTS(values)];
    if (!compiled[row]) {
        g_autofree char *whole = g_strdup_printf("\\A(?:%s)\\z", values[row].pattern);
        compiled[row] = g_regex_new(whole, G_REGEX_RAW, 0, NULL);
    }
    return g_regex_match(compiled[row], text, 0, NULL);
}

gboolean tc_vocabulary_has_value(const char *member, const char *text)
{
    for (gsize i = 0; i < G_N_ELEMENTS(values); i++)
        if (strcmp(values[i].member, member) == 0 &&
            (values[i].pattern ? matches(i, text) : values[i].is_listed(text)))
            return TRUE;
    return FALSE;
}
