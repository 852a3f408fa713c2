#include "advisor/question.h"

#include "advisor/options.h"
#include "lib/machine/bandwidth.h"
#include "lib/plan/gain.h"
#include "lib/report/html_plan.h"
#include "lib/report/html_project.h"
#include "lib/report/proof.h"
#include "lib/result/checks.h"
#include "lib/result/true_time.h"
#include "lib/store/project.h"

enum { DEFAULT_FOCUS = 8, MOST_THREAD_COUNTS = 256 };

/* Every schedule on every number of threads costs the model four times what a text report does. A
 * page with more sites than this compares schedules only on the number that it opens with. */
enum { MOST_SITES_IN_FULL = 50 };

static char *threads_text, *schedule_text, *runtime_text, *machine_path;
static TcSchedule schedule;
static TcQuestion question;

const GOptionEntry tc_question_options[] = {
    TC_TEXT_OPTION(
        "threads", &threads_text, "N,N,...",
        "thread counts from 1 to 4096 (default 2,4,8,16,32,64, or for verify up to the cores)"),
    TC_TEXT_OPTION("schedule", &schedule_text, "SCHEDULE",
                   "static, static,4, dynamic,16, guided and so on, or tasks (default the best)"),
    TC_TEXT_OPTION("runtime", &runtime_text, "libgomp|libomp",
                   "whose costs to assume (default libgomp)"),
    TC_TEXT_OPTION("machine", &machine_path, "FILE",
                   "predict for the machine of this profile, made there by 'threadcast calibrate "
                   "--output FILE'"),
    {0},
};

static int rising(gconstpointer first, gconstpointer second)
{
    return (int)*(const guint *)first - (int)*(const guint *)second;
}

static void add_count(GArray *counts, guint count)
{
    if (!g_array_binary_search(counts, &count, rising, NULL))
        g_array_sort(g_array_append_val(counts, count), rising);
}

static GArray *parse_threads(const char *text, GError **error)
{
    g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(guint));
    g_auto(GStrv) words = g_strsplit(text[0] ? text : " ", ",", -1);
    for (char **word = words; *word; word++) {
        guint64 number;
        if (!g_ascii_string_to_unsigned(g_strstrip(*word), 10, 1, TC_MAX_THREADS, &number, NULL)) {
            tc_usage_error(error, "--threads takes numbers from 1 to %d, not '%s'", TC_MAX_THREADS,
                           *word);
            return NULL;
        }
        add_count(counts, (guint)number);
    }
    if (counts->len > MOST_THREAD_COUNTS) {
        tc_usage_error(error, "--threads takes at most %d numbers", MOST_THREAD_COUNTS);
        return NULL;
    }
    return g_steal_pointer(&counts);
}

gboolean tc_question_check(GError **error)
{
    GArray *threads = parse_threads(threads_text ? threads_text : "2,4,8,16,32,64", error);
    question.threads = threads;
    if (!threads)
        return FALSE;
    if (schedule_text && !tc_schedule_parse(schedule_text, &schedule)) {
        tc_usage_error(error,
                       "'%s' is not a schedule; use static, dynamic or guided, each with an "
                       "optional chunk size as in dynamic,16, or tasks",
                       schedule_text);
        return FALSE;
    }
    if (runtime_text)
        tc_runtime_parse(runtime_text, &question.runtime);
    if (machine_path && !(question.machine = tc_machine_load(machine_path, FALSE, error)))
        return FALSE;
    question.schedule = schedule_text ? &schedule : NULL;
    question.focus = threads->len - 1;
    if (!threads_text)
        g_array_binary_search(threads, &(guint){DEFAULT_FOCUS}, rising, &question.focus);
    return TRUE;
}

/* `built_in` stands in for a machine profile that the result lacks. */
static TcQuestion question_about(const TcResult *result, TcQuestion asked,
                                 const TcMachine *built_in)
{
    const TcMachine *ran_on = result->machine ? result->machine : built_in;
    asked.machine = question.machine ? question.machine : ran_on;
    asked.memory = result->manifest->memory;
    asked.neighbours = MAX(result->manifest->node_ranks, 1) - 1;
    asked.load_scale = tc_bandwidth_of_one(ran_on) / tc_bandwidth_of_one(asked.machine);
    return asked;
}

/* Leaves only the number of threads that the headline is about. The caller owns the array. */
static GArray *narrow_to_focus(TcQuestion *asked)
{
    GArray *counts = g_array_new(FALSE, FALSE, sizeof(guint));
    asked->threads = g_array_append_val(counts, g_array_index(asked->threads, guint, asked->focus));
    asked->focus = 0;
    return counts;
}

/* It finds the true times itself unless `asked` has them. */
static TcReport *answer(const TcResult *result, TcQuestion asked, const TcCheck *verdicts)
{
    g_autoptr(TcMachine) built_in = tc_machine_built_in();
    g_autofree TcTrueTime *true_times =
        asked.true_times ? NULL : tc_true_times(result, tc_option_project());
    asked = question_about(result, asked, built_in);
    asked.true_times = true_times ? true_times : asked.true_times;
    return tc_suitability_report(result, &asked, verdicts);
}

