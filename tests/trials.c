/* Drives lib/run/trial for tests/e2e/trials.test: runs a program in a private copy of the present
 * directory, and prints what it finds, one fact to a line. */
#include "lib/base/each.h"
#include "lib/run/trial/outputs.h"
#include "lib/run/trial/workspace.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *scratch, *shifter, *input, **left_out, **substitutes, **thread_counts, **arguments;
static char **wrapper;
static gboolean is_guarded;
static int runs = 1;
static double most_seconds;
static TcTolerance tolerance;

static const GOptionEntry options[] = {
    {"scratch", 0, 0, G_OPTION_ARG_FILENAME, &scratch, "Keep everything here", "DIR"},
    {"input", 0, 0, G_OPTION_ARG_FILENAME, &input, "Standard input", "FILE"},
    {"leave-out", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &left_out, "Do not copy this", "PATH"},
    {"wrapper", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &wrapper, "Put this first", "WORD"},
    {"guard", 0, 0, G_OPTION_ARG_NONE, &is_guarded, "Guard the plain runs", NULL},
    {"runs", 0, 0, G_OPTION_ARG_INT, &runs, "Plain runs, into DIR/1 and so on", "N"},
    {"limit", 0, 0, G_OPTION_ARG_DOUBLE, &most_seconds, "End a run after this", "SECONDS"},
    {"shifter", 0, 0, G_OPTION_ARG_FILENAME, &shifter, "Make a reference", "FILE"},
    {"threads", 0, 0, G_OPTION_ARG_STRING_ARRAY, &thread_counts, "Run into DIR/threaded", "N"},
    {"substitute", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &substitutes, "For those runs", "OLD=NEW"},
    {"relative", 0, 0, G_OPTION_ARG_DOUBLE, &tolerance.relative, "Tolerance", "X"},
    {"absolute", 0, 0, G_OPTION_ARG_DOUBLE, &tolerance.absolute, "Tolerance", "X"},
    {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments, NULL, "PROGRAM..."},
    {0},
};

static gboolean run(TcWorkspace *workspace, const char *name, TcTrial trial, GError **error)
{
    g_auto(TcTrialOutcome) outcome = {0};
    trial.arguments = arguments;
    trial.wrapper = wrapper;
    trial.most_seconds = most_seconds;
    if (!tc_workspace_run(workspace, &trial, &outcome, error))
        return FALSE;
    printf("%s: status %d signal %d%s\n", name, outcome.status, outcome.signal,
           outcome.was_ended ? " ended" : "");
    if (outcome.stray_file)
        printf("stray: %s\n", outcome.stray_file);
    if (outcome.last_error)
        printf("stderr: %s\n", outcome.last_error);
    return TRUE;
}

static gboolean run_serially(char **settings, const char *outputs, gpointer data, GError **error)
{
    return run(data, "serial", (TcTrial){.settings = settings, .outputs = outputs}, error);
}

static void print_difference(const char *name, const TcDifference *difference)
{
    printf("%s: %s:%u: %s", name, difference->file ? difference->file : "-", difference->line,
           difference->what);
    if (difference->expected)
        printf(": %s, %s", difference->expected, difference->found);
    printf("\n");
}

static gboolean run_threaded(TcWorkspace *workspace, TcReference *reference, const char *count,
                             GError **error)
{
    g_autoptr(GHashTable) table = g_hash_table_new_full(g_str_hash, g_str_equal, free, g_free);
    for (char **pair = substitutes; pair && *pair; pair++) {
        g_auto(GStrv) paths = g_strsplit(*pair, "=", 2);
        g_hash_table_insert(table, realpath(paths[0], NULL), g_strdup(paths[1]));
    }
    g_autofree char *setting = g_strconcat("OMP_NUM_THREADS=", count, NULL);
    g_autofree char *outputs = g_build_filename(scratch, "threaded", NULL);
    TcTrial trial = {
        .substitutes = table, .settings = (char *[]){setting, NULL}, .outputs = outputs};
    if (!run(workspace, "threaded", trial, error))
        return FALSE;
    if (!reference)
        return TRUE;
    g_auto(TcComparison) comparison =
        tc_reference_compare(reference, outputs, g_ascii_strtoull(count, NULL, 10), tolerance);
    if (comparison.difference)
        print_difference("differs", comparison.difference);
    else
        printf("same: %g %g\n", comparison.largest_relative, comparison.largest_absolute);
    return TRUE;
}

static void print_reference(const TcReference *reference)
{
    static const char *const causes[] = {"clock", "process", "threads"};
    if (tc_reference_instability(reference))
        print_difference("unstable", tc_reference_instability(reference));
    else
        printf("reference: %s\n", tc_reference_is_empty(reference) ? "empty" : "stable");
    TC_EACH (char, file, tc_reference_files(reference))
        printf("file: %s\n", file);
    TC_EACH (TcMask, mask, tc_reference_masks(reference))
        printf("mask: %s %s:%u:%u %s\n", causes[mask->cause], mask->file ? mask->file : "-",
               mask->line, mask->field, mask->label);
}

static gboolean run_all(GError **error)
{
    g_autofree char *kept = g_build_filename(scratch, "workspace", NULL);
    TcWorkspaceRequest request = {.directory = ".",
                                  .scratch = kept,
                                  .left_out = (const char *const *)left_out,
                                  .input = input};
    g_autoptr(TcWorkspace) workspace = tc_workspace_new(&request, error);
    if (!workspace)
        return FALSE;
    g_autofree char *digest = tc_workspace_digest(workspace);
    printf("digest: %s\n", digest);
    for (int i = 1; i <= runs; i++) {
        g_autofree char *outputs = g_strdup_printf("%s/%d", scratch, i);
        if (!run(workspace, "plain", (TcTrial){.is_guarded = is_guarded, .outputs = outputs},
                 error))
            return FALSE;
    }
    g_autofree char *first = g_build_filename(scratch, "1", NULL);
    g_autoptr(TcReference) reference =
        shifter ? tc_reference_new(first, scratch, shifter, run_serially, workspace, error) : NULL;
    if (shifter && !reference)
        return FALSE;
    for (char **count = thread_counts; count && *count; count++)
        if (!run_threaded(workspace, reference, *count, error))
            return FALSE;
    if (reference)
        print_reference(reference);
    return TRUE;
}

int main(int count, char **words)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_add_main_entries(context, options, NULL);
    if (g_option_context_parse(context, &count, &words, &error) && scratch && arguments &&
        run_all(&error))
        return 0;
    printf("error: %s\n", error ? error->message : "give --scratch and a program");
    return 1;
}
