/* Edits among a routine's declarations. Each adds TcEdit to `edits`. */
#pragma once

#include "lib/source/edit.h"
#include "lib/source/routine.h"

/* A few of these fit on the smallest stack that a thread usually gets, which is 2 MB. */
enum { TC_LARGE_ON_STACK_BYTES = 256 << 10 };

/* `declared` has every TcSymbol of one variable or COMMON block. */
void tc_declare_threadprivate(GPtrArray *edits, const GPtrArray *declared);

/* A line among the declarations of a Fortran routine. */
void tc_declare(GPtrArray *edits, const TcRoutine *routine, const char *line, gboolean is_threaded);

/* Whether gfortran keeps it static only for its size, and with -fopenmp would not. */
gboolean tc_moves_to_stack(const TcSymbol *symbol);

/* For such a local: keeps it static, or gives each call its own on the heap. The second adds
 * nothing if that cannot be done. */
void tc_declare_saved(GPtrArray *edits, const TcSymbol *symbol);
void tc_declare_allocatable(GPtrArray *edits, const TcSymbol *symbol);

/* Makes the outermost call of a recursive routine start a team. FALSE if that cannot be done. */
gboolean tc_start_team_in(GPtrArray *edits, const TcRoutine *routine);
