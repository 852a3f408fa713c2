#include "lib/result/check_limits.h"

#include "lib/result/check_log.h"
#include "lib/result/parts.h"

#include <glib/gstdio.h>
#include <string.h>

/* The first that is found is the cause. Some count only if the program failed, since it often
 * copes. */
static const struct {
    const char *message;
    TcCheckLimit limit;
    gboolean always_counts;
} signs[] = {
    {CHECK_INSTRUMENTED, TC_LIMIT_INSTRUMENTED, TRUE},
    {CHECK_NO_ROOM_FOR_STATICS, TC_LIMIT_STATIC_DATA, TRUE},
    {CHECK_NO_ROOM_FOR_CELLS, TC_LIMIT_MEMORY, TRUE},
    {"Valgrind's memory management: out of memory", TC_LIMIT_MEMORY, TRUE},
    {"Max number of threads is too low", TC_LIMIT_THREADS, TRUE},
    {"VG_N_SEGMENTS is too low", TC_LIMIT_MAPPINGS, TRUE},
    {"impossible' happened", TC_LIMIT_INTERNAL_ERROR, TRUE},
    {"): Assertion '", TC_LIMIT_INTERNAL_ERROR, TRUE},
    {"unhandled instruction bytes", TC_LIMIT_INSTRUCTION, TRUE},
    {CHECK_NO_ROOM_FOR_BLOCK, TC_LIMIT_MEMORY, FALSE},
    {"brk segment", TC_LIMIT_BREAK, FALSE},
    {"Can't execute setuid", TC_LIMIT_SET_ID, FALSE},
    {"unhandled amd64-linux syscall", TC_LIMIT_SYSTEM_CALL, FALSE},
    {CHECK_NO_RECORDER, TC_LIMIT_NO_RECORDER, TRUE},
    {CHECK_NO_LOG, TC_LIMIT_NO_LOG, TRUE},
    {CHECK_MAPPED_TWICE, TC_LIMIT_MAPPED_TWICE, TRUE},
    {CHECK_REMAPS_TOO_MUCH, TC_LIMIT_LARGE_REMAPPING, TRUE},
};

static TcCheckLimit limit_in(const char *directory, gboolean program_failed)
{
    g_autoptr(GPtrArray) paths = tc_evidence_files(directory, CHECK_MESSAGES_SUFFIX);
    g_autoptr(GString) messages = g_string_new(NULL);
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *text = NULL;
        if (g_file_get_contents(paths->pdata[i], &text, NULL, NULL))
            g_string_append(messages, text);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(signs); i++)
        if ((signs[i].always_counts || program_failed) && strstr(messages->str, signs[i].message))
            return signs[i].limit;
    return TC_LIMIT_NONE;
}

TcCheckLimit tc_check_limit_reached(const TcResult *result)
{
    gboolean failed = result->manifest->status != 0;
    TcCheckLimit limit = limit_in(result->path, failed);
    for (guint i = 0; !limit && result->parts && i < result->parts->len; i++) {
        g_autofree char *path =
            tc_part_path(result->path, g_array_index(result->parts, TcPart, i).rank);
        limit = limit_in(path, failed);
    }
    return limit;
}

void tc_check_remove_empty_messages(const char *result)
{
    g_autoptr(GPtrArray) paths = tc_evidence_files(result, CHECK_MESSAGES_SUFFIX);
    for (guint i = 0; i < paths->len; i++) {
        GStatBuf status;
        if (g_stat(paths->pdata[i], &status) == 0 && !status.st_size)
            g_unlink(paths->pdata[i]);
    }
}
