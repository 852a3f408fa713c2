/* Verdicts made by hand. */
#pragma once

#include "lib/depend/verdict.h"

/* Of one loop, with nothing against it. The caller frees it. */
TcVerdict *analysed_verdict(const char *name, TcDialect dialect);

/* A static variable, which the verdict owns. A reduction is a sum. */
TcVariableVerdict *add_variable(TcVerdict *verdict, const char *name, TcClass class);

/* A line that never ran. `guard` may be NULL. */
void add_gap(TcVerdict *verdict, guint line, const char *guard);
