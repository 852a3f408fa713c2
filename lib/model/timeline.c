#include "lib/model/timeline.h"

#include <math.h>

enum {
    WHOLE_TEAM = 8, /* so many threads are always all shown */
    FEWEST_LANES = 4,
    MOST_LANES = 16,
    STROKES_PER_LANE = 4, /* below which more lanes are not worth their room */
    MOST_SLICES = 128,
};

typedef struct {
    guint thread;
    TcThreadState state;
    double start, end;
} Span;

struct TcTimeline {
    guint threads;
    double entry, seconds;
    GArray *spans;
};

/* One thread's time in one slice, in slices. A moment over its amount is the middle of that time.
 */
typedef struct {
    double amounts[TC_THREAD_STATES], moments[TC_THREAD_STATES];
} Cell;

typedef struct {
    double reached;
    Cell *cells; /* NULL for a thread that is not shown */
} Lane;

TcTimeline *tc_timeline_new(guint threads)
{
    TcTimeline *timeline = g_new(TcTimeline, 1);
    *timeline = (TcTimeline){.threads = threads, .spans = g_array_new(FALSE, FALSE, sizeof(Span))};
    return timeline;
}

void tc_timeline_free(TcTimeline *timeline)
{
    g_array_unref(timeline->spans);
    g_free(timeline);
}

void tc_timeline_restart(TcTimeline *timeline, double entry)
{
    g_array_set_size(timeline->spans, 0);
    timeline->entry = timeline->seconds = entry;
    for (guint thread = 0; thread < timeline->threads; thread++)
        tc_timeline_add(timeline, thread, TC_THREAD_IN_OVERHEAD, -entry, 0);
}

void tc_timeline_add(TcTimeline *timeline, guint thread, TcThreadState state, double start,
                     double end)
{
    if (!(end > start) || !isfinite(end - start))
        return;
    Span span = {thread, state, timeline->entry + start, timeline->entry + end};
    timeline->seconds = fmax(timeline->seconds, span.end);
    g_array_append_val(timeline->spans, span);
}

static int idlest_first(gconstpointer first, gconstpointer second, gpointer busy)
{
    double a = ((double *)busy)[*(const guint *)first],
           b = ((double *)busy)[*(const guint *)second];
    return (a > b) - (a < b);
}

static GArray *threads_by_load(const TcTimeline *timeline)
{
    g_autofree double *busy = g_new0(double, timeline->threads);
    for (guint i = 0; i < timeline->spans->len; i++) {
        const Span *span = &g_array_index(timeline->spans, Span, i);
        busy[span->thread] += span->end - span->start;
    }
    GArray *order = g_array_sized_new(FALSE, FALSE, sizeof(guint), timeline->threads);
    for (guint thread = 0; thread < timeline->threads; thread++)
        g_array_append_val(order, thread);
    g_array_sort_with_data(order, idlest_first, busy);
    return order;
}

/* `end` is in slices. */
static void extend(Lane *lane, TcThreadState state, double end, guint slices)
{
    for (end = fmin(end, slices); lane->reached < end;) {
        guint slice = (guint)lane->reached;
        double to = fmin(end, slice + 1), amount = to - lane->reached;
        lane->cells[slice].amounts[state] += amount;
        lane->cells[slice].moments[state] += amount * (to - amount / 2);
        lane->reached = to;
    }
}

static void fill_lanes(const TcTimeline *timeline, Lane *lanes, guint slices)
{
    double scale = slices / timeline->seconds;
    for (guint i = 0; i < timeline->spans->len; i++) {
        const Span *span = &g_array_index(timeline->spans, Span, i);
        if (!lanes[span->thread].cells)
            continue;
        extend(&lanes[span->thread], TC_THREAD_IDLE, scale * span->start, slices);
        extend(&lanes[span->thread], span->state, scale * span->end, slices);
    }
    for (guint thread = 0; thread < timeline->threads; thread++)
        if (lanes[thread].cells)
            extend(&lanes[thread], TC_THREAD_IDLE, slices, slices);
}

