/* Updates that can stay in one shared place, if each is made atomic. */
#pragma once

#include "lib/depend/context.h"

/* For a subject that is only updated as a reduction is: whether every update is atomic already. */
gboolean tc_is_atomic(const TcSiteContext *context, const TcSubject *subject);

/* Sets the verdict's `updates`. */
void tc_count_updates(const TcSiteContext *context, const TcSubject *subject);

/* For such a subject, or a flag. Sets the verdict's `atomics` and their count, or says why not. */
TcBar tc_make_atomic(const TcSiteContext *context, TcSubject *subject);

/* Whether the construct only ever stores one constant in it. */
gboolean tc_is_flag(const TcSiteContext *context, const TcSubject *subject);
