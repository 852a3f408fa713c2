/* The lowered form as compact text, for tests to compare. */
#pragma once

#include "lib/source/routine.h"

/* The caller frees each. A block is {a; b}, and any other node with children is (head a b). */
char *dump_fortran_node(const TcNode *node);
char *dump_symbol(const TcSymbol *symbol);
