#include "lib/model/schedule.h"

#include <string.h>

static const char *const kind_names[] = {"static", "dynamic", "guided", "tasks"};

gboolean tc_schedule_parse(const char *text, TcSchedule *schedule)
{
    g_autofree char *lower = g_ascii_strdown(text, -1);
    char *kind = lower, *chunk = strchr(lower, ','), *colon = strchr(lower, ':');
    gboolean valid = TRUE;
    *schedule = (TcSchedule){0};
    if (chunk) {
        *chunk++ = 0;
        valid = g_ascii_string_to_unsigned(g_strstrip(chunk), 10, 1, G_MAXINT32, &schedule->chunk,
                                           NULL);
    }
    if (colon && valid) {
        *colon = 0;
        kind = colon + 1;
        schedule->monotonic = strcmp(g_strstrip(lower), "monotonic") == 0;
        valid = schedule->monotonic || strcmp(lower, "nonmonotonic") == 0;
    }
    g_strstrip(kind);
    for (; valid && schedule->kind <= TC_TASKS; schedule->kind++)
        if (strcmp(kind, kind_names[schedule->kind]) == 0 &&
            !(schedule->kind == TC_TASKS && (chunk || colon)))
            return TRUE;
    return FALSE;
}

char *tc_schedule_format(TcSchedule schedule)
{
    const char *modifier = schedule.monotonic ? "monotonic:" : "",
               *kind = kind_names[schedule.kind];
    return schedule.chunk
               ? g_strdup_printf("%s%s,%" G_GUINT64_FORMAT, modifier, kind, schedule.chunk)
               : g_strconcat(modifier, kind, NULL);
}
