/* The folder in which a run's outputs are kept. */
#pragma once

#include <glib.h>

#define TC_RUN_STANDARD_OUTPUT "stdout"
#define TC_RUN_FILES "files"     /* those written; a link is kept as a file that holds its target */
#define TC_RUN_DELETED "deleted" /* an empty file for each */
#define TC_RUN_FACTS "facts"     /* written last, so a folder without it is unfinished */

typedef struct {
    int status, signal;
    gboolean was_ended;
    gint64 began, ended;              /* in seconds since 1970 */
    GPid first_process, last_process; /* its ids lie between these, which may wrap around */
} TcRunFacts;

gboolean tc_run_facts_write(const TcRunFacts *facts, const char *folder, GError **error);
gboolean tc_run_facts_read(TcRunFacts *facts, const char *folder, GError **error);
