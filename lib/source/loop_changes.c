/* The sentences of advice that all languages share. */
#include "lib/source/loop_syntax.h"

void tc_changes_add(GPtrArray *changes, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (changes->len && g_str_equal(changes->pdata[changes->len - 1], sentence))
        g_free(sentence);
    else
        g_ptr_array_add(changes, sentence);
}

void tc_changes_add_exit(GPtrArray *changes, const char *statement, guint line)
{
    tc_changes_add(changes,
                   "The %s on line %u leaves the loop: put the site end before it too, under the "
                   "same condition.",
                   statement, line);
}

void tc_changes_add_crowding(GPtrArray *changes, TcLoopShape shape, guint before, guint after)
{
    if (before == shape.first)
        tc_changes_add(changes,
                       "Other code precedes the loop on line %u: start a new line at the loop.",
                       shape.first);
    if (shape.body_first == shape.header_last)
        tc_changes_add(changes,
                       "The loop's header and body share line %u: start a new line at the body, so "
                       "that the task line can go between them.",
                       shape.header_last);
    if (after == shape.last)
        tc_changes_add(changes,
                       "Other code follows the loop on line %u: move it below the site end.",
                       shape.last);
}
