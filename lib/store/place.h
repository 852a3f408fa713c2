/* Where annotations stand in the user's program, as stored with a result. */
#pragma once

#include "lib/base/xml_document.h"

/* What is known of a module that no recorder spoke for. The numbers are stored. */
typedef enum {
    TC_ROLE_EXECUTED,  /* it was seen running, or is an argument of the command */
    TC_ROLE_MENTIONED, /* by a script, which may not have got that far */
    TC_ROLE_LAUNCHED,  /* by the collector itself, so with the right environment */
} TcRole;

/* An executable or a shared library. */
typedef struct {
    char *path, *build_id;
    gboolean examined; /* the file that ran was found; if not, nothing below is known */
    gboolean has_symbols, has_debug_info, is_static, is_set_id;
    gboolean annotated, has_fortran, intel_header, compiled_out;
    gboolean sources_missing;
    guint debug_fault;    /* a TcDebugFault */
    char *source_digests; /* a line for each source file: a digest of its text, and its path */
    guint role;           /* a TcRole */
    GPtrArray *sites;     /* TcPlace: every site in it or in its sources; not owned */
} TcModule;

typedef struct {
    const TcModule *module; /* may be NULL */
    char *kind, *name;      /* as in TcAnnotation */
    char *file, *function, *text;
    char *callees; /* of a site: a line for each routine that its code calls */
    char *excerpt; /* of a site: its source, from a little before `line` to its end */
    guint line, excerpt_line;
    guint last_line; /* of a site; 0 if it is not known */
    /* In a file without annotations: the first line of a site, and the first after it. Or 0. */
    guint plain_line, plain_end_line;
    /* Of a site whose annotations may slow its loop: as in TcAnnotatedLoop, and the line that the
     * loop has in a file without any. */
    double own_share;
    guint lanes, loop_line, plain_loop_line;
    gboolean needs_known_count;
    char *vector_loops; /* of a site: a line for each TcVectorisedLoop in it */
    guint64 address;
    gboolean source_only;    /* it is not in the binary */
    gboolean source_changed; /* the file was edited after the build, and this line differs */
    gboolean source_missing; /* its file was not found */
    gboolean unoptimized, tail_called;
    gboolean built_by_gcc;
} TcPlace;

/* What a vectorised loop tests at run time. The numbers are stored. */
typedef enum {
    TC_TESTS_OVERLAP,
    TC_NEEDS_NO_TEST, /* the compiler knows its arrays to be apart, and could have tested */
    TC_CANNOT_TEST,   /* it knows that and the count too, or it would have left the loop scalar */
    TC_ONLY_SUMS,     /* it stores nothing, and so has nothing to test */
} TcLoopTesting;

/* An inner loop that the serial build has vectorised. */
typedef struct {
    guint line, vector_bytes;
    gboolean is_in_callee; /* that is inlined; the mark is then that of the call */
    guint mark;    /* of one of its lines, as from tc_line_marks, counting from the site's */
    guint testing; /* a TcLoopTesting */
} TcVectorisedLoop;

extern const TcField tc_module_fields[], tc_place_fields[];

void tc_place_free(TcPlace *place);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcPlace, tc_place_free)

void tc_place_add_vector_loop(TcPlace *site, TcVectorisedLoop loop);

/* The caller owns the array of TcVectorisedLoop. */
GArray *tc_place_vector_loops(const TcPlace *site);

/* For --no-source: clears every member that quotes the source. */
void tc_place_drop_source(TcPlace *place);

/* Its name, or for want of one where it is. The caller frees it. */
char *tc_place_label(const TcPlace *place);
