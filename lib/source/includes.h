/* The user's headers that a file includes, as far as its text shows without preprocessing. */
#pragma once

#include "lib/source/compilation.h"

/* Gives the directory in which a header that was not found lies, or NULL. The caller frees it. */
typedef char *TcHeaderSeeker(const char *name, gboolean is_quoted, gpointer data);

/* The TcSourceText of the file and of each header, in an array that the caller owns. `seek` may be
 * NULL; what it finds is searched from then on. */
GPtrArray *tc_compilation_texts(const TcCompilation *compilation, TcSourceTexts *texts,
                                TcHeaderSeeker *seek, gpointer data);
