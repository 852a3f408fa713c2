/* What a compile unit's DW_AT_producer says. Private to lib/binary. */
#pragma once

#include <glib.h>

/* Whether it is a GCC front end that recorded its switches, and they amount to -O0. */
gboolean tc_producer_is_gcc_without_optimization(const char *producer);

/* The major version of clang, or 0 for any other compiler. */
guint tc_producer_clang_version(const char *producer);
