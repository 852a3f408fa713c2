/* Names a line so that it is known in another copy of its file, which has other annotations. */
#pragma once

#include <glib.h>

/* A guint for each of the lines `first` to `last` of `text`, made from its letters and from how
 * many of those before it have the same. The caller owns the array. */
GArray *tc_line_marks(const char *text, guint first, guint last);
