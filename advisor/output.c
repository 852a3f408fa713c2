#include "advisor/output.h"

#include "advisor/options.h"
#include "advisor/progress.h"
#include "lib/error.h"
#include "lib/report/page.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static char *format_name, *path;
static TcFormat format;

const GOptionEntry tc_output_options[] = {
    TC_TEXT_OPTION("format", &format_name, "FORMAT", "text (the default) or json"),
    TC_TEXT_OPTION("output", &path, "FILE", "write there instead of to standard output"),
    {0},
};

gboolean tc_output_wants_colour(FILE *stream)
{
    const char *refusal = g_getenv("NO_COLOR");
    return isatty(fileno(stream)) && !(refusal && refusal[0]) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

gboolean tc_output_check(GError **error)
{
    return !format_name || tc_format_parse(format_name, &format, error);
}

gboolean tc_output_report(const json_t *report, GError **error)
{
    tc_progress(NULL);
    gboolean to_file = path && strcmp(path, "-") != 0;
    FILE *stream = to_file ? fopen(path, "we") : stdout;
    if (!stream)
        return tc_fail_with_errno(error, errno, path);
    g_autofree char *text = tc_render(
        report, (TcRendering){.format = format, .colour = tc_output_wants_colour(stream)});
    gboolean written = fputs(text, stream) >= 0;
    written &= (to_file ? fclose(stream) : fflush(stream)) == 0;
    return written || tc_fail_with_errno(error, errno, to_file ? path : "standard output");
}

void tc_output_summary(const json_t *report)
{
    tc_progress(NULL);
    g_autofree char *text =
        tc_render(report, (TcRendering){.colour = tc_output_wants_colour(stderr), .brief = TRUE});
    fprintf(stderr, "\n%s", text);
}

void tc_output_notice(const char *message)
{
    tc_progress(NULL);
    g_autofree char *printable = tc_text_printable(message);
    fprintf(stderr, "threadcast: %s\n", printable);
}
