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

/* Gives a plan another report, from which its text takes details. */
void tc_report_attach(TcReport *plan, TcReport *other);

/* Takes out all that is of other sites, also from attached reports. Adds the names of all its sites
 * to `names`, which must free them. */
void tc_report_keep_site(TcReport *report, const char *name, GPtrArray *names);

/* The strings belong to the report. */
typedef struct {
    const char *id, *message, *help;
} TcReportedDiagnosis;

/* All NULL if it has none. */
TcReportedDiagnosis tc_report_gravest_diagnosis(const TcReport *report);
