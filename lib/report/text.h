/* Renders reports for a terminal. */
#pragma once

#include "lib/report/document.h"
#include "lib/report/page.h"

/* `brief` gives what a collecting command prints: the answer and the diagnoses, without details. */
void tc_text_suitability(TcPage *page, const json_t *report, gboolean brief);
void tc_text_survey(TcPage *page, const json_t *report, gboolean brief);
void tc_text_dependencies(TcPage *page, const json_t *report, gboolean brief);
void tc_text_proof(TcPage *page, const json_t *report, gsize most_listed); /* of `parallelize` */
void tc_text_plan(TcPage *page, const json_t *report, gboolean brief);
void tc_text_verify(TcPage *page, const json_t *report);
void tc_text_tasks(TcPage *page, const json_t *report);
void tc_text_annotations(TcPage *page, const json_t *report);

/* What a suitability report's figures rest on. */
void tc_text_basis(TcPage *page, const json_t *report, gboolean brief);

/* A site of a suitability report, from its counts to its table of predictions. */
void tc_text_site_prediction(TcPage *page, const json_t *report, const json_t *site);

/* The verdict of a suitability report's site, if it has been checked. */
void tc_text_site_check(TcPage *page, const json_t *site, gboolean is_to_be_threaded);

/* A verdict with its variables and findings, to end a line that has been started. */
void tc_text_verdict(TcPage *page, const json_t *check);

/* Of a site or a loop. */
void tc_text_directives(TcPage *page, const json_t *check);
void tc_text_change(TcPage *page, const char *change);

/* What limits a prediction, or "-". */
const char *tc_text_limit(const json_t *prediction);

/* Which of a suitability report's predictions its headline is about. */
gsize tc_text_focus(const json_t *report);

/* Parts of any report. */
void tc_text_diagnoses(TcPage *page, const json_t *report, gboolean brief);
void tc_text_first_diagnoses(TcPage *page, const json_t *report, gsize most, gsize most_places);
gboolean tc_text_has_diagnosis(const json_t *report, const char *id);
void tc_text_list(TcPage *page, const GPtrArray *names, gsize most);
void tc_text_point_to_rest(TcPage *page, gsize count, const char *noun);
void tc_text_ranks(TcPage *page, const json_t *report);
void tc_text_run(TcPage *page, const json_t *report, double seconds);

/* Whether a measurement of a verify report lies in its predicted range. */
gboolean tc_measurement_is_in_range(const json_t *row);

/* The command of a report's "run", as a shell would take it. The caller frees it. */
char *tc_text_command(const json_t *run);

/* "md.f90:227", or "-". The caller frees it. */
char *tc_text_where(const json_t *object);
