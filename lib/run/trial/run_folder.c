#include "lib/run/trial/run_folder.h"

#include "lib/base/error.h"

enum { STATUS, SIGNAL, WAS_ENDED, BEGAN, ENDED, FIRST_PROCESS, LAST_PROCESS, FACTS };

gboolean tc_run_facts_write(const TcRunFacts *facts, const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, TC_RUN_FACTS, NULL);
    g_autofree char *text = g_strdup_printf(
        "%d %d %d %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %d %d\n", facts->status, facts->signal,
        facts->was_ended, facts->began, facts->ended, facts->first_process, facts->last_process);
    return g_file_set_contents(path, text, -1, error);
}

gboolean tc_run_facts_read(TcRunFacts *facts, const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, TC_RUN_FACTS, NULL), *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error))
        return FALSE;
    gint64 values[FACTS];
    char *at = text;
    for (int i = 0; i < FACTS; i++) {
        const char *start = at;
        values[i] = g_ascii_strtoll(start, &at, 10);
        if (at == start) {
            g_set_error(error, TC_ERROR, TC_ERROR_DAMAGED, "%s is damaged", path);
            return FALSE;
        }
    }
    *facts = (TcRunFacts){.status = values[STATUS],
                          .signal = values[SIGNAL],
                          .was_ended = values[WAS_ENDED] != 0,
                          .began = values[BEGAN],
                          .ended = values[ENDED],
                          .first_process = values[FIRST_PROCESS],
                          .last_process = values[LAST_PROCESS]};
    return TRUE;
}
