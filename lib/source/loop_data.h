/* What a loop's index has to do with the data that the loop changes. These are guesses from the
 * text, good enough to tell a sweep over arrays from the time steps around it. Only the dependence
 * check says whether iterations are independent. */
#pragma once

#include "lib/source/loop_form.h"
#include "lib/source/program.h"

typedef struct {
    gboolean picks_data; /* each iteration works on elements that its index picks */
    gboolean sweeps;     /* it writes such elements, of an array that is not scratch space */
    gboolean shifts;     /* it writes one element of an array and uses a neighbour */
} TcLoopData;

/* Calls are followed where they are given something that varies with the index. */
TcLoopData tc_loop_data(TcProgram *program, const TcLoopForm *form);
