/* Gathers the items of a list that would read the same. */
#pragma once

#include "lib/report/document.h"

/* Equal for those that belong together; NULL for an item that stands alone. The caller frees it. */
typedef char *TcGroupKey(const json_t *item);

/* A GPtrArray of items for each group, in the order of their first items. The caller owns it. */
GPtrArray *tc_json_groups(const json_t *list, TcGroupKey *key_of);

/* The strings in these members, as one key. The list ends with NULL. */
char *tc_json_key(const json_t *item, const char *member, ...) G_GNUC_NULL_TERMINATED;
