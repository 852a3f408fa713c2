/* Every diagnosis that threadcast can give. The messages, `threadcast explain` and the manual's
 * page of diagnoses all come from here. */
#pragma once

#include <glib.h>

typedef enum { TC_ERROR_SEVERITY, TC_WARNING, TC_NOTE } TcSeverity;

typedef struct {
    const char *id;
    TcSeverity severity; /* the one cause of an empty result is an error whatever this says */
    const char *title;
    const char *help; /* the usual remedy */
    const char *explanation;
    const char *failing, *fixed; /* examples */
} TcCatalogEntry;

/* Ends with an entry whose id is NULL. */
extern const TcCatalogEntry tc_catalog[];

/* NULL if there is none. */
const TcCatalogEntry *tc_catalog_find(const char *id);
