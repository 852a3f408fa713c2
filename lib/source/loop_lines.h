/* Which lines the loop statements of a file cover. Private to lib/source and lib/binary. */
#pragma once

#include "lib/source/language.h"

/* NULL if the file cannot be read or is in no known language. The caller owns the array. */
GArray *tc_source_loop_lines(const char *path);

/* The same for a file whose language is known from the build. */
GArray *tc_source_loop_lines_in(const char *path, TcLanguage language);

/* The first line of the innermost loop that covers `line`, or 0. */
guint tc_source_loop_start(const GArray *loop_lines, guint line);
