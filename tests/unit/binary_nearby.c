/* The accesses around a sample, in a few bytes of code. */
#include "lib/binary/nearby.h"

#include <criterion/criterion.h>

enum { RAX = 0, RDX = 1, RSI = 4, RDI = 5, R12 = 12, PC = 0x4000, NOP = 0x90 };

static const guint64 registers[16] = {
    [RAX] = 3, [RDX] = 0x9000, [RSI] = 0x7000, [RDI] = 0x8000, [R12] = 0xa000};

#define CODE(text) text, sizeof(text) - 1

static guint find(const char *before, gsize before_size, const char *after, gsize after_size,
                  TcNearbyAccess *found)
{
    guint8 code[2 * TC_NEARBY_CODE_BYTES];
    memset(code, NOP, sizeof code);
    memcpy(code + TC_NEARBY_CODE_BYTES - before_size, before, before_size);
    memcpy(code + TC_NEARBY_CODE_BYTES, after, after_size);
    return tc_accesses_nearby(code, PC, registers, found);
}

Test(nearby, a_load_behind_and_a_store_ahead_have_their_addresses)
{
    TcNearbyAccess found[TC_MOST_NEARBY];
    /* movsd 8(%rsi,%rax,8), %xmm0 | movups %xmm0, (%r12) */
    cr_assert_eq(find(CODE("\xf2\x0f\x10\x44\xc6\x08"), CODE("\x41\x0f\x11\x04\x24"), found), 2);
    cr_expect(found[0].address == 0x7020 && found[0].size == 8 && found[0].distance == -6);
    cr_expect(found[0].reads && !found[0].writes);
    cr_expect(found[1].address == 0xa000 && found[1].size == 16 && found[1].distance == 0);
    cr_expect(!found[1].reads && found[1].writes);
}

Test(nearby, an_address_whose_register_changes_on_the_way_is_not_guessed)
{
    TcNearbyAccess found[TC_MOST_NEARBY];
    /* addl $1, (%rdi); add $4, %rdi | mov %eax, %edx; addl $1, (%rdx) */
    cr_expect_eq(find(CODE("\x83\x07\x01\x48\x83\xc7\x04"), CODE("\x89\xc2\x83\x02\x01"), found),
                 0);
}

Test(nearby, nothing_is_read_across_a_jump_or_from_the_stack)
{
    TcNearbyAccess found[TC_MOST_NEARBY];
    /* addl $1, (%rdi); ret | mov %eax, 8(%rsp); ret; addl $1, (%rdi) */
    cr_expect_eq(find(CODE("\x83\x07\x01\xc3"), CODE("\x89\x44\x24\x08\xc3\x83\x07\x01"), found),
                 0);
}

Test(nearby, a_locked_update_is_atomic_and_a_displacement_that_looks_like_its_prefix_is_not)
{
    TcNearbyAccess found[TC_MOST_NEARBY];
    /* lock addq $1, 0x100(%rip) | */
    cr_assert_eq(find(CODE("\xf0\x48\x83\x05\x00\x01\x00\x00\x01"), CODE(""), found), 1);
    cr_expect(found[0].is_atomic && found[0].writes && found[0].address == PC + 0x100);
    /* lea -0x10(%rsi), %rcx; add %eax, (%rdx) | */
    cr_assert_eq(find(CODE("\x48\x8d\x4e\xf0\x01\x02"), CODE(""), found), 1);
    cr_expect(!found[0].is_atomic && found[0].reads && found[0].writes);
}
