#include "lib/binary/loops.h"

#include <criterion/criterion.h>
#include <elf.h>
#include <string.h>

enum { BASE = 0x1000 };

TestSuite(binary_loops, .timeout = 120);

static const guint8 *read_bytes(gconstpointer image, guint64 address, guint64 size)
{
    const GByteArray *bytes = image;
    return address >= BASE && address - BASE + size <= bytes->len ? bytes->data + (address - BASE)
                                                                  : NULL;
}

/* How deep in loops each instruction is, as digits. Bytes after `code_size` are data. */
static char *depths(guint machine, const char *bytes, gsize size, gsize code_size,
                    gboolean calls_return)
{
    g_autoptr(GByteArray) image =
        g_byte_array_append(g_byte_array_new(), (const guint8 *)bytes, size);
    g_autoptr(GArray) instructions = g_array_new(FALSE, FALSE, sizeof(TcInstruction));
    cr_assert(tc_instructions_decode(instructions, machine, image->data, code_size, BASE));
    for (guint i = 0; i < instructions->len; i++) {
        TcInstruction *call = &g_array_index(instructions, TcInstruction, i);
        call->never_returns = call->step == TC_STEP_CALL && !calls_return;
    }
    g_autoptr(TcBinaryLoops) loops = tc_binary_loops_find(instructions, 0, read_bytes, image);
    char *digits = g_strnfill(instructions->len, '0');
    for (guint i = 0; i < instructions->len; i++)
        for (const TcBinaryLoop *loop = loops->innermost[i]; loop; loop = loop->parent)
            digits[i]++;
    return digits;
}

#define EXPECT_DEPTHS(machine, bytes, data_size, calls_return, expected)                           \
    do {                                                                                           \
        g_autofree char *found = depths(machine, bytes, sizeof(bytes) - 1,                         \
                                        sizeof(bytes) - 1 - (data_size), calls_return);            \
        cr_expect_str_eq(found, expected);                                                         \
    } while (0)

Test(binary_loops, nested)
{
    /* xor; 1: xor; 2: dec; jne 2b; dec; jne 1b; ret */
    EXPECT_DEPTHS(EM_X86_64, "\x31\xc0\x31\xc9\xff\xc9\x75\xfc\xff\xc8\x75\xf6\xc3", 0, TRUE,
                  "0122110");
}

Test(binary_loops, a_jump_backwards_is_not_always_a_loop)
{
    /* jne 2f; 1: ret; 2: inc; jmp 1b */
    EXPECT_DEPTHS(EM_X86_64, "\x75\x01\xc3\xff\xc0\xeb\xfb", 0, TRUE, "0000");
}

Test(binary_loops, two_entries)
{
    /* je 2f; 1: inc; 2: dec; jne 1b; ret */
    EXPECT_DEPTHS(EM_X86_64, "\x74\x02\xff\xc0\xff\xc9\x75\xfa\xc3", 0, TRUE, "01110");
}

Test(binary_loops, a_fatal_call_closes_no_loop)
{
    /* jne 2f; 1: call; 2: jl 1b; ret */
    static const char code[] = "\x75\x05\xe8\x00\x10\x00\x00\x7c\xf9\xc3";
    EXPECT_DEPTHS(EM_X86_64, code, 0, TRUE, "0110");
    EXPECT_DEPTHS(EM_X86_64, code, 0, FALSE, "0000");
}

Test(binary_loops, jump_table)
{
    /* lea table,%rdx; jmp 2f; 1: inc; 2: movslq; add %rdx,%rax; jmp *%rax; 3: ret; table: 1b, 3b */
    EXPECT_DEPTHS(
        EM_X86_64,
        "\x48\x8d\x15\x0e\x00\x00\x00\xeb\x02\xff\xc1\x48\x63\x04\x8a\x48\x01\xd0\xff\xe0\xc3"
        "\xf4\xff\xff\xff\xff\xff\xff\xff",
        8, TRUE, "0011110");
}

