/* Numbers and names as people read them. The caller frees what these return. */
#pragma once

#include <glib.h>

/* "1 task", "12,345 tasks", or with a NULL noun only the number. */
char *tc_words_count(guint64 count, const char *noun);

/* "0-3, 7", from pairs of guint: a first and a last. After `most` of them it says "and more". */
char *tc_words_ranges(const GArray *ranges, guint most);

/* "once", "3 times". */
char *tc_words_times(guint64 count);

/* Three figures and a unit: "1.25 ms". */
char *tc_words_seconds(double seconds);

/* To the second, the minute or the tenth of an hour: "45 s", "12 min", "2.5 h". */
char *tc_words_duration(double seconds);

/* "SIGSEGV (Segmentation fault)". */
char *tc_words_signal(int number);

/* One word that a shell reads as `text`; quoted only if it has to be. */
char *tc_words_shell(const char *text);
