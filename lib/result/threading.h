/* How the program of a `verify` was threaded, and what else ran beside it. It is stored with the
 * result, since the program and its source will change. */
#pragma once

#include "lib/base/record.h"
#include "lib/result/result.h"

/* A record. */
typedef struct {
    char *name, *file;
    guint line;
    gboolean is_serial;
    char *schedule; /* that its directive gives, as tc_schedule_format writes it; or NULL */
} TcSiteThreading;

/* A record. */
typedef struct {
    gboolean lacks_openmp, was_busy;
    GPtrArray *sites;
} TcThreading;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcThreading, tc_record_free)

/* From the binaries and sources of one run. The caller owns it. */
TcThreading *tc_threading_examine(const TcResult *run);

gboolean tc_threading_save(const TcThreading *threading, const char *result, GError **error);

/* One that knows of no site if none is stored. The caller owns it. */
TcThreading *tc_threading_load(const char *result);

/* NULL if nothing is known of it. */
const TcSiteThreading *tc_threading_of(const TcThreading *threading, const TcPlace *site);
