#include "advisor/plan.h"

#include "advisor/options.h"
#include "advisor/output.h"
#include "advisor/patch.h"
#include "advisor/question.h"
#include "advisor/survey.h"
#include "advisor/verify.h"
#include "lib/diagnose/checks.h"
#include "lib/report/plan.h"
#include "lib/report/step_lines.h"
#include "lib/store/project.h"

/* NULL if the project has none, or it cannot be read. */
static TcResult *open_result(const char *kind, const char *basis)
{
    g_autofree char *path = tc_project_is_of_kind(basis, kind)
                                ? g_strdup(basis)
                                : tc_project_find_result(tc_option_project(), kind, NULL);
    return path ? tc_result_open(path, tc_option_search_dirs(), NULL, NULL) : NULL;
}

/* Each site that could not be checked has its reason in the plan, so only the run's are added. */
static void add_diagnoses_of_check(TcReport *plan, const char *basis)
{
    g_autoptr(TcResult) checked = open_result("dependencies", basis);
    if (!checked)
        return;
    g_autoptr(GPtrArray) diagnoses = tc_check_dependencies(checked);
    tc_diagnoses_rank(diagnoses, tc_recording_has_data(checked->recording));
    g_autoptr(TcReport) report = tc_report_without_result("dependencies", diagnoses);
    tc_report_restore_lines(report, checked->path);
    tc_plan_report_add_diagnoses(plan, report);
}

static void attach_newest(TcReport *plan, const char *kind,
                          TcReport *(*answer)(const char *path, GError **error))
{
    g_autofree char *path = tc_project_find_result(tc_option_project(), kind, NULL);
    g_autoptr(TcReport) report = path ? answer(path, NULL) : NULL;
    if (!report)
        return;
    tc_report_restore_lines(report, path);
    tc_report_attach(plan, report);
}

TcReport *tc_whole_plan_answer(const char *basis, GError **error)
{
    TcReport *plan = tc_plan_answer(basis, error);
    gboolean is_proved = tc_project_is_of_kind(basis, "parallelize"),
             shows_details = tc_output_is_text() && tc_output_detail() != TC_DETAIL_USUAL;
    if (!plan)
        return NULL;
    tc_report_restore_lines(plan, basis);
    if (!is_proved && (tc_report_has_data(plan) || tc_project_is_of_kind(basis, "dependencies")))
        add_diagnoses_of_check(plan, basis);
    g_autoptr(TcResult) timed =
        !is_proved || shows_details ? open_result("suitability", basis) : NULL;
    g_autoptr(TcReport) prediction = timed ? tc_question_answer(timed, NULL) : NULL;
    if (prediction)
        tc_report_restore_lines(prediction, timed->path);
    if (prediction && !is_proved)
        tc_plan_report_add_prediction(plan, prediction);
    if (prediction && tc_output_is_text())
        tc_report_attach(plan, prediction);
    if (shows_details && tc_output_detail() == TC_DETAIL_ALL) {
        attach_newest(plan, "survey", tc_survey_answer);
        attach_newest(plan, "verify", tc_verify_answer);
    }
    return plan;
}
