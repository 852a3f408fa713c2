/* The few encodings that matter are fixed, whereas Capstone's names for them, and which it counts
 * as aliases, differ between its versions. */
#include "lib/binary/aarch64.h"

#include <string.h>

typedef struct {
    guint32 mask, bits;
    TcStep step;
    guint offset_shift, offset_width; /* of a destination, in words; no width if it is a register */
} Encoding;

static const Encoding encodings[] = {
    {0xfc000000, 0x14000000, TC_STEP_JUMP, 0, 26},   /* B */
    {0xfc000000, 0x94000000, TC_STEP_CALL, 0, 26},   /* BL */
    {0xff00000e, 0x5400000e, TC_STEP_JUMP, 5, 19},   /* B.AL, B.NV */
    {0xff000000, 0x54000000, TC_STEP_BRANCH, 5, 19}, /* B.cond */
    {0x7e000000, 0x34000000, TC_STEP_BRANCH, 5, 19}, /* CBZ, CBNZ */
    {0x7e000000, 0x36000000, TC_STEP_BRANCH, 5, 14}, /* TBZ, TBNZ */
    {0xfffffc1f, 0xd61f0000, TC_STEP_JUMP, 0, 0},    /* BR */
    {0xfffffc1f, 0xd63f0000, TC_STEP_CALL, 0, 0},    /* BLR */
    {0xfffffc1f, 0xd65f0000, TC_STEP_RETURN, 0, 0},  /* RET */
    {0xffe0001f, 0xd4200000, TC_STEP_TRAP, 0, 0},    /* BRK */
    {0xffffffff, 0xd503201f, TC_STEP_PADDING, 0, 0}, /* NOP */
    {0, 0, TC_STEP_PLAIN, 0, 0},
};

static guint64 field(guint32 word, guint shift, guint width)
{
    return (word >> shift) & ((1U << width) - 1);
}

static guint64 signed_field(guint32 word, guint shift, guint width)
{
    const guint64 sign = (guint64)1 << (width - 1);
    return (field(word, shift, width) ^ sign) - sign;
}

/* The address that an ADRP makes, or 0 for any other instruction. */
static guint64 page_of(guint32 word, guint64 address)
{
    enum { PAGE_BITS = 12 };
    if ((word & 0x9f000000) != 0x90000000)
        return 0;
    return ((address >> PAGE_BITS) + (signed_field(word, 5, 19) << 2 | field(word, 29, 2)))
           << PAGE_BITS;
}

/* LDR of 64 bits, at an unsigned offset. */
static gboolean loads_pointer(guint32 word)
{
    return (word & 0xffc00000) == 0xf9400000;
}

gboolean tc_aarch64_decode(GArray *instructions, const guint8 *code, gsize size, guint64 address)
{
    guint32 word;
    guint64 page = 0, slot = 0; /* a call through the GOT is ADRP, LDR, and then BR or BLR */
    for (gsize at = 0; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, code + at, sizeof word);
        const Encoding *encoding = encodings;
        while ((word & encoding->mask) != encoding->bits)
            encoding++;
        TcInstruction instruction = {
            .address = address + at, .size = sizeof word, .step = encoding->step};
        if (encoding->offset_width) {
            instruction.target =
                instruction.address +
                signed_field(word, encoding->offset_shift, encoding->offset_width) * sizeof word;
            slot = 0;
        } else if (encoding->step == TC_STEP_JUMP || encoding->step == TC_STEP_CALL) {
            instruction.slot = slot;
            slot = 0;
        } else if (loads_pointer(word)) {
            slot = page ? page + field(word, 10, 12) * sizeof(guint64) : 0;
        }
        page = page_of(word, instruction.address);
        g_array_append_val(instructions, instruction);
    }
    return size % sizeof word == 0;
}
