/* The test program looks at its own code. */
#include "lib/binary/code.h"

#include <criterion/criterion.h>
#include <link.h>
#include <unistd.h>

static guint64 returns_to;
static volatile int rounds = 2;

static int read_bias(struct dl_phdr_info *program, G_GNUC_UNUSED size_t size, void *bias)
{
    *(guint64 *)bias = program->dlpi_addr;
    return 1;
}

__attribute__((noinline)) static void note_caller(void)
{
    returns_to = (guint64)(gsize)__builtin_return_address(0);
}

enum { LOOP_LINE = __LINE__ + 3 };
__attribute__((noinline)) static void call_in_a_loop(void)
{
    for (int i = 0; i < rounds; i++) {
        note_caller();
        getppid();
    }
}

Test(binary_code, a_call_in_a_loop)
{
    g_autoptr(TcBinary) binary = tc_binary_open("/proc/self/exe", NULL, NULL);
    cr_assert(binary);
    guint64 bias = 0;
    dl_iterate_phdr(read_bias, &bias);
    call_in_a_loop();
    const guint64 address = returns_to - bias - 1;

    g_autoptr(GArray) scopes = tc_binary_scopes(binary, address);
    cr_assert_eq(scopes->len, 2);
    const TcScope *function = &g_array_index(scopes, TcScope, 0), *loop = function + 1;
    cr_expect(!function->is_loop && loop->is_loop);
    cr_expect(function->low <= loop->low && loop->low <= address && address <= loop->high);
    if (!function->file)
        cr_skip_test("built without debug information");
    cr_expect_str_eq(loop->function, "call_in_a_loop");
    cr_expect_eq(loop->line, LOOP_LINE);

    g_auto(GStrv) callees =
        tc_binary_callees(binary, address, "binary_code.c", LOOP_LINE, LOOP_LINE + 3);
    g_autofree char *listed = g_strjoinv(" ", callees);
    cr_expect_str_eq(listed, "getppid note_caller");
}

Test(binary_code, an_address_in_no_function)
{
    g_autoptr(TcBinary) binary = tc_binary_open("/proc/self/exe", NULL, NULL);
    g_autoptr(GArray) scopes = tc_binary_scopes(binary, 0x7000000123);
    cr_assert_eq(scopes->len, 1);
    const TcScope *scope = &g_array_index(scopes, TcScope, 0);
    cr_expect(!scope->function && scope->low == 0x7000000000 && scope->high == 0x7000000fff);
}
