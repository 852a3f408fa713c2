/* One annotation, wherever it was found: in source text or in a binary. */
#pragma once

#include <glib.h>

typedef struct {
    char *kind;      /* the macro's name in lower case, without ANNOTATE_: "site_begin" */
    char *name;      /* valid UTF-8 without quotes; "" if it has none; NULL if not known */
    char *file;      /* NULL if not known */
    guint line;      /* where the statement starts; 0 if not known */
    guint last_line; /* where it ends, which is the line that some compilers report */
    guint64 address; /* of a Fortran call in a binary: where it returns to; otherwise 0 */
} TcAnnotation;

/* Copies the strings. */
TcAnnotation *tc_annotation_new(const char *kind, const char *name, const char *file, guint line);
void tc_annotation_free(TcAnnotation *annotation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcAnnotation, tc_annotation_free)

/* An empty array that owns the TcAnnotation added to it. */
GPtrArray *tc_annotation_list_new(void);

/* Sorts by file, line, kind and name, and removes repeats. Calls at different addresses are
 * repeats only if their file and line are known. */
void tc_annotation_list_tidy(GPtrArray *annotations);

/* The name meant by a macro's argument: `rows` and `"rows"` both give rows. Valid UTF-8.
 * The caller frees it. */
char *tc_annotation_name_from_macro(const char *argument);
