/* How much of an array a construct can reach, where the array's own declaration does not say. */
#pragma once

#include "lib/depend/context.h"

/* Each sets the verdict's `first`, `length` and `is_loose`, or returns FALSE. */

/* `skipped` subscripts of each use come before the array's own. A constant length goes to `count`,
 * which is otherwise 0. */
gboolean tc_section_by_subscripts(const TcSiteContext *context, const TcSubject *subject,
                                  guint skipped, guint64 *count);

/* For a C pointer that is given one block, of a size that the site can still work out. */
gboolean tc_section_by_allocation(const TcSiteContext *context, const TcSubject *subject);
