#include "lib/report/headline.h"
#include "lib/model/forecast.h"

#include "lib/base/words.h"
#include "lib/report/figures.h"
#include "lib/report/text.h"

const json_t *tc_prediction_of(const json_t *owner, gsize index)
{
    return json_array_get(json_object_get(owner, "predictions"), index);
}

gboolean tc_prediction_advises(const json_t *prediction, const char *advice)
{
    return tc_json_is(prediction, "advice", advice);
}

static gboolean is_inside_any(const json_t *site, GHashTable *names)
{
    gsize i;
    const json_t *name;
    json_array_foreach (json_object_get(site, "inside"), i, name)
        if (g_strcmp0(json_string_value(name), tc_json_string(site, "name")) != 0 &&
            g_hash_table_contains(names, json_string_value(name)))
            return TRUE;
    return FALSE;
}

/* Of the run. The time of a dependent site inside another is counted once. */
static double dependent_share(const json_t *sites, const GPtrArray *predictions)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    double outermost = 0, largest = 0;
    gsize i;
    const json_t *site;
    json_array_foreach (sites, i, site)
        if (tc_prediction_advises(predictions->pdata[i], "dependent"))
            g_hash_table_add(names, (gpointer)tc_json_string(site, "name"));
    json_array_foreach (sites, i, site) {
        if (!tc_prediction_advises(predictions->pdata[i], "dependent"))
            continue;
        outermost += is_inside_any(site, names) ? 0 : tc_json_real(site, "share");
        largest = MAX(largest, tc_json_real(site, "share"));
    }
    return CLAMP(outermost, largest, 1);
}

static char *assurance(double unchecked_share, gsize dependent, double share, gsize checked)
{
    GString *text = g_string_new(NULL);
    g_autofree char *left_out = tc_words_count(dependent, "site"),
                    *percent = tc_figure_percent(share);
    if (dependent)
        g_string_printf(
            text, "That leaves out %s, with %s of the run, whose tasks depend on each other. ",
            left_out, percent);
    if (unchecked_share <= 0)
        g_string_append(
            text, dependent ? "The sites to thread passed the check, on its input."
                            : "No dependence that prevents it was seen on the input checked.");
    else if (!checked || unchecked_share >= 1)
        g_string_append(
            text,
            "All of the gain rests on unchecked sites; 'threadcast dependencies' checks them.");
    else
        g_string_append_printf(text, "%.0f%% of the gain rests on unchecked sites.",
                               CLAMP(100 * unchecked_share, 1, 99));
    return g_string_free(text, FALSE);
}

TcHeadline tc_headline(const json_t *sites, const GPtrArray *predictions, const json_t *gain,
                       const char *each)
{
    const json_t *site;
    gboolean would_gain = FALSE, may_gain = FALSE;
    gsize i, threaded = 0, dependent = 0, checked = 0, count = json_array_size(sites);
    json_array_foreach (sites, i, site) {
        threaded += tc_prediction_advises(predictions->pdata[i], "thread");
        dependent += tc_prediction_advises(predictions->pdata[i], "dependent");
        would_gain |= tc_prediction_advises(predictions->pdata[i], "dependent") &&
                      tc_json_real(predictions->pdata[i], "speedup") >= TC_WORTHWHILE_SPEEDUP;
        may_gain |= tc_json_string(predictions->pdata[i], "left") != NULL;
        checked += json_object_get(site, "dependences") != NULL;
    }
    g_autofree char *threads = tc_words_count(tc_json_count(gain, "threads"), "thread");
    TcHeadline headline = {.threads = g_strconcat(threads, each, NULL)};
    if (!threaded && would_gain) {
        headline.opening = g_strdup_printf(
            "Nothing would gain on %s until dependences are removed.", headline.threads);
    } else if (!threaded && may_gain) {
        headline.opening = g_strdup_printf(
            "On %s the program might gain, but might as well get slower: leave it serial.",
            headline.threads);
    } else if (!threaded) {
        headline.opening = g_strdup_printf(
            "%s on %s: leave the program serial.",
            count == 1 ? "The site would not gain" : "No site would gain", headline.threads);
    } else {
        g_autofree char *which =
            count == 1
                ? g_strdup_printf("site '%s'", tc_json_string(json_array_get(sites, 0), "name"))
            : threaded < count ? g_strdup_printf("%zu of %zu sites", threaded, count)
            : count == 2       ? g_strdup("both sites")
                               : g_strdup_printf("all %zu sites", count);
        headline.opening = g_strdup_printf("Threading %s would make the program ", which);
        headline.assurance = assurance(tc_json_real(gain, "unchecked_share"), dependent,
                                       dependent_share(sites, predictions), checked);
    }
    return headline;
}

void tc_headline_clear(TcHeadline *headline)
{
    g_free(headline->opening);
    g_free(headline->threads);
    g_free(headline->assurance);
}

char *tc_survey_headline(const json_t *report)
{
    const json_t *loop = json_array_get(json_object_get(report, "advice"), 0),
                 *function = json_array_get(json_object_get(report, "functions"), 0);
    g_autofree char *where = tc_text_where(loop);
    GString *text = g_string_new("No sampled function passes the filter");
    if (function)
        g_string_printf(text, "%.0f%% of the CPU time is in %s itself",
                        100 * tc_json_real(function, "self_share"),
                        tc_json_string(function, "name"));
    if (loop)
        g_string_append_printf(text, ", and %.0f%% under the loop at %s",
                               100 * tc_json_real(loop, "total_share"), where);
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}
