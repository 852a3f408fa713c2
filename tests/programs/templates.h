#pragma once

#include <advisor-annotate.h>

#include "work.h"

template <typename Value> void sweep(Value count)
{
    ANNOTATE_SITE_BEGIN(in_template);
    for (int i = 0; i < static_cast<int>(count); i++) {
        ANNOTATE_ITERATION_TASK(step);
        work(1000);
    }
    ANNOTATE_SITE_END();
}

inline void shared_inline(bool run)
{
    if (!run)
        return;
    ANNOTATE_SITE_BEGIN(unreached_inline);
    ANNOTATE_SITE_END();
}
