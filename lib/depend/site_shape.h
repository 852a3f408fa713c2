/* A site's annotations in its source, and the loops or tasks that they mark. */
#pragma once

#include "lib/depend/analysis.h"
#include "lib/source/loop_form.h"

/* Code that threads are to share: a loop, a nest that is threaded as one, or a site's explicit
 * tasks. */
typedef struct {
    TcStatements whole;
    GArray *forms;  /* TcLoopForm, outermost first; none for tasks */
    GArray *bodies; /* TcStatements: the innermost body, or each task */
} TcConstruct;

typedef struct {
    const TcRoutine *routine;
    GArray *constructs;
    const TcNode *prelude;  /* a statement before an iteration's annotation, or NULL */
    const TcNode *unpaired; /* an annotation whose other half is in another block, or NULL */
} TcSiteShape;

/* Release with tc_site_shape_clear. It has no construct if no task of the site is in its routine.
 */
TcSiteShape tc_site_shape(TcOccurrence begin);
void tc_site_shape_clear(TcSiteShape *shape);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TcSiteShape, tc_site_shape_clear)

/* From an annotation to the one of kind `closing` that pairs with it in its block; `last` is NULL
 * if there is none. */
TcStatements tc_annotated_range(const TcNode *opening, const char *closing);
