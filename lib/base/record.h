/* Structs that a table describes, so that one piece of code makes, copies, frees and stores them.
 */
#pragma once

#include "lib/base/xml_document.h"

typedef struct TcRecordType TcRecordType;

/* A member that is a GPtrArray of records. A table of these ends with {0}. */
typedef struct {
    const char *name;
    const TcRecordType *type;
    gsize offset;
} TcRecordList;

#define TC_LIST(structure, member, type)                                                           \
    {                                                                                              \
#member, &(type), offsetof(structure, member)                                              \
    }

struct TcRecordType {
    gsize size;
    const TcField *fields;
    const TcRecordList *lists; /* may be NULL */
};

/* Cleared, with empty lists. A record owns its text and the records in its lists. */
gpointer tc_record_new(const TcRecordType *type);
gpointer tc_record_copy(gconstpointer record);
void tc_record_free(gpointer record);

/* An empty array that owns the records that are put in it. */
GPtrArray *tc_records_new(void);
void tc_records_add_copies(GPtrArray *records, const GPtrArray *others);

/* Whether their fields are equal; lists are not compared. */
gboolean tc_records_equal(gconstpointer first, gconstpointer second);

/* Each record of its lists becomes a child element. */
void tc_record_write_lists(gconstpointer record, xmlNode *node);
gpointer tc_record_read(const TcRecordType *type, const xmlNode *node);
