#include "lib/run/control.h"

#include "lib/base/error.h"
#include "lib/base/processes.h"
#include "lib/result/parts.h"
#include "lib/result/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A request is an empty file whose name ends in the command, so a full disk does not stop it. */
#define REQUESTS "requests"

enum { POLL_MICROSECONDS = 10000 };

static const char *const suffixes[] = {
    [CONTROL_PAUSE] = ".pause", [CONTROL_RESUME] = ".resume", [CONTROL_STOP] = ".stop"};

struct TcControl {
    struct control_page *page;
    char *page_path, *requests;
};

static gboolean is_collecting(const char *result)
{
    g_autoptr(TcManifest) manifest = tc_manifest_load(result, NULL);
    return manifest && tc_manifest_is_running(manifest);
}

/* After the run has ended, the collector is still saving names and verdicts. */
static gboolean is_writing(const char *result)
{
    g_autofree char *requests = g_build_filename(result, REQUESTS, NULL);
    g_autoptr(TcManifest) manifest = tc_manifest_load(result, NULL);
    if (manifest && g_file_test(requests, G_FILE_TEST_EXISTS))
        manifest->ending = TC_ENDING_UNKNOWN;
    return manifest && tc_manifest_is_running(manifest);
}

/* The result, or those of its parts, that are being collected. */
static GPtrArray *collections_of(const char *result)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) ranks = tc_parts_list(result);
    for (guint i = 0; i < MAX(ranks->len, 1); i++) {
        g_autofree char *path =
            ranks->len ? tc_part_path(result, g_array_index(ranks, guint, i)) : g_strdup(result);
        if (is_collecting(path))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    return paths;
}

gboolean tc_control_is_collecting(const char *result)
{
    g_autoptr(GPtrArray) collections = collections_of(result);
    return collections->len > 0;
}

gboolean tc_control_request(const char *result, enum control_command command, GError **error)
{
    g_autoptr(GPtrArray) collections = collections_of(result);
    g_autofree char *name = g_strdup_printf(REQUESTS "/%020" G_GINT64_FORMAT "-%d%s",
                                            g_get_real_time(), (int)getpid(), suffixes[command]);
    for (guint i = 0; i < collections->len; i++) {
        g_autofree char *path = g_build_filename(collections->pdata[i], name, NULL);
        if (!g_file_set_contents_full(path, "", 0, G_FILE_SET_CONTENTS_NONE, 0600, error) &&
            is_collecting(collections->pdata[i]))
            return FALSE;
        g_clear_error(error);
    }
    for (guint i = 0; i < collections->len; i++) {
        g_autofree char *path = g_build_filename(collections->pdata[i], name, NULL);
        while (command == CONTROL_STOP
                   ? is_writing(collections->pdata[i])
                   : g_file_test(path, G_FILE_TEST_EXISTS) && is_collecting(collections->pdata[i]))
            g_usleep(POLL_MICROSECONDS);
        g_unlink(path);
    }
    return TRUE;
}

TcControl *tc_control_new(const char *result, const char *traces, GError **error)
{
    g_autoptr(TcControl) control = g_new0(TcControl, 1);
    control->requests = g_build_filename(result, REQUESTS, NULL);
    control->page_path = g_build_filename(traces, CONTROL_FILE, NULL);
    int descriptor = g_mkdir(control->requests, 0700) == 0
                         ? g_open(control->page_path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600)
                         : -1;
    int number = descriptor < 0 ? errno : posix_fallocate(descriptor, 0, sizeof *control->page);
    if (!number) {
        void *page =
            mmap(NULL, sizeof *control->page, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
        number = page == MAP_FAILED ? errno : 0;
        control->page = number ? NULL : page;
    }
    if (descriptor >= 0)
        close(descriptor);
    if (!control->page) {
        tc_fail_with_errno(error, number == EFBIG || number == EDQUOT ? ENOSPC : number, traces);
        return NULL;
    }
    control->page->version = CONTROL_VERSION;
    return g_steal_pointer(&control);
}

void tc_control_free(TcControl *control)
{
    if (control->page)
        munmap(control->page, sizeof *control->page);
    g_unlink(control->page_path);
    tc_spool_remove(control->requests); /* with any that came too late */
    g_free(control->page_path);
    g_free(control->requests);
    g_free(control);
}

void tc_control_issue(TcControl *control, enum control_command command, TcManifest *manifest)
{
    struct control_page *page = control->page;
    TcControlCommand issued = {command, 1000 * (guint64)g_get_monotonic_time()};
    page->commands[manifest->commands->len % CONTROL_RING] = issued.time << 2 | command;
    g_array_append_val(manifest->commands, issued);
    __atomic_store_n(&page->issued, manifest->commands->len, __ATOMIC_RELEASE);
    __atomic_add_fetch(&page->news, 1, __ATOMIC_RELEASE);
}

void tc_control_serve(TcControl *control, TcManifest *manifest)
{
    g_autoptr(GDir) listing = g_dir_open(control->requests, 0, NULL);
    GList *names = NULL;
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        names = g_list_insert_sorted(names, g_strdup(name), (GCompareFunc)strcmp);

    for (const GList *name = names; name; name = name->next) {
        for (enum control_command command = CONTROL_PAUSE; command <= CONTROL_STOP; command++)
            if (g_str_has_suffix(name->data, suffixes[command]))
                tc_control_issue(control, command, manifest);
        g_autofree char *path = g_build_filename(control->requests, name->data, NULL);
        g_unlink(path);
    }
    g_list_free_full(names, g_free);
}

void tc_control_read_back(const TcControl *control, TcManifest *manifest)
{
    manifest->lost_threads = __atomic_load_n(&control->page->lost_threads, __ATOMIC_ACQUIRE);
    manifest->lost_errno = __atomic_load_n(&control->page->lost_errno, __ATOMIC_RELAXED);
}

struct control_page *tc_control_page(const TcControl *control)
{
    return control->page;
}

gboolean tc_control_is_used_by(const TcControl *control, GPid process)
{
    return tc_process_maps_file(process, control->page_path);
}
