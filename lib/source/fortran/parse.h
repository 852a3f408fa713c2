/* The Fortran parser. */
#pragma once

#include "lib/source/compilation.h"

/* A TcUnit for each TcCompilation, in order, in an array that owns them. Modules may come in any
 * order. The units point into each other, and into `texts`. */
GPtrArray *tc_fortran_parse(const GPtrArray *compilations, TcSourceTexts *texts);
