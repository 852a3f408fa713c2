#include "advisor/patch.h"

#include "advisor/annotation_patch.h"
#include "advisor/options.h"
#include "advisor/output.h"
#include "advisor/plan.h"
#include "advisor/question.h"
#include "lib/base/error.h"
#include "lib/base/words.h"
#include "lib/plan/edits.h"
#include "lib/report/html_plan.h"
#include "lib/report/plan.h"
#include "lib/report/proof.h"
#include "lib/result/checks.h"
#include "lib/store/project.h"

#include <errno.h>
#include <stdlib.h>

static char *sites, *output;
static gboolean annotations;

static const GOptionEntry options[] = {
    TC_TEXT_OPTION("sites", &sites, "NAME,...",
                   "thread these sites, or with 'all' every one that may be, whatever their gain"),
    TC_FLAG_OPTION("annotations", &annotations,
                   "annotate the loops that the survey offers, or those that --sites gives by name "
                   "or as FILE:LINE"),
    TC_TEXT_OPTION("output", &output, "FILE", "write there instead of to standard output"),
    {0}};

static gboolean keep_named(TcPlan *plan, GError **error)
{
    g_auto(GStrv) names = g_strsplit(sites, ",", -1);
    for (char **name = names; *name; name++) {
        gboolean is_known = FALSE;
        TC_EACH (const TcPlannedSite, site, plan->sites)
            is_known |= g_strcmp0(site->verdict->name, *name) == 0;
        if (!is_known) {
            tc_usage_error(error, "no site called '%s' has been checked", *name);
            return FALSE;
        }
    }
    TC_EACH (TcPlannedSite, site, plan->sites)
        if (!site->decision && !g_strv_contains((const char *const *)names, site->verdict->name))
            site->decision = TC_LEFT_UNWANTED;
    return TRUE;
}

static TcPlan *plan_of(const TcCheck *check, GError **error)
{
    g_autoptr(TcPlan) plan = tc_plan_new(check);
    if (sites && !g_str_equal(sites, "all") && !keep_named(plan, error))
        return NULL;
    tc_question_predict(plan, !sites);
    tc_plan_settle(plan, TRUE);
    return g_steal_pointer(&plan);
}

static TcCheck *check_at(const char *path, GError **error)
{
    g_autoptr(TcResult) result = tc_result_open(path, tc_option_search_dirs(), NULL, error);
    return result ? tc_project_check(tc_option_project(), result) : NULL;
}

/* `plan` is NULL if the result is one of `parallelize`. */
static TcReport *with_diff_for_page(TcReport *report, const char *result, const TcPlan *plan)
{
    if (!report || !tc_output_is_page())
        return report;
    g_autoptr(GError) failure = NULL;
    g_autofree char *directory = tc_patch_directory();
    g_autoptr(GString) patch =
        plan ? tc_plan_patch(plan, &directory, &failure) : tc_proof_load_patch(result, &failure);
    tc_report_add_diff(report, patch, failure);
    return report;
}

TcReport *tc_plan_answer(const char *path, GError **error)
{
    if (tc_project_is_of_kind(path, "parallelize"))
        return with_diff_for_page(tc_proof_load(path, error), path, NULL);
    g_autoptr(TcCheck) check = check_at(path, error);
    g_autoptr(TcPlan) plan = check ? plan_of(check, error) : NULL;
    g_autoptr(GError) outdated = NULL;
    if (!plan)
        return NULL;
    tc_plan_is_current(plan, &outdated);
    return with_diff_for_page(tc_plan_report(plan, outdated), path, plan);
}

gboolean tc_patch_write(const GString *patch, const char *path, GError **error)
{
    gboolean to_file = path && !g_str_equal(path, "-");
    FILE *stream = to_file ? fopen(path, "we") : stdout;
    if (!stream)
        return tc_fail_with_errno(error, errno, path);
    fwrite(patch->str, 1, patch->len, stream);
    return !to_file || tc_output_close(stream, path, error);
}

void tc_patch_say_how_to_build(const char *directory, const char *path, const char *flags)
{
    g_autofree char *here = realpath(".", NULL), *quoted = tc_words_shell(directory),
                    *absolute = path && !g_str_equal(path, "-")
                                    ? g_canonicalize_filename(path, here)
                                    : NULL,
                    *file = !absolute ? g_strdup("PATCH")
                                      : tc_words_shell(g_strcmp0(here, directory) == 0 ||
                                                               *directory != '/'
                                                           ? path
                                                           : absolute),
                    *message = g_strdup_printf(
                        "apply it in %s with 'patch -p1 --binary <%s', and build with %s", quoted,
                        file, flags);
    tc_output_notice(message);
}

void tc_patch_say_how_to_apply(const char *directory, const char *path)
{
    tc_patch_say_how_to_build(directory, path, "-fopenmp");
}

/* The steps of `parallelize` checked copies of the source, so only its own patch fits the user's.
 */
static TcExit repeat_proved(const char *result, GError **error)
{
    if (sites)
        return tc_usage_error(error, "--sites needs a check of annotated source, and the newest is "
                                     "that of 'threadcast parallelize'");
    g_autoptr(TcReport) report = tc_proof_load(result, error);
    g_autoptr(GString) patch = report ? tc_proof_load_patch(result, error) : NULL;
    if (!patch || (patch->len && !tc_patch_write(patch, output, error)))
        return TC_EXIT_FAILED;
    fflush(stdout);
    tc_output_summary(report);
    return patch->len ? TC_EXIT_DATA : TC_EXIT_NO_DATA;
}

static TcExit run(char **operands, GError **error)
{
    if (operands[0])
        return tc_usage_error(error, "patch takes no operand, and '%s' is one", operands[0]);
    if (!tc_question_check(error))
        return TC_EXIT_USAGE;
    if (annotations)
        return tc_write_annotations(sites, output, error);
    g_autofree char *path = tc_plan_basis(FALSE);
    if (!path) {
        g_autoptr(TcReport) nothing = tc_output_not_collected("plan", "dependencies");
        tc_output_summary(nothing);
        return TC_EXIT_NO_DATA;
    }
    if (tc_project_is_of_kind(path, "parallelize"))
        return repeat_proved(path, error);
    g_autoptr(TcCheck) check = check_at(path, error);
    g_autoptr(TcPlan) plan = check ? plan_of(check, error) : NULL;
    g_autofree char *directory = tc_patch_directory();
    g_autoptr(GString) patch = plan ? tc_plan_patch(plan, &directory, error) : NULL;
    if (!patch || (patch->len && !tc_patch_write(patch, output, error)))
        return TC_EXIT_FAILED;
    g_autoptr(TcReport) report = tc_plan_report(plan, NULL);
    fflush(stdout);
    tc_output_summary(report);
    if (patch->len)
        tc_patch_say_how_to_apply(directory, output);
    return patch->len ? TC_EXIT_DATA : TC_EXIT_NO_DATA;
}

const TcCommand tc_patch_command = {
    .name = "patch",
    .operands = "",
    .summary = "write the OpenMP for checked sites that gain, or a survey's annotations, as a diff",
    .example = "--output threads.patch",
    .options = (const GOptionEntry *const[]){tc_project_options, tc_result_options, options,
                                             tc_question_options, tc_search_options, NULL},
    .run = run,
};
