/* A report, as the commands see it. Only lib/report knows what it is made of. */
#pragma once

#include "lib/diagnose/diagnosis.h"

typedef struct json_t TcReport;

void tc_report_free(TcReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcReport, tc_report_free)

/* A report of this kind that holds only its diagnoses, with its other members empty. The caller
 * owns it. */
TcReport *tc_report_without_result(const char *kind, const GPtrArray *diagnoses);

gboolean tc_report_has_data(const TcReport *report);

/* The strings belong to the report. */
typedef struct {
    const char *id, *message, *help;
} TcReportedDiagnosis;

/* All NULL if it has none. */
TcReportedDiagnosis tc_report_gravest_diagnosis(const TcReport *report);
