#include "advisor/parallelize/choose.h"

#include "advisor/question.h"
#include "lib/plan/brief_instances.h"
#include "lib/source/trips.h"

const TcSite *tc_timed_site(const TcRecording *recording, const TcHotLoop *loop)
{
    TC_EACH (const TcSite, site, recording->sites) {
        g_autofree char *name = tc_place_label(site->place);
        if (site->outermost && g_str_equal(name, loop->name))
            return site;
    }
    return NULL;
}

static gboolean holds_threaded(const TcJob *job, const TcPlan *plan, const TcHotLoop *loop)
{
    TC_EACH (const TcPlannedSite, site, plan->sites)
        if (!site->decision && tc_hot_loop_holds(loop, tc_job_loop(job, site->verdict->name)))
            return TRUE;
    return FALSE;
}

static gboolean is_doubtful(const TcPlannedSite *site)
{
    return site->decision == TC_LEFT_MAY_LOSE || site->decision == TC_LEFT_FOR_PARTNER ||
           (site->decision == TC_LEFT_NO_GAIN && site->speedup >= TC_NEAR_MISS);
}

static void embolden(const TcJob *job, TcPlan *plan)
{
    g_autoptr(GPtrArray) doubtful = g_ptr_array_new();
    TC_EACH (TcPlannedSite, site, plan->sites)
        if (is_doubtful(site) && !holds_threaded(job, plan, tc_job_loop(job, site->verdict->name)))
            g_ptr_array_add(doubtful, site);
    TC_EACH (TcPlannedSite, site, doubtful)
        site->decision = TC_THREADED;
}

static void fit(const TcJob *job, const TcChoice *choice, TcPlannedSite *site,
                const TcHotLoop *loop)
{
    const char *schedule = choice->schedules ? g_hash_table_lookup(choice->schedules, loop) : NULL;
    if (schedule) {
        g_free(site->schedule);
        site->schedule = g_strdup(schedule);
    }
    const TcSite *timed = tc_timed_site(job->timed->recording, loop);
    guint64 brief = timed && tc_trips_vary(loop->node)
                        ? tc_tasks_of_brief_instances(timed, job->timed->machine, job->threads,
                                                      tc_trips_varying_depth(loop->node))
                        : 0;
    if (brief)
        site->condition = tc_trips_exceed(loop->routine, loop->node, brief);
}

TcPlan *tc_choose(const TcJob *job, const TcChoice *choice)
{
    TcPlan *plan = tc_plan_new(job->check);
    plan->has_unique_names = TRUE;
    TC_EACH (TcPlannedSite, site, plan->sites) {
        guint left =
            GPOINTER_TO_UINT(g_hash_table_lookup(job->left, tc_job_loop(job, site->verdict->name)));
        site->decision = left ? left : site->decision;
    }
    if (job->timed)
        tc_question_predict_from(plan, job->timed, job->project,
                                 choice->threads ? choice->threads : job->threads);
    if (choice->is_bold)
        embolden(job, plan);
    TC_EACH (TcPlannedSite, site, plan->sites) {
        const TcHotLoop *loop = tc_job_loop(job, site->verdict->name);
        site->share = MIN(loop->seconds / job->surveyed_seconds, 1);
        if (!site->decision && !(job->timed && tc_recording_has_data(job->timed->recording)))
            site->decision = TC_LEFT_UNTIMED;
        else if (!site->decision && choice->only &&
                 !g_ptr_array_find((GPtrArray *)choice->only, loop, NULL))
            site->decision = TC_LEFT_UNWANTED;
        else if (!site->decision)
            fit(job, choice, site, loop);
    }
    tc_plan_settle(plan, TRUE);
    return plan;
}

GPtrArray *tc_chosen_loops(const TcJob *job, const TcPlan *plan)
{
    GPtrArray *loops = g_ptr_array_new();
    TC_EACH (TcHotLoop, loop, job->loops) {
        const TcVerdict *verdict = tc_job_verdict(job, loop);
        if (verdict && !tc_plan_site(plan, verdict)->decision)
            g_ptr_array_add(loops, loop);
    }
    return loops;
}
