#include "lib/report/html_pictures.h"

#include "lib/report/verdict.h"

#include <math.h>

enum { BAR_HEIGHT = 1000 };

/* Among fewer bars than this, a tall one is the picture rather than a spike in it. */
enum { FEWEST_BARS_TO_CUT = 16 };

/* The chart of task times holds nine in ten of its bars. It is up to so many times as high as their
 * longest tasks, as long as it is no more than so many times as high as their means. */
static const double room_for_longest = 2, room_for_means = 10;

/* Lanes are separated by spaces, and idle from their last stroke on: "0:o5t995 1:o5t400l95". */
static json_t *describe_sketch(const TcSketch *sketch)
{
    static const char letters[TC_THREAD_STATES] = {[TC_THREAD_IN_TASKS] = 't',
                                                   [TC_THREAD_IN_OWN_CODE] = 's',
                                                   [TC_THREAD_IN_OVERHEAD] = 'o',
                                                   [TC_THREAD_IN_LOCKS] = 'l',
                                                   [TC_THREAD_IDLE] = 'i'};
    if (!sketch->strokes || !sketch->strokes->len)
        return json_null();
    g_autoptr(GString) lanes = g_string_new(NULL);
    const TcStroke *strokes = &g_array_index(sketch->strokes, TcStroke, 0);
    for (guint i = 0; i < sketch->strokes->len; i++) {
        if (!i || strokes[i].thread != strokes[i - 1].thread)
            g_string_append_printf(lanes, "%s%u:", i ? " " : "", strokes[i].thread);
        gboolean last = i + 1 == sketch->strokes->len || strokes[i + 1].thread != strokes[i].thread;
        if (!last || strokes[i].state != TC_THREAD_IDLE)
            g_string_append_printf(lanes, "%c%u", letters[strokes[i].state], strokes[i].length);
    }
    return json_pack("{so si ss}", "seconds", tc_json_number(sketch->seconds), "slices",
                     (int)sketch->slices, "lanes", lanes->str);
}

static int rising(gconstpointer first, gconstpointer second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static double ninth_decile(GArray *numbers)
{
    g_array_sort(numbers, rising);
    return g_array_index(numbers, double, (numbers->len - 1) * 9 / 10);
}

/* In seconds. A spike is cut off if it would leave the other bars under half of the height. */
static double chart_height(const GArray *bars, double tallest)
{
    if (bars->len < FEWEST_BARS_TO_CUT)
        return tallest;
    g_autoptr(GArray) means = g_array_new(FALSE, FALSE, sizeof(double)),
                      longest = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < bars->len; i++) {
        g_array_append_val(means, g_array_index(bars, TcHistogramBar, i).mean);
        g_array_append_val(longest, g_array_index(bars, TcHistogramBar, i).longest);
    }
    double least = ninth_decile(longest),
           height = CLAMP(room_for_means * ninth_decile(means), least, room_for_longest * least);
    return height > 0 && 2 * height < tallest ? height : tallest;
}

json_t *tc_json_task_times(const TcTaskTimes *times)
{
    double tallest = 0;
    for (guint i = 0; times->bars && i < times->bars->len; i++)
        tallest = fmax(tallest, g_array_index(times->bars, TcHistogramBar, i).longest);
    if (tallest <= 0)
        return json_null();
    double height = chart_height(times->bars, tallest), unit = height / BAR_HEIGHT;
    json_t *means = json_array(), *longest = json_array(), *cut = json_array();
    for (guint i = 0; i < times->bars->len; i++) {
        const TcHistogramBar *bar = &g_array_index(times->bars, TcHistogramBar, i);
        json_array_append_new(means, json_integer(lround(fmin(bar->mean, height) / unit)));
        json_array_append_new(longest, json_integer(lround(fmin(bar->longest, height) / unit)));
        if (bar->longest > height)
            json_array_append_new(cut, json_integer(i));
    }
    return json_pack("{sI so so so so so so}", "tasks", (json_int_t)times->tasks, "seconds",
                     tc_json_number(times->seconds), "longest_seconds", tc_json_number(tallest),
                     "unit_seconds", tc_json_number(unit), "mean", means, "longest", longest, "cut",
                     cut);
}

void tc_report_add_pictures(json_t *site, const TcSiteForecast *forecast)
{
    const TcPlace *place = forecast->site->place;
    json_object_update_new(site, json_pack("{si si si}", "last_line", (int)place->last_line,
                                           "plain_line", (int)place->plain_line, "plain_end_line",
                                           (int)place->plain_end_line));
    if (place->excerpt)
        json_object_set_new(site, "excerpt",
                            json_pack("{sI so}", "line", (json_int_t)place->excerpt_line, "source",
                                      tc_json_text(place->excerpt)));
    json_object_set_new(site, "iterations", tc_json_task_times(&forecast->task_times));
    json_object_set_new(
        site, "suits_tasks",
        json_boolean(forecast->facts.nested_tasks || forecast->facts.explicit_tasks));
    for (guint i = 0; i < forecast->predictions->len; i++)
        json_object_set_new(
            json_array_get(json_object_get(site, "predictions"), i), "timeline",
            describe_sketch(&g_array_index(forecast->predictions, TcPrediction, i).sketch));
}

static gboolean has_directive(const json_t *site, const char *schedule)
{
    gsize i;
    const json_t *each;
    json_array_foreach (json_object_get(site, "directives"), i, each)
        if (g_str_equal(tc_json_string(each, "schedule"), schedule))
            return TRUE;
    return FALSE;
}

void tc_report_add_verdict(json_t *site, const TcPlan *plan, const TcVerdict *verdict)
{
    json_object_set_new(site, "dependences", tc_json_verdict(plan, verdict, NULL));
    json_object_set_new(site, "directives", json_array());
    gsize i;
    const json_t *prediction;
    json_array_foreach (json_object_get(site, "predictions"), i, prediction) {
        const char *schedule = tc_json_string(prediction, "schedule");
        g_autoptr(json_t) directive =
            has_directive(site, schedule) ? NULL : tc_json_directive(plan, verdict, schedule);
        if (json_is_string(directive))
            json_array_append_new(
                json_object_get(site, "directives"),
                json_pack("{ss sO}", "schedule", schedule, "directive", directive));
    }
}

void tc_report_merge_directives(json_t *site, const json_t *other)
{
    gsize i;
    json_t *each;
    json_array_foreach (json_object_get(other, "directives"), i, each)
        if (!has_directive(site, tc_json_string(each, "schedule")))
            json_array_append(json_object_get(site, "directives"), each);
}
