#include "advisor/output.h"

#include "advisor/options.h"
#include "advisor/progress.h"
#include "advisor/question.h"
#include "advisor/suggest.h"
#include "lib/base/error.h"
#include "lib/base/words.h"
#include "lib/report/page.h"
#include "lib/report/redact.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define DELIMITER_NAMES "comma|tab|semicolon|colon"
static const char delimiters[] = ",\t;:";

static char *format, *path, *table, *delimiter, *site;
static gboolean all, brief, no_source, redact;

const GOptionEntry tc_output_options[] = {
    TC_TEXT_OPTION("format", &format, TC_FORMAT_NAMES, "how to write it (default text)"),
    TC_TEXT_OPTION("output", &path, "FILE", "write there instead of to standard output"),
    TC_FLAG_OPTION("brief", &brief, "of text: only the summary that collecting prints"),
    TC_TEXT_OPTION("table", &table, "TABLE",
                   "of CSV: another of the report's tables, such as sites or diagnoses"),
    TC_TEXT_OPTION("csv-delimiter", &delimiter, DELIMITER_NAMES,
                   "what separates the fields (default comma)"),
    TC_FLAG_OPTION("no-source", &no_source, "quote no source code"),
    TC_FLAG_OPTION("redact", &redact,
                   "quote none, and also replace names, paths, arguments and hosts"),
    {0},
};

const GOptionEntry tc_detail_options[] = {
    TC_TEXT_OPTION("site", &site, "NAME", "only this site, in full"),
    TC_FLAG_OPTION("all", &all, "of text: every site in full, with no list cut short"),
    {0},
};

gboolean tc_output_wants_colour(FILE *stream)
{
    const char *refusal = g_getenv("NO_COLOR");
    return isatty(fileno(stream)) && !(refusal && refusal[0]) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static TcFormat chosen_format(void)
{
    return format ? tc_option_choice(TC_FORMAT_NAMES, format) : TC_FORMAT_TEXT;
}

gboolean tc_output_is_page(void)
{
    return chosen_format() == TC_FORMAT_HTML;
}

gboolean tc_output_is_text(void)
{
    return chosen_format() == TC_FORMAT_TEXT;
}

TcDetail tc_output_detail(void)
{
    return site ? TC_DETAIL_ONE_SITE : all ? TC_DETAIL_ALL : TC_DETAIL_USUAL;
}

gboolean tc_output_check(GError **error)
{
    if (table && chosen_format() != TC_FORMAT_CSV)
        tc_usage_error(error, "--table goes with --format csv");
    else if ((site != NULL) + all + brief > 1)
        tc_usage_error(error, "give only one of --site, --all and --brief");
    else if (site && tc_output_is_page())
        tc_usage_error(error, "--site does not go with --format html, whose page has every site");
    return !*error;
}

gboolean tc_output_narrow(TcReport *report, GError **error)
{
    if (!site || !tc_report_has_data(report))
        return TRUE;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *name = g_utf8_make_valid(site, -1);
    tc_report_keep_site(report, name, names);
    if (g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        return TRUE;
    g_autofree char *hint = redact ? g_strdup("") : tc_suggest(name, names, "");
    tc_usage_error(error, "this report has no site called '%s'%s", site, hint);
    return FALSE;
}

gboolean tc_output_close(FILE *stream, const char *name, GError **error)
{
    gboolean lost = ferror(stream);
    if (fclose(stream) != 0)
        return tc_fail_with_errno(error, errno, name);
    if (lost) /* an earlier write's errno is gone */
        g_set_error(error, TC_ERROR, TC_ERROR_FAILED, "%s: a write failed", name);
    return !lost;
}

static gboolean write_out(const TcReport *report, TcRendering rendering, GError **error)
{
    gboolean to_file = path && strcmp(path, "-") != 0;
    FILE *stream = to_file ? fopen(path, "we") : stdout;
    if (!stream)
        return tc_fail_with_errno(error, errno, path);
    rendering.colour = tc_output_wants_colour(stream);
    g_autofree char *text = tc_render(report, rendering);
    gboolean written = fputs(text, stream) >= 0;
    written &= (to_file ? fclose(stream) : fflush(stream)) == 0;
    return written || tc_fail_with_errno(error, errno, to_file ? path : "standard output");
}

static TcSharing sharing(gboolean hides_source, gboolean hides_names)
{
    return hides_names ? TC_SHARE_REDACTED : hides_source ? TC_SHARE_NO_SOURCE : TC_SHARE_ALL;
}

/* As they were given, so that the next command can work on the same plan. */
static char *repeated(const GOptionEntry *options)
{
    GString *text = g_string_new(NULL);
    for (const GOptionEntry *option = options; option->long_name; option++)
        if (tc_option_is_given(option)) {
            g_autofree char *value = tc_words_shell(*(char **)option->arg_data);
            g_string_append_printf(text, " --%s %s", option->long_name, value);
        }
    return g_string_free(text, FALSE);
}

gboolean tc_output_report(const TcReport *report, GError **error)
{
    tc_progress(NULL);
    g_autoptr(TcReport) shared = tc_report_for_sharing(report, sharing(no_source, redact));
    g_autofree char *project = redact ? NULL : repeated(tc_project_options),
                    *question = redact ? NULL : repeated(tc_question_options);
    TcRendering rendering = {
        .format = chosen_format(),
        .brief = brief,
        .detail = tc_output_detail(),
        .project = project,
        .question = question,
        .delimiter = delimiters[delimiter ? tc_option_choice(DELIMITER_NAMES, delimiter) : 0]};
    if (rendering.format != TC_FORMAT_CSV)
        return write_out(shared, rendering, error);
    rendering.table = tc_csv_table_find(shared, table, error);
    if (!rendering.table || !write_out(shared, rendering, error))
        return FALSE;
    g_autofree char *rest =
        tc_render_beside_csv(shared, rendering.table, tc_output_wants_colour(stderr));
    fputs(rest, stderr);
    return TRUE;
}

void tc_output_summary(const TcReport *report)
{
    tc_output_shared_summary(report, FALSE, FALSE);
}

void tc_output_shared_summary(const TcReport *report, gboolean hides_source, gboolean hides_names)
{
    tc_progress(NULL);
    g_autoptr(TcReport) shared = tc_report_for_sharing(report, sharing(hides_source, hides_names));
    g_autofree char *project = hides_names ? NULL : repeated(tc_project_options),
                    *text =
                        tc_render(shared, (TcRendering){.colour = tc_output_wants_colour(stderr),
                                                        .brief = TRUE,
                                                        .project = project});
    fprintf(stderr, "\n%s", text);
}

void tc_output_notice(const char *message)
{
    tc_progress(NULL);
    g_autofree char *printable = tc_text_printable(message);
    fprintf(stderr, "threadcast: %s\n", printable);
}

TcReport *tc_output_not_collected(const char *report, const char *command)
{
    g_autoptr(GPtrArray) diagnoses = tc_diagnoses_new();
    g_autofree char *project = tc_words_shell(tc_option_project());
    TcDiagnosis *diagnosis = tc_diagnose(
        diagnoses, "not-collected", NULL, "%s has no %s result%s%s", tc_option_project(), command,
        tc_option_result() ? " " : "", tc_option_result() ? tc_option_result() : "");
    diagnosis->help = g_strdup_printf("collect one with: threadcast %s --project-dir %s -- PROGRAM",
                                      command, project);
    tc_diagnoses_rank(diagnoses, FALSE);
    return tc_report_without_result(report, diagnoses);
}
