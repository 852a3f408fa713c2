/* A project directory holds numbered results, such as suitability-001. */
#pragma once

#include <glib.h>

#define TC_DEFAULT_PROJECT "threadcast-results"

/* Makes the next result directory and returns its absolute path. Safe beside other collections. */
char *tc_project_new_result(const char *project, const char *kind, GError **error);

/* The project's results of one kind, or of any if `kind` is NULL, newest first. */
GPtrArray *tc_project_results(const char *project, const char *kind);

/* The number after those of `results`, which are all of a project's. */
guint64 tc_project_next_number(const GPtrArray *results);
char *tc_project_result_path(const char *project, const char *kind, guint64 number);
gboolean tc_project_is_of_kind(const char *result, const char *kind);

/* `which` is a number or a result's name; NULL means the newest. Returns NULL if there is none. */
char *tc_project_find_result(const char *project, const char *kind, const char *which);
