/* Which fields of one output are not compared. A column of timings takes one entry. */
#pragma once

#include "lib/run/trial/fields.h"
#include "lib/run/trial/outputs.h"

typedef struct TcMasks TcMasks;

/* Each new entry is also added to `listed`, as a TcMask. */
TcMasks *tc_masks_new(const char *file, GPtrArray *listed);
void tc_masks_free(TcMasks *masks);
void tc_mask_free(gpointer mask);

typedef struct {
    guint64 shape; /* of its line */
    guint line;    /* 0 for the file's name */
    guint field;   /* from 1 */
    TcSpan before; /* the line up to it */
} TcFieldPlace;

/* Each line's fields are judged in turn, by one of these two. */
void tc_masks_add(TcMasks *masks, const TcFieldPlace *place, TcVariesWith cause);
void tc_masks_end_column(TcMasks *masks, const TcFieldPlace *place);

gboolean tc_masks_cover(const TcMasks *masks, const TcFieldPlace *place);

/* A kind of line that is printed or not, depending on the clock. */
void tc_masks_add_passing_line(TcMasks *masks, guint line, TcSpan text);
gboolean tc_masks_is_passing_line(const TcMasks *masks, guint64 shape);

/* Lists one that needs no entry, unless it is listed already. `field` is 0 for a whole line, whose
 * text is then `before`. */
void tc_masks_list(TcMasks *masks, const TcFieldPlace *place, TcVariesWith cause);
