/* The stores by which tasks share cache lines, though no bytes. */
#pragma once

#include "lib/depend/evidence.h"
#include "lib/depend/verdict.h"

/* Adds one for each line of source, from the instance in which it wrote most. */
void tc_note_shared_lines(TcVerdict *verdict, const TcCheckedSite *site);
