/* The source of the loops that tc_binary_scopes finds. */
#pragma once

#include "lib/binary/binary.h"
#include "lib/source/loop_lines.h"
#include "lib/source/program.h"

/* Until this is called no source is parsed, and the machine code alone gives a loop's line. */
void tc_binary_use_loop_sources(TcBinary *binary);

/* For the `file` of a loop's TcScope. NULL unless it is the user's, can be read, and is no newer
 * than the build. Owned by `binary`. */
const TcLoopLines *tc_binary_loop_lines(TcBinary *binary, const char *file);

/* Whether that file is the user's, and not one of the system's headers. */
gboolean tc_binary_is_users_file(TcBinary *binary, const char *file);

/* The source that it was built from. Owned by `binary`. */
TcProgram *tc_binary_program(TcBinary *binary);
