/* Where functions start and end, from the unwinding tables that survive stripping. Private to
 * lib/binary. */
#pragma once

#include "lib/binary/elf_file.h"

/* Sealed ranges, one for each FDE in .eh_frame. The caller owns the array. */
GArray *tc_unwind_ranges(const TcElfFile *file);
