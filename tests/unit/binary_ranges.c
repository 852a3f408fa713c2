#include "lib/binary/ranges.h"

#include <criterion/criterion.h>

static const char *value_at(const GArray *ranges, guint64 address)
{
    const TcRange *range = tc_ranges_find(ranges, address);
    return range ? range->value : "none";
}

Test(binary_ranges, finds_the_innermost_of_overlapping_ranges)
{
    g_autoptr(GArray) ranges = tc_ranges_new();
    cr_expect_str_eq(value_at(ranges, 0), "none");
    tc_ranges_add(ranges, 200, 210, "apart");
    tc_ranges_add(ranges, 20, 30, "inner");
    tc_ranges_add(ranges, 10, 100, "outer");
    tc_ranges_seal(ranges);

    cr_expect_str_eq(value_at(ranges, 9), "none");
    cr_expect_str_eq(value_at(ranges, 10), "outer");
    cr_expect_str_eq(value_at(ranges, 29), "inner");
    cr_expect_str_eq(value_at(ranges, 30), "outer");
    cr_expect_str_eq(value_at(ranges, 100), "none");
    cr_expect_str_eq(value_at(ranges, 209), "apart");
}
