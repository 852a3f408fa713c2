/* The lines of source that a site covers. */
#pragma once

#include "lib/source/file.h"

/* The line of the last end before the next site that is not inside the one begun at line `begin`,
 * or 0 if it has none. */
guint tc_site_last_line(const TcSourceFile *file, guint begin);

/* Those lines and a few around them, cut to a bounded size. Sets `first` to the number of the first
 * one. The caller frees it. */
char *tc_site_excerpt(const TcSourceFile *file, guint begin, guint last, guint *first);

/* That of the first annotation after the begin, if that begins a task; otherwise 0. */
guint tc_site_first_task_line(const TcSourceFile *file, guint begin, guint last);

/* The number that a line had before annotations, and the lines that declare them, were put in. */
guint tc_line_without_annotations(const TcSourceFile *file, guint line);
