/* The loop statements of one file, by line. */
#pragma once

#include "lib/source/routine.h"

typedef struct {
    const TcRoutine *routine;
    const TcNode *node;
    guint first_line;
} TcSourceLoop;

typedef struct TcLoopLines TcLoopLines;

/* The loops of `text` as `unit` saw them. Both must outlive it. */
TcLoopLines *tc_loop_lines_new(const TcUnit *unit, const TcSourceText *text);
void tc_loop_lines_free(TcLoopLines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcLoopLines, tc_loop_lines_free)

const TcSourceText *tc_loop_lines_text(const TcLoopLines *lines);

/* False if the parser never read the file, so that a line without a loop proves nothing. */
gboolean tc_loop_lines_are_parsed(const TcLoopLines *lines);

/* The error that may have hidden a loop on that line, or NULL. */
const TcParseError *tc_loop_lines_error(const TcLoopLines *lines, guint line);

/* The innermost that covers `line`, or NULL. */
const TcSourceLoop *tc_loop_lines_around(const TcLoopLines *lines, guint line);

/* The outermost whose header is on `line`, or the test of a `do`; or NULL. */
const TcSourceLoop *tc_loop_lines_at(const TcLoopLines *lines, guint line);

/* The Fortran assignment or FORALL on `line`, of which a compiler may make a loop; or NULL. */
const TcNode *tc_loop_lines_array_statement(const TcLoopLines *lines, guint line);

/* The first TC_GOTO to a TC_LABEL, or NULL. */
const TcNode *tc_loop_lines_jump_to(const TcLoopLines *lines, const TcNode *label);

/* Whether the file has no #include of the annotations' header. */
gboolean tc_loop_lines_lack_header(const TcLoopLines *lines);
gboolean tc_text_lacks_header(const TcSourceText *text);
