#include "lib/report/report.h"

#include "lib/report/document.h"

#include <string.h>

void tc_report_free(TcReport *report)
{
    json_decref(report);
}

TcReport *tc_report_without_result(const char *kind, const GPtrArray *diagnoses)
{
    json_t *report = tc_report_new(kind, diagnoses);
    if (strcmp(kind, "tasks") == 0) {
        json_object_set_new(report, "tasks", json_array());
        json_object_set_new(report, "frames", json_array());
        return report;
    }
    if (strcmp(kind, "suitability") == 0)
        json_object_set_new(report, "program",
                            json_pack("{sf s[]}", "seconds", 0.0, "predictions"));
    if (strcmp(kind, "plan") == 0)
        json_object_update_new(report, json_pack("{s[] s[]}", "loops", "left"));
    else if (strcmp(kind, "survey") == 0)
        json_object_update_new(report, json_pack("{s[] s[]}", "functions", "loops"));
    else
        json_object_set_new(report, strcmp(kind, "annotations") == 0 ? kind : "sites",
                            json_array());
    return report;
}

gboolean tc_report_has_data(const TcReport *report)
{
    return json_array_size(json_object_get(report, "sites")) > 0 ||
           json_array_size(json_object_get(report, "left")) > 0 ||
           (json_object_get(report, "left") && json_array_size(json_object_get(report, "loops"))) ||
           json_array_size(json_object_get(report, "tasks")) > 0 ||
           json_array_size(json_object_get(report, "frames")) > 0 ||
           json_array_size(json_object_get(report, "annotations")) > 0 ||
           tc_json_count(json_object_get(report, "program"), "samples");
}

void tc_report_attach(TcReport *plan, TcReport *other)
{
    json_object_set(plan, tc_json_string(other, "report"), other);
}

/* An item whose `member` names no site stays. */
static void keep_named(json_t *list, const char *member, const char *name, GPtrArray *names)
{
    for (gsize i = json_array_size(list); i-- > 0;) {
        const char *own = tc_json_string(json_array_get(list, i), member);
        if (own && names)
            g_ptr_array_add(names, g_strdup(own));
        if (own && strcmp(own, name) != 0)
            json_array_remove(list, i);
    }
}

void tc_report_keep_site(TcReport *report, const char *name, GPtrArray *names)
{
    keep_named(json_object_get(report, "sites"), "name", name, names);
    keep_named(json_object_get(report, "diagnoses"), "site", name, NULL);
    if (!tc_json_is(report, "report", "plan"))
        return;
    keep_named(json_object_get(report, "loops"), "name", name, names);
    keep_named(json_object_get(report, "left"), "name", name, names);
    tc_report_keep_site(json_object_get(report, "suitability"), name, NULL);
}

TcReportedDiagnosis tc_report_gravest_diagnosis(const TcReport *report)
{
    const json_t *first = json_array_get(json_object_get(report, "diagnoses"), 0);
    return (TcReportedDiagnosis){tc_json_string(first, "id"), tc_json_string(first, "message"),
                                 tc_json_string(first, "help")};
}
