#include "lib/report/html.h"

#include "lib/report/html_document.h"

#include <string.h>

/* The build makes these from lib/report/html/. */
extern const unsigned char tc_html_page[], tc_html_style[], tc_html_script[];

enum { DIGITS = 5, SHA256_BYTES = 32 };

/* Gives each different value a number. */
typedef struct {
    json_t *values;
    GHashTable *numbers;
} Pool;

typedef struct {
    Pool texts, shapes;
} Packer;

static Pool pool_new(void)
{
    return (Pool){json_array(), g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

/* Numbers start at 1. */
static guint pool_add(Pool *pool, const char *key)
{
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(pool->numbers, key));
    if (!number) {
        json_array_append_new(pool->values, json_string(key));
        number = json_array_size(pool->values);
        g_hash_table_insert(pool->numbers, g_strdup(key), GUINT_TO_POINTER(number));
    }
    return number;
}

static guint shape_of(Packer *packer, json_t *object)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (void *each = json_object_iter(object); each; each = json_object_iter_next(object, each))
        g_string_append_c(g_string_append(names, json_object_iter_key(each)), ' ');
    return pool_add(&packer->shapes, names->str);
}

/* Thousands of predictions repeat the same few words, so each is stored once. A string becomes its
 * number among the texts, an array starts with 0, and an object is an array that starts with the
 * number of its shape: its members' names. report.js undoes this. */
static json_t *pack(Packer *packer, json_t *value)
{
    if (json_is_string(value))
        return json_sprintf("%u", pool_add(&packer->texts, json_string_value(value)));
    if (json_is_real(value) && json_real_value(value) == 0)
        return json_integer(0);
    if (!json_is_array(value) && !json_is_object(value))
        return json_incref(value);
    json_t *packed = json_array(), *part;
    gsize i;
    const char *name;
    json_array_append_new(packed,
                          json_integer(json_is_object(value) ? shape_of(packer, value) : 0));
    json_array_foreach (value, i, part)
        json_array_append_new(packed, pack(packer, part));
    json_object_foreach (value, name, part)
        json_array_append_new(packed, pack(packer, part));
    return packed;
}

/* With no '<', nothing in it can end the element that it stands in. */
static int append_data(const char *chunk, size_t length, void *page)
{
    for (size_t i = 0; i < length; i++) {
        if (chunk[i] == '<' || chunk[i] == '\x7f')
            g_string_append_printf(page, "\\u%04X", chunk[i]);
        else
            g_string_append_c((GString *)page, chunk[i]);
    }
    return 0;
}

static void write_data(GString *page, const json_t *report)
{
    g_autoptr(json_t) document = tc_html_document(report);
    Packer packer = {pool_new(), pool_new()};
    g_autoptr(json_t) data = json_pack("{so so so}", "texts", packer.texts.values, "shapes",
                                       packer.shapes.values, "root", pack(&packer, document));
    json_dump_callback(data, append_data, page,
                       JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(DIGITS));
    g_hash_table_unref(packer.texts.numbers);
    g_hash_table_unref(packer.shapes.numbers);
}

/* The page's security policy lets only the style and script with these hashes take effect. */
static void write_hash(GString *page, const char *text)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[SHA256_BYTES];
    gsize size = sizeof digest;
    g_checksum_update(checksum, (const guchar *)text, -1);
    g_checksum_get_digest(checksum, digest, &size);
    g_autofree char *encoded = g_base64_encode(digest, size);
    g_string_append(page, encoded);
}

void tc_html_write(GString *page, const json_t *report)
{
    g_auto(GStrv) parts = g_strsplit((const char *)tc_html_page, "@", -1);
    for (guint i = 0; parts[i]; i++) {
        const char *asset =
            (const char *)(g_str_has_prefix(parts[i], "STYLE") ? tc_html_style : tc_html_script);
        if (i % 2 == 0)
            g_string_append(page, parts[i]);
        else if (strcmp(parts[i], "DATA") == 0)
            write_data(page, report);
        else if (g_str_has_suffix(parts[i], "_HASH"))
            write_hash(page, asset);
        else
            g_string_append(page, asset);
    }
}
