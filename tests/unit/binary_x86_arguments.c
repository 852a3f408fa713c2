#include "lib/binary/x86_arguments.h"

#include <criterion/criterion.h>

enum { START = 0x1000 };

#define MOV_EDI(byte) 0xbf, byte, 0, 0, 0
#define MOV_ESI(byte) 0xbe, byte, 0, 0, 0
#define LEA_R12(byte) 0x4c, 0x8d, 0x25, byte, 0, 0, 0
#define MOV_RDI_R12 0x4c, 0x89, 0xe7
#define INC_R12 0x49, 0xff, 0xc4
#define CALL 0xe8, 0, 0x10, 0, 0
#define JE(distance) 0x74, (guint8)(distance)
#define JMP(distance) 0xeb, (guint8)(distance)
#define JMP_RAX 0xff, 0xe0
#define NOP 0x90

static TcX86Call call_ending_at(const guint8 *code, gsize size, gsize offset)
{
    TcX86Call call = {.returns_to = START + offset};
    tc_x86_find_arguments(code, size, START, &call, 1);
    return call;
}

Test(binary_x86_arguments, follows_an_address_hoisted_out_of_a_loop)
{
    const guint8 code[] = {LEA_R12(0x40), JMP(1), NOP, MOV_ESI(3), MOV_RDI_R12, CALL, JE(-15)};
    TcX86Call call = call_ending_at(code, sizeof code, sizeof code - 2);
    cr_expect(call.constant && !call.refuted);
    cr_expect_eq(call.rdi, START + 7 + 0x40);
    cr_expect_eq(call.rsi, 3);
}

Test(binary_x86_arguments, an_address_that_the_loop_changes_is_not_constant)
{
    const guint8 code[] = {LEA_R12(0x40), MOV_ESI(3), MOV_RDI_R12, CALL, INC_R12, JE(-18)};
    TcX86Call call = call_ending_at(code, sizeof code, sizeof code - 5);
    cr_expect(!call.constant && !call.refuted);
}

Test(binary_x86_arguments, a_call_shared_by_two_branches_has_no_one_name)
{
    const guint8 branches[] = {MOV_ESI(3), MOV_EDI(1), JE(5), MOV_EDI(2), CALL};
    cr_expect_not(call_ending_at(branches, sizeof branches, sizeof branches).constant);

    const guint8 table[] = {MOV_ESI(3), MOV_EDI(1), JE(12), JMP_RAX, MOV_ESI(3), MOV_EDI(2), CALL};
    cr_expect_not(call_ending_at(table, sizeof table, sizeof table).constant);
}

Test(binary_x86_arguments, an_earlier_call_clobbers_the_arguments)
{
    const guint8 code[] = {MOV_ESI(3), MOV_EDI(1), CALL, CALL};
    cr_expect(call_ending_at(code, sizeof code, sizeof code - 5).constant);
    cr_expect_not(call_ending_at(code, sizeof code, sizeof code).constant);
}

Test(binary_x86_arguments, refutes_a_call_inside_another_instruction)
{
    const guint8 movabs[] = {0x48, 0xb8, 0, 0, 0, CALL};
    cr_expect(call_ending_at(movabs, sizeof movabs, sizeof movabs).refuted);
}
