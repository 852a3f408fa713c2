/* The lines around one loop, in the order in which they come. */
#pragma once

#include "lib/plan/directive.h"

/* Only a build with OpenMP sees any of them. */
typedef struct {
    TcLines before_team;
    TcLines before_loop; /* by each thread */
    TcLines in_body;
    TcLines after_loop; /* by each thread, once all have finished */
    TcLines after_team;
} TcTeamCode;

/* Writes the directives and all that goes with them: before the loop, at the start of its body, and
 * after it. */
void tc_write_team(TcDirective directive, TcLines *before, TcLines *in_body, TcLines *after);
