#include "lib/store/format_1.h"

#include <jansson.h>

static GVariant *convert(json_t *value)
{
    if (json_is_string(value))
        return g_variant_new_string(json_string_value(value));
    if (!json_is_object(value) && !json_is_array(value))
        return json_is_integer(value) ? g_variant_new_uint64((guint64)json_integer_value(value))
                                      : NULL;
    GVariantBuilder parts;
    g_variant_builder_init(&parts, G_VARIANT_TYPE(json_is_object(value) ? "a{sv}" : "av"));
    const char *key;
    gsize i;
    json_t *part;
    GVariant *converted;
    json_object_foreach (value, key, part)
        if ((converted = convert(part)))
            g_variant_builder_add(&parts, "{sv}", key, converted);
    json_array_foreach (value, i, part)
        if ((converted = convert(part)))
            g_variant_builder_add(&parts, "v", converted);
    return g_variant_builder_end(&parts);
}

GVariant *tc_format_1_parse(const char *json)
{
    json_t *value = json ? json_loads(json, 0, NULL) : NULL;
    GVariant *converted = json_is_object(value) ? g_variant_ref_sink(convert(value)) : NULL;
    json_decref(value);
    return converted;
}
