#include "lib/base/xml_document.h"

#include "lib/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <libxml/parser.h>
#include <string.h>
#include <unistd.h>

#define SEAL_START "<!-- sha256 "
#define SEAL_END " -->\n"

enum { SEAL_LENGTH = sizeof SEAL_START - 1 + 64 + sizeof SEAL_END - 1 };

/* NULL for a field that has its default, and so is left out. */
static char *format_field(const TcField *field, const void *value)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    switch (field->type) {
    case TC_FIELD_TEXT: /* XML cannot hold every byte that a path can */
        return *(char *const *)value ? g_uri_escape_string(*(char *const *)value,
                                                           " !\"#$&'()*+,/:;<=>?@[\\]^`{|}", FALSE)
                                     : NULL;
    case TC_FIELD_UINT:
        return g_strdup_printf("%u", *(const guint *)value);
    case TC_FIELD_UINT64:
        return g_strdup_printf("%" G_GUINT64_FORMAT, *(const guint64 *)value);
    case TC_FIELD_BOOLEAN:
        return *(const gboolean *)value ? g_strdup("yes") : NULL;
    default:
        return g_strdup(g_ascii_formatd(number, sizeof number, "%.10g", *(const double *)value));
    }
}

static void write_fields(xmlNode *node, const TcField *fields, const void *object)
{
    for (const TcField *field = fields; field && field->name; field++) {
        g_autofree char *text = format_field(field, (const char *)object + field->offset);
        if (text)
            xmlNewProp(node, BAD_CAST field->name, BAD_CAST text);
    }
}

static const TcField version_field[] = {{"version", TC_FIELD_UINT, 0}, {0}};

xmlDoc *tc_document_new(const char *name, const TcField *fields, const void *object)
{
    xmlDoc *document = xmlNewDoc(BAD_CAST "1.0");
    xmlNode *root = xmlNewNode(NULL, BAD_CAST name);
    xmlDocSetRootElement(document, root);
    write_fields(root, version_field, &(guint){TC_DOCUMENT_VERSION});
    write_fields(root, fields, object);
    return document;
}

xmlNode *tc_document_add(xmlNode *parent, const char *name, const TcField *fields,
                         const void *object)
{
    xmlNode *node = xmlNewChild(parent, NULL, BAD_CAST name, NULL);
    write_fields(node, fields, object);
    return node;
}

void tc_document_read(const xmlNode *node, const TcField *fields, void *object)
{
    for (const TcField *field = fields; field->name; field++) {
        char *text = (char *)xmlGetProp(node, BAD_CAST field->name);
        void *value = (char *)object + field->offset;
        if (!text)
            continue;
        if (field->type == TC_FIELD_TEXT) {
            g_free(*(char **)value);
            *(char **)value = g_uri_unescape_string(text, NULL);
        } else if (field->type == TC_FIELD_UINT) {
            *(guint *)value = (guint)MIN(g_ascii_strtoull(text, NULL, 10), G_MAXUINT);
        } else if (field->type == TC_FIELD_UINT64) {
            *(guint64 *)value = g_ascii_strtoull(text, NULL, 10);
        } else if (field->type == TC_FIELD_BOOLEAN) {
            *(gboolean *)value = strcmp(text, "yes") == 0;
        } else {
            *(double *)value = g_ascii_strtod(text, NULL);
        }
        xmlFree(text);
    }
}

void tc_fields_clear(const TcField *fields, void *object)
{
    for (const TcField *field = fields; field->name; field++)
        if (field->type == TC_FIELD_TEXT)
            g_clear_pointer((char **)((char *)object + field->offset), g_free);
}

xmlNode *tc_document_find(xmlNode *node, const char *name)
{
    while (node && (node->type != XML_ELEMENT_NODE || !xmlStrEqual(node->name, BAD_CAST name)))
        node = node->next;
    return node;
}

