#include "lib/trace/catalog.h"

#include "annotate/event.h"
#include "lib/source/annotation.h"

#include <string.h>

static void free_module(gpointer data)
{
    TcTraceModule *module = data;
    g_free(module->path);
    g_free(module->build_id);
    g_free(module);
}

static void free_point(gpointer data)
{
    TcTracePoint *point = data;
    g_free(point->name);
    g_free(point->file);
    g_free(point);
}

GString *tc_trace_entry_text(const struct trace_record *records, gsize count)
{
    g_autoptr(GString) text = g_string_new(NULL);
    guint64 length = trace_value_of(records);
    for (gsize i = 1; text->len < length; i++) {
        if (i == count || trace_kind_of(&records[i]) != TRACE_TEXT)
            return NULL;
        for (int k = 0; k < 7; k++)
            g_string_append_c(text, (char)(records[i].word >> 8 * k));
        for (int k = 0; k < 4; k++)
            g_string_append_c(text, (char)(records[i].argument >> 8 * k));
    }
    return g_string_truncate(g_steal_pointer(&text), length);
}

/* What follows the first NUL at or after `from`. */
static const char *second_string(const GString *text, gsize from)
{
    gsize end = from + strlen(text->str + from);
    return text->str + MIN(end + 1, text->len);
}

static void add_point(TcTraceCatalog *catalog, guint32 number, const GString *text)
{
    static const char *const kinds[] = {
        [threadcast_site_begin] = "site_begin",         [threadcast_site_end] = "site_end",
        [threadcast_task_begin] = "task_begin",         [threadcast_task_end] = "task_end",
        [threadcast_iteration_task] = "iteration_task", [threadcast_lock_acquire] = "lock_acquire",
        [threadcast_lock_release] = "lock_release"};
    struct trace_point stored;
    if (text->len < sizeof stored)
        return;
    memcpy(&stored, text->str, sizeof stored);
    if (stored.kind >= G_N_ELEMENTS(kinds))
        return;
    const char *name = text->str + sizeof stored, *file = second_string(text, sizeof stored);
    gboolean from_macro =
        stored.naming == threadcast_named_by_macro || stored.naming & TRACE_NAME_MAY_BE_QUOTED;
    TcTracePoint *point = g_new(TcTracePoint, 1);
    *point = (TcTracePoint){
        .module = g_hash_table_lookup(catalog->modules, GUINT_TO_POINTER(stored.module)),
        .kind = kinds[stored.kind],
        .name = from_macro ? tc_annotation_name_from_macro(name) : g_utf8_make_valid(name, -1),
        .file = file[0] ? g_strdup(file) : NULL,
        .line = stored.line,
        .address = stored.address,
        .tail_called = (stored.naming & threadcast_tail_called) != 0,
    };
    g_hash_table_insert(catalog->points, GUINT_TO_POINTER(number), point);
}

TcTraceCatalog *tc_trace_catalog_new(const TcTraceImage *image)
{
    TcTraceCatalog *catalog = g_new(TcTraceCatalog, 1);
    catalog->modules = g_hash_table_new_full(NULL, NULL, NULL, free_module);
    catalog->points = g_hash_table_new_full(NULL, NULL, NULL, free_point);
    const struct trace_record *records = image->areas[TRACE_CATALOG];
    for (guint32 i = 0, count = image->lengths[TRACE_CATALOG]; i < count; i++) {
        enum trace_kind kind = trace_kind_of(&records[i]);
        gpointer number = GUINT_TO_POINTER(records[i].argument);
        g_autoptr(GString) text = kind == TRACE_MODULE || kind == TRACE_POINT
                                      ? tc_trace_entry_text(records + i, count - i)
                                      : NULL;
        if (text && kind == TRACE_POINT) {
            add_point(catalog, records[i].argument, text);
        } else if (text && !g_hash_table_contains(catalog->modules, number)) {
            TcTraceModule *module = g_new(TcTraceModule, 1);
            *module = (TcTraceModule){g_strdup(second_string(text, 0)), g_strdup(text->str)};
            g_hash_table_insert(catalog->modules, number, module);
        }
    }
    return catalog;
}

void tc_trace_catalog_free(TcTraceCatalog *catalog)
{
    g_hash_table_unref(catalog->points);
    g_hash_table_unref(catalog->modules);
    g_free(catalog);
}
