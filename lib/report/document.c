#include "lib/report/document.h"

#include <math.h>
#include <string.h>

enum { SCHEMA = 1 };

json_t *tc_json_text(const char *bytes)
{
    g_autofree char *valid = bytes ? g_utf8_make_valid(bytes, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

json_t *tc_json_number(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

void tc_json_set_location(json_t *object, const char *file, guint line)
{
    json_object_set_new(object, "file", tc_json_text(file));
    json_object_set_new(object, "line", line ? json_integer(line) : json_null());
}

const char *tc_json_string(const json_t *object, const char *member)
{
    return json_string_value(json_object_get(object, member));
}

gboolean tc_json_is(const json_t *object, const char *member, const char *value)
{
    return g_strcmp0(tc_json_string(object, member), value) == 0;
}

double tc_json_real(const json_t *object, const char *member)
{
    return json_number_value(json_object_get(object, member));
}

guint64 tc_json_count(const json_t *object, const char *member)
{
    return (guint64)json_integer_value(json_object_get(object, member));
}

static json_t *describe(const TcDiagnosis *diagnosis)
{
    static const char *const severities[] = {"error", "warning", "note"};
    const TcPlace *place = diagnosis->place;
    json_t *object =
        json_pack("{ss ss so so}", "id", diagnosis->entry->id, "severity",
                  severities[diagnosis->severity], "message", tc_json_text(diagnosis->message),
                  "help", tc_json_text(diagnosis->help ? diagnosis->help : diagnosis->entry->help));
    if (diagnosis->note)
        json_object_set_new(object, "note", tc_json_text(diagnosis->note));
    if (diagnosis->count)
        json_object_set_new(object, "count", json_integer((json_int_t)diagnosis->count));
    if (place && strcmp(place->kind, "site_begin") == 0) {
        g_autofree char *label = tc_place_label(place);
        json_object_set_new(object, "site", tc_json_text(label));
    }
    if (place && place->file)
        tc_json_set_location(object, place->file, place->line);
    if (place && place->text)
        json_object_set_new(object, "source", tc_json_text(place->text));
    return object;
}

json_t *tc_report_new(const char *kind, const GPtrArray *diagnoses)
{
    json_t *list = json_array();
    for (guint i = 0; i < diagnoses->len; i++)
        json_array_append_new(list, describe(diagnoses->pdata[i]));
    return json_pack("{si ss so}", "schema", SCHEMA, "report", kind, "diagnoses", list);
}
