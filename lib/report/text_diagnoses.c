/* Diagnoses as text. Those with one cause are written once, with their sites listed. */
#include "lib/report/text.h"

#include "lib/base/each.h"
#include "lib/report/groups.h"

#include <string.h>

enum { MOST_BRIEF = 12, MOST_PLACES = 40 };

/* Without the site's name and what was measured of it. A line's number stays. */
static void append_cause(GString *cause, const json_t *diagnosis, const char *member)
{
    static GRegex *figures;
    if (!figures)
        figures = g_regex_new("(?<![:\\w])(\\d[\\d.,]*( ([num]?s|times)\\b)?|once\\b)", 0, 0, NULL);
    const char *site = tc_json_string(diagnosis, "site"), *text = tc_json_string(diagnosis, member);
    g_autofree char *quoted = g_strdup_printf("'%s'", site ? site : "");
    g_autoptr(GString) nameless = g_string_new(text);
    g_string_replace(nameless, quoted, "", 0);
    g_autofree char *general = g_regex_replace_literal(figures, nameless->str, -1, 0, "", 0, NULL);
    g_string_append_printf(cause, "\n%s", general ? general : nameless->str);
}

/* NULL for one that is of the whole run. */
static char *cause_of(const json_t *diagnosis)
{
    if (!tc_json_string(diagnosis, "site") && !tc_json_string(diagnosis, "file"))
        return NULL;
    GString *cause = g_string_new(tc_json_string(diagnosis, "id"));
    g_string_append(cause, tc_json_string(diagnosis, "severity"));
    append_cause(cause, diagnosis, "message");
    append_cause(cause, diagnosis, "help");
    return g_string_free(cause, FALSE);
}

static void start_aside(TcPage *page, const char *label)
{
    tc_page_write(page, TC_STRONG, "  %s: ", label);
    page->indent = page->column;
}

static void write_aside(TcPage *page, const json_t *diagnosis, const char *label)
{
    if (!tc_json_string(diagnosis, label))
        return;
    start_aside(page, label);
    tc_page_write(page, TC_PLAIN, "%s", tc_json_string(diagnosis, label));
    tc_page_end_line(page);
}

static void write_first_line(TcPage *page, const json_t *diagnosis)
{
    const char *severity = tc_json_string(diagnosis, "severity"),
               *file = tc_json_string(diagnosis, "file");
    g_autofree char *where = tc_text_where(diagnosis);
    page->indent = 4;
    if (file && strlen(tc_text_short_path(file)) <= TC_PAGE_WIDTH / 3)
        tc_page_write(page, TC_STRONG, "%s:%u: ", tc_text_short_path(file),
                      (guint)tc_json_count(diagnosis, "line"));
    else if (file)
        tc_page_write(page, TC_STRONG, "%s: ", where);
    tc_page_write(page,
                  severity[0] == 'e'   ? TC_BAD
                  : severity[0] == 'w' ? TC_WARN
                                       : TC_STRONG,
                  "%s: ", severity);
    tc_page_write(page, TC_PLAIN, "%s [%s]", tc_json_string(diagnosis, "message"),
                  tc_json_string(diagnosis, "id"));
    tc_page_end_line(page);
}

static void write_other_places(TcPage *page, const GPtrArray *group, gsize most)
{
    g_autoptr(GPtrArray) places = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 1; i < group->len; i++) {
        const char *site = tc_json_string(group->pdata[i], "site");
        g_ptr_array_add(places, site ? g_strdup(site) : tc_text_where(group->pdata[i]));
    }
    if (!places->len)
        return;
    start_aside(page, "also");
    tc_text_list(page, places, most);
    tc_page_end_line(page);
}

void tc_text_first_diagnoses(TcPage *page, const json_t *report, gsize most, gsize most_places)
{
    g_autoptr(GPtrArray) groups = tc_json_groups(json_object_get(report, "diagnoses"), cause_of);
    for (gsize i = 0; i < MIN(groups->len, most); i++) {
        const GPtrArray *group = groups->pdata[i];
        const json_t *first = group->pdata[0];
        tc_page_skip(page);
        write_first_line(page, first);
        if (tc_json_string(first, "source"))
            tc_page_quote(page, 0, (guint)tc_json_count(first, "line"),
                          tc_json_string(first, "source"));
        write_other_places(page, group, most_places);
        write_aside(page, first, "note");
        write_aside(page, first, "help");
    }
    if (groups->len > most) {
        tc_page_skip(page);
        tc_page_write(page, TC_PLAIN, "'threadcast report --all' has %zu more diagnoses.",
                      groups->len - most);
        tc_page_end_line(page);
    }
}

void tc_text_diagnoses(TcPage *page, const json_t *report, gboolean brief)
{
    tc_text_first_diagnoses(page, report, brief ? MOST_BRIEF : G_MAXSIZE,
                            tc_page_room(page, brief ? MOST_BRIEF : MOST_PLACES));
}

gboolean tc_text_has_diagnosis(const json_t *report, const char *id)
{
    gsize i;
    const json_t *diagnosis;
    json_array_foreach (json_object_get(report, "diagnoses"), i, diagnosis)
        if (tc_json_is(diagnosis, "id", id))
            return TRUE;
    return FALSE;
}
