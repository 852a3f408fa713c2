#include "lib/binary/x86_size.h"

#include <string.h>

enum { EVEX = 0x62, VEX3 = 0xc4, VEX2 = 0xc5, XOP = 0x8f, REX2 = 0xd5, ESCAPE = 0x0f };
enum { VZEROUPPER = 0x77, FIRST_XOP_MAP = 8, LONGEST_INSTRUCTION = 15 };

static gsize prefixes_size(const guint8 *code, gsize available)
{
    static const guint8 prefixes[] = {0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65,
                                      0x66, 0x67, 0xf0, 0xf2, 0xf3};
    gsize size = 0;
    while (size < MIN(available, LONGEST_INSTRUCTION) &&
           memchr(prefixes, code[size], sizeof prefixes))
        size++;
    return size;
}

static gsize immediate_size(guint map, guint8 opcode)
{
    if (map == 1)
        return (opcode >= 0x70 && opcode <= 0x73) || opcode == 0xa4 || opcode == 0xac ||
               opcode == 0xba || opcode == 0xc2 || (opcode >= 0xc4 && opcode <= 0xc6);
    return map == 3 || map == FIRST_XOP_MAP ? 1 : map == FIRST_XOP_MAP + 2 ? 4 : 0;
}

/* Of the instruction whose opcode is at `at`, and is followed by a ModRM byte. */
static gsize size_from_opcode(const guint8 *code, gsize available, gsize at, guint map)
{
    if (available < at + 2)
        return 0;
    const guint8 opcode = code[at++];
    const guint mode = code[at] >> 6;
    guint base = code[at++] & 7;
    if (mode != 3 && base == 4) {
        if (at == available)
            return 0;
        base = code[at++] & 7;
    }
    at += mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0;
    at += immediate_size(map, opcode);
    return at <= available ? at : 0;
}

gsize tc_x86_vector_size(const guint8 *code, gsize available)
{
    const gsize at = prefixes_size(code, available);
    if (available < at + 3)
        return 0;
    if (code[at] == VEX2)
        return code[at + 2] == VZEROUPPER ? at + 3 : size_from_opcode(code, available, at + 2, 1);
    if (code[at] == EVEX)
        return size_from_opcode(code, available, at + 4, code[at + 1] & 7);
    const guint map = code[at + 1] & 0x1f;
    if (code[at] == VEX3 && map == 1 && available > at + 3 && code[at + 3] == VZEROUPPER)
        return at + 4;
    return code[at] == VEX3 || (code[at] == XOP && map >= FIRST_XOP_MAP)
               ? size_from_opcode(code, available, at + 3, map)
               : 0;
}

gsize tc_x86_escaped_size(const guint8 *code, gsize available)
{
    gsize at = prefixes_size(code, available);
    at += at < available && (code[at] & 0xf0) == 0x40; /* REX */
    if (available < at + 3)
        return 0;
    if (code[at] == REX2 && code[at + 1] & 0x80)
        return size_from_opcode(code, available, at + 2, 1);
    if (code[at] != ESCAPE)
        return 0;
    const guint map = code[at + 1] == 0x38 ? 2 : code[at + 1] == 0x3a ? 3 : 1;
    return size_from_opcode(code, available, at + (map == 1 ? 1 : 2), map);
}
