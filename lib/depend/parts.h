/* Subjects that are not just as the variables are: the members and the fixed elements of one, and a
 * C++ container with all that it owns. */
#pragma once

#include "lib/depend/context.h"

/* Its parts that the construct writes, which join the context's subjects. NULL if it has none that
 * would fare better than it does. The caller owns the array. */
GPtrArray *tc_split(TcSiteContext *context, const TcSubject *subject);

/* The reads of `whole` that belong to no part, but that another input could bring to `part`. */
void tc_assume_apart(const TcSiteContext *context, const TcSubject *part);

/* The container that holds it, as a new subject; or NULL. */
TcSubject *tc_container_of(TcSiteContext *context, const TcSubject *subject);

/* For each use, the node of the construct's own code by which it comes to `path` and, if asked for,
 * to the subscripts after that. NULL unless those are all alike. The caller owns the array. */
GPtrArray *tc_mentions_of(const TcSiteContext *context, const TcSubject *subject, const char *path,
                          gboolean with_subscripts);
