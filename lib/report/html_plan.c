#include "lib/report/html_plan.h"

#include "lib/report/document.h"

#include <string.h>

/* A patch must be saved byte for byte, whatever its encoding and line endings. So all but plain
 * ASCII is written as in a URL, which leaves the page's file open to a search for its words. */
static json_t *escaped(const GString *patch)
{
    g_autoptr(GString) text = g_string_sized_new(patch->len);
    for (gsize i = 0; i < patch->len; i++) {
        char byte = patch->str[i];
        if (byte == '\n' || (g_ascii_isprint(byte) && byte != '%'))
            g_string_append_c(text, byte);
        else
            g_string_append_printf(text, "%%%02X", (guchar)byte);
    }
    return json_string(text->str);
}

void tc_report_add_diff(TcReport *plan, const GString *patch, const GError *failure)
{
    if (!patch)
        json_object_set_new(plan, "diff",
                            json_pack("{so}", "reason", tc_json_text(failure->message)));
    else if (patch->len) /* a member called "source" is one that --no-source removes */
        json_object_set_new(plan, "diff", json_pack("{so}", "source", escaped(patch)));
}

void tc_plan_report_drop_evidence(TcReport *plan)
{
    gsize i;
    json_t *site;
    json_array_foreach (json_object_get(plan, "loops"), i, site)
        json_object_del(site, "dependences");
    json_array_foreach (json_object_get(plan, "left"), i, site)
        json_object_del(site, "dependences");
}

gboolean tc_plan_report_is_tried(const TcReport *plan)
{
    return json_object_get(plan, "outputs") != NULL;
}

guint tc_plan_report_measured_threads(const TcReport *plan)
{
    const json_t *all = json_object_get(json_object_get(plan, "program"), "measured");
    return (guint)tc_json_count(json_array_get(all, json_array_size(all) - 1), "threads");
}

static const json_t *prediction_on(const json_t *owner, guint threads)
{
    gsize i;
    const json_t *prediction;
    json_array_foreach (json_object_get(owner, "predictions"), i, prediction)
        if (tc_json_count(prediction, "threads") == threads)
            return prediction;
    return NULL;
}

/* That for the directive's schedule, if the page has it. */
static const json_t *prediction_for(const json_t *site, guint threads, const char *directive)
{
    gsize i;
    const json_t *other;
    json_array_foreach (json_object_get(site, "alternatives"), i, other) {
        const char *schedule = tc_json_string(other, "schedule");
        g_autofree char *clause = schedule ? g_strdup_printf("schedule(%s)", schedule) : NULL;
        if (clause && directive && strstr(directive, clause) && prediction_on(other, threads))
            return prediction_on(other, threads);
    }
    return prediction_on(site, threads);
}

static json_t *predicted_speedup(const json_t *loop, const json_t *sites, guint measured_threads)
{
    if (!measured_threads)
        return json_object_get(loop, "speedup");
    const json_t *site =
        json_object_get(loop, "site") ? json_array_get(sites, tc_json_count(loop, "site")) : NULL;
    return json_object_get(
        prediction_for(site, measured_threads, tc_json_string(loop, "directive")), "speedup");
}

void tc_plan_report_compare(TcReport *plan, const TcReport *suitability)
{
    guint threads = tc_plan_report_measured_threads(plan);
    gsize i;
    json_t *loop;
    json_array_foreach (json_object_get(plan, "loops"), i, loop) {
        json_t *predicted = predicted_speedup(loop, json_object_get(suitability, "sites"), threads);
        if (json_is_number(predicted))
            json_object_set(loop, "predicted", predicted);
        if (tc_json_is(loop, "evidence", "measured"))
            json_object_set(loop, "measured", json_object_get(loop, "speedup"));
    }
}
