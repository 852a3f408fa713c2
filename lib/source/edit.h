/* Changes to source files, and the places where lines can be put in. */
#pragma once

#include "lib/base/record.h"
#include "lib/source/source_text.h"

/* A record. Its text has \n for a line end, whatever the file has. */
typedef struct {
    char *file, *text;
    guint start, end; /* the bytes that it replaces */
    guint line;       /* of `start` */
    gboolean inserts_lines;
    /* Edits at one place go in rising order of this: a construct's end comes before the next one's
     * start. It is a TcEditRank. */
    guint rank;
} TcEdit;

typedef enum {
    TC_RANK_DECLARATION,
    TC_RANK_END_STATEMENT,
    TC_RANK_END_INNER,
    TC_RANK_END,
    TC_RANK_END_OUTER,
    TC_RANK_PREPARATION,
    TC_RANK_START_OUTER,
    TC_RANK_START,
    TC_RANK_START_INNER,
    TC_RANK_START_STATEMENT,
    TC_RANK_REWRITE,
} TcEditRank;

extern const TcRecordType tc_edit_type;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcEdit, tc_record_free)

typedef struct {
    guint offset, line;
    gboolean splits_line; /* there is code on both sides of it */
} TcAnchor;

/* Just before a statement and just after it. */
TcAnchor tc_anchor_before(TcExtent statement);
TcAnchor tc_anchor_after(TcExtent statement, gboolean is_fortran);

/* The blanks that start the statement's line. The caller frees them. */
char *tc_extent_indent(TcExtent statement);

/* `lines` each end in \n. Code that they split from its line starts again with `indent`. */
TcEdit *tc_edit_insert(const char *file, TcAnchor anchor, const char *lines, const char *indent,
                       TcEditRank rank);
TcEdit *tc_edit_replace(TcExtent extent, const char *text);
