/* What only the source says of a variable's declaration. */
#pragma once

#include <glib.h>

/* FALSE only if the Fortran procedure that holds `line` plainly does not save `name`. */
gboolean tc_source_may_save(const char *path, guint line, const char *name);

/* The line on which the declaration that covers `line` ends. */
guint tc_source_declaration_end(const char *path, guint line);

/* For each procedure that declares the COMMON block, the guint line on which it last does. The
 * caller owns the array. */
GArray *tc_source_common_lines(const char *path, const char *block);
