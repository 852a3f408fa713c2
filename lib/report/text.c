#include "lib/report/text.h"

#include "lib/base/words.h"
#include "lib/report/table.h"

#include <string.h>

enum { MOST_BRIEF_DIAGNOSES = 12, COMMAND_WIDTH = 60 };

char *tc_text_where(const json_t *object)
{
    const char *file = tc_json_string(object, "file");
    if (!file)
        return g_strdup("-");
    const char *slash = strrchr(file, '/');
    return g_strdup_printf("%s:%u", slash ? slash + 1 : file, (guint)tc_json_count(object, "line"));
}

static void write_aside(TcPage *page, const char *label, const char *text)
{
    if (!text)
        return;
    tc_page_write(page, TC_STRONG, "  %s: ", label);
    page->indent = page->column;
    tc_page_write(page, TC_PLAIN, "%s", text);
    tc_page_end_line(page);
}

static void write_diagnosis(TcPage *page, const json_t *diagnosis)
{
    const char *severity = tc_json_string(diagnosis, "severity"),
               *file = tc_json_string(diagnosis, "file");
    const char *source = tc_json_string(diagnosis, "source");
    guint line = (guint)tc_json_count(diagnosis, "line");
    tc_page_skip(page);
    page->indent = 4;
    if (file) {
        g_autofree char *where = tc_text_where(diagnosis);
        if (strlen(tc_text_short_path(file)) <= TC_PAGE_WIDTH / 3)
            tc_page_write(page, TC_STRONG, "%s:%u: ", tc_text_short_path(file), line);
        else
            tc_page_write(page, TC_STRONG, "%s: ", where);
    }
    tc_page_write(page,
                  severity[0] == 'e'   ? TC_BAD
                  : severity[0] == 'w' ? TC_WARN
                                       : TC_STRONG,
                  "%s: ", severity);
    tc_page_write(page, TC_PLAIN, "%s [%s]", tc_json_string(diagnosis, "message"),
                  tc_json_string(diagnosis, "id"));
    tc_page_end_line(page);
    if (source) {
        tc_page_write(page, TC_FAINT, "%5u | ", line);
        tc_page_write_cut(page, TC_PLAIN, source);
        tc_page_end_line(page);
    }
    write_aside(page, "note", tc_json_string(diagnosis, "note"));
    write_aside(page, "help", tc_json_string(diagnosis, "help"));
}

void tc_text_diagnoses(TcPage *page, const json_t *report, gboolean brief)
{
    const json_t *diagnoses = json_object_get(report, "diagnoses");
    gsize count = json_array_size(diagnoses),
          shown = brief ? MIN(count, MOST_BRIEF_DIAGNOSES) : count;
    for (gsize i = 0; i < shown; i++)
        write_diagnosis(page, json_array_get(diagnoses, i));
    if (shown < count) {
        tc_page_skip(page);
        tc_page_write(page, TC_PLAIN, "The full report has %zu more diagnoses.", count - shown);
        tc_page_end_line(page);
    }
}

char *tc_text_command(const json_t *run)
{
    GString *line = g_string_new(NULL);
    gsize i;
    const json_t *word;
    json_array_foreach (json_object_get(run, "command"), i, word) {
        g_autofree char *quoted = tc_json_count(run, "attached")
                                      ? g_strdup(json_string_value(word))
                                      : tc_words_shell(json_string_value(word));
        g_string_append_printf(line, "%s%s", i ? " " : "", quoted);
    }
    return g_string_free(line, FALSE);
}

static char *command_line(const json_t *run)
{
    g_autofree char *line = tc_text_command(run),
                    *printable = tc_text_printable(line[0] ? line : "The program");
    return tc_text_cut(printable, COMMAND_WIDTH, FALSE);
}

static char *ending_of(const json_t *run)
{
    const char *ending = tc_json_string(run, "ending");
    if (tc_json_count(run, "attached") && strcmp(ending, "running") != 0)
        return g_strdup(strcmp(ending, "exited") == 0 ? "ended" : "was left running");
    if (strcmp(ending, "exited") == 0)
        return g_strdup_printf("exited with status %u", (guint)tc_json_count(run, "exit_status"));
    if (strcmp(ending, "killed") == 0) {
        g_autofree char *signal = tc_words_signal((int)tc_json_count(run, "signal"));
        return g_strconcat("was ended by ", signal, NULL);
    }
    return g_strdup(strcmp(ending, "stopped") == 0   ? "was stopped on request"
                    : strcmp(ending, "timed") == 0   ? "was stopped by --duration"
                    : strcmp(ending, "running") == 0 ? "is still running"
                                                     : "was not seen to end");
}

void tc_text_run(TcPage *page, const json_t *report, double seconds)
{
    const json_t *run = json_object_get(report, "run"), *mpi = json_object_get(report, "mpi");
    g_autofree char *command = command_line(run), *ending = ending_of(run),
                    *length = tc_words_seconds(mpi ? tc_json_real(mpi, "seconds") : seconds);
    tc_page_write(page, TC_PLAIN, "%s", command);
    if (json_is_true(json_object_get(mpi, "combined")))
        tc_page_write(page, TC_PLAIN, " on %u ranks", (guint)tc_json_count(mpi, "size"));
    else if (mpi)
        tc_page_write(
            page, TC_PLAIN, " on rank %u of %u",
            (guint)tc_json_count(json_array_get(json_object_get(mpi, "ranks"), 0), "rank"),
            (guint)tc_json_count(mpi, "size"));
    tc_page_write(page, TC_PLAIN, " %s after %s", ending, length);
    if (!mpi && tc_json_count(run, "processes") > 1)
        tc_page_write(page, TC_PLAIN, ", added up over %u processes",
                      (guint)tc_json_count(run, "processes"));
    if (tc_json_real(run, "paused_seconds") > 0) {
        g_autofree char *paused = tc_words_seconds(tc_json_real(run, "paused_seconds"));
        tc_page_write(page, TC_PLAIN, ", not counting %s paused", paused);
    }
    tc_page_write(page, TC_PLAIN, ".");
    tc_page_end_line(page);
}

void tc_text_annotations(TcPage *page, const json_t *report)
{
    const json_t *annotations = json_object_get(report, "annotations"), *annotation;
    g_autoptr(TcTable) table = tc_table_new();
    tc_table_column(table, TC_LEFT_CUT_START, "where");
    tc_table_column(table, TC_LEFT, "annotation");
    tc_table_column(table, TC_LEFT_CUT_END, "name");
    gsize i;
    json_array_foreach (annotations, i, annotation) {
        const char *file = tc_json_string(annotation, "file"),
                   *kind = tc_json_string(annotation, "kind");
        const char *name = tc_json_string(annotation, "name");
        if (file)
            tc_table_cell(table, TC_PLAIN, "%s:%u", tc_text_short_path(file),
                          (guint)tc_json_count(annotation, "line"));
        else
            tc_table_cell(table, TC_PLAIN, "-");
        tc_table_cell(table, strcmp(kind, "site_begin") == 0 ? TC_STRONG : TC_PLAIN, "%s", kind);
        tc_table_cell(table, name ? TC_PLAIN : TC_FAINT, "%s", name ? name : "(given at run time)");
    }
    if (json_array_size(annotations))
        tc_table_write(table, page, 0);
    tc_text_diagnoses(page, report, FALSE);
}
