/* Holds a run to the reference. */
#include "lib/run/trial/reference.h"

#include <math.h>
#include <string.h>

enum { MOST_THREAD_MASKS = 1000 };

/* A real that %g printed without a point is known to this share of itself, at least. */
static const double SHORTEST_PRECISION = 1e-5;

static const char *const thread_words[] = {"thread", "openmp", "omp_", NULL};

typedef struct {
    TcMasks *masks;
    TcFieldPlace place;
    char *label;
} ThreadMask;

typedef struct {
    guint threads;
    TcTolerance tolerance;
    TcComparison result;
    GArray *thread_masks; /* listed only if the run is right */
    const char *file;
    TcMasks *masks;
} Check;

void tc_comparison_clear(TcComparison *comparison)
{
    g_clear_pointer(&comparison->difference, tc_difference_free);
}

static void clear_thread_mask(gpointer mask)
{
    g_free(((ThreadMask *)mask)->label);
}

static void note_thread_mask(Check *check, const TcFieldPlace *place)
{
    if (check->thread_masks->len == MOST_THREAD_MASKS)
        return;
    ThreadMask mask = {check->masks, *place, tc_span_quote(place->before)};
    mask.place.before = (TcSpan){mask.label, mask.label + strlen(mask.label)};
    g_array_append_val(check->thread_masks, mask);
}

static gboolean is_integer(const TcField *field, double value)
{
    return field->kind == TC_FIELD_INTEGER && tc_field_value(field, NULL) == value;
}

/* Nothing is masked for good: every run must show its own count there. */
static gboolean shows_threads(const Check *check, const TcField *expected, const TcField *found,
                              TcSpan before)
{
    if (expected->kind == TC_FIELD_WORD)
        return tc_span_mentions(expected->text, thread_words);
    if (expected->kind != TC_FIELD_INTEGER || found->kind != TC_FIELD_INTEGER ||
        fabs(tc_field_value(found, NULL)) != check->threads)
        return FALSE;
    /* A serial run may show 0 or a default instead of 1, but then its label must say what it is. */
    TcSpan label = {before.end, before.end};
    while (label.start > before.start && !g_ascii_isdigit(label.start[-1]))
        label.start--;
    return fabs(tc_field_value(expected, NULL)) == 1 || tc_span_mentions(label, thread_words);
}

static gboolean is_tolerated(Check *check, const TcField *expected, const TcField *found)
{
    TcTolerance tolerance = check->tolerance;
    if ((tolerance.relative <= 0 && tolerance.absolute <= 0) ||
        (expected->kind != TC_FIELD_REAL && found->kind != TC_FIELD_REAL))
        return FALSE;
    double own_digit, other_digit;
    double a = tc_field_value(expected, &own_digit), b = tc_field_value(found, &other_digit);
    /* NaN has a sign, which means nothing. */
    if (!isfinite(a) || !isfinite(b))
        return expected->kind == found->kind && g_ascii_isalpha(expected->text.end[-1]) &&
               g_ascii_isalpha(found->text.end[-1]) && (a == b || (isnan(a) && isnan(b)));
    double gap = fabs(a - b), size = MAX(fabs(a), fabs(b)), digit = MIN(own_digit, other_digit);
    if (expected->kind != found->kind)
        digit = MIN(digit, size * SHORTEST_PRECISION);
    gboolean is_near = gap <= tolerance.relative * size || gap <= digit * 1.001;
    if (!is_near && gap > tolerance.absolute)
        return FALSE;
    check->result.largest_absolute = MAX(check->result.largest_absolute, gap);
    /* A residual near zero may differ by all of itself, which says nothing. */
    if (gap > 0 && is_near && (gap > tolerance.absolute || gap <= tolerance.relative * size))
        check->result.largest_relative = MAX(check->result.largest_relative, gap / size);
    return TRUE;
}

/* Of two lines of one shape, or two names. */
static TcDifference *compare_fields(Check *check, TcFields expected, TcFields found, guint line)
{
    if (tc_span_equal(expected.line, found.line))
        return NULL;
    TcFieldPlace place = {.shape = tc_fields_shape(expected), .line = line};
    gboolean may_shift = FALSE;
    for (TcField a, b; tc_fields_next(&expected, &a) && tc_fields_next(&found, &b);) {
        place.field++;
        if (tc_span_equal(a.text, b.text))
            continue;
        may_shift = TRUE;
        place.before = (TcSpan){expected.line.start, a.text.start};
        if (tc_masks_cover(check->masks, &place) || is_tolerated(check, &a, &b))
            continue;

        if (!shows_threads(check, &a, &b, place.before))
            return tc_difference_of_fields(check->file, line, &a, &b);
        note_thread_mask(check, &place);
    }
    return may_shift ? NULL
                     : tc_difference_new(check->file, line, "the spacing differs", NULL, NULL);
}

/* Whether it is a line that code under _OPENMP could add: one with the count as its only number,
 * or one that speaks of threads. */
static gboolean is_added_by_threads(Check *check, const TcOutputLines *found, guint line)
{
    TcFieldPlace place = {
        .shape = tc_output_lines_shape(found), .line = line, .before = found->line};
    TcFields fields = {.line = found->line};
    gboolean has_other_number = FALSE, has_word = FALSE;
    guint index = 0;
    for (TcField field; tc_fields_next(&fields, &field);) {
        index++;
        has_word |= field.kind == TC_FIELD_WORD;
        if (!is_integer(&field, check->threads)) {
            has_other_number |= tc_field_is_number(&field);
        } else if (!place.field) {
            place.field = index;
            place.before.end = field.text.start;
        }
    }
    if (!(place.field && has_word && !has_other_number) &&
        !tc_span_mentions(found->line, thread_words))
        return FALSE;
    note_thread_mask(check, &place);
    return TRUE;
}

