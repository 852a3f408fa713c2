#include "lib/base/processes.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Fields of /proc/PID/stat, counted from the one after the command's name. */
enum { STATE, PARENT, TERMINAL = 4, THREADS = 17, BIRTH = 19, PROCESSOR = 36, FIELDS };

/* Mapped files are libraries and the trace, up to about this much. */
enum { CODE_BYTES = 48 << 20 };

/* NULL for a process that is gone or has exited. */
static GStrv read_status(GPid process)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/stat", process), *text = NULL;
    const char *name_end = g_file_get_contents(path, &text, NULL, NULL) ? strrchr(text, ')') : NULL;
    g_auto(GStrv) fields = name_end ? g_strsplit(name_end + 2, " ", FIELDS + 1) : NULL;
    if (!fields || g_strv_length(fields) < FIELDS ||
        (fields[STATE][0] == 'Z' && strcmp(fields[THREADS], "1") == 0))
        return NULL;
    return g_steal_pointer(&fields);
}

gboolean tc_thread_is_alive(GPid thread)
{
    g_auto(GStrv) fields = read_status(thread);
    return fields && fields[STATE][0] != 'Z';
}

guint64 tc_process_birth(GPid process)
{
    g_auto(GStrv) fields = read_status(process);
    return fields ? g_ascii_strtoull(fields[BIRTH], NULL, 10) + 1 : 0;
}

GPid tc_process_parent(GPid process)
{
    g_auto(GStrv) fields = read_status(process);
    return fields ? (GPid)g_ascii_strtoull(fields[PARENT], NULL, 10) : 0;
}

gboolean tc_process_has_terminal(GPid process)
{
    g_auto(GStrv) fields = read_status(process);
    return fields && strcmp(fields[TERMINAL], "0") != 0;
}

GArray *tc_process_descendants(GPid root)
{
    g_autoptr(GHashTable) parents = g_hash_table_new(NULL, NULL);
    g_autoptr(GDir) listing = g_dir_open("/proc", 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        GPid process = (GPid)g_ascii_strtoull(name, NULL, 10);
        g_auto(GStrv) fields = process ? read_status(process) : NULL;
        if (fields)
            g_hash_table_insert(parents, GINT_TO_POINTER(process),
                                GINT_TO_POINTER(g_ascii_strtoull(fields[PARENT], NULL, 10)));
    }
    GArray *descendants = g_array_new(FALSE, FALSE, sizeof(GPid));
    GHashTableIter all;
    g_hash_table_iter_init(&all, parents);
    for (gpointer key, ancestor; g_hash_table_iter_next(&all, &key, &ancestor);) {
        for (guint left = g_hash_table_size(parents);
             left && ancestor && GPOINTER_TO_INT(ancestor) != root; left--)
            ancestor = g_hash_table_lookup(parents, ancestor);
        GPid process = GPOINTER_TO_INT(key);
        if (GPOINTER_TO_INT(ancestor) == root)
            g_array_append_val(descendants, process);
    }
    return descendants;
}

guint64 tc_process_data_bytes(GPid process)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/statm", process), *text = NULL;
    char *rest = g_file_get_contents(path, &text, NULL, NULL) ? strchr(text, ' ') : NULL;
    if (!rest)
        return 0;
    guint64 resident = g_ascii_strtoull(rest, &rest, 10) * getpagesize();
    guint64 mapped = g_ascii_strtoull(rest, NULL, 10) * getpagesize();
    return resident - MIN(resident, MIN(mapped, CODE_BYTES));
}

guint tc_process_processor(GPid process)
{
    g_auto(GStrv) fields = read_status(process);
    return fields ? (guint)g_ascii_strtoull(fields[PROCESSOR], NULL, 10) : 0;
}

/* `file` is one of those in /proc/PID. */
static gboolean mentions(GPid process, const char *file, const char *text)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", process, file), *contents = NULL;
    gsize length;
    return text && g_file_get_contents(path, &contents, &length, NULL) &&
           memmem(contents, length, text, strlen(text));
}

gboolean tc_process_maps_file(GPid process, const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    return mentions(process, "maps", real);
}

gboolean tc_processes_use(const char *directory)
{
    g_autofree char *real = realpath(directory, NULL);
    g_autoptr(GDir) listing = g_dir_open("/proc", 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        GPid process = (GPid)g_ascii_strtoull(name, NULL, 10);
        if (process && (mentions(process, "environ", directory) || mentions(process, "maps", real)))
            return TRUE;
    }
    return !listing;
}
