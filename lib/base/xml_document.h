/* The XML files of a result: versioned, sealed with a checksum, and mapped to structs by tables. */
#pragma once

#include <glib.h>
#include <libxml/tree.h>

enum { TC_DOCUMENT_VERSION = 1 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlDoc, xmlFreeDoc)

typedef enum {
    TC_FIELD_TEXT,
    TC_FIELD_UINT,
    TC_FIELD_UINT64,
    TC_FIELD_BOOLEAN,
    TC_FIELD_DOUBLE
} TcFieldType;

/* A table of these ends with {0}. Text is any bytes, and may be NULL. */
typedef struct {
    const char *name;
    TcFieldType type;
    gsize offset;
} TcField;

#define TC_FIELD(structure, member, kind)                                                          \
    {                                                                                              \
#member, TC_FIELD_##kind, offsetof(structure, member)                                      \
    }

/* A document whose root is `name`, with the fields of `object` as its attributes. */
xmlDoc *tc_document_new(const char *name, const TcField *fields, const void *object);
xmlNode *tc_document_add(xmlNode *parent, const char *name, const TcField *fields,
                         const void *object);

/* Leaves alone the fields that are absent. */
void tc_document_read(const xmlNode *node, const TcField *fields, void *object);
void tc_fields_clear(const TcField *fields, void *object);

/* `node` itself or its first later sibling that is an element called `name`. */
xmlNode *tc_document_find(xmlNode *node, const char *name);
#define TC_DOCUMENT_EACH(child, parent, name)                                                      \
    for (xmlNode * (child) = tc_document_find((parent)->children, name); (child);                  \
         (child) = tc_document_find((child)->next, name))

gboolean tc_document_save(xmlDoc *document, const char *path, GError **error);

/* To a path of the user's, which may be a link, a pipe or a device, and must stay one. */
gboolean tc_document_export(xmlDoc *document, const char *path, GError **error);

/* For a disk with no room for a second copy. A reader may catch it halfway. */
gboolean tc_document_overwrite(xmlDoc *document, const char *path);

/* Fails with TC_ERROR_TRUNCATED, TC_ERROR_DAMAGED, TC_ERROR_TOO_NEW or a GFileError. A document
 * that people may edit is loaded with `sealed` false. */
xmlDoc *tc_document_load(const char *path, const char *root, gboolean sealed, GError **error);

/* Replaces a file in one step, readable by its owner only. It does not wait for the disk, which
 * would stall the program being measured. */
gboolean tc_replace_file(const char *path, const void *bytes, gsize size, GError **error);
