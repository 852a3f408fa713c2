/* Whether a stretch of machine code can lead to a call of some routine. */
#pragma once

#include "lib/binary/binary.h"

typedef gboolean (*TcSymbolTest)(const char *symbol);

/* True if the code of one function from `low` to `high` calls a symbol that passes `is_wanted`,
 * itself or through at most `depth` other functions of the binary. */
gboolean tc_binary_reaches(TcBinary *binary, guint64 low, guint64 high, guint depth,
                           TcSymbolTest is_wanted);
