#include "lib/run/trial/fields.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { QUOTED_BYTES = 60, LONGEST_NUMBER = 400, LONGEST_KNOWN_WORD = 15 };

typedef enum { OTHER_WORD, TIME_UNIT, CALENDAR_WORD, NOT_FINITE, THREAD_WORD } WordClass;

static const char *const known_words[] = {
    [TIME_UNIT] = "ns us \xc2\xb5s \xce\xbcs ms s m h d nsec usec msec sec secs min mins hr hrs "
                  "nanoseconds microseconds milliseconds second seconds minute minutes hour hours "
                  "day days",
    [CALENDAR_WORD] = "jan feb mar apr may jun jul aug sep oct nov dec january february march "
                      "april june july august september october november december mon tue wed thu "
                      "fri sat sun monday tuesday wednesday thursday friday saturday sunday am pm",
    [NOT_FINITE] = "nan inf infinity",
    [THREAD_WORD] = "thread threads",
};

static gpointer list_known_words(gpointer unused G_GNUC_UNUSED)
{
    GHashTable *classes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    tzset();
    for (int i = 0; i < 2; i++)
        g_hash_table_insert(classes, g_ascii_strdown(tzname[i], -1),
                            GINT_TO_POINTER(CALENDAR_WORD));
    for (gsize i = TIME_UNIT; i < G_N_ELEMENTS(known_words); i++) {
        g_auto(GStrv) words = g_strsplit(known_words[i], " ", -1);
        for (char **word = words; *word; word++)
            g_hash_table_insert(classes, g_strdup(*word), GSIZE_TO_POINTER(i));
    }
    return classes;
}

static WordClass class_of(TcSpan word)
{
    static GOnce classes = G_ONCE_INIT;
    char lower[LONGEST_KNOWN_WORD + 1] = "";
    if (word.end - word.start > LONGEST_KNOWN_WORD)
        return OTHER_WORD;
    for (const char *at = word.start; at < word.end; at++)
        lower[at - word.start] = g_ascii_tolower(*at);
    return GPOINTER_TO_INT(g_hash_table_lookup(g_once(&classes, list_known_words, NULL), lower));
}

static char peek(const TcFields *fields, const char *at)
{
    return at < fields->line.end ? *at : '\0';
}

static gboolean is_letter(char c)
{
    return g_ascii_isalpha(c) || c & 0x80;
}

static gboolean is_sign(char c)
{
    return c == '-' || c == '+';
}

static gboolean is_exponent_letter(char c)
{
    return c && strchr("eEdDqQ", c);
}

static const char *skip_digits(const TcFields *fields, const char *at)
{
    while (g_ascii_isdigit(peek(fields, at)))
        at++;
    return at;
}

static const char *skip_letters(const TcFields *fields, const char *at)
{
    while (is_letter(peek(fields, at)))
        at++;
    return at;
}

static gboolean is_fraction(const TcFields *fields, const char *at)
{
    return peek(fields, at) == '.' && g_ascii_isdigit(peek(fields, at + 1));
}

static const char *skip_exponent(const TcFields *fields, const char *at, gboolean has_point)
{
    gboolean has_letter = is_exponent_letter(peek(fields, at));
    gboolean has_sign = is_sign(peek(fields, at + has_letter));
    const char *digits = at + has_letter + has_sign, *end = skip_digits(fields, digits);
    if (end == digits)
        return at;
    /* Fortran drops the letter to make room for a third digit. */
    if (!has_letter)
        return has_point && has_sign && end - digits == 3 && peek(fields, end) != '.' ? end : at;
    /* 3e5 is more likely part of a hash. */
    if (!has_point && !has_sign)
        return at;
    return is_fraction(fields, end) && end - digits > 2 ? digits + 2 : end;
}

/* The decimals of the last of several reals that fill their columns, as in 1.25010.500. */
static gssize glued_decimals(const TcFields *fields, const char *at)
{
    enum { MOST_LOOKED_AT = 64 };
    gssize decimals = G_MAXSSIZE;
    for (int i = 0; i < MOST_LOOKED_AT && is_fraction(fields, at); i++) {
        const char *end = skip_digits(fields, at + 1);
        decimals = MIN(decimals, end - at - 1);
        at = end;
    }
    return decimals;
}

static gboolean scan_number(const TcFields *fields, TcField *field)
{
    const char *start = field->text.start;
    gsize before = start - fields->line.start;
    const char *digits = start + (is_sign(*start) && !fields->is_name);
    const char *point = skip_digits(fields, digits), *end = point;
    field->kind = TC_FIELD_INTEGER;
    field->text.end = point;
    /* The parts of 1.2.3 and 14.03.2031 are integers. */
    if (fields->is_name || (before > 1 && start[-1] == '.' && g_ascii_isdigit(start[-2])))
        return point > digits;
    if (point == digits && (!is_fraction(fields, point) ||
                            (digits == start && before && g_ascii_isalnum(start[-1])))) {
        field->kind = TC_FIELD_REAL;
        field->text.end = skip_letters(fields, digits);
        return point < field->text.end && strchr("nNiI", *point) &&
               class_of((TcSpan){digits, field->text.end}) == NOT_FINITE;
    }
    if (peek(fields, point) == '.') {
        end = skip_digits(fields, point + 1);
        if (is_fraction(fields, end)) {
            gssize decimals = glued_decimals(fields, end);
            if (end - point - 1 <= decimals)
                return point > digits;
            end = point + 1 + decimals;
        } else if (end == point + 1 && skip_exponent(fields, end, TRUE) == end) {
            /* It may be a count that ends a sentence. */
            return TRUE;
        }
    }
    field->text.end = skip_exponent(fields, end, end > point);
    if (field->text.end > point)
        field->kind = TC_FIELD_REAL;
    return TRUE;
}

