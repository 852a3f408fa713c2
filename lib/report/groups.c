#include "lib/report/groups.h"

GPtrArray *tc_json_groups(const json_t *list, TcGroupKey *key_of)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    gsize i;
    json_t *item;
    json_array_foreach (list, i, item) {
        char *key = key_of(item);
        GPtrArray *group = key ? g_hash_table_lookup(by_key, key) : NULL;
        if (!group)
            g_ptr_array_add(groups, group = g_ptr_array_new());
        if (key)
            g_hash_table_insert(by_key, key, group);
        g_ptr_array_add(group, item);
    }
    return groups;
}

char *tc_json_key(const json_t *item, const char *member, ...)
{
    GString *key = g_string_new(NULL);
    va_list members;
    va_start(members, member);
    for (; member; member = va_arg(members, const char *)) {
        const char *text = tc_json_string(item, member);
        g_string_append_printf(key, "%s\n", text ? text : "");
    }
    va_end(members);
    return g_string_free(key, FALSE);
}