Test(binary_loops, avx512)
{
    /* 1: vpternlogd $255,64(%rsp),%zmm0,%zmm0; kmovd %k0,%eax; jne 1b; vzeroupper; ret */
    EXPECT_DEPTHS(EM_X86_64,
                  "\x62\xf3\x7d\x48\x25\x44\x24\x01\xff\xc5\xfb\x93\xc0\x75\xf1\xc5\xf8\x77\xc3", 0,
                  TRUE, "11100");
}

Test(binary_loops, aarch64)
{
    /* 1: nop; 2: subs; b.ne 2b; cbnz x1, 1b; ret */
    EXPECT_DEPTHS(
        EM_AARCH64,
        "\x1f\x20\x03\xd5\x00\x04\x00\xf1\xe1\xff\xff\x54\xa1\xff\xff\xb5\xc0\x03\x5f\xd6", 0, TRUE,
        "12210");
}

Test(binary_loops, aarch64_destinations)
{
    /* adrp x16, .-0x1000; ldr x17, [x16, #24]; br x17; tbz w0, #0, .-12; bl .+8 */
    static const guint32 code[] = {0xf0fffff0, 0xf9400e11, 0xd61f0220, 0x3607ffa0, 0x94000002};
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(TcInstruction));
    cr_assert(tc_instructions_decode(all, EM_AARCH64, (const guint8 *)code, sizeof code, 0x5010));
    const TcInstruction *at = &g_array_index(all, TcInstruction, 0);
    cr_expect(at[2].step == TC_STEP_JUMP && at[2].slot == 0x4018);
    cr_expect(at[3].step == TC_STEP_BRANCH && at[3].target == 0x5010);
    cr_expect(at[4].step == TC_STEP_CALL && at[4].target == 0x5028);
}

Test(binary_loops, a_byte_that_is_no_instruction_hides_no_loop)
{
    /* nop; 1: (bad); dec; jne 1b; ret */
    static const guint8 code[] = "\x90\x06\xff\xc8\x75\xfb\xc3";
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(TcInstruction));
    cr_expect_not(tc_instructions_decode(all, EM_X86_64, code, sizeof code - 1, BASE));
    cr_assert_eq(all->len, 5);
    g_autoptr(TcBinaryLoops) loops = tc_binary_loops_find(all, 0, read_bytes, NULL);
    cr_expect(loops->all->len == 1 && loops->innermost[1] && loops->innermost[3]);
}

Test(binary_loops, data_among_the_code_ends_where_a_jump_lands)
{
    /* jmp 1f; what starts a mov of four bytes; 1: dec; jne 1b; ret */
    static const guint8 code[] = "\xeb\x01\xb8\xff\xc8\x75\xfc\xc3";
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(TcInstruction));
    tc_instructions_decode(all, EM_X86_64, code, sizeof code - 1, BASE);
    cr_assert_eq(all->len, 5);
    cr_expect_eq(g_array_index(all, TcInstruction, 3).target, BASE + 3);
}

Test(binary_loops, instructions_that_are_newer_than_the_decoder)
{
    /* 1: gf2p8affineqb $1,8(%rsp),%xmm0; movdiri %eax,(%rdi); serialize; vpdpbusd %fs:(%rax),...;
     * jne 1b; ret */
    EXPECT_DEPTHS(EM_X86_64,
                  "\x66\x0f\x3a\xce\x44\x24\x08\x01\x0f\x38\xf9\x07\x0f\x01\xe8"
                  "\x64\x62\xf2\x7d\x48\x50\x00\x75\xe8\xc3",
                  0, TRUE, "111110");
}

Test(binary_loops, a_huge_function)
{
    enum { LOOP_COUNT = 100000 };
    g_autoptr(GString) code = g_string_new(NULL);
    for (int i = 0; i < LOOP_COUNT; i++)
        g_string_append(code, "\xff\xc9\x75\xfc");
    g_autofree char *found = depths(EM_X86_64, code->str, code->len, code->len, TRUE);
    cr_expect_eq(strspn(found, "1"), 2 * LOOP_COUNT);
}
