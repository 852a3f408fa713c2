#include "lib/run/trial/experiment.h"

#include "spy/shifter.h"

#include <math.h>
#include <time.h>

#define MILLION G_GINT64_CONSTANT(1000000)

/* Over a second, so that whole seconds move, and exact in binary, so that a difference of two
 * readings is the same on any date. */
enum { STEP_MICROSECONDS = 1265625, FASTER = 16 };

/* How far from proportion a timing may be, as when it is divided by whole seconds. */
static const double PROPORTION_SLACK = 1.3;

/* How far it may be from itself on another date, through rounding. */
static const double ROUNDING = 0.01;

/* The dates differ in every field. They are past, so that a wait until one of them ends. Processor
 * time starts just enough apart to change a seed, since programs print it without subtracting. */
static const struct {
    gint64 date, processor_time, step;
} clocks[TC_RUNS] = {
    [TC_RUN_SHIFTED] = {1297566677 * MILLION, 0, STEP_MICROSECONDS}, /* Sun 2011-02-13 03:11:17 */
    [TC_RUN_FASTER] = {1509785551 * MILLION + 250000, 22,            /* Sat 2017-11-04 08:52:31 */
                       STEP_MICROSECONDS *(gint64)FASTER},
    [TC_RUN_LATER] = {1406133529 * MILLION + 515625, 37, /* Wed 2014-07-23 16:38:49 */
                      STEP_MICROSECONDS},
};

/* The ways in which one number shows a date. */
static const char *const forms[] = {
    "%Y",     "%y",   "%m",     "%d",       "%j",     "%H",         "%I",           "%M",
    "%S",     "%Y%m", "%m%d",   "%Y%m%d",   "%y%m%d", "%d%m%Y",     "%m%d%Y",       "%d%m%y",
    "%m%d%y", "%H%M", "%H%M%S", "%Y%m%d%H", "%z",     "%Y%m%d%H%M", "%Y%m%d%H%M%S", "%y%m%d%H%M%S"};

struct TcExperiment {
    TcRunFacts facts[TC_RUNS];
    /* To the set of `forms` that give them: the numbers that show a moment of the plain run, and
     * the pairs that show one moment of the shifted and the later run. Made when first needed. */
    GHashTable *plain_dates, *shifted_dates;
};

char *tc_experiment_setting(TcRunKind kind)
{
    return g_strdup_printf(TC_SHIFTER_VARIABLE "=%" G_GINT64_FORMAT " %" G_GINT64_FORMAT
                                               " %" G_GINT64_FORMAT,
                           clocks[kind].date, clocks[kind].processor_time, clocks[kind].step);
}

TcExperiment *tc_experiment_new(const TcRunFacts facts[TC_RUNS])
{
    TcExperiment *experiment = g_new0(TcExperiment, 1);
    for (int run = 0; run < TC_RUNS; run++)
        experiment->facts[run] = facts[run];
    return experiment;
}

void tc_experiment_free(TcExperiment *experiment)
{
    g_clear_pointer(&experiment->plain_dates, g_hash_table_unref);
    g_clear_pointer(&experiment->shifted_dates, g_hash_table_unref);
    g_free(experiment);
}

static gpointer date_key(guint64 one, guint64 other)
{
    return GSIZE_TO_POINTER(one * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) + other);
}

static guint forms_of(GHashTable *dates, guint64 one, guint64 other)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(dates, date_key(one, other)));
}

static guint64 in_form(const struct tm *moment, const char *form)
{
    char text[32] = "";
    strftime(text, sizeof text, form, moment);
    return ABS(g_ascii_strtoll(text, NULL, 10));
}

static void add_dates(GHashTable *dates, time_t one, time_t other)
{
    for (int is_local = 0; is_local < 2; is_local++) {
        struct tm first, second;
        if (!(is_local ? localtime_r : gmtime_r)(&one, &first) ||
            !(is_local ? localtime_r : gmtime_r)(&other, &second))
            continue;
        for (guint i = 0; i < G_N_ELEMENTS(forms); i++) {
            guint64 a = in_form(&first, forms[i]), b = in_form(&second, forms[i]);
            g_hash_table_insert(dates, date_key(a, b),
                                GUINT_TO_POINTER(forms_of(dates, a, b) | 1U << i));
        }
    }
}

