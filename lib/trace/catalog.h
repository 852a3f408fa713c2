/* The modules and annotations that one trace refers to by number. */
#pragma once

#include "lib/trace/image.h"

typedef struct {
    char *path, *build_id;
} TcTraceModule;

/* An annotation as the recorder saw it. */
typedef struct {
    const TcTraceModule *module; /* NULL if not known */
    const char *kind;            /* as in TcAnnotation */
    char *name;                  /* valid UTF-8 */
    char *file;                  /* as the compiler was given it; NULL for Fortran */
    guint line;
    guint64 address;
    gboolean tail_called; /* `address` is then in the caller of the annotated routine */
} TcTracePoint;

typedef struct {
    GHashTable *modules, *points; /* by number; an entry that is damaged is absent */
} TcTraceCatalog;

TcTraceCatalog *tc_trace_catalog_new(const TcTraceImage *image);
void tc_trace_catalog_free(TcTraceCatalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcTraceCatalog, tc_trace_catalog_free)

/* The bytes of the entry that starts at `records`, or NULL if any are missing. */
GString *tc_trace_entry_text(const struct trace_record *records, gsize count);
