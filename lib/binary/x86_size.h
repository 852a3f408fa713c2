/* The sizes of x86-64 instructions that Capstone may lack. Private to lib/binary. */
#pragma once

#include <glib.h>

/* That of a VEX, EVEX or XOP instruction, or 0. None of these transfers control. */
gsize tc_x86_vector_size(const guint8 *code, gsize available);

/* That of one in the two-byte and three-byte opcode maps, to which other extensions add; or 0. It
 * is right only for those with a ModRM byte, as the new ones have. */
gsize tc_x86_escaped_size(const guint8 *code, gsize available);
