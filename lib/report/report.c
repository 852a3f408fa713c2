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

TcReportedDiagnosis tc_report_gravest_diagnosis(const TcReport *report)
{
    const json_t *first = json_array_get(json_object_get(report, "diagnoses"), 0);
    return (TcReportedDiagnosis){tc_json_string(first, "id"), tc_json_string(first, "message"),
                                 tc_json_string(first, "help")};
}
