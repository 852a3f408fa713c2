#include "advisor/options.h"
#include "advisor/output.h"
#include "advisor/question.h"
#include "advisor/suggest.h"
#include "advisor/what_if.h"
#include "lib/report/words.h"
#include "lib/result/project.h"

#include <string.h>

static json_t *not_collected(const char *kind)
{
    g_autoptr(GPtrArray) diagnoses = tc_diagnoses_new();
    g_autofree char *project = tc_words_shell(tc_option_project());
    TcDiagnosis *diagnosis = tc_diagnose(
        diagnoses, "not-collected", NULL, "%s has no %s result%s%s", tc_option_project(), kind,
        tc_option_result() ? " " : "", tc_option_result() ? tc_option_result() : "");
    diagnosis->help = g_strdup_printf("collect one with: threadcast %s --project-dir %s -- PROGRAM",
                                      kind, project);
    tc_diagnoses_rank(diagnoses, FALSE);
    return tc_suitability_report_without_result(diagnoses);
}

static TcExit run(char **operands, GError **error)
{
    const char *kind = operands[0] ? operands[0] : "suitability";
    if (operands[0] && operands[1])
        return tc_usage_error(error, "report takes one kind of report, and '%s' is a second",
                              operands[1]);
    if (strcmp(kind, "suitability") != 0) {
        g_autoptr(GPtrArray) kinds = g_ptr_array_new();
        g_ptr_array_add(kinds, "suitability");
        g_autofree char *hint = tc_suggest(kind, kinds, "");
        return tc_usage_error(error, "'%s' is not a kind of report%s", kind, hint);
    }
    if (!tc_output_check(error) || !tc_question_check(error))
        return TC_EXIT_USAGE;

    g_autofree char *path = tc_project_find_result(tc_option_project(), kind, tc_option_result());
    g_autoptr(TcResult) result =
        path ? tc_result_open(path, tc_option_search_dirs(), NULL, error) : NULL;
    if (path && !result)
        return TC_EXIT_FAILED;
    g_autofree TcWhatIf *what_ifs = NULL;
    if (result && !tc_what_if_read(result->recording, &what_ifs, error))
        return TC_EXIT_USAGE;
    g_autoptr(json_t) report = result ? tc_question_answer(result, what_ifs) : not_collected(kind);
    if (!tc_output_report(report, error))
        return TC_EXIT_FAILED;
    return result && tc_recording_has_data(result->recording) ? TC_EXIT_DATA : TC_EXIT_NO_DATA;
}

const TcCommand tc_report_command = {
    .name = "report",
    .operands = "[suitability]",
    .summary = "print the report of a stored result, with no new run",
    .example = "--threads 2,8,64 --schedule dynamic,16",
    .options = (const GOptionEntry *const[]){tc_project_options, tc_result_options,
                                             tc_output_options, tc_question_options,
                                             tc_what_if_options, tc_search_options, NULL},
    .run = run,
};
