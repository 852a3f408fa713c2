/* The algorithms of the C++ library that a `for` can take the place of. Private to lib/binary. */
#pragma once

/* "std::transform" for any instance of that function, and so on; NULL for any other function. The
 * text is interned. `file` declares it, and may be NULL. */
const char *tc_algorithm_named(const char *function, const char *file);
