#include "lib/run/control.h"

#include "advisor/options.h"
#include "advisor/suggest.h"
#include "lib/base/error.h"
#include "lib/store/project.h"

#include <string.h>

static GPtrArray *running_results(void)
{
    GPtrArray *results = tc_project_results(tc_option_project(), NULL);
    g_autofree char *named =
        tc_option_result() ? tc_project_find_result(tc_option_project(), NULL, tc_option_result())
                           : NULL;
    for (guint i = results->len; i-- > 0;) {
        if (!tc_control_is_collecting(results->pdata[i]) ||
            (tc_option_result() && g_strcmp0(named, results->pdata[i]) != 0))
            g_ptr_array_remove_index(results, i);
    }
    return results;
}

static TcExit run(char **operands, GError **error)
{
    static const char *const names[] = {
        [CONTROL_PAUSE] = "pause", [CONTROL_RESUME] = "resume", [CONTROL_STOP] = "stop", NULL};
    enum control_command command = CONTROL_PAUSE;
    while (command <= CONTROL_STOP && g_strcmp0(operands[0], names[command]) != 0)
        command++;
    if (command > CONTROL_STOP || operands[1]) {
        g_autofree char *hint = operands[0] && !operands[1]
                                    ? tc_suggest_among(operands[0], names + CONTROL_PAUSE)
                                    : g_strdup("");
        return tc_usage_error(error, "control takes one of pause, resume and stop%s", hint);
    }

    g_autoptr(GPtrArray) results = running_results();
    if (!results->len) {
        g_set_error(error, TC_ERROR, TC_ERROR_FAILED, "no collection is running in %s",
                    tc_option_project());
        return TC_EXIT_FAILED;
    }
    if (results->len > 1) /* stopping the wrong one would end somebody's job */
        return tc_usage_error(
            error,
            "%u collections are running in %s; choose one with --result, such as --result %s",
            results->len, tc_option_project(), strrchr(results->pdata[0], '/') + 1);
    return tc_control_request(results->pdata[0], command, error) ? TC_EXIT_DATA : TC_EXIT_FAILED;
}

const TcCommand tc_control_command = {
    .name = "control",
    .operands = "pause|resume|stop",
    .summary = "pause, resume or stop a running collection; stop also ends its program",
    .example = "resume --project-dir runs",
    .options = (const GOptionEntry *const[]){tc_project_options, tc_result_options, NULL},
    .run = run,
};
