#pragma once

#include "lib/report/document.h"

/* A value as CSV and XML write it: a number with no exponent, true or false, or text in which only
 * printable characters, tabs and newlines are left unescaped. NULL for anything else. The caller
 * frees it. */
char *tc_scalar_text(const json_t *value);
