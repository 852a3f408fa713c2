/* How to annotate a loop, in its file's language and source form. */
#pragma once

#include "lib/source/language.h"
#include "lib/source/loop_lines.h"

typedef struct {
    /* Whole lines to paste, indented to fit. */
    char *site_begin, *task, *site_end;
    /* The first goes before its line, and the others after theirs. 0 where that is not known. */
    guint begin_before, task_after, end_after;
    GStrv changes; /* sentences: what else must be changed for the pasted lines to be right */
} TcLoopAdvice;

/* For the loop that starts on `line`, as a site called `name`; NULL for an unknown language. If
 * `lines` is NULL or has no loop there, the lines still come, with `begin_before` alone set. */
TcLoopAdvice *tc_loop_advice_new(const TcLoopLines *lines, TcLanguage language, guint line,
                                 const char *name);
void tc_loop_advice_free(TcLoopAdvice *advice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcLoopAdvice, tc_loop_advice_free)

/* "relax_27", for the loop on that line of `routine`, which may be NULL. The caller frees it. */
char *tc_site_name(const char *routine, guint line);

/* The first line of the directives and hints that bind to the loop on `line`, or `line` itself. */
guint tc_line_above_directives(const TcSourceText *file, guint line);

/* The line after `line` if that has a Fortran loop's END directive, and otherwise `line`. */
guint tc_line_below_end_directive(const TcSourceText *file, guint line);

/* The start of the first line of a C file, from `start` on, that is neither comment nor blank. */
guint tc_opening_comments_end(const TcSourceText *file, guint start);
