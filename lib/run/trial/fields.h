/* Splits a line of a program's output, or a file's name, into fields: numbers, words and single
 * marks. Blanks only part them. */
#pragma once

#include <glib.h>

typedef struct {
    const char *start, *end;
} TcSpan;

typedef enum {
    TC_FIELD_INTEGER,
    TC_FIELD_REAL,     /* NaN and infinity too */
    TC_FIELD_OVERFLOW, /* the asterisks of a number that did not fit */
    TC_FIELD_DURATION, /* the first number of `2 min 3 s`, with all but the last unit */
    TC_FIELD_WORD,
    TC_FIELD_MARK,
} TcFieldKind;

typedef struct {
    TcSpan text;
    TcFieldKind kind;
} TcField;

typedef struct {
    TcSpan line;
    const char *at;   /* NULL at first */
    gboolean is_name; /* of a file, whose numbers are all plain integers */
} TcFields;

gboolean tc_fields_next(TcFields *fields, TcField *field);

/* The same for lines that differ only in padding, numbers, names of months and days, and units of
 * time. Those have equally many fields. It is 0 for a blank line. */
guint64 tc_fields_shape(TcFields fields);

gboolean tc_span_equal(TcSpan a, TcSpan b);

/* Whether it holds any of these lower-case texts, in either case. */
gboolean tc_span_mentions(TcSpan span, const char *const *texts);

/* Short and valid UTF-8, to be shown. The caller frees it. */
char *tc_span_quote(TcSpan span);

gboolean tc_field_is_number(const TcField *field);
gboolean tc_field_is_time_unit(const TcField *field);

/* Whether it is the name of a month, a day, a half of the day or the local time zone. */
gboolean tc_field_is_calendar_word(const TcField *field);

/* Of an integer or a real; otherwise NaN. `last_digit`, if not NULL, gets what 1 is worth there. */
double tc_field_value(const TcField *field, double *last_digit);
