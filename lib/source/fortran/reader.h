/* Turns Fortran's lines into statements. It needs no other file. */
#pragma once

#include "lib/source/source_text.h"

typedef struct {
    gboolean is_fixed;
    guint width; /* what follows this column is not read; 0 for no limit */
    gboolean reads_openmp_lines, reads_debug_lines; /* those that start with !$, and with D */
    gboolean has_backslash_escapes;
    /* The flags are not known, so a file's looks overrule `is_fixed`, and a line's `width`. */
    gboolean is_guessed;
} TcFortranForm;

/* The bytes that one character came from. */
typedef struct {
    guint start;
    guint end : 31, is_from_macro : 1;
} TcFortranOrigin;

typedef enum {
    TC_FORTRAN_CODE,
    TC_FORTRAN_DIRECTIVE, /* `text` has the words after "omp", with single blanks between them */
    TC_FORTRAN_BOUNDARY,  /* an #endif, or the line that included the statements before it */
} TcFortranStatementKind;

typedef struct {
    TcFortranStatementKind kind;
    /* Without its label; outside strings, in lower case and without blanks. A Hollerith constant
     * has become a string. */
    char *text;
    guint length;
    TcFortranOrigin *origins; /* for each character */
    guint *
        after; /* for each character, the index after it, or after the bracket or string it opens */
    guint label; /* or 0 */
    TcExtent extent, label_at;
    guint branch; /* tells apart the branches of #if; 0 outside them all */
    gboolean is_malformed;
} TcFortranStatement;

typedef struct {
    TcExtent extent; /* without its line ending */
    const char *characters;
    guint length;
    const TcFortranOrigin *origins; /* NULL if the characters are the extent's own */
    guint branch;
} TcFortranLine;

/* The TcFortranStatements of a file that is not preprocessed, in an array that owns them. Lines
 * that start with # are passed over. */
GPtrArray *tc_fortran_read(const TcSourceText *text, TcFortranForm form);

/* A line of a file, counting from 1. */
TcFortranLine tc_fortran_line(const TcSourceText *text, guint number);

/* The same, a line at a time. Finishing frees the reader. */
typedef struct TcFortranReader TcFortranReader;
TcFortranReader *tc_fortran_reader_new(TcFortranForm form);
void tc_fortran_reader_add(TcFortranReader *reader, const TcFortranLine *line);
void tc_fortran_reader_add_boundary(TcFortranReader *reader, const TcFortranLine *line);
GPtrArray *tc_fortran_reader_finish(TcFortranReader *reader);

void tc_fortran_statement_free(gpointer data);

/* The characters from `start` up to `end`. */
TcExtent tc_fortran_statement_extent(const TcFortranStatement *statement, guint start, guint end);

/* The first of `wanted` from `start` on that is outside brackets and strings. Failing that, the
 * bracket that closes around `start`, or the end. */
guint tc_fortran_statement_find(const TcFortranStatement *statement, guint start,
                                const char *wanted);

/* Whether all from `start` on has the shape of an assignment, which no keyword rules out. */
gboolean tc_fortran_statement_assigns(const TcFortranStatement *statement, guint start);

static inline gboolean tc_fortran_is_name_character(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$';
}
