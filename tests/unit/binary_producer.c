#include "lib/binary/producer.h"

#include <criterion/criterion.h>

Test(binary_producer, the_last_level_counts)
{
    cr_expect(tc_producer_is_gcc_without_optimization("GNU Fortran2008 12.2.0 -mtune=generic -g"));
    cr_expect(tc_producer_is_gcc_without_optimization("GNU C17 12.2.0 -g -O2 -O0"));
    cr_expect(tc_producer_is_gcc_without_optimization("GNU C++17 12.2.0 -ggdb -O0 -fPIC"));
    cr_expect_not(tc_producer_is_gcc_without_optimization("GNU C17 12.2.0 -g -O0 -Og"));
    cr_expect_not(tc_producer_is_gcc_without_optimization("GNU C17 12.2.0 -g -O"));
}

Test(binary_producer, no_switches_are_no_evidence)
{
    cr_expect_not(tc_producer_is_gcc_without_optimization("GNU C17 8.5.0 (Red Hat 8.5.0-4)"));
    cr_expect_not(tc_producer_is_gcc_without_optimization("GNU GIMPLE 12.2.0 -g -fltrans"));
    cr_expect_not(tc_producer_is_gcc_without_optimization("Intel(R) Fortran 2021.5 -g"));
}

Test(binary_producer, reads_clangs_version)
{
    cr_expect_eq(tc_producer_clang_version("Debian clang version 14.0.6"), 14);
    cr_expect_eq(tc_producer_clang_version("GNU C17 12.2.0 -g"), 0);
}
