/* One cause, with its evidence and its remedy. */
#pragma once

#include "lib/diagnose/catalog.h"
#include "lib/store/place.h"

typedef struct {
    const TcCatalogEntry *entry;
    TcSeverity severity;
    char *message;
    char *note, *help;    /* `note` is the evidence; either may be NULL */
    const TcPlace *place; /* may be NULL; not owned */
    guint64 count;        /* of occurrences, or 0 */
} TcDiagnosis;

/* An empty array that owns its TcDiagnosis. */
GPtrArray *tc_diagnoses_new(void);

/* `id` must be in the catalogue. The list owns what this returns, and the strings set in it. */
TcDiagnosis *tc_diagnose(GPtrArray *diagnoses, const char *id, const TcPlace *place,
                         const char *format, ...) G_GNUC_PRINTF(4, 5);

gboolean tc_diagnoses_have(const GPtrArray *diagnoses, const char *id);

/* Makes the one cause of an empty result an error, then puts the gravest first. */
void tc_diagnoses_rank(GPtrArray *diagnoses, gboolean has_data);
