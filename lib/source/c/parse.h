/* Parses C and C++, by running threadcast-parse-c. */
#pragma once

#include "lib/source/compilation.h"

#define TC_C_PARSER_FILE "threadcast-parse-c"

/* Call it once, before anything is parsed. NULL says that the helper is not installed. */
void tc_c_parser_set_path(const char *path);

/* A unit for each of the TcCompilation, in order, parsed side by side. The caller owns the array,
 * which owns the units. One that cannot be parsed at all has only a fatal error. */
GPtrArray *tc_c_parse(const GPtrArray *compilations, TcSourceTexts *texts);
