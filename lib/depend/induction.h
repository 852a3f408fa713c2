/* A second index, which every iteration steps by the same amount. */
#pragma once

#include "lib/depend/context.h"

/* That amount, in elements and as the site can write it; or NULL. The caller frees it. */
char *tc_linear_step(const TcSiteContext *context, const TcSubject *subject);
