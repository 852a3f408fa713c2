/* New lines of code, broken and continued as each language and source form needs. */
#pragma once

#include "lib/source/routine.h"

typedef struct {
    GString *text;
    TcDialect dialect;
    const char *indent;
    gboolean is_conditional; /* inside #ifdef _OPENMP */
} TcLines;

TcLines tc_lines(TcDialect dialect, const char *indent);
void tc_lines_clear(TcLines *lines);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TcLines, tc_lines_clear)

/* All of them, each ending in \n. Owned by `lines`. */
const char *tc_lines_finish(TcLines *lines);

/* Adds lines that only a build with OpenMP sees. */
void tc_lines_append(TcLines *lines, const TcLines *threaded);

/* As a reduction clause has it; NULL if none does. */
const char *tc_operator_spelling(TcOperator operation, TcDialect dialect);

/* The words that follow "omp". */
void tc_lines_directive(TcLines *lines, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A statement for every build, and one that only a build with OpenMP sees. */
void tc_lines_code(TcLines *lines, const char *format, ...) G_GNUC_PRINTF(2, 3);
void tc_lines_threaded_code(TcLines *lines, const char *format, ...) G_GNUC_PRINTF(2, 3);

void tc_lines_comment(TcLines *lines, const char *format, ...) G_GNUC_PRINTF(2, 3);
