#include "lib/report/html_answer.h"

#include "lib/base/words.h"
#include "lib/report/headline.h"

enum { MOST_BLOCKERS = 4 };

/* Sites too small to be named as blocking add up to less than this share of the run. */
static const double negligible_share = 0.02;

typedef struct {
    const char *kind; /* "dependent", "loss", or "serial" for the code outside the sites */
    gsize site;
    double cost; /* the share of the serial run's time that it still takes */
} Blocker;

static gboolean is_dependent(const json_t *check)
{
    return tc_json_is(check, "verdict", "dependent");
}

static int dearest_first(gconstpointer first, gconstpointer second)
{
    double a = ((const Blocker *)first)->cost, b = ((const Blocker *)second)->cost;
    return (a < b) - (a > b);
}

static GArray *find_blockers(const json_t *sites, const GPtrArray *predictions)
{
    GArray *blockers = g_array_new(FALSE, FALSE, sizeof(Blocker));
    double outside = 1;
    gboolean any_threaded = FALSE;
    gsize i;
    const json_t *site;
    json_array_foreach (sites, i, site) {
        const json_t *prediction = predictions->pdata[i];
        const char *limit = tc_json_string(prediction, "limit");
        double share = tc_json_real(site, "share");
        gboolean threaded = tc_prediction_advises(prediction, "thread"),
                 outermost = !json_array_size(json_object_get(site, "inside")),
                 limited = g_strcmp0(limit, "none") != 0;
        any_threaded |= threaded;
        outside -= threaded || outermost ? share : 0;
        Blocker blocker = {"loss", i, share};
        if (share < negligible_share / (double)json_array_size(sites))
            continue;
        if (is_dependent(json_object_get(site, "dependences")))
            blocker.kind = "dependent";
        else if (limited && threaded)
            blocker.cost *= tc_json_real(json_object_get(prediction, "losses"), limit) /
                            tc_json_real(prediction, "speedup");
        else if (!limited || !outermost || !tc_prediction_advises(prediction, "leave-serial"))
            continue;
        g_array_append_val(blockers, blocker);
    }
    if (any_threaded && outside >= negligible_share)
        g_array_append_vals(blockers, &(Blocker){"serial", 0, outside}, 1);
    g_array_sort(blockers, dearest_first);
    return blockers;
}

static json_t *describe_blocker(const Blocker *blocker)
{
    if (g_str_equal(blocker->kind, "serial"))
        return json_pack("{ss sf sf}", "kind", blocker->kind, "share", blocker->cost, "ceiling",
                         1 / blocker->cost);
    return json_pack("{ss sI}", "kind", blocker->kind, "site", (json_int_t)blocker->site);
}

static json_t *describe_answer(const json_t *report, const GPtrArray *predictions,
                               const json_t *gain)
{
    const json_t *sites = json_object_get(report, "sites");
    g_auto(TcHeadline) headline =
        tc_headline(sites, predictions, gain, json_object_get(report, "mpi") ? " a rank" : "");
    g_autoptr(GArray) blockers = find_blockers(sites, predictions);
    json_t *listed = json_array();
    for (guint i = 0; i < MIN(blockers->len, MOST_BLOCKERS); i++)
        json_array_append_new(listed, describe_blocker(&g_array_index(blockers, Blocker, i)));
    return json_pack("{ss ss ss? so si}", "opening", headline.opening, "threads", headline.threads,
                     "assurance", headline.assurance, "blockers", listed, "omitted_blockers",
                     (int)(blockers->len - json_array_size(listed)));
}

/* 0 stands for the schedule that was asked for, and its alternatives follow. NULL past the last. */
static const json_t *under_schedule(const json_t *owner, gsize schedule)
{
    return schedule ? json_array_get(json_object_get(owner, "alternatives"), schedule - 1) : owner;
}

static void answer_each_prediction(const json_t *report)
{
    const json_t *sites = json_object_get(report, "sites"), *program, *site;
    for (gsize schedule = 0;
         (program = under_schedule(json_object_get(report, "program"), schedule)); schedule++) {
        gsize count, i;
        json_t *gain;
        json_array_foreach (json_object_get(program, "predictions"), count, gain) {
            g_autoptr(GPtrArray) predictions = g_ptr_array_new();
            json_array_foreach (sites, i, site)
                g_ptr_array_add(predictions,
                                (gpointer)tc_prediction_of(under_schedule(site, schedule), count));
            json_object_set_new(gain, "answer", describe_answer(report, predictions, gain));
        }
    }
}

static const json_t *list_in(const json_t *project, const char *kind, const char *member)
{
    return json_object_get(json_object_get(project, kind), member);
}

/* The most that the other results can say, and the next step. */
static json_t *summarise(const json_t *project)
{
    const char *next =
        "Run threadcast suitability on the annotated program to see what threading would gain.";
    const json_t *checks = list_in(project, "dependencies", "sites");
    g_autofree char *sentence = NULL;
    if (json_array_size(checks)) {
        gsize dependent = 0;
        for (gsize i = 0; i < json_array_size(checks); i++)
            dependent += is_dependent(json_array_get(checks, i));
        g_autofree char *all = tc_words_count(json_array_size(checks), "site");
        sentence = g_strdup_printf("%zu of %s showed a dependence that prevents threading.",
                                   dependent, all);
    } else if (json_array_size(list_in(project, "survey", "functions"))) {
        sentence = tc_survey_headline(json_object_get(project, "survey"));
        if (json_array_size(list_in(project, "survey", "advice")))
            next = "Annotate the loops below whose iterations are independent, then run threadcast "
                   "suitability.";
    } else if (json_array_size(list_in(project, "verify", "sites"))) {
        sentence = g_strdup("There are measurements, but no prediction.");
    } else if (tc_report_has_data(json_object_get(project, "tasks"))) {
        return json_pack("[s]", "ITT tasks and frames were recorded.");
    } else if (json_object_get(project, "annotations")) {
        g_autofree char *all = tc_words_count(
            json_array_size(list_in(project, "annotations", "annotations")), "annotation");
        return json_pack("[s++]", "Found ", all, ".");
    } else {
        return json_pack("[s]", "There is no result.");
    }
    return json_pack("[ss]", sentence, next);
}

void tc_html_add_answers(json_t *project)
{
    if (json_array_size(list_in(project, "suitability", "sites")))
        answer_each_prediction(json_object_get(project, "suitability"));
    else
        json_object_set_new(project, "summary", summarise(project));
}
