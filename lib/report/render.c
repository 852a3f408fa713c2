#include "lib/report/render.h"

#include "lib/error.h"
#include "lib/report/text.h"

#include <string.h>

enum { JSON_DIGITS = 9 };

gboolean tc_format_parse(const char *name, TcFormat *format, GError **error)
{
    static const char *const names[] = {"text", "json"};
    for (*format = 0; *format < G_N_ELEMENTS(names); ++*format)
        if (g_ascii_strcasecmp(name, names[*format]) == 0)
            return TRUE;
    g_set_error(error, TC_ERROR, TC_ERROR_USAGE, "'%s' is not a format; use text or json", name);
    return FALSE;
}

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

char *tc_render(const json_t *report, TcRendering rendering)
{
    TcPage page = {.text = g_string_new(NULL), .colour = rendering.colour};
    if (rendering.format == TC_FORMAT_JSON) {
        /* ASCII, so that it is safe on a terminal too. */
        json_dump_callback(report, append_chunk, page.text,
                           JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(JSON_DIGITS));
        g_string_append_c(page.text, '\n');
    } else if (strcmp(tc_json_string(report, "report"), "annotations") == 0) {
        tc_text_annotations(&page, report);
    } else if (strcmp(tc_json_string(report, "report"), "tasks") == 0) {
        tc_text_tasks(&page, report);
    } else if (strcmp(tc_json_string(report, "report"), "verify") == 0) {
        tc_text_verify(&page, report);
    } else if (strcmp(tc_json_string(report, "report"), "survey") == 0) {
        tc_text_survey(&page, report, rendering.brief);
    } else {
        tc_text_suitability(&page, report, rendering.brief);
    }
    return g_string_free(page.text, FALSE);
}
