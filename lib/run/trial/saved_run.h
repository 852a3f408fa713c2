/* Reads what a run left. Files are mapped, so their size does not matter. */
#pragma once

#include "lib/run/trial/fields.h"
#include "lib/run/trial/run_folder.h"

typedef struct {
    char *name; /* relative; NULL for standard output */
    char *path;
    gboolean is_deleted;
    guint64 shape; /* of the name */
} TcOutput;

typedef struct {
    TcRunFacts facts;
    GPtrArray *outputs; /* TcOutput: standard output, and then the files by name */
} TcSavedRun;

TcSavedRun *tc_saved_run_load(const char *folder, GError **error);
void tc_saved_run_free(TcSavedRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcSavedRun, tc_saved_run_free)

gboolean tc_saved_runs_end_alike(const TcSavedRun *a, const TcSavedRun *b);

/* For each output of `run`, the one of `other` with the same name, or else with a name of the same
 * shape, or NULL. After those come the rest of `other`'s. The caller owns the array alone. */
GPtrArray *tc_saved_run_pair(const TcSavedRun *run, const TcSavedRun *other);

TcFields tc_output_name_fields(const TcOutput *output);

/* An output's contents, and a place in them. */
typedef struct {
    GMappedFile *file;
    TcSpan all;
    TcSpan line; /* with its end of line; empty after the last */
    guint number;
} TcOutputLines;

/* At the first line. With a NULL `output` there are none. */
gboolean tc_output_lines_open(TcOutputLines *lines, const TcOutput *output, GError **error);
void tc_output_lines_clear(TcOutputLines *lines);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TcOutputLines, tc_output_lines_clear)

gboolean tc_output_lines_are_binary(const TcOutputLines *lines);
gboolean tc_output_lines_are_over(const TcOutputLines *lines);
void tc_output_lines_advance(TcOutputLines *lines);
guint64 tc_output_lines_shape(const TcOutputLines *lines);

/* Whether the two present lines are there and have one shape. */
gboolean tc_output_lines_match(const TcOutputLines *a, const TcOutputLines *b);

/* For two that do not match: whether `other` has an extra line here, rather than lacking one. */
gboolean tc_output_lines_has_extra(const TcOutputLines *lines, const TcOutputLines *other);
