#include "lib/report/text.h"

#include "lib/base/words.h"
#include "lib/report/figures.h"

static void write_headline(TcPage *page, const json_t *report)
{
    const json_t *program = json_object_get(report, "program");
    gsize threaded = json_array_size(json_object_get(report, "loops")),
          all = threaded + json_array_size(json_object_get(report, "left"));
    g_autofree char *sites = tc_words_count(all, "site"),
                    *speedup = tc_figure_speedup(tc_json_real(program, "speedup")),
                    *threads = tc_words_count(tc_json_count(program, "threads"), "thread");
    if (!threaded)
        tc_page_write(page, TC_STRONG,
                      all ? "There is nothing to thread."
                      : json_object_get(report, "outputs")
                          ? "There is nothing to thread: no time was found in a loop of the "
                            "program's own source."
                          : "There is no result.");
    else
        tc_page_write(page, TC_STRONG, "The plan threads %zu of %s.", threaded, sites);
    if (threaded && tc_json_count(program, "threads"))
        tc_page_write(page, TC_STRONG, " The program is predicted to be %sx faster on %s.", speedup,
                      threads);
    else if (threaded)
        tc_page_write(page, TC_PLAIN, " %s not chosen for gain%s.",
                      threaded == 1 ? "It was" : "They were",
                      json_is_number(json_object_get(
                          json_array_get(json_object_get(report, "loops"), 0), "speedup"))
                          ? ""
                          : ", which 'threadcast suitability' predicts");
    tc_page_skip(page);
}

static void write_name(TcPage *page, const json_t *site)
{
    g_autofree char *where = tc_text_where(site),
                    *share = tc_figure_percent(tc_json_real(site, "share"));
    page->indent = 4;
    tc_page_write(page, TC_STRONG, "%s", tc_json_string(site, "name"));
    tc_page_write(page, TC_PLAIN, " at %s", where);
    if (json_is_number(json_object_get(site, "share")))
        tc_page_write(page, TC_PLAIN, ", %s of the time", share);
}

void tc_text_plan(TcPage *page, const json_t *report, gboolean brief)
{
    gboolean is_proved = json_is_object(json_object_get(report, "outputs"));
    (is_proved ? tc_text_proof : write_headline)(page, report);
    gsize i;
    const json_t *site;
    json_array_foreach (json_object_get(report, "loops"), i, site) {
        g_autofree char *speedup = tc_figure_speedup(tc_json_real(site, "speedup"));
        write_name(page, site);
        if (is_proved)
            tc_page_write(page, TC_PLAIN, ", %sx (%s)", speedup, tc_json_string(site, "evidence"));
        tc_page_end_line(page);
        tc_text_advice(page, site);
    }
    tc_page_skip(page);
    json_array_foreach (json_object_get(report, "left"), i, site) {
        write_name(page, site);
        tc_page_write(page, TC_PLAIN, ", stays serial: %s", tc_json_string(site, "reason"));
        tc_page_end_line(page);
        if (!tc_json_string(site, "remedy"))
            continue;
        page->indent = 8;
        tc_page_write(page, TC_PLAIN, "  help: %s", tc_json_string(site, "remedy"));
        tc_page_end_line(page);
    }
    tc_text_diagnoses(page, report, brief);
}
