/* Gives each thread its copy of an array on the heap, where a clause would put it on the stack. */
#pragma once

#include "lib/plan/directive.h"

/* Writes the directives, with all that goes before the loop, at the start of its body and after
 * it. `arrays` has the TcVariableVerdict. A build without OpenMP makes no copy. */
void tc_write_with_heap_copies(TcDirective directive, const GPtrArray *arrays, TcLines *before,
                               TcLines *in_body, TcLines *after);
