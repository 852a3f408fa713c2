/* The values of string literals. Private to lib/source and lib/binary. The caller frees each. */
#pragma once

#include <glib.h>

/* NULL unless all of `text` is one literal. Only \" and \\ are undone: other escapes are more
 * readable in a report as they stand. */
char *tc_c_literal_value(const char *text);

/* NULL unless all of `text` is one literal; otherwise as tc_fortran_name. */
char *tc_fortran_literal_value(const char *text);

/* A Fortran string as a name: valid UTF-8 without the blanks that pad it. */
char *tc_fortran_name(const char *characters, gsize length);
