#include "advisor/dependencies.h"
#include "advisor/options.h"
#include "advisor/output.h"
#include "advisor/patch.h"
#include "advisor/plan.h"
#include "advisor/progress.h"
#include "advisor/question.h"
#include "advisor/ranks.h"
#include "advisor/suggest.h"
#include "advisor/survey.h"
#include "advisor/verify.h"
#include "advisor/what_if.h"
#include "lib/base/each.h"
#include "lib/base/words.h"
#include "lib/report/annotations.h"
#include "lib/report/html_project.h"
#include "lib/report/step_lines.h"
#include "lib/report/tasks.h"
#include "lib/store/project.h"

#include <string.h>

static TcReport *suitability_answer(const char *path, GError **error)
{
    g_autoptr(TcResult) result = tc_result_open(path, tc_option_search_dirs(), NULL, error);
    g_autofree TcWhatIf *what_ifs = NULL;
    if (!result || !tc_what_if_read(result->recording, &what_ifs, error))
        return NULL;
    return tc_output_is_page() ? tc_question_answer_for_page(result, what_ifs)
                               : tc_question_answer(result, what_ifs);
}

static TcReport *tasks_answer(const char *path, GError **error)
{
    g_autoptr(TcResult) result = tc_result_open(path, tc_option_search_dirs(), NULL, error);
    return result ? tc_tasks_report(result) : NULL;
}

/* Those of the program that ran and, as it may have none yet, of the directories to search. */
static TcReport *annotations_answer(const char *path, GError **error)
{
    g_autoptr(TcResult) result = path ? tc_result_open(path, NULL, NULL, error) : NULL;
    if (path && !result)
        return NULL;
    g_autoptr(GPtrArray) paths = tc_annotated_paths(result, tc_option_search_dirs());
    return tc_annotations_report((GStrv)paths->pdata, tc_option_search_dirs(), error);
}

typedef struct {
    const char *name;
    const char *result; /* the command that collects it, and the kind of result that it reads */
    TcReport *(*answer)(const char *path, GError **error);
    const char *fallback; /* another kind of result that will do, or NULL */
} Kind;

static const Kind kinds[] = {
    {"suitability", "suitability", suitability_answer, NULL},
    {"survey", "survey", tc_survey_answer, NULL},
    {"dependencies", "dependencies", tc_dependencies_answer, NULL},
    {"plan", "dependencies", tc_plan_answer, NULL},
    {"verify", "verify", tc_verify_answer, NULL},
    {"tasks", "survey", tasks_answer, "suitability"},
    {"annotations", "suitability", annotations_answer, "survey"},
};

static const Kind *find_kind(const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (strcmp(kinds[i].name, name) == 0)
            return &kinds[i];
        g_ptr_array_add(names, (gpointer)kinds[i].name);
    }
    g_autofree char *hint = tc_suggest(name, names, "");
    tc_usage_error(error, "'%s' is not a kind of report%s", name, hint);
    return NULL;
}

static const Kind *kind_of_newest(void)
{
    g_autofree char *path = tc_project_find_result(tc_option_project(), NULL, tc_option_result());
    if (path && tc_project_is_of_kind(path, "parallelize"))
        return find_kind("plan", NULL);
    for (gsize i = 0; path && i < G_N_ELEMENTS(kinds); i++)
        if (g_str_has_prefix(strrchr(path, '/') + 1, kinds[i].result))
            return &kinds[i];
    return kinds;
}

/* That of `parallelize` says nothing of a prediction that was made after it. */
static char *current_plan(void)
{
    g_autoptr(GPtrArray) results = tc_project_results(tc_option_project(), NULL);
    gboolean is_predicted_since = FALSE;
    TC_EACH (const char, path, results) {
        if (tc_project_is_of_kind(path, "dependencies"))
            return g_strdup(path);
        if (tc_project_is_of_kind(path, "parallelize"))
            return is_predicted_since ? NULL : g_strdup(path);
        is_predicted_since |= tc_project_is_of_kind(path, "suitability");
    }
    return NULL;
}

/* Adds the report on the newest `result`, if there is one. A kind that only reads another's result
 * is added only if it has something to show. */
