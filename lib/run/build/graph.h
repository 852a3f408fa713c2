/* The recorded steps that lead to the program, joined by the contents of their files. */
#pragma once

#include "lib/run/build/record.h"

typedef struct {
    GPtrArray *steps;     /* each after those that it needs; their inputs have origins */
    GHashTable *binaries; /* from each canonical path that holds a link's output, to the TcStep */
    GPtrArray *archives;  /* the steps that are not the record's */
} TcGraph;

/* Fails unless the record covers all of the program as it is now. The record must outlive it. */
TcGraph *tc_graph_new(TcBuildLog *record, const char *program, const char *scratch, GError **error);
void tc_graph_free(TcGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcGraph, tc_graph_free)

/* Whether it is a source, a header or a module that no step makes, and a replay needs a copy of. */
gboolean tc_graph_is_copied(const TcStepFile *input);
