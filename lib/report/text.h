/* Renders reports for a terminal. */
#pragma once

#include "lib/report/document.h"
#include "lib/report/page.h"

/* `brief` gives what a collecting command prints: the answer and the diagnoses, without details. */
void tc_text_suitability(TcPage *page, const json_t *report, gboolean brief);
void tc_text_survey(TcPage *page, const json_t *report, gboolean brief);
void tc_text_dependencies(TcPage *page, const json_t *report, gboolean brief);
void tc_text_proof(TcPage *page, const json_t *report); /* the opening, after `parallelize` */
void tc_text_plan(TcPage *page, const json_t *report, gboolean brief);
void tc_text_verify(TcPage *page, const json_t *report);
void tc_text_tasks(TcPage *page, const json_t *report);
void tc_text_annotations(TcPage *page, const json_t *report);

/* What a suitability report's figures rest on. */
void tc_text_basis(TcPage *page, const json_t *report, gboolean brief);

/* The verdict and directive of a suitability report's site, if it has been checked. */
void tc_text_site_check(TcPage *page, const json_t *site);

/* The directives and the changes of a site or a loop. */
void tc_text_advice(TcPage *page, const json_t *check);

/* Parts of any report. */
void tc_text_diagnoses(TcPage *page, const json_t *report, gboolean brief);
void tc_text_ranks(TcPage *page, const json_t *report);
void tc_text_run(TcPage *page, const json_t *report, double seconds);

/* Whether a measurement of a verify report lies in its predicted range. */
gboolean tc_measurement_is_in_range(const json_t *row);

/* The command of a report's "run", as a shell would take it. The caller frees it. */
char *tc_text_command(const json_t *run);

/* "md.f90:227", or "-". The caller frees it. */
char *tc_text_where(const json_t *object);
