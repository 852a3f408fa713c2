/* From the evidence in a result to diagnoses. Each function adds to `diagnoses`. */
#pragma once

#include "lib/diagnose/diagnosis.h"
#include "lib/model/forecast.h"
#include "lib/result/result.h"

/* How the run ended, and the state of what is stored. */
void tc_check_run(GPtrArray *diagnoses, const TcResult *result);

/* Of an MPI launch. */
void tc_check_launcher(GPtrArray *diagnoses, const TcResult *result);
void tc_check_missing_ranks(GPtrArray *diagnoses, const TcResult *result);
void tc_check_shared_cores(GPtrArray *diagnoses, const TcResult *result,
                           const TcQuestion *question);

/* "./app", or for a launch "./app on ranks 2-3": those that ended as its manifest says. The caller
 * frees it. */
char *tc_check_name_program(const TcResult *result);

/* What a binary lacks. */
void tc_check_module(GPtrArray *diagnoses, const TcModule *module);
void tc_check_debug_fault(GPtrArray *diagnoses, const char *path, guint fault);

/* Sites that did not run, and why there were none at all. */
void tc_check_absences(GPtrArray *diagnoses, const TcResult *result);

/* Annotations that were mismatched or misplaced. */
void tc_check_annotations(GPtrArray *diagnoses, const TcResult *result, const TcForecast *forecast);

void tc_check_mismatches(GPtrArray *diagnoses, const TcRecording *recording);

void tc_check_pauses(GPtrArray *diagnoses, const TcRecording *recording);

/* All of them, ranked. The caller owns the list. */
GPtrArray *tc_check_suitability(const TcResult *result, const TcQuestion *question,
                                const TcForecast *forecast);

/* Not yet ranked, since the sites that could not be checked are still to be added. */
GPtrArray *tc_check_dependencies(const TcResult *result);

GPtrArray *tc_check_survey(const TcResult *result);
gboolean tc_survey_has_data(const TcResult *result);

/* Says why a result could not be made. */
void tc_check_unwritable(GPtrArray *diagnoses, const GError *error);
