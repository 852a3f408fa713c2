#include "lib/report/run.h"

const char *tc_report_ending(guint ending, gboolean running)
{
    static const char *const endings[] = {"unknown", "exited", "killed",
                                          "stopped", "timed",  "not-started"};
    return running ? "running" : endings[ending < G_N_ELEMENTS(endings) ? ending : 0];
}

json_t *tc_report_run(const TcResult *result)
{
    const TcManifest *manifest = result->manifest;
    json_t *command = json_array();
    for (guint i = 0; i < manifest->arguments->len; i++)
        json_array_append_new(command, tc_json_text(manifest->arguments->pdata[i]));
    const char *ending = tc_report_ending(manifest->ending, result->running);
    json_t *run = json_pack("{so so so ss si so}", "command", command, "date",
                            tc_json_text(manifest->date), "host", tc_json_text(manifest->host),
                            "ending", ending, "processes", (int)result->recording->processes,
                            "paused_seconds", tc_json_number(result->paused_seconds));
    if (manifest->no_source)
        json_object_set_new(run, "no_source", json_true());
    if (manifest->attached)
        json_object_set_new(run, "attached", json_integer(manifest->attached));
    else if (manifest->ending == TC_ENDING_EXITED || manifest->ending == TC_ENDING_SIGNALLED)
        json_object_set_new(run, manifest->ending == TC_ENDING_EXITED ? "exit_status" : "signal",
                            json_integer(manifest->status));
    return run;
}

json_t *tc_report_machine(const TcMachine *machine, TcRuntime runtime)
{
    return json_pack("{so so sb si so}", "name", tc_json_text(machine->name), "date",
                     tc_json_text(machine->date), "measured", machine->runtime_measured[runtime],
                     "cores", (int)machine->topology.allowed_cores, "caveat",
                     tc_json_text(machine->caveat));
}
