/* The functions that a binary reaches through its GOT and PLT. Private to lib/binary. */
#pragma once

#include "lib/binary/elf_file.h"

/* Each gives sealed ranges whose values are symbols. The caller owns the array, and `file` the
 * symbols. */
GArray *tc_import_slots(const TcElfFile *file);
GArray *tc_import_stubs(const TcElfFile *file, const GArray *slots);
