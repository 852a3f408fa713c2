#include "lib/base/record.h"

#include <string.h>

/* A record's type lies just before it. */
static const TcRecordType *type_of(gconstpointer record)
{
    return ((const TcRecordType *const *)record)[-1];
}

#define EACH_LIST(list, type)                                                                      \
    for (const TcRecordList *(list) = (type)->lists; (list) && (list)->name; (list)++)

static GPtrArray *list_in(gconstpointer record, const TcRecordList *list)
{
    return G_STRUCT_MEMBER(GPtrArray *, record, list->offset);
}

static gsize size_of(const TcField *field)
{
    return field->type == TC_FIELD_UINT || field->type == TC_FIELD_BOOLEAN ? sizeof(guint)
                                                                           : sizeof(guint64);
}

GPtrArray *tc_records_new(void)
{
    return g_ptr_array_new_with_free_func(tc_record_free);
}

gpointer tc_record_new(const TcRecordType *type)
{
    const TcRecordType **header = g_malloc0(sizeof *header + type->size);
    *header = type;
    EACH_LIST (list, type)
        G_STRUCT_MEMBER(GPtrArray *, header + 1, list->offset) = tc_records_new();
    return header + 1;
}

void tc_record_free(gpointer record)
{
    if (!record)
        return;
    tc_fields_clear(type_of(record)->fields, record);
    EACH_LIST (list, type_of(record))
        g_ptr_array_unref(list_in(record, list));
    g_free((const TcRecordType **)record - 1);
}

void tc_records_add_copies(GPtrArray *records, const GPtrArray *others)
{
    for (guint i = 0; i < others->len; i++)
        g_ptr_array_add(records, tc_record_copy(others->pdata[i]));
}

gpointer tc_record_copy(gconstpointer record)
{
    char *copy = tc_record_new(type_of(record));
    for (const TcField *field = type_of(record)->fields; field->name; field++) {
        memcpy(copy + field->offset, (const char *)record + field->offset, size_of(field));
        if (field->type == TC_FIELD_TEXT)
            G_STRUCT_MEMBER(char *, copy, field->offset) =
                g_strdup(G_STRUCT_MEMBER(char *, record, field->offset));
    }
    EACH_LIST (list, type_of(record))
        tc_records_add_copies(list_in(copy, list), list_in(record, list));
    return copy;
}

gboolean tc_records_equal(gconstpointer first, gconstpointer second)
{
    for (const TcField *field = type_of(first)->fields; field->name; field++) {
        gconstpointer a = G_STRUCT_MEMBER_P(first, field->offset),
                      b = G_STRUCT_MEMBER_P(second, field->offset);
        if (field->type == TC_FIELD_TEXT ? g_strcmp0(*(char *const *)a, *(char *const *)b) != 0
                                         : memcmp(a, b, size_of(field)) != 0)
            return FALSE;
    }
    return TRUE;
}

void tc_record_write_lists(gconstpointer record, xmlNode *node)
{
    EACH_LIST (list, type_of(record))
        for (guint i = 0; i < list_in(record, list)->len; i++) {
            gconstpointer item = list_in(record, list)->pdata[i];
            tc_record_write_lists(item,
                                  tc_document_add(node, list->name, list->type->fields, item));
        }
}

gpointer tc_record_read(const TcRecordType *type, const xmlNode *node)
{
    gpointer record = tc_record_new(type);
    tc_document_read(node, type->fields, record);
    EACH_LIST (list, type)
        TC_DOCUMENT_EACH (child, node, list->name)
            g_ptr_array_add(list_in(record, list), tc_record_read(list->type, child));
    return record;
}
