/* Finds annotations in source text. */
#pragma once

#include "lib/source/annotation.h"

typedef enum {
    TC_LANGUAGE_UNKNOWN,
    TC_LANGUAGE_C, /* and C++ */
    TC_LANGUAGE_FIXED_FORTRAN,
    TC_LANGUAGE_FREE_FORTRAN,
} TcLanguage;

TcLanguage tc_language_of(const char *path);

/* The annotations in `length` bytes of text, in order, each with `file` as its file.
 * The caller owns the list. */
GPtrArray *tc_scan_text(const char *text, gsize length, TcLanguage language, const char *file);
