/* The flow of control in AArch64 code. Private to lib/binary. */
#pragma once

#include "lib/binary/instructions.h"

/* As tc_instructions_decode. */
gboolean tc_aarch64_decode(GArray *instructions, const guint8 *code, gsize size, guint64 address);
