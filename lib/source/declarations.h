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

/* A Fortran file's statements, for the questions below. NULL if it cannot be read. */
GArray *tc_source_statements(const char *path);

/* Whether the DO on `line` holds another with that index. */
gboolean tc_source_has_inner_do(const GArray *statements, guint line, const char *name);

/* Whether the first statement on `line` does; `start` is in lower case, without blanks. */
gboolean tc_source_starts_with(const GArray *statements, guint line, const char *start);

/* Whether a statement on those lines may use the name. */
gboolean tc_source_mentions(const GArray *statements, guint first, guint last, const char *name);

/* The same, of the DO on `line` with its body; TRUE if there is none. */
gboolean tc_source_do_mentions(const GArray *statements, guint line, const char *name);

/* Of a variable declared on `line`: whether its procedure, and those inside that, use it only
 * within DOs whose index it is. */
gboolean tc_source_only_counts(const GArray *statements, guint line, const char *name);

gboolean tc_source_in_namelist(const GArray *statements, guint line, const char *name);
