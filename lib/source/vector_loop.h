/* What a loop's source says of whether it stays vectorised once it is threaded. gcc -O2 vectorises
 * a loop only if it knows the number of iterations, and a thread's share of them is not known until
 * the program runs. */
#pragma once

#include "lib/source/loop_form.h"

typedef struct {
    gboolean may_fit;  /* a vector, if its calls are inlined and its inner loops go down columns */
    gboolean is_plain; /* it has neither */
    gboolean has_constant_count;
    /* Under `simd`, gcc then keeps the lanes' copies in memory, and does not vectorise the loop. */
    gboolean sets_scalar_in_branch;
    gboolean keeps_task; /* its annotation cannot be switched off */
} TcVectorFacts;

TcVectorFacts tc_loop_vector_facts(const TcRoutine *routine, const TcLoopForm *form);

/* Adds the TcEdit that take a loop's task annotation out of a build with OpenMP. False if there is
 * one that must stay. */
gboolean tc_hide_task_annotation(const TcRoutine *routine, const TcNode *body, GPtrArray *edits);
