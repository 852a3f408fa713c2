/* Adds the parts of an MPI launch up, one at a time, so that only one is ever in memory. */
#pragma once

#include "lib/result/result.h"

/* What a launch keeps of the result of one rank, apart from its share in the totals. */
TcPart tc_part_describe(const TcResult *part, guint rank);

/* `part` must have the names and the code index of `launch`. It is left fit only to be freed. */
void tc_combine(TcResult *launch, TcResult *part, guint rank);
