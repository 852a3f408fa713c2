#include "advisor/annotation_patch.h"

#include "advisor/options.h"
#include "advisor/output.h"
#include "advisor/patch.h"
#include "lib/base/each.h"
#include "lib/base/words.h"
#include "lib/diagnose/checks.h"
#include "lib/plan/annotation_patch.h"
#include "lib/plan/edits.h"
#include "lib/plan/offers.h"
#include "lib/plan/poor_sites.h"
#include "lib/report/survey.h"
#include "lib/store/project.h"

/* A file may be given by any tail of its path. */
static gboolean is_called(const TcHotLoop *loop, const char *name)
{
    g_autofree char *place = g_strdup_printf("/%s:%u", loop->code->file, loop->code->line),
                    *tail = g_strconcat("/", name, NULL);
    return g_str_equal(loop->name, name) || g_str_has_suffix(place, tail);
}

static gboolean add_named(GPtrArray *chosen, const TcOffers *offers, const char *name,
                          GError **error)
{
    TC_EACH (TcHotLoop, loop, offers->loops) {
        if (!is_called(loop, name))
            continue;
        if (loop->code->traits.is_site) {
            tc_usage_error(error, "the loop '%s' is annotated already", name);
            return FALSE;
        }
        if (!g_ptr_array_find(chosen, loop, NULL))
            g_ptr_array_add(chosen, loop);
        return TRUE;
    }
    tc_usage_error(error, "the survey has no loop '%s'; give a site's name, or FILE:LINE", name);
    return FALSE;
}

static GPtrArray *choose(const TcOffers *offers, const char *sites, GError **error)
{
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    g_auto(GStrv) names = g_strsplit(sites ? sites : "all", ",", -1);
    for (char **name = names; *name; name++) {
        if (!g_str_equal(*name, "all")) {
            if (!add_named(chosen, offers, *name, error))
                return NULL;
            continue;
        }
        for (guint i = 0; i < offers->offered->len; i++)
            if (!g_ptr_array_find(chosen, g_array_index(offers->offered, TcOffer, i).loop, NULL))
                g_ptr_array_add(chosen, g_array_index(offers->offered, TcOffer, i).loop);
    }
    return g_steal_pointer(&chosen);
}

static void say_what_is_left(const GPtrArray *by_hand)
{
    const TcSampledCode *first = ((const TcHotLoop *)by_hand->pdata[0])->code;
    g_autofree char
        *count = tc_words_count(by_hand->len, "loop"),
        *file = g_path_get_basename(first->file),
        *message = g_strdup_printf(
            "%s must be annotated by hand, %s %s:%u; 'threadcast report survey' says how", count,
            by_hand->len == 1 ? "at" : "the first at", file, first->line);
    tc_output_notice(message);
}

static TcExit write_for(const TcResult *survey, const char *sites, const char *output,
                        GError **error)
{
    g_autoptr(GHashTable) poor_sites = tc_poor_sites(tc_option_project(), survey);
    g_autoptr(TcOffers) offers = tc_offers_new(survey->samples, poor_sites);
    g_autoptr(GPtrArray) chosen = choose(offers, sites, error), marked = g_ptr_array_new(),
                         by_hand = g_ptr_array_new();
    if (!chosen)
        return TC_EXIT_USAGE;
    TC_EACH (TcHotLoop, loop, chosen)
        g_ptr_array_add(loop->code->traits.is_markable ? marked : by_hand, loop);
    g_autofree char *directory = tc_patch_directory();
    g_autoptr(GString) patch = tc_annotation_patch(marked, survey->code, &directory, error);
    if (!patch || (patch->len && !tc_patch_write(patch, output, error)))
        return TC_EXIT_FAILED;
    fflush(stdout);
    g_autofree char *count = tc_words_count(marked->len, "loop"),
                    *message = g_strconcat("the patch annotates ", count, NULL);
    if (marked->len || !by_hand->len)
        tc_output_notice(marked->len ? message : "the survey has no loop to annotate");
    if (by_hand->len)
        say_what_is_left(by_hand);
    if (!patch->len)
        return TC_EXIT_NO_DATA;
    tc_patch_say_how_to_build(directory, output, "$(pkg-config --cflags --libs threadcast)");
    return TC_EXIT_DATA;
}

TcExit tc_write_annotations(const char *sites, const char *output, GError **error)
{
    g_autofree char *path =
        tc_project_find_result(tc_option_project(), "survey", tc_option_result());
    g_autoptr(TcResult) survey =
        path ? tc_result_open(path, tc_option_search_dirs(), NULL, error) : NULL;
    if (path && !survey)
        return TC_EXIT_FAILED;
    if (survey && tc_survey_has_data(survey))
        return write_for(survey, sites, output, error);
    g_autoptr(TcReport) nothing = survey ? tc_survey_report(survey, &(TcSurveyQuestion){0}, NULL)
                                         : tc_output_not_collected("survey", "survey");
    tc_output_summary(nothing);
    return TC_EXIT_NO_DATA;
}
