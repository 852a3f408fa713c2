#include "lib/run/trial/masks.h"

typedef struct {
    guint first, last;
} Range;

/* One field of all the lines of one shape. Field 0 stands for the line. */
typedef struct {
    guint64 shape;
    guint field;
    GArray *ranges;   /* in order */
    gboolean is_open; /* whether the latest such line was masked */
    gboolean is_listed[TC_VARIES_WITH_THREADS + 1];
} Column;

struct TcMasks {
    char *file;
    GPtrArray *listed;
    GHashTable *columns;
};

static guint hash_column(gconstpointer data)
{
    const Column *column = data;
    return g_int64_hash(&column->shape) + column->field;
}

static gboolean are_one_column(gconstpointer a, gconstpointer b)
{
    const Column *one = a, *other = b;
    return one->shape == other->shape && one->field == other->field;
}

static void column_free(gpointer data)
{
    Column *column = data;
    g_array_unref(column->ranges);
    g_free(column);
}

TcMasks *tc_masks_new(const char *file, GPtrArray *listed)
{
    TcMasks *masks = g_new(TcMasks, 1);
    *masks = (TcMasks){g_strdup(file), listed,
                       g_hash_table_new_full(hash_column, are_one_column, column_free, NULL)};
    return masks;
}

void tc_masks_free(TcMasks *masks)
{
    g_free(masks->file);
    g_hash_table_unref(masks->columns);
    g_free(masks);
}

void tc_mask_free(gpointer mask)
{
    g_free(((TcMask *)mask)->file);
    g_free(((TcMask *)mask)->label);
    g_free(mask);
}

static Column *find_column(const TcMasks *masks, guint64 shape, guint field)
{
    return g_hash_table_lookup(masks->columns, &(Column){.shape = shape, .field = field});
}

static Column *make_column(TcMasks *masks, const TcFieldPlace *place)
{
    Column *column = find_column(masks, place->shape, place->field);
    if (!column) {
        column = g_new(Column, 1);
        *column = (Column){.shape = place->shape,
                           .field = place->field,
                           .ranges = g_array_new(FALSE, FALSE, sizeof(Range))};
        g_hash_table_add(masks->columns, column);
    }
    return column;
}

static void list(TcMasks *masks, const TcFieldPlace *place, TcVariesWith cause)
{
    TcMask *mask = g_new(TcMask, 1);
    *mask = (TcMask){.file = g_strdup(masks->file),
                     .line = place->line,
                     .field = place->line ? place->field : 0,
                     .label = tc_span_quote(place->before),
                     .cause = cause};
    g_ptr_array_add(masks->listed, mask);
}

void tc_masks_list(TcMasks *masks, const TcFieldPlace *place, TcVariesWith cause)
{
    /* A name is listed once, however many of its parts vary. */
    Column *column = make_column(masks, place->line ? place : &(TcFieldPlace){.field = G_MAXUINT});
    if (!column->is_listed[cause])
        list(masks, place, cause);
    column->is_listed[cause] = TRUE;
}

void tc_masks_add(TcMasks *masks, const TcFieldPlace *place, TcVariesWith cause)
{
    Column *column = make_column(masks, place);
    if (column->is_open && place->line) {
        g_array_index(column->ranges, Range, column->ranges->len - 1).last = place->line;
        return;
    }
    Range range = {place->line, place->line};
    g_array_append_val(column->ranges, range);
    column->is_open = place->line != 0;
    if (place->line)
        list(masks, place, cause);
    else
        tc_masks_list(masks, place, cause);
}

void tc_masks_end_column(TcMasks *masks, const TcFieldPlace *place)
{
    Column *column = find_column(masks, place->shape, place->field);
    if (column)
        column->is_open = FALSE;
}

gboolean tc_masks_cover(const TcMasks *masks, const TcFieldPlace *place)
{
    const Column *column = find_column(masks, place->shape, place->field);
    for (guint low = 0, high = column ? column->ranges->len : 0; low < high;) {
        guint middle = low + (high - low) / 2;
        Range range = g_array_index(column->ranges, Range, middle);
        if (place->line < range.first)
            high = middle;
        else if (place->line > range.last)
            low = middle + 1;
        else
            return TRUE;
    }
    return FALSE;
}

void tc_masks_add_passing_line(TcMasks *masks, guint line, TcSpan text)
{
    TcFieldPlace place = {tc_fields_shape((TcFields){.line = text}), line, 0, text};
    if (place.shape)
        tc_masks_list(masks, &place, TC_VARIES_WITH_CLOCK);
    else
        make_column(masks, &place)->is_listed[TC_VARIES_WITH_CLOCK] = TRUE;
}

gboolean tc_masks_is_passing_line(const TcMasks *masks, guint64 shape)
{
    const Column *column = find_column(masks, shape, 0);
    return column && column->is_listed[TC_VARIES_WITH_CLOCK];
}
