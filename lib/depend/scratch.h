/* How far it is known that each task writes a variable before it reads it. */
#pragma once

#include "lib/depend/context.h"
#include "lib/depend/exposure.h"

typedef struct {
    gboolean holds, is_always_written;
    /* The run never showed it reading another task's value, but it may. */
    const TcUse *doubtful_read;
} TcScratch;

/* Also sets the verdict's `copies_in`. */
TcScratch tc_scratch_of(const TcSiteContext *context, TcSubject *subject);

/* Over every body. */
TcExposure tc_exposure_of(const TcSiteContext *context, const GPtrArray *uses, gboolean is_lenient);
