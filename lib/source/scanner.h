/* Finds annotations in source text. */
#pragma once

#include "lib/source/annotation.h"
#include "lib/source/language.h"

/* The annotations in `length` bytes of text, in order, each with `file` as its file.
 * The caller owns the list. */
GPtrArray *tc_scan_text(const char *text, gsize length, TcLanguage language, const char *file);
