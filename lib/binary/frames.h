/* A compiled function's stack frame, and how it was built. */
#pragma once

#include "lib/binary/build.h"
#include "lib/binary/variables.h"

typedef struct {
    TcBinary *binary;
    const char *symbol; /* or NULL */
    guint64 entry;
    GPtrArray *variables;
    gboolean has_debug_info;
    gboolean describes_types; /* which -g1 and -gline-tables-only leave out, with all locals */
    TcBuild build;
    gint64 lowest_slot; /* from the frame pointer. Below it lie arrays of variable length */
} TcFunction;

/* The function that holds `address`, or NULL. Owned by `binary`. */
const TcFunction *tc_binary_function(TcBinary *binary, guint64 address);

/* The symbol that the call at `address` reaches: "" if it is not known, NULL if it is no call. */
const char *tc_binary_called_at(TcBinary *binary, guint64 address);

/* Its file, which is interned, with its line and its column; that is 0 if it is not known. */
const char *tc_binary_position(TcBinary *binary, guint64 address, guint *line, guint *column);

/* As that, but for inlined code the call in the function that holds it. */
const char *tc_binary_outer_position(TcBinary *binary, guint64 address, guint *line);

/* Whether the line table has code for that line of the file with this real path. */
gboolean tc_binary_has_code_on(TcBinary *binary, const char *path, guint line);
