/* Says which figures are measured, which modelled and which extrapolated, and on what assumptions.
 */
#include "lib/report/text.h"

enum { MOST_SITES_NAMED = 3 };

static void write_machine(TcPage *page, const json_t *report)
{
    const json_t *model = json_object_get(report, "model"),
                 *machine = json_object_get(model, "machine");
    const char *runtime = tc_json_string(model, "runtime"), *date = tc_json_string(machine, "date");
    tc_page_write(page, TC_FAINT,
                  "Times are measured. Speedups assume independent tasks, and are modelled for %s",
                  runtime);
    if (!date)
        tc_page_write(page, TC_FAINT, " with the built-in machine profile.");
    else
        tc_page_write(page, TC_FAINT, " on %s (calibrated %s%s).", tc_json_string(machine, "name"),
                      date,
                      json_is_true(json_object_get(machine, "measured"))
                          ? ""
                          : ", but without this runtime, whose costs are built in");
    const json_t *predictions = json_object_get(json_object_get(report, "program"), "predictions");
    if (date && json_is_true(json_object_get(
                    json_array_get(predictions, json_array_size(predictions) - 1), "extrapolated")))
        tc_page_write(page, TC_FAINT,
                      " Past %u threads%s they are extrapolated, to a core for each thread but no "
                      "more memory bandwidth.",
                      (guint)tc_json_count(machine, "cores"),
                      json_object_get(report, "mpi") ? " on a node" : "");
    tc_page_end_line(page);
    if (tc_json_string(machine, "caveat")) {
        tc_page_write(page, TC_PLAIN, "During this run %s; 'threadcast calibrate' does it.",
                      tc_json_string(machine, "caveat"));
        tc_page_end_line(page);
    }
}

static void write_unknown_memory(TcPage *page, const json_t *sites)
{
    gsize i, count = 0;
    const json_t *site;
    const char *reason = NULL;
    json_array_foreach (sites, i, site) {
        const char *why = tc_json_string(json_object_get(site, "memory"), "reason");
        if (!why || !tc_json_count(site, "tasks"))
            continue;
        reason = why;
        if (count++ < MOST_SITES_NAMED)
            tc_page_write(page, TC_PLAIN, "%s '%s'",
                          count == 1 ? "Memory traffic was not estimated for" : ",",
                          tc_json_string(site, "name"));
    }
    if (count > MOST_SITES_NAMED)
        tc_page_write(page, TC_PLAIN, " and %zu more", count - MOST_SITES_NAMED);
    if (reason) {
        tc_page_write(
            page, TC_PLAIN,
            ": %s. The speedup assumes none, and the low end of its range assumes streaming.",
            reason);
        tc_page_end_line(page);
    }
}

static void write_what_if(TcPage *page, const json_t *site)
{
    static const char *const removals[][2] = {{"no_site_overhead", "no entry overhead"},
                                              {"no_task_overhead", "no task overhead"},
                                              {"no_lock_overhead", "no lock overhead"},
                                              {"no_lock_contention", "no lock contention"}};
    const json_t *what_if = json_object_get(site, "what_if");
    g_autoptr(GString) changes = g_string_new(NULL);
    if (!json_is_object(what_if))
        return;
    if (tc_json_real(what_if, "iterations") != 1)
        g_string_append_printf(changes, ", %g times the iterations",
                               tc_json_real(what_if, "iterations"));
    if (tc_json_real(what_if, "time") != 1)
        g_string_append_printf(changes, ", iterations %g times as long",
                               tc_json_real(what_if, "time"));
    for (gsize i = 0; i < G_N_ELEMENTS(removals); i++)
        if (json_is_true(json_object_get(what_if, removals[i][0])))
            g_string_append_printf(changes, ", %s", removals[i][1]);
    if (changes->len) {
        tc_page_write(page, TC_WARN, "What-if: ");
        tc_page_write(page, TC_PLAIN, "'%s' is predicted with%s.", tc_json_string(site, "name"),
                      changes->str + 1);
        tc_page_end_line(page);
    }
}

void tc_text_basis(TcPage *page, const json_t *report, gboolean brief)
{
    gsize i;
    const json_t *site, *sites = json_object_get(report, "sites");
    if (!brief) {
        tc_page_write(
            page, TC_FAINT,
            "The columns after a schedule are the shares of the threads' time that are lost.");
        tc_page_end_line(page);
    }
    json_array_foreach (sites, i, site)
        write_what_if(page, site);
    tc_text_run(page, report, tc_json_real(json_object_get(report, "program"), "seconds"));
    write_machine(page, report);
    write_unknown_memory(page, sites);
}