/* Whether it only says that the program has no threads. */
static gboolean is_dropped_by_threads(Check *check, const TcOutputLines *expected)
{
    static const char *const serial_words[] = {"openmp",
                                               "no thread",
                                               "single thread",
                                               "single-thread",
                                               "1 thread",
                                               "serial version",
                                               "serial mode",
                                               "serially",
                                               "in serial",
                                               "running serial",
                                               "sequential version",
                                               "sequential mode",
                                               "sequentially",
                                               NULL};
    TcFields fields = {.line = expected->line};
    for (TcField field; tc_fields_next(&fields, &field);)
        if (tc_field_is_number(&field) && !is_integer(&field, 1))
            return FALSE;
    if (!tc_span_mentions(expected->line, serial_words))
        return FALSE;
    note_thread_mask(check, &(TcFieldPlace){tc_output_lines_shape(expected), expected->number, 0,
                                            expected->line});
    return TRUE;
}

static gboolean is_passing(const Check *check, const TcOutputLines *lines)
{
    return !tc_output_lines_are_over(lines) &&
           tc_masks_is_passing_line(check->masks, tc_output_lines_shape(lines));
}

/* Moves past an extra line of the run's, if there is a reason for it. A blank one may come before
 * or after such a line. */
static gboolean skip_added(Check *check, TcOutputLines *found, guint line, gboolean follows_added)
{
    TcOutputLines next = *found;
    while (!follows_added && !tc_output_lines_are_over(&next) && !tc_output_lines_shape(&next))
        tc_output_lines_advance(&next);
    if (!is_passing(check, found) &&
        (tc_output_lines_are_over(&next) ||
         (tc_output_lines_shape(&next) && !is_added_by_threads(check, &next, line))))
        return FALSE;
    tc_output_lines_advance(found);
    return TRUE;
}

static TcDifference *compare_lines(Check *check, TcOutputLines *expected, TcOutputLines *found)
{
    for (gboolean follows_added = FALSE;
         !tc_output_lines_are_over(expected) || !tc_output_lines_are_over(found);) {
        if (tc_output_lines_match(expected, found)) {
            TcDifference *difference =
                compare_fields(check, (TcFields){.line = expected->line},
                               (TcFields){.line = found->line}, expected->number);
            if (difference)
                return difference;
            tc_output_lines_advance(expected);
            tc_output_lines_advance(found);
            follows_added = FALSE;
        } else if (skip_added(check, found, expected->number, follows_added)) {
            follows_added = TRUE;
        } else if (is_passing(check, expected) || is_dropped_by_threads(check, expected)) {
            tc_output_lines_advance(expected);
        } else {
            return tc_difference_of_lines(check->file, expected, found);
        }
    }
    return NULL;
}

static TcDifference *compare_output(Check *check, const TcOutput *expected, const TcOutput *found)
{
    if (!found)
        return tc_difference_of_presence(expected, TRUE);
    TcDifference *difference =
        compare_fields(check, tc_output_name_fields(expected), tc_output_name_fields(found), 0);
    if (difference)
        return difference;
    g_auto(TcOutputLines) own = {0}, others = {0};
    if (!tc_output_lines_open(&own, expected, NULL) || !tc_output_lines_open(&others, found, NULL))
        return tc_difference_new(check->file, 0, "the saved output cannot be read", NULL, NULL);
    if (tc_span_equal(own.all, others.all))
        return NULL;
    if (check->file && tc_output_lines_are_binary(&own))
        return tc_difference_new(check->file, 0, "a binary file differs", NULL, NULL);
    return compare_lines(check, &own, &others);
}

static gboolean is_passing_file(const TcReference *reference, const TcOutput *output)
{
    for (guint i = 0; i < reference->passing_files->len; i++)
        if (g_array_index(reference->passing_files, guint64, i) == output->shape)
            return TRUE;
    return FALSE;
}

static TcDifference *compare_run(Check *check, const TcReference *reference, const char *folder)
{
    const TcSavedRun *plain = reference->plain;
    g_autoptr(TcSavedRun) run = tc_saved_run_load(folder, NULL);
    if (!run)
        return tc_difference_new(NULL, 0, "the saved output cannot be read", NULL, NULL);
    if (!tc_saved_runs_end_alike(plain, run))
        return tc_difference_of_endings(&plain->facts, &run->facts);
    g_autoptr(GPtrArray) pairs = tc_saved_run_pair(plain, run);
    TcDifference *difference = NULL;
    for (guint i = 0; !difference && i < pairs->len; i++) {
        if (i < plain->outputs->len) {
            const TcOutput *expected = plain->outputs->pdata[i];
            check->file = expected->name;
            check->masks = reference->masks->pdata[i];
            difference = compare_output(check, expected, pairs->pdata[i]);
        } else if (!is_passing_file(reference, pairs->pdata[i])) {
            difference = tc_difference_of_presence(pairs->pdata[i], FALSE);
        }
    }
    return difference;
}

TcComparison tc_reference_compare(TcReference *reference, const char *outputs, guint threads,
                                  TcTolerance tolerance)
{
    g_autoptr(GArray) thread_masks = g_array_new(FALSE, FALSE, sizeof(ThreadMask));
    g_array_set_clear_func(thread_masks, clear_thread_mask);
    Check check = {.threads = threads, .tolerance = tolerance, .thread_masks = thread_masks};
    TcDifference *difference = compare_run(&check, reference, outputs);
    for (guint i = 0; !difference && i < thread_masks->len; i++) {
        const ThreadMask *mask = &g_array_index(thread_masks, ThreadMask, i);
        tc_masks_list(mask->masks, &mask->place, TC_VARIES_WITH_THREADS);
    }
    check.result.difference = difference;
    return check.result;
}
