/* How to annotate a loop, in its file's language and source form. */
#pragma once

#include "lib/source/language.h"

typedef struct {
    /* Whole lines to paste, indented to fit. */
    char *site_begin, *task, *site_end;
    /* The first goes before its line, and the others after theirs. 0 where that is not known. */
    guint begin_before, task_after, end_after;
    GStrv changes; /* sentences: what else must be changed for the pasted lines to be right */
} TcLoopAdvice;

/* A file that is parsed once, for advice on any number of its loops. */
typedef struct TcLoopSource TcLoopSource;

/* NULL for an unknown language. The file need not be readable. */
TcLoopSource *tc_loop_source_new(const char *path, TcLanguage language);
void tc_loop_source_free(TcLoopSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcLoopSource, tc_loop_source_free)

/* For the loop that starts on `line`, as a site called `name`. If the file cannot be read or has no
 * loop there, the lines still come, with `begin_before` alone set. */
TcLoopAdvice *tc_loop_advice_new(const TcLoopSource *source, guint line, const char *name);
void tc_loop_advice_free(TcLoopAdvice *advice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcLoopAdvice, tc_loop_advice_free)