static void list_dates(TcExperiment *experiment)
{
    enum { MOST_SECONDS = 100000, SHIFTED_SECONDS = 7200 };
    experiment->plain_dates = g_hash_table_new(NULL, NULL);
    experiment->shifted_dates = g_hash_table_new(NULL, NULL);
    const TcRunFacts *plain = &experiment->facts[TC_RUN_PLAIN];
    for (gint64 at = plain->began; at <= MIN(plain->ended + 1, plain->began + MOST_SECONDS); at++)
        add_dates(experiment->plain_dates, at, at);
    /* The later run's second may have turned already. */
    for (int passed = 0; passed < SHIFTED_SECONDS; passed++)
        for (int turned = 0; turned < 2; turned++)
            add_dates(experiment->shifted_dates, clocks[TC_RUN_SHIFTED].date / MILLION + passed,
                      clocks[TC_RUN_LATER].date / MILLION + passed + turned);
}

static gboolean is_calendar_number(TcExperiment *experiment, const double values[TC_RUNS],
                                   double last_digit)
{
    /* Only seconds have a fraction, and the two runs' fractions are a known amount apart. */
    double apart = (clocks[TC_RUN_LATER].date - clocks[TC_RUN_SHIFTED].date) % MILLION / 1e6;
    double gap = fabs(values[TC_RUN_LATER]) - fabs(values[TC_RUN_SHIFTED]);
    if (fabs(gap) < 1 || fabs(remainder(gap - apart, 1)) > MAX(last_digit, 1e-3))
        return FALSE;
    guint64 whole[TC_RUNS];
    for (int run = 0; run < TC_RUNS; run++) {
        if (!(fabs(values[run]) < 1e15))
            return FALSE;
        whole[run] = fabs(values[run]);
    }
    if (!experiment->plain_dates)
        list_dates(experiment);
    return (forms_of(experiment->plain_dates, whole[TC_RUN_PLAIN], whole[TC_RUN_PLAIN]) &
            forms_of(experiment->shifted_dates, whole[TC_RUN_SHIFTED], whole[TC_RUN_LATER])) != 0;
}

/* Whether it is a clock's own count, in seconds or a fraction of them, or its part of a second. */
static gboolean is_reading(const TcField *field, double shifted, double later, double last_digit)
{
    static const double scales[] = {1, 1e2, 1e3, 1e6, 1e9};
    gint64 from = clocks[TC_RUN_SHIFTED].date, to = clocks[TC_RUN_LATER].date;
    gint64 period = TC_SHIFTER_UPTIME_SECONDS * MILLION;
    const double starts[][2] = {{from / 1e6, to / 1e6}, {from % period / 1e6, to % period / 1e6}};
    for (const double *scale = scales; scale < scales + G_N_ELEMENTS(scales); scale++) {
        for (gsize i = 0; i < G_N_ELEMENTS(starts); i++) {
            double gap = (starts[i][1] - starts[i][0]) * *scale;
            if (shifted + last_digit >= starts[i][0] * *scale && last_digit < fabs(gap) / 10 &&
                fabs(later - shifted - gap) <= last_digit + fabs(later) * 1e-7)
                return TRUE;
        }
        double gap = (to - from) % MILLION / 1e6 * *scale;
        if (*scale >= 1e3 && field->kind == TC_FIELD_INTEGER && fabs(shifted) < *scale &&
            fabs(later) < *scale &&
            fabs(fmod(fabs(later) - fabs(shifted) + *scale, *scale) - gap) < 1)
            return TRUE;
    }
    return FALSE;
}

static gboolean is_process_of(const TcRunFacts *facts, double value)
{
    gboolean is_after = fabs(value) >= facts->first_process;
    gboolean is_before = fabs(value) <= facts->last_process;
    return facts->first_process <= facts->last_process ? is_after && is_before
                                                       : is_after || is_before;
}

/* Whether `large` could be `factor` times `small`, given how they were rounded. */
static gboolean is_multiple(double large, double large_digit, double small, double small_digit,
                            double factor)
{
    return large * small >= 0 && fabs(large) > fabs(small) &&
           fabs(large) + large_digit >= (fabs(small) - small_digit) * factor / PROPORTION_SLACK &&
           fabs(large) - large_digit <= (fabs(small) + small_digit) * factor * PROPORTION_SLACK;
}

/* A time, a rate, or the square of either. */
static gboolean is_in_proportion(const double values[TC_RUNS], const double digits[TC_RUNS])
{
    TcRunKind large =
        fabs(values[TC_RUN_FASTER]) > fabs(values[TC_RUN_SHIFTED]) ? TC_RUN_FASTER : TC_RUN_SHIFTED;
    TcRunKind small = large == TC_RUN_FASTER ? TC_RUN_SHIFTED : TC_RUN_FASTER;
    return is_multiple(values[large], digits[large], values[small], digits[small], FASTER) ||
           is_multiple(values[large], digits[large], values[small], digits[small], FASTER * FASTER);
}

