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

static char *newest_where(gboolean or_prediction, gboolean with_data)
{
    g_autoptr(GPtrArray) results = tc_project_results(tc_option_project(), NULL);
    g_autofree char *asked = tc_project_find_result(tc_option_project(), NULL, tc_option_result());
    TC_EACH (const char, path, results)
        if ((!tc_option_result() || g_strcmp0(path, asked) == 0) &&
            (tc_project_is_of_kind(path, "dependencies") ||
             tc_project_is_of_kind(path, "parallelize") ||
             (or_prediction && tc_project_is_of_kind(path, "suitability"))) &&
            (!with_data || tc_plan_can_rest_on(path)))
            return g_strdup(path);
    return NULL;
}

char *tc_plan_newest_result(void)
{
    return newest_where(TRUE, FALSE);
}

char *tc_plan_basis(gboolean or_prediction)
{
    char *basis = newest_where(or_prediction, TRUE);
    return basis ? basis : newest_where(or_prediction, FALSE);
}

gboolean tc_plan_can_rest_on(const char *path)
{
    if (!tc_project_is_of_kind(path, "suitability") && !tc_project_is_of_kind(path, "dependencies"))
        return tc_project_is_of_kind(path, "parallelize");
    g_autoptr(TcResult) result = tc_result_open(path, NULL, NULL, NULL);
    return result && tc_recording_has_data(result->recording);
}

/* A site that was not checked has its reason in the plan, so only the run's diagnoses are added. */
static void add_diagnoses_of_check(TcReport *plan, const char *basis)
{
    g_autofree char *path = tc_project_is_of_kind(basis, "dependencies")
                                ? g_strdup(basis)
                                : tc_project_find_result(tc_option_project(), "dependencies", NULL);
    g_autoptr(TcResult) checked =
        path ? tc_result_open(path, tc_option_search_dirs(), NULL, NULL) : NULL;
    if (!checked)
        return;
    g_autoptr(GPtrArray) diagnoses = tc_check_dependencies(checked);
    tc_diagnoses_rank(diagnoses, tc_recording_has_data(checked->recording));
    for (guint i = diagnoses->len; tc_report_has_data(plan) && i-- > 0;)
        if (g_str_equal(((const TcDiagnosis *)diagnoses->pdata[i])->entry->id, "site-never-hit"))
            g_ptr_array_remove_index(diagnoses, i);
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
    g_autoptr(TcResult) timed = tc_project_is_of_kind(basis, "suitability")
                                    ? tc_result_open(basis, tc_option_search_dirs(), NULL, NULL)
                                : !is_proved || shows_details ? tc_question_newest_prediction()
                                                              : NULL;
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
