#include "lib/report/text.h"

#include "lib/base/words.h"
#include "lib/report/table.h"

#include <string.h>

enum { COMMAND_WIDTH = 60, NAME_WIDTH = 48 };

char *tc_text_where(const json_t *object)
{
    const char *file = tc_json_string(object, "file");
    if (!file)
        return g_strdup("-");
    const char *slash = strrchr(file, '/');
    return g_strdup_printf("%s:%u", slash ? slash + 1 : file, (guint)tc_json_count(object, "line"));
}

void tc_text_list(TcPage *page, const GPtrArray *names, gsize most)
{
    gsize shown = names->len > most ? most : names->len;
    for (gsize i = 0; i < shown; i++) {
        tc_page_write_clipped(page, TC_PLAIN, names->pdata[i], NAME_WIDTH);
        tc_page_write(page, TC_PLAIN, i + 1 < shown ? ", " : "");
    }
    if (shown < names->len)
        tc_page_write(page, TC_PLAIN, " and %zu more", names->len - shown);
}

void tc_text_point_to_rest(TcPage *page, gsize count, const char *noun)
{
    g_autofree char *more = tc_words_count(count, noun);
    if (!count)
        return;
    tc_page_write(page, TC_FAINT,
                  "Not shown: %s. --site NAME shows one site, and --all everything.", more);
    tc_page_skip(page);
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
