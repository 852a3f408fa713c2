#pragma once

#include <glib.h>

/* Goes through a GPtrArray that holds no NULL and does not change meanwhile. */
/* NOLINTBEGIN(bugprone-macro-parentheses): these are declarations */
#define TC_EACH(type, item, array)                                                                 \
    for (type *const *item##_at = (type *const *)(array)->pdata, *item;                            \
         item##_at && item##_at < (type *const *)(array)->pdata + (array)->len &&                  \
         (item = *item##_at);                                                                      \
         item##_at++)
/* NOLINTEND(bugprone-macro-parentheses) */
