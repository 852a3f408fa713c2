/* The functions and loops in a binary's machine code. */
#pragma once

#include "lib/binary/binary.h"

typedef struct {
    gboolean is_loop, inlined;
    /* Demangled. For a loop, the function whose source holds it. NULL without symbols. */
    char *function;
    char *file; /* NULL without debug information */
    /* "std::transform" or the like, if this loop stands for the user's call of that. Owned by GLib.
     */
    const char *algorithm;
    TcLanguage language;
    guint line; /* of a function's declaration, or of a loop's `for` or `do` */
    /* Its addresses, from first to last. All parts of a stripped function give the same. */
    guint64 low, high;
} TcScope;

/* The scopes around the instruction that holds `address`, outermost first: its function, then loops
 * and inlined functions as they nest. Never empty. All the machine loops made of one source loop
 * are one scope. The caller owns the array of TcScope, which clears its elements. */
GArray *tc_binary_scopes(TcBinary *binary, guint64 address);

/* Whether it calls an OpenMP runtime to start threads or share out work. A stripped static binary
 * may, for all that is known. */
gboolean tc_binary_may_use_openmp(TcBinary *binary);

/* Whether a routine of that name is such a call. */
gboolean tc_name_is_openmp(const char *name);

/* For a site that is begun at `address`. If its tasks are the iterations
 * of an innermost loop, or of the one around a walk down a column, their annotation may have kept
 * that from being vectorised. */
typedef struct {
    double own_share;           /* of its instructions, those that are not the annotation's */
    guint lanes;                /* how many iterations a vector might hold; 0 for any other site */
    guint line;                 /* of the loop */
    gboolean needs_known_count; /* it may be vectorised, but only if its count is a constant */
} TcAnnotatedLoop;

TcAnnotatedLoop tc_binary_annotated_loop(TcBinary *binary, guint64 address, guint task_line);

typedef struct {
    guint line;       /* of its head */
    guint store_line; /* of a statement in it, or of the inlined call that leads to it */
    guint vector_bytes;
    gboolean is_in_callee;
    gboolean needs_known_count; /* and that no two arrays overlap: it is built with gcc -O2 */
    gboolean has_scalar_copy;   /* to which it turns if its arrays overlap */
    gboolean only_sums;
} TcVectorLoop;

/* The TcVectorLoop that store vectors or add up integers, on lines [first, last] of the function,
 * inlined or not, at `address`. The caller owns the array. */
GArray *tc_binary_vector_loops(TcBinary *binary, guint64 address, guint first, guint last);

/* The routines that the function at `address` calls or inlines on lines [first, last] of `file`,
 * demangled, sorted, and without the annotations. The caller owns the vector. */
GStrv tc_binary_callees(TcBinary *binary, guint64 address, const char *file, guint first,
                        guint last);