/* TC_THREAD_STATES if the cell is empty. */
static TcThreadState earliest(const Cell *cell)
{
    TcThreadState first = TC_THREAD_STATES;
    for (TcThreadState state = 0; state < TC_THREAD_STATES; state++)
        if (cell->amounts[state] > 0 &&
            (first == TC_THREAD_STATES || cell->moments[state] * cell->amounts[first] <
                                              cell->moments[first] * cell->amounts[state]))
            first = state;
    return first;
}

static void add_stroke(GArray *strokes, TcStroke stroke)
{
    TcStroke *last = strokes->len ? &g_array_index(strokes, TcStroke, strokes->len - 1) : NULL;
    if (last && last->thread == stroke.thread && last->state == stroke.state)
        last->length += stroke.length;
    else if (stroke.length)
        g_array_append_val(strokes, stroke);
}

/* What rounding takes from a kind in one slice is owed to it in the next, so that brief waits add
 * up to their true share. */
static void draw_lane(GArray *strokes, guint thread, const Cell *cells, guint slices)
{
    double owed[TC_THREAD_STATES] = {0};
    for (guint slice = 0; slice < slices; slice++) {
        Cell cell = cells[slice];
        for (TcThreadState state; (state = earliest(&cell)) < TC_THREAD_STATES;
             cell.amounts[state] = 0) {
            owed[state] += cell.amounts[state] * TC_LANE_LENGTH / slices;
            guint length = (guint)(owed[state] + 0.5);
            owed[state] -= length;
            add_stroke(strokes, (TcStroke){thread, state, length});
        }
    }
}

static void merge_pairs(Cell *cells, guint slices)
{
    for (guint slice = 0; slice < slices / 2; slice++) {
        const Cell first = cells[2 * slice], second = cells[2 * slice + 1];
        for (TcThreadState state = 0; state < TC_THREAD_STATES; state++) {
            cells[slice].amounts[state] = (first.amounts[state] + second.amounts[state]) / 2;
            cells[slice].moments[state] = (first.moments[state] + second.moments[state]) / 4;
        }
    }
}

TcSketch tc_timeline_sketch(const TcTimeline *timeline, guint most_strokes)
{
    TcSketch sketch = {.seconds = timeline->seconds,
                       .strokes = g_array_new(FALSE, FALSE, sizeof(TcStroke))};
    if (timeline->seconds <= 0)
        return sketch;
    guint threads = timeline->threads, slices = MOST_SLICES;
    guint room = CLAMP(most_strokes / STROKES_PER_LANE, FEWEST_LANES, MOST_LANES);
    guint shown = threads <= MAX(room, WHOLE_TEAM) ? threads : room;
    while (slices > 1 && slices > most_strokes / 2)
        slices /= 2;
    g_autoptr(GArray) order = threads_by_load(timeline);
    g_autofree Lane *lanes = g_new0(Lane, threads);
    g_autofree Cell *cells = g_new0(Cell, (gsize)shown * slices);
    for (guint i = 0; i < shown; i++)
        lanes[g_array_index(order, guint, i * (threads - 1) / MAX(shown - 1, 1))].cells =
            cells + (gsize)i * slices;
    fill_lanes(timeline, lanes, slices);
    for (;; slices /= 2) {
        sketch.slices = slices;
        g_array_set_size(sketch.strokes, 0);
        for (guint thread = 0; thread < threads; thread++) {
            if (!lanes[thread].cells)
                continue;
            draw_lane(sketch.strokes, thread, lanes[thread].cells, slices);
            merge_pairs(lanes[thread].cells, slices);
        }
        if (sketch.strokes->len <= most_strokes || slices == 1)
            return sketch;
    }
}

void tc_sketch_clear(TcSketch *sketch)
{
    g_clear_pointer(&sketch->strokes, g_array_unref);
}
