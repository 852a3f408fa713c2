#include "lib/report/render.h"

#include "lib/report/csv.h"
#include "lib/report/document.h"
#include "lib/report/html.h"
#include "lib/report/text.h"
#include "lib/report/xml.h"

#include <string.h>

enum { JSON_DIGITS = 9 };

static int append_chunk(const char *chunk, size_t length, void *text)
{
    for (size_t i = 0; i < length; i++) {
        if (chunk[i] == '\x7f') /* the one control character that Jansson lets through */
            g_string_append(text, "\\u007F");
        else
            g_string_append_c((GString *)text, chunk[i]);
    }
    return 0;
}

static void say_what_it_holds(TcPage *page, const json_t *report)
{
    gboolean source = json_is_true(json_object_get(report, "contains_source"));
    if (!source && !json_is_true(json_object_get(report, "redacted")))
        return;
    tc_page_skip(page);
    tc_page_write(page, TC_FAINT,
                  source ? "This report contains source code; --no-source leaves it out."
                         : "This report is redacted: names, paths and arguments are replaced.");
    tc_page_end_line(page);
}

static void write_kind(TcPage *page, const json_t *report, gboolean brief)
{
    const char *kind = tc_json_string(report, "report");
    if (strcmp(kind, "annotations") == 0)
        tc_text_annotations(page, report);
    else if (strcmp(kind, "tasks") == 0)
        tc_text_tasks(page, report);
    else if (strcmp(kind, "dependencies") == 0)
        tc_text_dependencies(page, report, brief);
    else if (strcmp(kind, "plan") == 0)
        tc_text_plan(page, report, brief);
    else if (strcmp(kind, "verify") == 0)
        tc_text_verify(page, report);
    else if (strcmp(kind, "survey") == 0)
        tc_text_survey(page, report, brief);
    else
        tc_text_suitability(page, report, brief);
}

static void write_text(TcPage *page, const json_t *report, gboolean brief)
{
    write_kind(page, report, brief);
    for (const char *const *kind = (const char *const[]){"survey", "verify", NULL}; *kind; kind++)
        if (json_object_get(report, *kind)) {
            tc_page_skip(page);
            write_kind(page, json_object_get(report, *kind), FALSE);
        }
    /* A short report may show none of its source, and programs read folded stacks. */
    gboolean is_short = brief || tc_json_is(report, "report", "plan");
    if (!tc_json_is(report, "view", "folded") &&
        (!is_short || page->quotes_source || json_is_true(json_object_get(report, "redacted"))))
        say_what_it_holds(page, report);
}

char *tc_render(const TcReport *report, TcRendering rendering)
{
    TcPage page = {.text = g_string_new(NULL),
                   .colour = rendering.colour,
                   .detail = rendering.detail,
                   .project = rendering.project,
                   .question = rendering.question};
    if (rendering.format == TC_FORMAT_JSON) {
        /* ASCII, so that it is safe on a terminal too. */
        json_dump_callback(report, append_chunk, page.text,
                           JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(JSON_DIGITS));
        g_string_append_c(page.text, '\n');
    } else if (rendering.format == TC_FORMAT_HTML) {
        tc_html_write(page.text, report);
    } else if (rendering.format == TC_FORMAT_CSV) {
        tc_csv_write(page.text, report, rendering.table, rendering.delimiter);
    } else if (rendering.format == TC_FORMAT_XML) {
        tc_xml_write(page.text, report);
    } else {
        write_text(&page, report, rendering.brief);
    }
    return g_string_free(page.text, FALSE);
}

char *tc_render_beside_csv(const TcReport *report, const TcCsvTable *table, gboolean colour)
{
    TcPage page = {.text = g_string_new(NULL), .colour = colour};
    if (strcmp(table->name, "diagnoses") != 0)
        tc_text_diagnoses(&page, report, TRUE);
    if (tc_csv_table_has_source(table))
        say_what_it_holds(&page, report);
    return g_string_free(page.text, FALSE);
}
