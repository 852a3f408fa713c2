/* How an expression, or the place that a use touches, varies from one iteration to the next. */
#pragma once

#include "lib/depend/context.h"

typedef enum {
    TC_VARIES_WITH_INDEX = 1 << 0,
    TC_VARIES_INSIDE = 1 << 1,    /* with what one iteration changes, such as an inner index */
    TC_VARIES_WITH_DATA = 1 << 2, /* it is loaded from a place that varies */
    TC_VARIES_FOLDED = 1 << 3,    /* by division or the like, so two iterations may give the same */
} TcVariance;

/* A name that stands for one expression gives that; a cast gives its operand. */
TcTerm tc_term_resolve(const TcSiteContext *context, TcTerm term);

/* 0 if the construct does not change it. */
guint tc_variance_of(const TcSiteContext *context, TcTerm term);
guint tc_path_variance(const TcSiteContext *context, const TcPath *path);

/* Equal for paths whose subscripts are written alike. */
guint64 tc_path_fingerprint(const TcSiteContext *context, const TcPath *path);

/* Whether no two iterations can reach one element through these paths, whatever the input. */
gboolean tc_paths_keep_apart(const TcSiteContext *context, const TcPath *first,
                             const TcPath *second);

/* How many iterations lie between two that reach one element, as for a[i] and a[i + 9]; or 0. */
guint64 tc_paths_distance(const TcSiteContext *context, const TcPath *first, const TcPath *second);

/* Whether that distance is a value of the program's, as for a[i] and a[i + k]. */
gboolean tc_paths_differ_by_data(const TcSiteContext *context, const TcPath *first,
                                 const TcPath *second);

/* By constant subscripts: whether it has only such, and whether the two differ in one. */
gboolean tc_path_is_fixed(const TcPath *path);
gboolean tc_paths_are_other_elements(const TcPath *first, const TcPath *second);

/* Whether data picks its element, as in y[column[k]] but not y[start[i] + k]. */
gboolean tc_path_scatters(const TcSiteContext *context, const TcPath *path);
