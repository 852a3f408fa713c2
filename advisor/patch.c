#include "advisor/patch.h"

#include "advisor/options.h"
#include "advisor/output.h"
#include "advisor/question.h"
#include "lib/base/error.h"
#include "lib/base/words.h"
#include "lib/plan/edits.h"
#include "lib/report/plan.h"
#include "lib/result/checks.h"
#include "lib/store/project.h"

#include <errno.h>
#include <stdlib.h>

static char *sites, *output;

static const GOptionEntry options[] = {
    TC_TEXT_OPTION("sites", &sites, "NAME,...",
                   "thread these sites, or with 'all' every one that may be, whatever their gain"),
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

TcReport *tc_plan_answer(const char *path, GError **error)
{
    g_autoptr(TcCheck) check = check_at(path, error);
    g_autoptr(TcPlan) plan = check ? plan_of(check, error) : NULL;
    return plan ? tc_plan_report(plan) : NULL;
}

static gboolean write_patch(const GString *patch, GError **error)
{
    gboolean to_file = output && !g_str_equal(output, "-");
    FILE *stream = to_file ? fopen(output, "we") : stdout;
    if (!stream)
        return tc_fail_with_errno(error, errno, output);
    fwrite(patch->str, 1, patch->len, stream);
    return !to_file || tc_output_close(stream, output, error);
}

static void say_how_to_apply(const char *directory)
{
    g_autofree char *quoted = tc_words_shell(directory),
                    *file = output && !g_str_equal(output, "-") ? tc_words_shell(output)
                                                                : g_strdup("PATCH"),
                    *message = g_strdup_printf(
                        "apply it in %s with 'patch -p1 --binary <%s', and build with -fopenmp",
                        quoted, file);
    tc_output_notice(message);
}

static TcExit run(char **operands, GError **error)
{
    if (operands[0])
        return tc_usage_error(error, "patch takes no operand, and '%s' is one", operands[0]);
    if (!tc_question_check(error))
        return TC_EXIT_USAGE;
    g_autofree char *path =
        tc_project_find_result(tc_option_project(), "dependencies", tc_option_result());
    if (!path) {
        g_autoptr(TcReport) nothing = tc_output_not_collected("plan", "dependencies");
        tc_output_summary(nothing);
        return TC_EXIT_NO_DATA;
    }
    g_autoptr(TcCheck) check = check_at(path, error);
    g_autoptr(TcPlan) plan = check ? plan_of(check, error) : NULL;
    g_autofree char *directory = realpath(".", NULL);
    if (!directory)
        directory = g_strdup("/");
    g_autoptr(GString) patch = plan ? tc_plan_patch(plan, &directory, error) : NULL;
    if (!patch || (patch->len && !write_patch(patch, error)))
        return TC_EXIT_FAILED;
    g_autoptr(TcReport) report = tc_plan_report(plan);
    fflush(stdout);
    tc_output_summary(report);
    if (patch->len)
        say_how_to_apply(directory);
    return patch->len ? TC_EXIT_DATA : TC_EXIT_NO_DATA;
}

const TcCommand tc_patch_command = {
    .name = "patch",
    .operands = "",
    .summary = "write the OpenMP for the sites that were checked and that gain, as a unified diff",
    .example = "--output threads.patch",
    .options = (const GOptionEntry *const[]){tc_project_options, tc_result_options, options,
                                             tc_question_options, tc_search_options, NULL},
    .run = run,
};