static gboolean add_newest(TcReport *project, const Kind *kind, const char *result, GError **error)
{
    g_autofree char *path = !result ? NULL
                            : kind->answer == tc_plan_answer
                                ? current_plan()
                                : tc_project_find_result(tc_option_project(), result, NULL);
    if (!path || tc_project_report_has(project, kind->name) || kind->answer == annotations_answer)
        return TRUE;
    g_autoptr(GError) lacks_rank = NULL;
    if (!tc_ranks_choose(&path, &lacks_rank))
        return TRUE;
    g_autoptr(TcReport) report = kind->answer(path, error);
    if (report && (!kind->fallback || tc_report_has_data(report)))
        tc_project_report_add(project, report);
    return report != NULL;
}

/* The page shows the report that was asked for among the newest of every other kind. It takes out
 * of `report` what another of them shows. */
static gboolean output_page(TcReport *report, GError **error)
{
    g_autoptr(TcReport) project = tc_project_report_new();
    tc_project_report_add(project, report);
    for (const Kind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds); kind++)
        if (!add_newest(project, kind, kind->result, error) ||
            !add_newest(project, kind, kind->fallback, error))
            return FALSE;
    tc_project_report_finish(project);
    return tc_output_report(project, error);
}

/* Whether nothing was asked that only another kind of report answers. After a run that gave no
 * data, the answer is its cause. */
static gboolean wants_plan(void)
{
    g_autofree char *basis = tc_plan_newest_result();
    return basis && tc_output_is_text() && !tc_option_result() &&
           !tc_option_is_given(tc_option_find(&tc_report_command, "brief")) &&
           !tc_options_are_given(tc_rank_options) && !tc_options_are_given(tc_view_options) &&
           !tc_options_are_given(tc_what_if_options) && tc_plan_can_rest_on(basis);
}

static TcReport *answer(const Kind *kind, const char *path, GError **error)
{
    if (kind->answer == tc_plan_answer && !tc_output_is_page())
        return tc_whole_plan_answer(path, error);
    TcReport *report = kind->answer(path, error);
    if (report && path && !tc_output_is_page()) /* which shows the copy that ran */
        tc_report_restore_lines(report, path);
    return report;
}

static TcExit run(char **operands, GError **error)
{
    if (operands[0] && operands[1])
        return tc_usage_error(error, "report takes one kind of report, and '%s' is a second",
                              operands[1]);
    const Kind *kind = operands[0]    ? find_kind(operands[0], error)
                       : wants_plan() ? find_kind("plan", NULL)
                                      : kind_of_newest();
    if (!kind || !tc_output_check(error) || !tc_question_check(error))
        return TC_EXIT_USAGE;
    g_autofree char *path =
        kind->answer == tc_plan_answer
            ? tc_plan_basis(!tc_output_is_page())
            : tc_project_find_result(tc_option_project(), kind->result, tc_option_result());
    if (!path && kind->fallback)
        path = tc_project_find_result(tc_option_project(), kind->fallback, tc_option_result());
    if (!tc_ranks_choose(&path, error))
        return TC_EXIT_USAGE;
    tc_progress("computing the report");
    gboolean answerable = path || (kind->answer == annotations_answer && tc_option_search_dirs());
    g_autoptr(TcReport) report =
        answerable ? answer(kind, path, error) : tc_output_not_collected(kind->name, kind->result);
    if (!report)
        return TC_EXIT_FAILED;
    TcExit status = tc_report_has_data(report) ? TC_EXIT_DATA : TC_EXIT_NO_DATA;
    if (!tc_output_narrow(report, error))
        return TC_EXIT_USAGE;
    gboolean written =
        tc_output_is_page() ? output_page(report, error) : tc_output_report(report, error);
    return written ? status : TC_EXIT_FAILED;
}

const TcCommand tc_report_command = {
    .name = "report",
    .operands = "[survey|suitability|dependencies|plan|verify|tasks|annotations]",
    .summary = "print the plan, or the report of one stored result, with no new run",
    .example = "--threads 2,8,64 --schedule dynamic,16",
    .options =
        (const GOptionEntry *const[]){tc_project_options, tc_result_options, tc_rank_options,
                                      tc_detail_options, tc_output_options, tc_question_options,
                                      tc_what_if_options, tc_view_options, tc_search_options, NULL},
    .run = run,
};
