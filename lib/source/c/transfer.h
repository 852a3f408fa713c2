/* A TcUnit as a string, for the pipe from threadcast-parse-c. Both ends are of one build. */
#pragma once

#include "lib/source/compilation.h"

/* The caller frees it. */
char *tc_unit_encode(const TcUnit *unit);

/* Fills a new unit. False if the string is cut short, or a file has changed meanwhile. */
gboolean tc_unit_decode(TcUnit *unit, const char *encoded, TcSourceTexts *texts);
