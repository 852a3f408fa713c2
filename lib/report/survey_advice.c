#include "lib/report/survey_advice.h"

#include "lib/plan/offers.h"
#include "lib/report/survey_views.h"

static const struct {
    const char *name, *remark;
} natures[TC_NATURES] = {
    [TC_NATURE_UNKNOWN] = {"unknown", "source not read"},
    [TC_NATURE_PLAIN] = {"plain", NULL},
    [TC_NATURE_REPEATS] = {"repeats", "looks like time steps"},
    [TC_NATURE_CARRIES] = {"carries", "looks like a recurrence"},
    [TC_NATURE_UNCOUNTED] = {"uncounted", "has no count"},
    [TC_NATURE_LEAVES_EARLY] = {"leaves-early", "can be left early"},
    [TC_NATURE_FEW_ITERATIONS] = {"few-iterations", "has few iterations"},
    [TC_NATURE_READS_INPUT] = {"reads-input", "reads input"},
    [TC_NATURE_JUMPS] = {"jumps", "is made of jumps"},
    [TC_NATURE_ARRAY] = {"array-syntax", "is array syntax"},
    [TC_NATURE_ALGORITHM] = {"algorithm", "is a library algorithm"},
    [TC_NATURE_LIBRARY] = {"library", NULL},
    [TC_NATURE_ANNOTATED] = {"annotated", NULL},
    [TC_NATURE_DEPENDENT] = {"dependent", "was found dependent"},
    [TC_NATURE_THREADED] = {"threaded", NULL},
};

static TcLoopNature nature_named(const char *name)
{
    TcLoopNature nature = 0;
    while (nature < TC_NATURES && g_strcmp0(natures[nature].name, name) != 0)
        nature++;
    return nature;
}

const char *tc_nature_remark(const char *nature)
{
    return tc_report_is_nature(nature) ? natures[nature_named(nature)].remark : NULL;
}

gboolean tc_report_is_nature(const char *text)
{
    return nature_named(text) < TC_NATURES;
}

static json_t *paste_line(const char *text, const char *side, guint line)
{
    return json_pack("{so so}", "text", tc_json_text(text), side,
                     line ? json_integer(line) : json_null());
}

static void add_lines(json_t *object, const TcOffer *offer, double all)
{
    const TcSampledCode *loop = offer->loop->code;
    json_t *changes = json_array();
    g_auto(GStrv) sentences = g_strsplit(loop->changes ? loop->changes : "", "\n", -1);
    for (char **sentence = sentences; *sentence; sentence++)
        json_array_append_new(changes, tc_json_text(*sentence));
    /* What the samples cannot tell from nothing sets no ceiling. */
    double rest = 1 - offer->loop->seconds / all;
    json_object_update_new(
        object, json_pack("{so s[ooo] so sb}", "ceiling",
                          rest < 0.01 ? json_null() : tc_json_number(1 / rest), "paste",
                          paste_line(loop->site_begin, "before_line", loop->begin_before),
                          paste_line(loop->task, "after_line", loop->task_after),
                          paste_line(loop->site_end, "after_line", loop->end_after), "changes",
                          changes, "in_patch", loop->traits.is_markable));
}

static json_t *describe(const TcOffer *offer, const GArray *times, double all)
{
    const TcHotLoop *loop = offer->loop;
    double self = 0;
    for (guint i = 0; i < times->len; i++)
        if (g_array_index(times, TcCodeTime, i).code == loop->code)
            self = g_array_index(times, TcCodeTime, i).self;
    json_t *object = tc_survey_code(loop->code, self, loop->seconds, all);
    json_object_update_new(
        object,
        json_pack("{so ss so}", "site",
                  tc_json_text(loop->code->traits.is_site && loop->code->site && *loop->code->site
                                   ? loop->code->site
                                   : loop->name),
                  "nature", natures[loop->nature].name, "share",
                  tc_json_number(offer->seconds / all)));
    return object;
}

void tc_survey_add_advice(json_t *report, const TcSamples *samples, GHashTable *poor_sites,
                          TcCodeTest test, gconstpointer data)
{
    g_autoptr(TcOffers) offers = tc_offers_new(samples, poor_sites);
    g_autoptr(GArray) times = tc_totals_by_code(samples);
    json_t *advice = json_array(), *passed = json_array();
    const GArray *const lists[] = {offers->offered, offers->passed, offers->done};
    for (gsize k = 0; k < G_N_ELEMENTS(lists); k++) {
        for (guint i = 0; i < lists[k]->len; i++) {
            const TcOffer *offer = &g_array_index(lists[k], TcOffer, i);
            if (!test(offer->loop->code, data))
                continue;
            json_t *object = describe(offer, times, samples->seconds);
            if (lists[k] == offers->offered)
                add_lines(object, offer, samples->seconds);
            json_array_append_new(lists[k] == offers->offered ? advice : passed, object);
        }
    }
    json_object_update_new(report, json_pack("{so so}", "advice", advice, "passed_over", passed));
}
