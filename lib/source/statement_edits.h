/* Edits of single statements and expressions, in any source form. Each adds TcEdit to `edits`. One
 * that returns FALSE has found that the source cannot take it. */
#pragma once

#include "lib/source/edit.h"
#include "lib/source/expression.h"

/* Puts them in an OpenMP construct, such as "atomic" or "ordered". */
gboolean tc_enclose_statements(GPtrArray *edits, const TcRoutine *routine, TcStatements statements,
                               const char *construct);

/* Follows it with another, which only a build with OpenMP sees. */
gboolean tc_follow_statement(GPtrArray *edits, const TcRoutine *routine, const TcNode *statement,
                             const char *code);

/* Replaces part of a statement, and continues a Fortran line that could grow too long. */
void tc_respell(GPtrArray *edits, const TcRoutine *routine, TcExtent extent, const char *text);

/* Blanks keep the rest of the line in its columns. */
void tc_overwrite(GPtrArray *edits, TcExtent extent, const char *text);

/* A Fortran CONTINUE statement, to bear a label. */
void tc_add_continue(GPtrArray *edits, const TcSourceText *text, TcAnchor anchor, const char *label,
                     TcEditRank rank);
