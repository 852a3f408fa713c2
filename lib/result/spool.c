#include "lib/result/spool.h"

#include "lib/base/error.h"
#include "lib/base/processes.h"
#include "lib/base/xml_document.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/file.h>
#include <sys/vfs.h>
#include <unistd.h>

#define NAME_PREFIX "threadcast-"

/* In a spool, a symbolic link to its result. No directory without one is taken for a spool. */
#define RESULT_LINK "result"

/* No report reads a file with this suffix. */
#define UNREADABLE_SUFFIX ".unreadable"

/* Those on which a mapped write to allocated blocks cannot fail. Copy-on-write file systems, such
 * as Btrfs and ZFS, are not among them. */
static gboolean is_safe_to_map(const char *directory)
{
    static const guint32 safe[] = {EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC,  TMPFS_MAGIC,
                                   RAMFS_MAGIC,      F2FS_SUPER_MAGIC, OVERLAYFS_SUPER_MAGIC};
    struct statfs system;
    for (gsize i = 0; i < G_N_ELEMENTS(safe) && statfs(directory, &system) == 0; i++)
        if ((guint32)system.f_type == safe[i])
            return TRUE;
    return FALSE;
}

/* A descriptor that holds the lock, or -1 if another has it or the directory is not this user's. */
static int lock_directory(const char *path)
{
    struct stat status;
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0 || (fstat(descriptor, &status) == 0 && status.st_uid == geteuid() &&
                           flock(descriptor, LOCK_EX | LOCK_NB) == 0))
        return descriptor;
    close(descriptor);
    return -1;
}

static char *linked_result(const char *spool)
{
    g_autofree char *link = g_build_filename(spool, RESULT_LINK, NULL);
    return g_file_read_link(link, NULL);
}

/* A result that was moved keeps its spool, but a copy must not take it from the original. */
static gboolean belongs_to(const char *spool, const char *result)
{
    g_autofree char *linked = linked_result(spool);
    GStatBuf first, second;
    if (!linked || g_stat(result, &second) != 0)
        return FALSE;
    return g_stat(linked, &first) == 0
               ? first.st_dev == second.st_dev && first.st_ino == second.st_ino
               : errno == ENOENT;
}

static gboolean flush_to_disk(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return FALSE;
    gboolean flushed = fsync(descriptor) == 0 || errno == EINVAL; /* which has nothing to flush */
    return close(descriptor) == 0 && flushed;
}

static gboolean save_image(const TcTraceImage *image, const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = tc_trace_image_serialize(image);
    return tc_replace_file(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

TcTraceImage *tc_spool_load_intact(const char *trace)
{
    g_autoptr(TcTraceImage) image = tc_trace_image_load(trace, TC_TRACE_WHOLE, NULL);
    return image && image->version <= TRACE_VERSION && !image->loss.cut_files &&
                   !image->loss.damaged_files
               ? g_steal_pointer(&image)
               : NULL;
}

/* A damaged trace is kept byte for byte, beside its last good copy. */
static gboolean rescue(const char *trace, const char *result)
{
    g_autoptr(TcTraceImage) image = tc_spool_load_intact(trace);
    g_autofree char *path =
        g_strconcat(result, strrchr(trace, '/'), image ? "" : UNREADABLE_SUFFIX, NULL);
    if (image)
        return save_image(image, path, NULL) && flush_to_disk(path);
    g_autoptr(GMappedFile) file = g_mapped_file_new(trace, FALSE, NULL);
    return file &&
           tc_replace_file(path, g_mapped_file_get_contents(file), g_mapped_file_get_length(file),
                           NULL) &&
           flush_to_disk(path);
}

static gboolean rescue_all(const char *spool, const char *result)
{
    g_autoptr(GPtrArray) traces = tc_trace_files(spool);
    for (guint i = 0; i < traces->len; i++)
        if (!rescue(traces->pdata[i], result))
            return FALSE;
    return flush_to_disk(result);
}

void tc_spool_recover(const char *result, TcManifest *manifest)
{
    char **spool = manifest->spool ? &manifest->spool : &manifest->live_spool;
    int lock =
        *spool && g_strcmp0(manifest->host, g_get_host_name()) == 0 && belongs_to(*spool, result)
            ? lock_directory(*spool)
            : -1;
    if (lock < 0)
        return;
    /* A program may outlive its collector, and a script may have yet to start one. */
    if (!tc_processes_use(*spool) && rescue_all(*spool, result)) {
        tc_spool_remove(*spool);
        g_clear_pointer(spool, g_free);
        tc_manifest_save(manifest, result, NULL);
    }
    close(lock);
}

/* A compute node may never see a report, so each collection clears up after earlier ones. */
static void recover_below(const char *parent)
{
    g_autoptr(GDir) listing = g_dir_open(parent, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *spool = g_build_filename(parent, name, NULL),
                        *result = g_str_has_prefix(name, NAME_PREFIX) ? linked_result(spool) : NULL;
        int lock = result ? lock_directory(spool) : -1;
        if (lock < 0)
            continue;
        close(lock);
        g_autoptr(TcManifest) manifest = tc_manifest_load(result, NULL);
        if (manifest)
            tc_spool_recover(result, manifest);
    }
}

static const char *local_parent(void)
{
    const char *places[] = {g_get_tmp_dir(), "/tmp", "/dev/shm"};
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++)
        if (is_safe_to_map(places[i]) && g_access(places[i], W_OK) == 0)
            return places[i];
    return places[0];
}

TcSpool *tc_spool_new(const char *result, const char *parent, GError **error)
{
    g_autoptr(TcSpool) spool = g_new(TcSpool, 1);
    if (!parent && is_safe_to_map(result)) {
        *spool = (TcSpool){g_strdup(result), -1};
        return g_steal_pointer(&spool);
    }
    parent = parent ? parent : local_parent();
    recover_below(parent);
    g_autofree char *pattern = g_build_filename(parent, NAME_PREFIX "XXXXXX", NULL);
    *spool = (TcSpool){g_canonicalize_filename(pattern, NULL), -1};
    if (!g_mkdtemp(spool->path)) {
        tc_fail_with_errno(error, errno, parent);
        return NULL;
    }
    /* Without the lock or the link it still serves, and is only never recovered. */
    g_autofree char *link = g_build_filename(spool->path, RESULT_LINK, NULL);
    spool->lock = lock_directory(spool->path);
    if (spool->lock >= 0 && symlink(result, link) != 0) {
        close(spool->lock);
        spool->lock = -1;
    }
    return g_steal_pointer(&spool);
}

void tc_spool_free(TcSpool *spool)
{
    if (spool->lock >= 0)
        close(spool->lock);
    g_free(spool->path);
    g_free(spool);
}

gboolean tc_spool_copy(const char *trace, const char *result, GError **error)
{
    g_autoptr(TcTraceImage) image = tc_trace_image_load(trace, TC_TRACE_WHOLE, error);
    g_autofree char *path = g_strconcat(result, strrchr(trace, '/'), NULL);
    return image && save_image(image, path, error);
}

void tc_spool_remove(const char *spool)
{
    g_autoptr(GDir) listing = g_dir_open(spool, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(spool, name, NULL);
        g_remove(path);
    }
    g_rmdir(spool);
}
