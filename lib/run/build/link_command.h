/* The arguments that replay a link. */
#pragma once

#include "lib/run/build/command.h"

/* A shared library loses its soname and is named by its full path. The loader then takes that path,
 * and searches for nothing. */
void tc_link_command_add(GPtrArray *words, const TcReplaySetting *setting, const TcStep *step);
