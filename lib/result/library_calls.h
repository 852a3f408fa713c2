/* The routines of the C, C++ and Fortran libraries in which threads hinder each other. */
#pragma once

#include "lib/model/contention.h"
#include "lib/survey/code.h"

typedef struct {
    const char *pattern;
    TcCauseKind kind;
    double seconds; /* of the order of one call on one thread, where the calls must be counted */
} TcLibraryCall;

/* NULL for any other code. All that has no name in libgfortran counts as its I/O. */
const TcLibraryCall *tc_library_call(const TcSampledCode *code);

/* Whether that routine, or one on any of those lines, gives memory back. */
gboolean tc_library_call_frees(const char *function);

/* Likewise, whether it makes or destroys the object of a shared_ptr. */
gboolean tc_library_call_makes_shared(const char *function);

/* Whether the code is neither a library's nor one of the C++ library's templates. */
gboolean tc_code_is_users(const TcSampledCode *code);