static void predict(TcPlan *plan, const TcResult *timed, TcQuestion asked, const char *project,
                    gboolean chooses)
{
    g_autoptr(TcMachine) built_in = tc_machine_built_in();
    g_autofree TcTrueTime *true_times = tc_true_times(timed, project);
    asked = question_about(timed, asked, built_in);
    asked.true_times = true_times;
    tc_plan_predict(plan, timed, &asked, chooses);
}

TcResult *tc_question_newest_prediction(void)
{
    g_autoptr(GPtrArray) paths = tc_project_results(tc_option_project(), "suitability");
    TC_EACH (const char, path, paths) {
        g_autoptr(TcResult) timed = tc_result_open(path, tc_option_search_dirs(), NULL, NULL);
        if (timed && tc_recording_has_data(timed->recording))
            return g_steal_pointer(&timed);
    }
    return NULL;
}

void tc_question_predict(TcPlan *plan, gboolean chooses)
{
    g_autoptr(TcResult) timed = tc_question_newest_prediction();
    TcQuestion asked = question;
    G_GNUC_UNUSED g_autoptr(GArray) focus = narrow_to_focus(&asked);
    if (timed)
        predict(plan, timed, asked, tc_option_project(), chooses);
}

void tc_question_predict_from(TcPlan *plan, const TcResult *timed, const char *project,
                              guint threads)
{
    g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(guint));
    predict(plan, timed, (TcQuestion){.threads = g_array_append_val(counts, threads)}, project,
            TRUE);
}

TcReport *tc_question_answer(const TcResult *result, const TcWhatIf *what_ifs)
{
    TcQuestion asked = question;
    asked.what_ifs = what_ifs;
    g_autoptr(TcCheck) verdicts = tc_project_check(tc_option_project(), result);
    return answer(result, asked, verdicts);
}

static gboolean is_same_schedule(const TcSchedule *first, const TcSchedule *second)
{
    return first && second ? first->kind == second->kind && first->chunk == second->chunk &&
                                 first->monotonic == second->monotonic
                           : first == second;
}

/* Unless --threads was given, the page also predicts for the number that `parallelize` measured.
 * The caller owns the array. */
static GArray *add_measured_threads(TcQuestion *asked)
{
    g_autofree char *path =
        threads_text ? NULL : tc_project_find_result(tc_option_project(), "parallelize", NULL);
    g_autoptr(TcReport) plan = path ? tc_proof_load(path, NULL) : NULL;
    guint measured = tc_plan_report_measured_threads(plan),
          focus = g_array_index(asked->threads, guint, asked->focus);
    GArray *counts = g_array_copy((GArray *)asked->threads);
    if (measured && measured <= TC_MAX_THREADS)
        add_count(counts, measured);
    g_array_binary_search(counts, &focus, rising, &asked->focus);
    asked->threads = counts;
    return counts;
}

TcReport *tc_question_answer_for_page(const TcResult *result, const TcWhatIf *what_ifs)
{
    const TcSchedule *const offered[] = {NULL,
                                         &(TcSchedule){.kind = TC_STATIC},
                                         &(TcSchedule){.kind = TC_STATIC, .chunk = 1},
                                         &(TcSchedule){.kind = TC_DYNAMIC},
                                         &(TcSchedule){.kind = TC_DYNAMIC, .chunk = 16},
                                         &(TcSchedule){.kind = TC_GUIDED},
                                         &(TcSchedule){.kind = TC_TASKS}};
    TcQuestion asked = question;
    asked.what_ifs = what_ifs;
    asked.illustrated = TRUE;
    G_GNUC_UNUSED g_autoptr(GArray) counts = add_measured_threads(&asked);
    g_autofree TcTrueTime *true_times = tc_true_times(result, tc_option_project());
    asked.true_times = true_times;
    g_autoptr(TcCheck) verdicts = tc_project_check(tc_option_project(), result);
    TcReport *report = answer(result, asked, verdicts);
    G_GNUC_UNUSED g_autoptr(GArray) focus =
        tc_report_site_count(report) > MOST_SITES_IN_FULL ? narrow_to_focus(&asked) : NULL;
    gsize count = G_N_ELEMENTS(offered) - !tc_report_suits_tasks(report);
    for (gsize i = 0; i < count; i++) {
        asked.schedule = offered[i];
        if (is_same_schedule(asked.schedule, question.schedule))
            continue;
        g_autoptr(TcReport) other = answer(result, asked, verdicts);
        tc_report_add_alternative(report, other);
    }
    return report;
}

TcReport *tc_question_answer_for(const TcResult *result, const GArray *threads, const char *used)
{
    TcQuestion asked = question;
    TcSchedule parsed;
    asked.threads = threads;
    asked.focus = threads->len - 1;
    if (used && tc_schedule_parse(used, &parsed))
        asked.schedule = &parsed;
    return answer(result, asked, NULL);
}

const GArray *tc_question_threads_given(void)
{
    return threads_text ? question.threads : NULL;
}

const char *tc_question_schedule_given(void)
{
    return schedule.kind == TC_TASKS ? NULL : schedule_text;
}