/* Whether it stands as in `3 min` or `0:03:20`, where a part by itself is in no proportion. */
static gboolean is_part_of_duration(const TcField *field, TcFields rest)
{
    const char *start = field->text.start, *end = field->text.end;
    TcField next;
    return (start - rest.line.start > 1 && start[-1] == ':' && g_ascii_isdigit(start[-2])) ||
           (rest.line.end - end > 1 && *end == ':' && g_ascii_isdigit(end[1])) ||
           (tc_fields_next(&rest, &next) && tc_field_is_time_unit(&next));
}

gboolean tc_line_speaks_of_time(TcSpan line)
{
    static const char *const words[] = {"time", "timing", "elapsed", "sec",  "cpu",
                                        "wall", "clock",  "took",    "flop", "/s",
                                        "rate", "speed",  NULL};
    return tc_span_mentions(line, words);
}

static TcFinding judge_word(const TcField fields[TC_RUNS], gboolean repeats)
{
    if (tc_field_is_time_unit(&fields[TC_RUN_PLAIN]))
        return repeats ? TC_FINDING_TIMING : TC_FINDING_UNEXPLAINED;
    /* The later run is on a Wednesday afternoon in July, or a day on in the far east. */
    static const char *const later[] = {"wed", "thu", "jul", "am", "pm", NULL};
    return tc_field_is_calendar_word(&fields[TC_RUN_PLAIN]) &&
                   (tc_span_mentions(fields[TC_RUN_LATER].text, later) ||
                    g_ascii_toupper(fields[TC_RUN_LATER].text.end[-1]) == 'T')
               ? TC_FINDING_DATE
               : TC_FINDING_UNEXPLAINED;
}

TcFinding tc_experiment_judge(TcExperiment *experiment, const TcField fields[TC_RUNS],
                              gboolean has_faster, TcFields rest)
{
    const TcField *plain = &fields[TC_RUN_PLAIN], *shifted = &fields[TC_RUN_SHIFTED];
    gboolean repeats = tc_span_equal(shifted->text, fields[TC_RUN_LATER].text);
    gboolean is_steady = repeats && tc_span_equal(shifted->text, fields[TC_RUN_FASTER].text);
    if (is_steady && tc_span_equal(shifted->text, plain->text))
        return TC_FINDING_CONSTANT;
    if (!tc_field_is_number(plain))
        return judge_word(fields, repeats);

    double values[TC_RUNS], digits[TC_RUNS];
    gboolean is_process = !repeats, overflows = FALSE;
    for (int run = 0; run < TC_RUNS; run++) {
        values[run] = tc_field_value(&fields[run], &digits[run]);
        overflows |= fields[run].kind == TC_FIELD_OVERFLOW;
        if (run != TC_RUN_FASTER || has_faster)
            is_process &= fields[run].kind == TC_FIELD_INTEGER &&
                          is_process_of(&experiment->facts[run], values[run]);
    }
    if (is_process)
        return TC_FINDING_PROCESS;
    double gap = fabs(values[TC_RUN_SHIFTED] - values[TC_RUN_LATER]);
    /* A difference of whole seconds or ticks depends on when in one the run began. */
    gboolean is_one_apart = gap <= 1.001 * digits[TC_RUN_SHIFTED] ||
                            (gap == 1 && values[TC_RUN_SHIFTED] == floor(values[TC_RUN_SHIFTED]));
    if ((is_one_apart || gap <= ROUNDING * fabs(values[TC_RUN_SHIFTED])) &&
        is_in_proportion(values, digits))
        return TC_FINDING_TIMING;
    if (!repeats && is_one_apart && is_part_of_duration(plain, rest) &&
        (fields[TC_RUN_FASTER].kind == TC_FIELD_DURATION ||
         fabs(values[TC_RUN_FASTER] - values[TC_RUN_SHIFTED]) > 2 * gap))
        return TC_FINDING_TIMING;
    if (!repeats)
        return is_reading(shifted, values[TC_RUN_SHIFTED], values[TC_RUN_LATER],
                          digits[TC_RUN_SHIFTED]) ||
                       is_calendar_number(experiment, values, digits[TC_RUN_SHIFTED])
                   ? TC_FINDING_DATE
                   : TC_FINDING_UNEXPLAINED;
    /* A rate may round to 0 on every made-up clock. */
    if (overflows || is_part_of_duration(plain, rest) ||
        (is_steady && shifted->kind == TC_FIELD_REAL && values[TC_RUN_SHIFTED] == 0))
        return TC_FINDING_TIMING;
    return is_steady ? TC_FINDING_SHARE : TC_FINDING_UNEXPLAINED;
}
