/* How a function was compiled, as far as the dependence check cares. */
#pragma once

typedef enum {
    TC_BUILD_NO_DEBUG_INFO,
    TC_BUILD_UNREADABLE,  /* see tc_binary_debug_fault */
    TC_BUILD_UNOPTIMIZED, /* with -O0 */
    TC_BUILD_OPTIMIZED,
    TC_BUILD_NO_FRAME_POINTER, /* and otherwise, to all appearances, with -O0 */
    TC_BUILD_UNRECORDED,       /* nothing shows the level */
    TC_BUILD_FORTRAN_LTO, /* with -O0, but gfortran then omits the places of COMMON variables */
    TC_BUILD_ZSTD,        /* libelf reads it, but Valgrind may give up on the whole file */
    TC_BUILD_OTHER_COMPILER,
} TcBuild;
