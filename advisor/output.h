/* Where and how a command prints. */
#pragma once

#include "advisor/command.h"
#include "lib/report/render.h"

#include <stdio.h>

extern const GOptionEntry tc_output_options[], tc_detail_options[];

/* Checks those options, so that a mistake is found before any work is done. */
gboolean tc_output_check(GError **error);

/* Whether they ask for the HTML page, which shows more than other formats do. */
gboolean tc_output_is_page(void);

gboolean tc_output_is_text(void);
TcDetail tc_output_detail(void);

/* Leaves only the site that --site names. It is bad usage if the report has others, but not that.
 */
gboolean tc_output_narrow(TcReport *report, GError **error);

/* Writes a report as they ask. */
gboolean tc_output_report(const TcReport *report, GError **error);

/* Closes `stream`, and fails if anything that was written to it was lost. */
gboolean tc_output_close(FILE *stream, const char *name, GError **error);

/* Writes what a collecting command prints, on stderr. */
void tc_output_summary(const TcReport *report);
void tc_output_shared_summary(const TcReport *report, gboolean hides_source, gboolean hides_names);

/* A report of that kind, which says that the project lacks a result of `command`. */
TcReport *tc_output_not_collected(const char *report, const char *command);

/* One line on stderr, after "threadcast: ". */
void tc_output_notice(const char *message);

gboolean tc_output_wants_colour(FILE *stream);
