/* A report is one JSON document, from which every format is rendered. Text in it is valid UTF-8. */
#pragma once

#include "lib/report/report.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* A report of this kind that holds only its diagnoses. The caller owns it. */
json_t *tc_report_new(const char *kind, const GPtrArray *diagnoses);

/* Null for NULL, and for a number that is not finite. */
json_t *tc_json_text(const char *bytes);
json_t *tc_json_number(double number);

/* Sets "file" and "line", to null where they are not known. */
void tc_json_set_location(json_t *object, const char *file, guint line);

/* Each gives NULL, 0 or an empty array for a member that is absent. */
const char *tc_json_string(const json_t *object, const char *member);
gboolean tc_json_is(const json_t *object, const char *member, const char *value);
double tc_json_real(const json_t *object, const char *member);
guint64 tc_json_count(const json_t *object, const char *member);
