/* The loop around a task's annotation. Unoptimised code is laid out as its source is, so a loop is
 * the instructions between a backward jump and its target. */
#pragma once

#include "lib/binary/x86_function.h"

typedef struct {
    const TcOperation *first, *last;
    const TcOperation *step;       /* which advances its index; NULL if it has none */
    const TcOperation *test;       /* the branch that ends it when the index has run out, or NULL */
    const TcOperation *early_exit; /* any other way out, or NULL */
    const TcOperation *after;      /* where it goes on when it has ended, or NULL */
    GArray *control;               /* guint64: the instructions that read its bounds and its step */
} TcSiteLoop;

/* The loops that hold `task` but not `site_begin`, innermost first. The caller owns the array. */
GArray *tc_site_loops(const TcFunction *function, const TcOperation *task,
                      const TcOperation *site_begin, gboolean is_fortran);

/* Whether they are a perfect nest whose bounds do not depend on its indexes. If so, the outermost
 * takes over the others' `control`. */
gboolean tc_site_loops_collapse(const TcFunction *function, GArray *loops);

static inline gboolean tc_site_loop_holds(const TcSiteLoop *loop, const TcOperation *operation)
{
    return operation >= loop->first && operation <= loop->last;
}

gboolean tc_site_loop_is_controlled_by(const TcSiteLoop *loop, const TcOperation *operation);

/* A store or a call that comes before `task` in each iteration, or NULL. */
const TcOperation *tc_site_loop_prelude(const TcFunction *function, const TcSiteLoop *loop,
                                        const TcOperation *task);
