/* The checked contents of one trace file at one moment. The file may be damaged, cut short, or
 * still being written. */
#pragma once

#include "annotate/trace-format.h"

#include <glib.h>

/* In bytes. */
typedef struct {
    guint64 stored;    /* in use in the file as it was written, as far as that is known */
    guint64 cut;       /* missing from the end of the file, in use or not */
    guint64 truncated; /* in use, and missing */
    guint64 damaged;   /* failed a checksum */
    guint cut_files, damaged_files;
    gboolean totals_lost; /* exact counts or names were among them */
} TcLoss;

typedef struct {
    guint32 version; /* if it is above TRACE_VERSION, all else is empty */
    /* A record that failed its checksum is all zeros. Each counter has its current values in its
     * first slot. */
    struct trace_record *areas[TRACE_AREAS];
    guint32 lengths[TRACE_AREAS];
    TcLoss loss;
} TcTraceImage;

typedef enum { TC_TRACE_WHOLE, TC_TRACE_CATALOG_ONLY } TcTraceExtent;

/* Accepts any bytes. */
TcTraceImage *tc_trace_image_new(const void *bytes, gsize size, TcTraceExtent extent);
TcTraceImage *tc_trace_image_load(const char *path, TcTraceExtent extent, GError **error);
void tc_trace_image_free(TcTraceImage *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcTraceImage, tc_trace_image_free)

/* A trace file with the same contents. The caller owns it. */
GBytes *tc_trace_image_serialize(const TcTraceImage *image);

/* NULL if there is no such counter, or it is damaged or of another kind. */
const struct trace_counter *tc_trace_image_counter(const TcTraceImage *image, guint32 number,
                                                   enum trace_kind kind);

void tc_loss_add(TcLoss *total, const TcLoss *part);

gboolean tc_trace_holds_samples(const char *path);

/* The paths of the traces and the files of samples in `directory`, sorted. The caller owns the
 * array. */
GPtrArray *tc_trace_files(const char *directory);
