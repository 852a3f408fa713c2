#include "lib/store/manifest.h"

#include "lib/base/processes.h"
#include "lib/base/xml_document.h"

#include <unistd.h>

#define FILE_NAME "manifest.xml"

/* A collector on another host counts as alive for this long after it last wrote. A network file
 * system may show a file this much out of date. */
enum { REMOTE_SILENCE_SECONDS = 60 };

static const TcField fields[] = {
    TC_FIELD(TcManifest, directory, TEXT),
    TC_FIELD(TcManifest, host, TEXT),
    TC_FIELD(TcManifest, date, TEXT),
    TC_FIELD(TcManifest, collector, UINT),
    TC_FIELD(TcManifest, collector_birth, UINT64),
    TC_FIELD(TcManifest, updated, UINT64),
    TC_FIELD(TcManifest, start, UINT64),
    TC_FIELD(TcManifest, end, UINT64),
    TC_FIELD(TcManifest, ending, UINT),
    TC_FIELD(TcManifest, status, UINT),
    TC_FIELD(TcManifest, start_failure, UINT),
    TC_FIELD(TcManifest, start_detail, TEXT),
    TC_FIELD(TcManifest, start_program, TEXT),
    TC_FIELD(TcManifest, traces, UINT),
    TC_FIELD(TcManifest, lost_threads, UINT),
    TC_FIELD(TcManifest, lost_errno, UINT),
    TC_FIELD(TcManifest, attached, UINT),
    TC_FIELD(TcManifest, sample_rate, UINT),
    TC_FIELD(TcManifest, lost_samples, UINT),
    TC_FIELD(TcManifest, cpu_microseconds, UINT64),
    TC_FIELD(TcManifest, by_perf, BOOLEAN),
    TC_FIELD(TcManifest, by_ptrace, BOOLEAN),
    TC_FIELD(TcManifest, kernel_unseen, BOOLEAN),
    TC_FIELD(TcManifest, refusal, TEXT),
    TC_FIELD(TcManifest, refusal_remedy, TEXT),
    TC_FIELD(TcManifest, memory, UINT),
    TC_FIELD(TcManifest, threads, UINT),
    TC_FIELD(TcManifest, schedule, TEXT),
    TC_FIELD(TcManifest, compile_flags, TEXT),
    TC_FIELD(TcManifest, no_source, BOOLEAN),
    TC_FIELD(TcManifest, has_machine, BOOLEAN),
    TC_FIELD(TcManifest, has_verdicts, BOOLEAN),
    TC_FIELD(TcManifest, disk_full, BOOLEAN),
    TC_FIELD(TcManifest, spool, TEXT),
    TC_FIELD(TcManifest, live_spool, TEXT),
    TC_FIELD(TcManifest, rank, UINT),
    TC_FIELD(TcManifest, ranks, UINT),
    TC_FIELD(TcManifest, node_ranks, UINT),
    TC_FIELD(TcManifest, node_cores, UINT),
    {0},
};
static const TcField argument_fields[] = {{"text", TC_FIELD_TEXT, 0}, {0}};
static const TcField command_fields[] = {
    TC_FIELD(TcControlCommand, command, UINT), TC_FIELD(TcControlCommand, time, UINT64), {0}};

TcManifest *tc_manifest_new(void)
{
    TcManifest *manifest = g_new0(TcManifest, 1);
    manifest->arguments = g_ptr_array_new_with_free_func(g_free);
    manifest->commands = g_array_new(FALSE, FALSE, sizeof(TcControlCommand));
    return manifest;
}

void tc_manifest_free(TcManifest *manifest)
{
    tc_fields_clear(fields, manifest);
    g_ptr_array_unref(manifest->arguments);
    g_array_unref(manifest->commands);
    g_free(manifest);
}

static xmlDoc *describe(const TcManifest *manifest)
{
    xmlDoc *document = tc_document_new("manifest", fields, manifest);
    xmlNode *root = xmlDocGetRootElement(document);
    for (guint i = 0; i < manifest->arguments->len; i++)
        tc_document_add(root, "argument", argument_fields, &manifest->arguments->pdata[i]);
    for (guint i = 0; i < manifest->commands->len; i++)
        tc_document_add(root, "control", command_fields,
                        &g_array_index(manifest->commands, TcControlCommand, i));
    return document;
}

gboolean tc_manifest_save(const TcManifest *manifest, const char *result, GError **error)
{
    g_autoptr(xmlDoc) document = describe(manifest);
    g_autofree char *path = g_build_filename(result, FILE_NAME, NULL);
    return tc_document_save(document, path, error);
}

gboolean tc_manifest_overwrite(const TcManifest *manifest, const char *result)
{
    g_autoptr(xmlDoc) document = describe(manifest);
    g_autofree char *path = g_build_filename(result, FILE_NAME, NULL);
    return tc_document_overwrite(document, path);
}

TcManifest *tc_manifest_load(const char *result, GError **error)
{
    g_autofree char *path = g_build_filename(result, FILE_NAME, NULL);
    g_autoptr(xmlDoc) document = tc_document_load(path, "manifest", TRUE, error);
    if (!document)
        return NULL;
    TcManifest *manifest = tc_manifest_new();
    const xmlNode *root = xmlDocGetRootElement(document);
    tc_document_read(root, fields, manifest);
    TC_DOCUMENT_EACH (node, root, "argument") {
        char *argument = g_strdup("");
        tc_document_read(node, argument_fields, &argument);
        g_ptr_array_add(manifest->arguments, argument ? argument : g_strdup(""));
    }
    TC_DOCUMENT_EACH (node, root, "control") {
        TcControlCommand command = {0};
        tc_document_read(node, command_fields, &command);
        g_array_append_val(manifest->commands, command);
    }
    return manifest;
}

void tc_manifest_claim(TcManifest *manifest)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    manifest->date = g_date_time_format(now, "%FT%T%:z");
    manifest->directory = g_get_current_dir();
    manifest->host = g_strdup(g_get_host_name());
    manifest->collector = (guint)getpid();
    manifest->collector_birth = tc_process_birth(getpid());
}

gboolean tc_manifest_is_running(const TcManifest *manifest)
{
    if (manifest->ending != TC_ENDING_UNKNOWN || !manifest->collector)
        return FALSE;
    if (g_strcmp0(manifest->host, g_get_host_name()) != 0)
        return (guint64)(g_get_real_time() / G_USEC_PER_SEC) <
               manifest->updated + REMOTE_SILENCE_SECONDS;
    guint64 birth = tc_process_birth((GPid)manifest->collector);
    return birth && birth == manifest->collector_birth;
}

double tc_manifest_paused_seconds(const TcManifest *manifest, struct control_pause pause)
{
    for (guint i = pause.obeyed; i < manifest->commands->len; i++) {
        const TcControlCommand *command = &g_array_index(manifest->commands, TcControlCommand, i);
        control_obey(&pause, command->command, command->time);
    }
    return 1e-9 * (double)control_paused_time(&pause, manifest->end);
}
