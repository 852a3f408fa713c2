#include "lib/run/native_run.h"

#include "lib/result/parts.h"
#include "lib/result/result.h"
#include "lib/run/launch.h"
#include "lib/run/time_left.h"
#include "lib/store/project.h"

#include <elf.h>
#include <stdio.h>
#include <string.h>

/* Two scripts are not two builds of one program: each may give it another input. */
static gboolean names_executable(const char *argument)
{
    g_autofree char *path = tc_launch_resolve(argument);
    FILE *file = path ? fopen(path, "rbe") : NULL;
    char magic[SELFMAG];
    gboolean is_elf =
        file && fread(magic, SELFMAG, 1, file) == 1 && memcmp(magic, ELFMAG, SELFMAG) == 0;
    if (file)
        fclose(file);
    return is_elf;
}

/* The executable need not come first, as in `env SIZE=9 ./app`. */
static gboolean is_same_command(const GPtrArray *native, const GPtrArray *check)
{
    if (native->len != check->len)
        return FALSE;
    guint others = 0;
    for (guint i = 0; i < native->len; i++)
        if (strcmp(native->pdata[i], check->pdata[i]) != 0 &&
            (others++ || !names_executable(native->pdata[i]) || !names_executable(check->pdata[i])))
            return FALSE;
    return TRUE;
}

static gboolean is_same_work(const TcManifest *native, const TcManifest *check)
{
    return native->ending == TC_ENDING_EXITED && !native->commands->len &&
           native->ranks == check->ranks && g_strcmp0(native->directory, check->directory) == 0 &&
           is_same_command(native->arguments, check->arguments);
}

GHashTable *tc_native_run_find(const char *project, const TcManifest *check)
{
    g_autofree char *newest = tc_project_find_result(project, "suitability", NULL);
    if (!newest)
        return NULL;
    g_autofree char *path = check->ranks ? tc_part_path(newest, check->rank) : g_strdup(newest);
    g_autoptr(TcManifest) manifest = tc_manifest_load(path, NULL);
    if (!manifest || !is_same_work(manifest, check))
        return NULL;
    g_autoptr(TcResult) result = tc_result_open(path, NULL, g_steal_pointer(&manifest), NULL);
    return result && !result->problems->len && !result->recording->loss.totals_lost
               ? tc_native_sites(result->recording)
               : NULL;
}
