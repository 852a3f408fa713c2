/* How the user's files were compiled, as far as the debug information shows. */
#pragma once

#include "lib/binary/binary.h"
#include "lib/source/compilation.h"

/* A TcCompilation for each of the user's compile units. The caller owns the array, which owns them.
 */
GPtrArray *tc_binary_compilations(TcBinary *binary);

/* The path of the compilation that defines a function, or NULL. It is interned. */
const char *tc_binary_defining_file(TcBinary *binary, const char *symbol);

/* The same, for the function that holds an address. */
const char *tc_binary_compilation_at(TcBinary *binary, guint64 address);
