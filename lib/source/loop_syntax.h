/* Loop statements as each language writes them. Private to lib/source. */
#pragma once

#include "lib/source/code.h"

typedef struct {
    guint first, last;
} TcLineSpan;

/* A TcLineSpan for each loop, in order of their starts. The caller owns the array. */
GArray *tc_c_loop_spans(const TcCode *code);
GArray *tc_fortran_loop_spans(const TcCode *code);

typedef struct {
    guint first, header_last, body_first, last; /* lines; all 0 where there is no loop */
} TcLoopShape;

/* A file's loops, found once. `code` must outlive them. */
typedef struct TcCLoops TcCLoops;
typedef struct TcFortranLoops TcFortranLoops;
TcCLoops *tc_c_loops_new(const TcCode *code);
TcFortranLoops *tc_fortran_loops_new(const TcCode *code);
void tc_c_loops_free(TcCLoops *loops);
void tc_fortran_loops_free(TcFortranLoops *loops);

/* Of the loop that starts on `line`. Each adds sentences to `changes`, which will free them. */
TcLoopShape tc_c_loop_shape(const TcCLoops *loops, guint line, GPtrArray *changes);
TcLoopShape tc_fortran_loop_shape(const TcFortranLoops *loops, guint line, GPtrArray *changes);

void tc_changes_add(GPtrArray *changes, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* For a `statement` on `line` that leaves the loop without passing its end. */
void tc_changes_add_exit(GPtrArray *changes, const char *statement, guint line);

/* For a loop that shares lines: `before` and `after` are those of the code on either side of it. */
void tc_changes_add_crowding(GPtrArray *changes, TcLoopShape shape, guint before, guint after);
