/* Tasks that write different bytes of one cache line. */
#pragma once

#include "lib/depend/verdict.h"
#include "lib/result/sharing.h"

/* `verdict` may be NULL. */
TcCause tc_find_false_sharing(const TcSampledSite *sampled, const TcVerdict *verdict);
