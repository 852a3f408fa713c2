#include "lib/report/step_lines.h"

#include "lib/report/document.h"

#include <string.h>

/* `copies`, and `files` with the lines of each copy that the user's file lacks, rising. */
#define LINES_FILE "lines.json"

gboolean tc_step_lines_save(const char *result, const char *copies, const TcRevision *revision,
                            GError **error)
{
    json_t *files = json_object();
    g_autoptr(json_t) stored = json_pack("{so so}", "copies", tc_json_text(copies), "files", files);
    g_autoptr(GList) paths = revision ? g_hash_table_get_keys(revision->texts) : NULL;
    for (const GList *path = paths; path; path = path->next) {
        g_autoptr(GArray) added = tc_revision_added_lines(revision, path->data);
        g_autofree char *name = g_utf8_make_valid(path->data, -1);
        json_t *lines = json_array();
        for (guint i = 0; i < added->len; i++)
            json_array_append_new(lines, json_integer(g_array_index(added, guint, i)));
        json_object_set_new(files, name, lines);
    }
    g_autofree char *text = json_dumps(stored, JSON_COMPACT),
                    *file = g_build_filename(result, LINES_FILE, NULL);
    return g_file_set_contents(file, text, -1, error);
}

static json_int_t restored(const json_t *added, json_int_t line)
{
    gsize count = 0;
    while (count < json_array_size(added) &&
           json_integer_value(json_array_get(added, count)) <= line)
        count++;
    return MAX(line - (json_int_t)count, 1);
}

static gboolean restore_mention(const GMatchInfo *match, GString *text, gpointer files)
{
    g_autofree char *name = g_match_info_fetch(match, 1), *digits = g_match_info_fetch(match, 2);
    json_int_t line = g_ascii_strtoll(digits, NULL, 10);
    const char *path;
    const json_t *added, *found = NULL;
    json_object_foreach (files, path, added)
        found =
            strcmp(strrchr(path, '/') ? strrchr(path, '/') + 1 : path, name) == 0 ? added : found;
    if (found)
        g_string_append_printf(text, "%s:%" JSON_INTEGER_FORMAT, name, restored(found, line));
    else
        g_string_append_printf(text, "%s:%s", name, digits);
    return FALSE;
}

static void restore_place(json_t *object, const json_t *stored)
{
    const char *file = tc_json_string(object, "file"), *copies = tc_json_string(stored, "copies");
    if (!file || !copies || !g_str_has_prefix(file, copies))
        return;
    json_object_set_new(object, "file", json_string(file + strlen(copies)));
    const json_t *added =
        json_object_get(json_object_get(stored, "files"), tc_json_string(object, "file"));
    for (const char *const *key = (const char *const[]){"line", "before_line", "after_line", NULL};
         *key; key++)
        if (tc_json_count(object, *key))
            json_object_set_new(
                object, *key,
                json_integer(restored(added, (json_int_t)tc_json_count(object, *key))));
}

static void restore(json_t *value, const json_t *stored, const GRegex *mention)
{
    gsize i;
    const char *key;
    json_t *part;
    if (json_is_string(value) && strchr(json_string_value(value), ':')) {
        g_autofree char *text =
            g_regex_replace_eval(mention, json_string_value(value), -1, 0, 0, restore_mention,
                                 json_object_get(stored, "files"), NULL);
        json_string_set(value, text);
    }
    restore_place(value, stored);
    json_array_foreach (value, i, part)
        restore(part, stored, mention);
    json_object_foreach (value, key, part)
        if (strcmp(key, "source") != 0)
            restore(part, stored, mention);
}

void tc_report_restore_lines(TcReport *report, const char *result)
{
    g_autofree char *file = g_build_filename(result, LINES_FILE, NULL);
    g_autoptr(json_t) stored = json_load_file(file, 0, NULL);
    g_autoptr(GRegex) mention =
        stored ? g_regex_new("([^\\s/(]+):(\\d{1,9})\\b", 0, 0, NULL) : NULL;
    if (mention)
        restore(report, stored, mention);
}
