/* The lines of source that a site covers. */
#pragma once

#include "lib/source/file.h"

/* The line of the last end before the next site that is not inside the one begun at line `begin`,
 * or 0 if it has none. */
guint tc_site_last_line(const TcSourceFile *file, guint begin);

/* Those lines and a few around them, cut to a bounded size. Sets `first` to the number of the first
 * one. The caller frees it. */
char *tc_site_excerpt(const TcSourceFile *file, guint begin, guint last, guint *first);
