#include "lib/run/sample/census.h"

#include "lib/base/processes.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* With more new ids than this, listing the descendants is quicker than asking about each. */
enum { MOST_IDS_TRIED = 256 };

struct TcCensus {
    GPid program, newest;
    gboolean orphans;
    GHashTable *processes, *known;
    GPtrArray *threads;
};

gboolean tc_read_proc(char *text, gsize size, const char *format, ...)
{
    char path[96];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = descriptor < 0 ? -1 : read(descriptor, text, size - 1);
    if (descriptor >= 0)
        close(descriptor);
    text[MAX(length, 0)] = 0;
    return length > 0;
}

guint64 tc_number_after(const char *text, const char *label, guint base)
{
    const char *at = strstr(text, label);
    return at ? g_ascii_strtoull(at + strlen(label), NULL, base) : 0;
}

guint64 tc_status_field(GPid thread, const char *name, guint base)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/status", thread), *status = NULL;
    g_autofree char *label = g_strdup_printf("\n%s:", name);
    return g_file_get_contents(path, &status, NULL, NULL) ? tc_number_after(status, label, base)
                                                          : 0;
}

static void consider(TcCensus *census, GPid id, gboolean belongs)
{
    char status[512];
    if (g_hash_table_contains(census->known, GINT_TO_POINTER(id)) ||
        !tc_read_proc(status, sizeof status, "/proc/%d/status", id))
        return;
    GPid owner = (GPid)tc_number_after(status, "\nTgid:", 10),
         parent = (GPid)tc_number_after(status, "\nPPid:", 10);
    TcProcess *process = g_hash_table_lookup(census->processes, GINT_TO_POINTER(owner));
    if (!process && !belongs && !(census->orphans && parent == getpid()) &&
        !g_hash_table_contains(census->processes, GINT_TO_POINTER(parent)))
        return;
    if (!process) {
        process = g_new(TcProcess, 1);
        *process = (TcProcess){.id = owner};
        g_hash_table_insert(census->processes, GINT_TO_POINTER(owner), process);
    }
    TcThread *thread = g_new(TcThread, 1);
    *thread = (TcThread){.id = id, .process = process};
    process->threads++;
    g_hash_table_add(census->known, GINT_TO_POINTER(id));
    g_ptr_array_add(census->threads, thread);
}

static void consider_threads(TcCensus *census, GPid process)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/task", process);
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        consider(census, (GPid)g_ascii_strtoll(name, NULL, 10), TRUE);
}

static void consider_all(TcCensus *census)
{
    g_autoptr(GArray) descendants = tc_process_descendants(census->program);
    consider_threads(census, census->program);
    for (guint i = 0; i < descendants->len; i++)
        consider_threads(census, g_array_index(descendants, GPid, i));
}

static GPid newest_id(void)
{
    char load[96];
    return tc_read_proc(load, sizeof load, "/proc/loadavg") && strrchr(load, ' ')
               ? (GPid)tc_number_after(strrchr(load, ' '), " ", 10)
               : 0;
}

TcCensus *tc_census_new(GPid program, gboolean orphans)
{
    TcCensus *census = g_new(TcCensus, 1);
    *census = (TcCensus){.program = program,
                         .newest = orphans ? program : 0,
                         .orphans = orphans,
                         .processes = g_hash_table_new(NULL, NULL),
                         .known = g_hash_table_new(NULL, NULL),
                         .threads = g_ptr_array_new()};
    consider(census, program, TRUE);
    return census;
}

void tc_census_free(TcCensus *census)
{
    while (census->threads->len)
        tc_census_forget(census, 0);
    g_ptr_array_unref(census->threads);
    g_hash_table_unref(census->processes);
    g_hash_table_unref(census->known);
    g_free(census);
}

const GPtrArray *tc_census_update(TcCensus *census)
{
    GPid newest = newest_id();
    if (!census->newest || newest < census->newest || newest - census->newest > MOST_IDS_TRIED) {
        consider_all(census);
        census->newest = newest;
    }
    /* An id is given out a moment before its thread appears, so the newest is asked about again. */
    for (GPid id = census->newest; id <= newest; id++)
        consider(census, id, FALSE);
    census->newest = newest;
    return census->threads;
}

void tc_census_forget(TcCensus *census, guint index)
{
    TcThread *thread = g_ptr_array_steal_index_fast(census->threads, index);
    TcProcess *process = thread->process;
    g_hash_table_remove(census->known, GINT_TO_POINTER(thread->id));
    g_clear_pointer(&thread->perf, tc_perf_close);
    g_clear_pointer(&thread->wait_stack, g_array_unref);
    g_free(thread);
    if (--process->threads)
        return;
    g_hash_table_remove(census->processes, GINT_TO_POINTER(process->id));
    g_clear_pointer(&process->unwinder, tc_unwinder_free);
    g_free(process);
}

gboolean tc_thread_look(TcThread *thread)
{
    char status[128];
    char *start =
        tc_read_proc(status, sizeof status, "/proc/%d/task/%d/stat", thread->id, thread->id)
            ? strchr(status, '(')
            : NULL;
    char *end = start ? strrchr(start, ')') : NULL;
    if (!end || !end[1] || end[2] == 'Z' || end[2] == 'X')
        return FALSE;
    *end = 0;
    g_strlcpy(thread->name, start + 1, sizeof thread->name);
    thread->running = end[2] == 'R' || (end[2] == 't' && thread->stop);
    return TRUE;
}

guint64 tc_thread_cpu(const TcThread *thread, guint64 *turns)
{
    char times[96];
    tc_read_proc(times, sizeof times, "/proc/%d/schedstat", thread->id);
    if (turns)
        *turns = strchr(times, ' ') ? g_ascii_strtoull(strrchr(times, ' '), NULL, 10) : 0;
    return g_ascii_strtoull(times, NULL, 10);
}
