/* Functions that the linker puts in the place of some of Valgrind's core. */
#pragma once

#include "valgrind/tool/base.h"

extern Bool core_has_loaded_program;
