#include "lib/report/annotations.h"

#include "advisor/options.h"
#include "advisor/output.h"
#include "advisor/progress.h"

static TcExit run(char **operands, GError **error)
{
    if (!operands[0])
        return tc_usage_error(error, "name a binary, a source file or a directory");
    if (!tc_output_check(error))
        return TC_EXIT_USAGE;
    tc_progress("reading files");
    g_autoptr(TcReport) report = tc_annotations_report(operands, tc_option_search_dirs(), error);
    if (!report || !tc_output_report(report, error))
        return TC_EXIT_FAILED;
    return tc_report_has_data(report) ? TC_EXIT_DATA : TC_EXIT_NO_DATA;
}

const TcCommand tc_annotations_command = {
    .name = "annotations",
    .operands = "(BINARY|SOURCE|DIRECTORY)...",
    .summary = "list the annotations in binaries or in source code",
    .example = "src ./app",
    .options = (const GOptionEntry *const[]){tc_output_options, tc_search_options, NULL},
    .run = run,
};