static const char *skip_spaces(const TcFields *fields, const char *at)
{
    while (peek(fields, at) == ' ')
        at++;
    return at;
}

/* Where the unit of time that follows ends, or NULL. */
static const char *skip_unit(const TcFields *fields, const char *at)
{
    const char *start = skip_spaces(fields, at), *end = skip_letters(fields, start);
    return end > start && class_of((TcSpan){start, end}) == TIME_UNIT ? end : NULL;
}

/* So that `1 min 3 s` has the shape of `59 s`. Only whole numbers come before smaller units. */
static void extend_duration(const TcFields *fields, TcField *field)
{
    const char *unit_end = skip_unit(fields, field->text.end);
    for (TcField part = *field; unit_end && part.kind == TC_FIELD_INTEGER;) {
        part.text.start = skip_spaces(fields, unit_end);
        if (!g_ascii_isdigit(peek(fields, part.text.start)) || !scan_number(fields, &part) ||
            !(unit_end = skip_unit(fields, part.text.end)))
            return;
        field->kind = TC_FIELD_DURATION;
        field->text.end = part.text.end;
    }
}

gboolean tc_fields_next(TcFields *fields, TcField *field)
{
    const char *at = fields->at ? fields->at : fields->line.start;
    while (g_ascii_isspace(peek(fields, at)))
        at++;
    if (at == fields->line.end)
        return FALSE;
    field->text.start = at;
    if (!scan_number(fields, field)) {
        const char *end = skip_letters(fields, at);
        field->kind = TC_FIELD_WORD;
        if (end == at) {
            for (end++; *at == '*' && peek(fields, end) == '*';)
                end++;
            field->kind = end - at > 1 ? TC_FIELD_OVERFLOW : TC_FIELD_MARK;
        }
        field->text.end = end;
    } else if (field->kind == TC_FIELD_INTEGER && !fields->is_name) {
        extend_duration(fields, field);
    }
    fields->at = field->text.end;
    return TRUE;
}

/* A step of FNV-1a. */
static guint64 mix(guint64 hash, guint value)
{
    return (hash ^ value) * G_GUINT64_CONSTANT(0x100000001b3);
}

guint64 tc_fields_shape(TcFields fields)
{
    enum { END_OF_FIELD = 256, NUMBER, FIRST_CLASS };
    guint64 shape = 0;
    for (TcField field; tc_fields_next(&fields, &field); shape = mix(shape, END_OF_FIELD)) {
        WordClass class = field.kind == TC_FIELD_WORD ? class_of(field.text) : OTHER_WORD;
        if (tc_field_is_number(&field))
            shape = mix(shape, NUMBER);
        else if (class != OTHER_WORD)
            shape = mix(shape, FIRST_CLASS + class);
        else
            for (const char *at = field.text.start; at < field.text.end; at++)
                shape = mix(shape, (guchar)*at);
    }
    return shape;
}

gboolean tc_span_equal(TcSpan a, TcSpan b)
{
    return a.end - a.start == b.end - b.start &&
           (a.start == a.end || memcmp(a.start, b.start, a.end - a.start) == 0);
}

gboolean tc_span_mentions(TcSpan span, const char *const *texts)
{
    for (; *texts; texts++) {
        gssize length = strlen(*texts);
        for (const char *at = span.start; span.end - at >= length; at++)
            if (g_ascii_tolower(*at) == **texts && g_ascii_strncasecmp(at, *texts, length) == 0)
                return TRUE;
    }
    return FALSE;
}

char *tc_span_quote(TcSpan span)
{
    const char *start = span.end - MIN(span.end - span.start, QUOTED_BYTES);
    char *text = g_utf8_make_valid(start, span.end - start);
    for (char *at = text; *at; at++)
        if (g_ascii_iscntrl(*at))
            *at = ' ';
    return g_strstrip(text);
}

gboolean tc_field_is_number(const TcField *field)
{
    return field->kind != TC_FIELD_WORD && field->kind != TC_FIELD_MARK;
}

gboolean tc_field_is_time_unit(const TcField *field)
{
    return field->kind == TC_FIELD_WORD && class_of(field->text) == TIME_UNIT;
}

gboolean tc_field_is_calendar_word(const TcField *field)
{
    return field->kind == TC_FIELD_WORD && class_of(field->text) == CALENDAR_WORD;
}

double tc_field_value(const TcField *field, double *last_digit)
{
    if (last_digit)
        *last_digit = 0;
    if ((field->kind != TC_FIELD_INTEGER && field->kind != TC_FIELD_REAL) ||
        field->text.end - field->text.start > LONGEST_NUMBER)
        return NAN;
    char text[LONGEST_NUMBER + 2], *to = text;
    const char *point = NULL, *exponent = NULL;
    for (const char *at = field->text.start; at < field->text.end; at++) {
        if (!exponent && to > text && (is_exponent_letter(*at) || is_sign(*at))) {
            exponent = to;
            *to++ = 'e';
        }
        if (*at == '.')
            point = to;
        if (!is_exponent_letter(*at))
            *to++ = *at;
    }
    *to = '\0';
    if (last_digit)
        *last_digit = pow(10, (exponent ? g_ascii_strtod(exponent + 1, NULL) : 0) -
                                  (point ? (exponent ? exponent : to) - point - 1 : 0));
    return g_ascii_strtod(text, NULL);
}
