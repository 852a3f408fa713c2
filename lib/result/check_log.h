/* Reads the logs that the Valgrind tool leaves in a result. */
#pragma once

#include "lib/depend/evidence.h"
#include "lib/trace/names.h"

/* Equal things in it are the same pointer. */
typedef struct {
    GPtrArray *sites;    /* TcCheckedSite */
    GPtrArray *problems; /* a GError for each log that could not be read to its end */
    GHashTable *modules; /* TcCheckedModule, by path */
    GHashTable *interned, *sites_by_place;
    GPtrArray *owned;
} TcEvidence;

/* The paths of a result's files that end in `suffix`. The caller owns the array. */
GPtrArray *tc_evidence_files(const char *result, const char *suffix);

/* From a CHECK_SITE record's values and the text before it. The caller frees it. */
char *tc_logged_site_name(const GString *text, const unsigned long *value);

/* `names` must outlive it. */
TcEvidence *tc_evidence_read(const char *result, TcNames *names);
void tc_evidence_free(TcEvidence *evidence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcEvidence, tc_evidence_free)
