/* The names, lines and source excerpts of a result. What it does not hold yet, it looks up. */
#pragma once

#include "lib/trace/symbolizer.h"

typedef struct TcNames TcNames;

/* Copies `search`. */
TcNames *tc_names_new(const TcSearch *search);
void tc_names_free(TcNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcNames, tc_names_free)

/* Call it before anything is loaded or looked up. */
void tc_names_withhold_source(TcNames *names, gboolean withhold);

/* Adds to what it holds. */
gboolean tc_names_load(TcNames *names, const char *result, GError **error);

/* Writes nothing if nothing was learnt since it last did. */
gboolean tc_names_save(TcNames *names, const char *result, GError **error);

/* What these return is owned by `names`. Equal places are the same pointer. */
const TcModule *tc_names_module(TcNames *names, const TcTraceModule *module);
const TcPlace *tc_names_place(TcNames *names, const TcTracePoint *point);

/* Stands in for point `number` of a damaged catalog. */
const TcPlace *tc_names_lost_place(TcNames *names, guint32 number);

/* Remembers a file that the command line names, to explain a run that left no trace. Returns NULL
 * if it is not a binary. */
const TcModule *tc_names_suspect(TcNames *names, const char *path);
void tc_names_set_role(TcNames *names, const char *path, TcRole role);

/* A TcPlace for each annotation of any kind in a suspect's binary. The caller owns the array. */
GPtrArray *tc_names_annotations(TcNames *names, const TcModule *module);

const TcSearch *tc_names_search(const TcNames *names);

/* Every TcModule that it knows. */
const GPtrArray *tc_names_modules(const TcNames *names);
