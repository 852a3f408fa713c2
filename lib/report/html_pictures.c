#include "lib/report/html_pictures.h"

#include "lib/depend/directive.h"

#include <math.h>

enum { BAR_HEIGHT = 1000 };

/* Lanes are separated by spaces, and idle from their last stroke on: "0:o5t995 1:o5t400l95". */
static json_t *describe_sketch(const TcSketch *sketch)
{
    static const char letters[TC_DOINGS] = {[TC_DOING_TASKS] = 't',
                                            [TC_DOING_OWN_CODE] = 's',
                                            [TC_DOING_OVERHEAD] = 'o',
                                            [TC_DOING_LOCKS] = 'l',
                                            [TC_DOING_NOTHING] = 'i'};
    if (!sketch->strokes || !sketch->strokes->len)
        return json_null();
    g_autoptr(GString) lanes = g_string_new(NULL);
    const TcStroke *strokes = &g_array_index(sketch->strokes, TcStroke, 0);
    for (guint i = 0; i < sketch->strokes->len; i++) {
        if (!i || strokes[i].thread != strokes[i - 1].thread)
            g_string_append_printf(lanes, "%s%u:", i ? " " : "", strokes[i].thread);
        gboolean last = i + 1 == sketch->strokes->len || strokes[i + 1].thread != strokes[i].thread;
        if (!last || strokes[i].doing != TC_DOING_NOTHING)
            g_string_append_printf(lanes, "%c%u", letters[strokes[i].doing], strokes[i].length);
    }
    return json_pack("{so si ss}", "seconds", tc_json_number(sketch->seconds), "slices",
                     (int)sketch->slices, "lanes", lanes->str);
}

static json_t *describe_task_times(const TcTaskTimes *times)
{
    if (!times->bars)
        return json_null();
    double unit = 0;
    for (guint i = 0; i < times->bars->len; i++)
        unit = fmax(unit, g_array_index(times->bars, TcBar, i).longest / BAR_HEIGHT);
    if (unit <= 0)
        return json_null();
    json_t *means = json_array(), *longest = json_array();
    for (guint i = 0; i < times->bars->len; i++) {
        const TcBar *bar = &g_array_index(times->bars, TcBar, i);
        json_array_append_new(means, json_integer(lround(bar->mean / unit)));
        json_array_append_new(longest, json_integer(lround(bar->longest / unit)));
    }
    return json_pack("{sI so so so so}", "tasks", (json_int_t)times->tasks, "seconds",
                     tc_json_number(times->seconds), "unit_seconds", tc_json_number(unit), "mean",
                     means, "longest", longest);
}

void tc_report_add_pictures(json_t *site, const TcSiteForecast *forecast)
{
    const TcPlace *place = forecast->site->place;
    if (place->excerpt)
        json_object_set_new(site, "excerpt",
                            json_pack("{sI so}", "line", (json_int_t)place->excerpt_line, "source",
                                      tc_json_text(place->excerpt)));
    json_object_set_new(site, "iterations", describe_task_times(&forecast->task_times));
    json_object_set_new(
        site, "suits_tasks",
        json_boolean(forecast->facts.nested_tasks || forecast->facts.explicit_tasks));
    for (guint i = 0; i < forecast->predictions->len; i++)
        json_object_set_new(
            json_array_get(json_object_get(site, "predictions"), i), "timeline",
            describe_sketch(&g_array_index(forecast->predictions, TcPrediction, i).sketch));
}

void tc_report_add_verdict(json_t *site, const json_t *verdict)
{
    json_t *whole = json_deep_copy(verdict);
    tc_directive_complete(whole, NULL);
    json_object_set_new(site, "dependences", whole);
}
