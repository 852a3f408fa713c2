#include "lib/collect/spool.h"

#include "lib/error.h"
#include "lib/result/document.h"
#include "lib/trace/image.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <linux/magic.h>
#include <sys/vfs.h>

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

char *tc_spool_create(const char *result, const char *parent, GError **error)
{
    const char *places[] = {g_get_tmp_dir(), "/tmp", "/dev/shm"};
    if (!parent && is_safe_to_map(result))
        return g_strdup(result);
    for (gsize i = 0; !parent && i < G_N_ELEMENTS(places); i++)
        if (is_safe_to_map(places[i]) && g_access(places[i], W_OK) == 0)
            parent = places[i];
    g_autofree char *spool =
        g_build_filename(parent ? parent : places[0], "threadcast-XXXXXX", NULL);
    if (!g_mkdtemp(spool)) {
        tc_fail_with_errno(error, errno, parent ? parent : places[0]);
        return NULL;
    }
    return g_canonicalize_filename(spool, NULL);
}

gboolean tc_spool_copy(const char *trace, const char *result, GError **error)
{
    g_autoptr(TcTraceImage) image = tc_trace_image_load(trace, TC_TRACE_WHOLE, error);
    if (!image)
        return FALSE;
    g_autoptr(GBytes) bytes = tc_trace_image_serialize(image);
    g_autofree char *name = g_path_get_basename(trace),
                    *path = g_build_filename(result, name, NULL);
    return tc_replace_file(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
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
