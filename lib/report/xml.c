#include "lib/report/xml.h"

#include "lib/base/xml_document.h"
#include "lib/report/scalar.h"

static void fill(xmlNode *element, const json_t *value)
{
    gsize i;
    const char *key;
    json_t *part;
    json_array_foreach (value, i, part) {
        g_autofree char *text = tc_scalar_text(part);
        fill(xmlNewTextChild(element, NULL, BAD_CAST "item", BAD_CAST text), part);
    }
    json_object_foreach ((json_t *)value, key, part) {
        g_autofree char *text = tc_scalar_text(part);
        if (text)
            xmlNewProp(element, BAD_CAST key, BAD_CAST text);
        else if (!json_is_null(part))
            fill(xmlNewChild(element, NULL, BAD_CAST key, NULL), part);
    }
}

void tc_xml_write(GString *text, const json_t *report)
{
    g_autoptr(xmlDoc) document = xmlNewDoc(BAD_CAST "1.0");
    xmlNode *root = xmlNewDocNode(document, NULL, BAD_CAST "threadcast", NULL);
    xmlDocSetRootElement(document, root);
    fill(root, report);
    xmlChar *bytes;
    int size;
    xmlDocDumpFormatMemoryEnc(document, &bytes, &size, "UTF-8", TRUE);
    g_string_append_len(text, (const char *)bytes, size);
    xmlFree(bytes);
}
