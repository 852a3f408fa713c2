/* What keeps a clause, or a threadprivate directive, from giving each thread its own variable. */
#pragma once

#include "lib/depend/context.h"

/* Each may set the culprit of the subject's verdict. */
TcBar tc_clause_bar(const TcSiteContext *context, TcSubject *subject);
TcBar tc_callee_bar(const TcSiteContext *context, TcSubject *subject);
TcBar tc_alias_bar(const TcSiteContext *context, TcSubject *subject);
TcBar tc_threadprivate_bar(const TcSiteContext *context, TcSubject *subject);

/* How the site can name it, or NULL. */
const char *tc_name_at_site(const TcSiteContext *context, const TcSymbol *symbol);

/* Whether it is the index of a Fortran DO that is written inside the construct. */
gboolean tc_is_do_index(const TcSiteContext *context, const TcSubject *subject);

/* Whether a copy would not be safe on a thread's stack. */
gboolean tc_needs_heap(const TcSymbol *symbol);