static char *seal_for(const char *text, gsize length)
{
    g_autofree char *sum =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)text, length);
    return g_strconcat(SEAL_START, sum, SEAL_END, NULL);
}

gboolean tc_replace_file(const char *path, const void *bytes, gsize size, GError **error)
{
    g_autofree char *draft = g_strdup_printf("%s.%d.new", path, (int)getpid());
    gboolean done = g_file_set_contents_full(draft, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE,
                                             0600, error) &&
                    (g_rename(draft, path) == 0 || tc_fail_with_errno(error, errno, path));
    if (!done)
        g_unlink(draft);
    return done;
}

static char *sealed_text(xmlDoc *document)
{
    xmlChar *text = NULL;
    int length = 0;
    xmlDocDumpFormatMemoryEnc(document, &text, &length, "UTF-8", 1);
    g_autofree char *seal = seal_for((const char *)text, length);
    char *sealed = g_strconcat((const char *)text, seal, NULL);
    xmlFree(text);
    return sealed;
}

gboolean tc_document_save(xmlDoc *document, const char *path, GError **error)
{
    g_autofree char *sealed = sealed_text(document);
    return tc_replace_file(path, sealed, strlen(sealed), error);
}

gboolean tc_document_export(xmlDoc *document, const char *path, GError **error)
{
    g_autofree char *sealed = sealed_text(document);
    FILE *stream = fopen(path, "we");
    gboolean written = stream && fputs(sealed, stream) >= 0;
    written &= stream && fclose(stream) == 0;
    return written || tc_fail_with_errno(error, errno, path);
}

gboolean tc_document_overwrite(xmlDoc *document, const char *path)
{
    g_autofree char *sealed = sealed_text(document);
    off_t size = (off_t)strlen(sealed);
    int descriptor = g_open(path, O_WRONLY | O_CLOEXEC, 0);
    if (descriptor < 0)
        return FALSE;
    gboolean done = posix_fallocate(descriptor, 0, size) == 0 &&
                    write(descriptor, sealed, size) == size && ftruncate(descriptor, size) == 0;
    return close(descriptor) == 0 && done;
}

static gboolean check_seal(const char *text, gsize length, const char *path, GError **error)
{
    g_autofree char *seal = length >= SEAL_LENGTH ? seal_for(text, length - SEAL_LENGTH) : NULL;
    if (seal && memcmp(text + length - SEAL_LENGTH, seal, SEAL_LENGTH) == 0)
        return TRUE;
    gboolean whole = seal && (g_str_has_prefix(text + length - SEAL_LENGTH, SEAL_START) ||
                              g_str_has_suffix(text + length - SEAL_LENGTH, SEAL_END));
    g_set_error(error, TC_ERROR, whole ? TC_ERROR_DAMAGED : TC_ERROR_TRUNCATED, "%s %s", path,
                whole ? "fails its checksum" : "is cut short");
    return FALSE;
}

xmlDoc *tc_document_load(const char *path, const char *root, gboolean sealed, GError **error)
{
    g_autofree char *text = NULL;
    gsize length = 0;
    if (!g_file_get_contents(path, &text, &length, error))
        return NULL;
    g_autoptr(xmlDoc) document =
        xmlReadMemory(text, (int)MIN(length, G_MAXINT), NULL, NULL,
                      XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    const xmlNode *top = document ? tc_document_find(document->children, root) : NULL;
    guint version = 0;
    if (top)
        tc_document_read(top, version_field, &version);
    if (version > TC_DOCUMENT_VERSION) {
        g_set_error(error, TC_ERROR, TC_ERROR_TOO_NEW, "%s has format version %u", path, version);
        return NULL;
    }
    if (sealed && !check_seal(text, length, path, error))
        return NULL;
    if (!version) {
        g_set_error(error, TC_ERROR, TC_ERROR_DAMAGED, "%s is not a threadcast %s file", path,
                    root);
        return NULL;
    }
    return g_steal_pointer(&document);
}
