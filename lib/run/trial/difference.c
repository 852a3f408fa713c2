/* Says how two runs differ. */
#include "lib/run/trial/reference.h"

#include <string.h>

TcDifference *tc_difference_new(const char *file, guint line, const char *what,
                                const TcSpan *expected, const TcSpan *found)
{
    TcDifference *difference = g_new(TcDifference, 1);
    *difference = (TcDifference){.file = g_strdup(file),
                                 .line = line,
                                 .what = g_strdup(what),
                                 .expected = expected ? tc_span_quote(*expected) : NULL,
                                 .found = found ? tc_span_quote(*found) : NULL};
    return difference;
}

void tc_difference_free(TcDifference *difference)
{
    g_free(difference->file);
    g_free(difference->what);
    g_free(difference->expected);
    g_free(difference->found);
    g_free(difference);
}

static char *describe_ending(const TcRunFacts *facts)
{
    return facts->was_ended ? g_strdup("no end")
           : facts->signal  ? g_strdup_printf("signal %d", facts->signal)
                            : g_strdup_printf("status %d", facts->status);
}

TcDifference *tc_difference_of_endings(const TcRunFacts *expected, const TcRunFacts *found)
{
    TcDifference *difference = tc_difference_new(NULL, 0,
                                                 found->was_ended ? "the run did not finish"
                                                 : found->signal  ? "a signal ended the run"
                                                                  : "the exit status differs",
                                                 NULL, NULL);
    difference->expected = describe_ending(expected);
    difference->found = describe_ending(found);
    return difference;
}

TcDifference *tc_difference_of_fields(const char *file, guint line, const TcField *expected,
                                      const TcField *found)
{
    const char *what = !line ? "a file's name differs"
                       : tc_field_is_number(expected) && tc_field_is_number(found)
                           ? "a number differs"
                           : "the text differs";
    return tc_difference_new(file, line, what, &expected->text, &found->text);
}

TcDifference *tc_difference_of_lines(const char *file, const TcOutputLines *expected,
                                     const TcOutputLines *found)
{
    if (tc_output_lines_are_over(expected) || tc_output_lines_are_over(found))
        return tc_difference_new(file, expected->number,
                                 tc_output_lines_are_over(found) ? "the output ends early"
                                                                 : "the output goes on",
                                 NULL, NULL);
    TcFields own = {.line = expected->line}, others = {.line = found->line};
    for (TcField a, b; tc_fields_next(&own, &a) && tc_fields_next(&others, &b);)
        if (!tc_span_equal(a.text, b.text) && !(tc_field_is_number(&a) && tc_field_is_number(&b)))
            return tc_difference_of_fields(file, expected->number, &a, &b);
    return tc_difference_new(file, expected->number, "the text differs", &expected->line,
                             &found->line);
}

TcDifference *tc_difference_of_presence(const TcOutput *output, gboolean is_expected)
{
    const char *what = output->is_deleted
                           ? is_expected ? "a file was not deleted" : "another file was deleted"
                       : is_expected ? "a file was not written"
                                     : "another file was written";
    return tc_difference_new(output->name, 0, what, NULL, NULL);
}
