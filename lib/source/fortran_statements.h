/* Fortran statements, with the extent of each DO. Private to lib/source. */
#pragma once

#include "lib/source/code.h"

typedef struct {
    char *text;         /* from the mask of a TcCode, without its construct's name */
    char *name;         /* of the construct that it starts, or NULL */
    const char *action; /* within `text`: what follows the condition of an IF, or all of it */
    guint label, first_line, last_line;
    gboolean is_do, is_concurrent;
    guint end_label; /* that a DO names, or 0 */
    guint end;       /* the index of a DO's last statement; 0 if it has none */
} TcStatement;

/* An array of TcStatement, which the caller owns. */
GArray *tc_fortran_statements(const TcCode *code);

static inline const TcStatement *tc_statement_at(const GArray *statements, guint index)
{
    return &g_array_index(statements, TcStatement, index);
}

/* The index of the first that ends on `line` or later; their number if none does. */
guint tc_statement_from(const GArray *statements, guint line);

gboolean tc_fortran_is_assignment(const char *text);

/* Whether it is the END of a program or procedure. */
gboolean tc_fortran_ends_procedure(const char *text);

typedef struct {
    const char *kind; /* "GOTO", "ERR=" */
    guint label;
} TcJump;

/* A TcJump for each label that `statement` may jump to. The caller owns the array. */
GArray *tc_fortran_jumps(const TcStatement *statement);
