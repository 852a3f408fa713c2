/* The macros and conditions of the traditional preprocessor, which gfortran runs. */
#pragma once

#include "lib/source/fortran/reader.h"

/* Maps names to macros; g_hash_table_remove undefines one. */
GHashTable *tcf_macros_new(void);

/* `definition` is what follows #define. */
gboolean tcf_macros_define(GHashTable *macros, const char *definition);

/* Appends the line with its macros replaced, and a TcFortranOrigin for each character. In a
 * condition, `defined` is replaced too. FALSE if a use is incomplete or grows without bound. */
gboolean tcf_macros_expand(GHashTable *macros, const TcFortranLine *line, gboolean is_condition,
                           GString *text, GArray *origins);

/* condition.c: the value of an expanded #if. FALSE if it has none. */
gboolean tcf_condition_value(const char *text, gint64 *value);
