#include "lib/run/trial/guard.h"

#include "lib/base/error.h"
#include "lib/run/trial/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#ifdef __aarch64__
#define OWN_ARCHITECTURE AUDIT_ARCH_AARCH64
#else
#define OWN_ARCHITECTURE AUDIT_ARCH_X86_64
#endif

/* Newer than some headers, and the same on every architecture. */
enum { CALL_IO_URING_SETUP = 425, CALL_OPENAT2 = 437, CALL_FCHMODAT2 = 452 };

/* SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, of Linux 5.19: a call that was heard gets no EINTR. */
enum { HOLDS_THROUGH_SIGNALS = 1 << 5 };

enum { WRITING_FLAGS = O_WRONLY | O_RDWR | O_CREAT | O_TRUNC, NONE = -1 };

typedef enum {
    OPENS,
    OPENS_BY_STRUCT,
    OVERWRITES,
    CHANGES,
    MAKES,
    REMOVES,
    RENAMES, /* the new name is in the arguments after the old */
    LINKS,   /* likewise */
    WRITES,  /* to a descriptor */
    MAPS,
} Action;

typedef struct {
    int number;
    Action action;
    int descriptor, path; /* which arguments those are */
} Call;

static const Call calls[] = {
#ifdef SYS_open
    {SYS_open, OPENS, NONE, 0},       {SYS_creat, OVERWRITES, NONE, 0},
    {SYS_chmod, CHANGES, NONE, 0},    {SYS_chown, CHANGES, NONE, 0},
    {SYS_utime, CHANGES, NONE, 0},    {SYS_utimes, CHANGES, NONE, 0},
    {SYS_mkdir, MAKES, NONE, 0},      {SYS_mknod, MAKES, NONE, 0},
    {SYS_symlink, MAKES, NONE, 1},    {SYS_unlink, REMOVES, NONE, 0},
    {SYS_rmdir, REMOVES, NONE, 0},    {SYS_rename, RENAMES, NONE, 0},
    {SYS_link, LINKS, NONE, 0},
#endif
    {SYS_openat, OPENS, 0, 1},        {CALL_OPENAT2, OPENS_BY_STRUCT, 0, 1},
    {SYS_truncate, CHANGES, NONE, 0}, {SYS_fchmodat, CHANGES, 0, 1},
    {CALL_FCHMODAT2, CHANGES, 0, 1},  {SYS_fchownat, CHANGES, 0, 1},
    {SYS_utimensat, CHANGES, 0, 1},   {SYS_mkdirat, MAKES, 0, 1},
    {SYS_mknodat, MAKES, 0, 1},       {SYS_symlinkat, MAKES, 1, 2},
    {SYS_unlinkat, REMOVES, 0, 1},    {SYS_renameat, RENAMES, 0, 1},
    {SYS_renameat2, RENAMES, 0, 1},   {SYS_linkat, LINKS, 0, 1},
    {SYS_write, WRITES, 0, NONE},     {SYS_writev, WRITES, 0, NONE},
    {SYS_pwrite64, WRITES, 0, NONE},  {SYS_pwritev, WRITES, 0, NONE},
    {SYS_pwritev2, WRITES, 0, NONE},  {SYS_ftruncate, WRITES, 0, NONE},
    {SYS_fallocate, WRITES, 0, NONE}, {SYS_sendfile, WRITES, 0, NONE},
    {SYS_splice, WRITES, 2, NONE},    {SYS_copy_file_range, WRITES, 2, NONE},
    {SYS_mmap, MAPS, 4, NONE},
};

static const char *const shared_temporaries[] = {"/tmp", "/var/tmp", "/dev/shm", NULL};

struct TcGuard {
    const TcPrivateCopy *copy;
    const char *temporary;
    GHashTable *made; /* paths directly in `shared_temporaries` */
    /* From identities to paths: files outside that it could now write. Fortran opens even its
     * inputs for writing, so that alone is no offence. */
    GHashTable *exposed;
    char *stray_file;
};

#define LOAD(member)                                                                               \
    (struct sock_filter) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, member))
#define JUMP(test, value, yes, no)                                                                 \
    (struct sock_filter) BPF_JUMP(BPF_JMP | (test) | BPF_K, value, yes, no)
#define RETURN(verdict) (struct sock_filter) BPF_STMT(BPF_RET | BPF_K, verdict)

int tc_guard_install(void)
{
    struct sock_filter code[8 + 5 * G_N_ELEMENTS(calls)], *at = code;
    *at++ = LOAD(arch);
    *at++ = JUMP(BPF_JEQ, OWN_ARCHITECTURE, 1, 0);
    *at++ = RETURN(SECCOMP_RET_USER_NOTIF);
    *at++ = LOAD(nr);
    /* A ring would write unseen. Its users fall back on ordinary calls. */
    *at++ = JUMP(BPF_JEQ, CALL_IO_URING_SETUP, 0, 1);
    *at++ = RETURN(SECCOMP_RET_ERRNO | ENOSYS);
    for (const Call *call = calls; call < calls + G_N_ELEMENTS(calls); call++) {
        gboolean has_flags = call->action == OPENS || call->action == MAPS;
        *at++ = JUMP(BPF_JEQ, call->number, 0, has_flags ? 4 : 1);
        if (has_flags) {
            *at = LOAD(args);
            at++->k += sizeof(guint64) * (call->action == MAPS ? 3 : call->path + 1);
            *at++ = JUMP(BPF_JSET, call->action == MAPS ? MAP_SHARED : WRITING_FLAGS, 1, 0);
            *at++ = RETURN(SECCOMP_RET_ALLOW);
        }
        *at++ = RETURN(SECCOMP_RET_USER_NOTIF);
    }
    *at++ = RETURN(SECCOMP_RET_ALLOW);
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        return -1;
    struct sock_fprog filter = {at - code, code};
    int listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                           SECCOMP_FILTER_FLAG_NEW_LISTENER | HOLDS_THROUGH_SIGNALS, &filter);
    return listener >= 0 ? listener
                         : syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                                   SECCOMP_FILTER_FLAG_NEW_LISTENER, &filter);
}

TcGuard *tc_guard_new(const TcPrivateCopy *copy, const char *temporary)
{
    TcGuard *guard = g_new0(TcGuard, 1);
    guard->copy = copy;
    guard->temporary = temporary;
    guard->made = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guard->exposed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return guard;
}

void tc_guard_free(TcGuard *guard)
{
    g_hash_table_unref(guard->made);
    g_hash_table_unref(guard->exposed);
    g_free(guard->stray_file);
    g_free(guard);
}

static gboolean is_own(const TcGuard *guard, const char *path)
{
    if (tc_file_is_within(path, tc_private_copy_path(guard->copy)) ||
        tc_file_is_within(path, guard->temporary) || tc_file_is_within(path, "/proc") ||
        (tc_file_is_within(path, "/dev") && !tc_file_is_within(path, "/dev/shm")))
        return TRUE;
    for (const char *end = path; *end;) {
        end = strchrnul(end + 1, '/');
        g_autofree char *start = g_strndup(path, end - path);
        if (g_hash_table_contains(guard->made, start))
            return TRUE;
    }
    return FALSE;
}

static void stray(TcGuard *guard, const char *path)
{
    const char *mirror = tc_private_copy_mirror(guard->copy);
    if (!guard->stray_file)
        guard->stray_file = g_strdup(path + (tc_file_is_within(path, mirror) ? strlen(mirror) : 0));
}

static char *identity(const struct stat *status)
{
    return g_strdup_printf("%jx %jx", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
}

static void judge_write(TcGuard *guard, const char *path)
{
    struct stat status;
    if (!g_hash_table_size(guard->exposed) || stat(path, &status) != 0)
        return;
    g_autofree char *key = identity(&status);
    const char *outside = g_hash_table_lookup(guard->exposed, key);
    if (outside)
        stray(guard, outside);
}

static void expose(TcGuard *guard, const char *path)
{
    struct stat status;
    if (path && !is_own(guard, path) && stat(path, &status) == 0 && S_ISREG(status.st_mode))
        g_hash_table_insert(guard->exposed, identity(&status), g_strdup(path));
}

static gboolean exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

/* Here and below, a call that is bound to fail is let through, and `path` is NULL for one. */
static void judge_making(TcGuard *guard, const char *path)
{
    if (!path || is_own(guard, path) || exists(path))
        return;
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_strv_contains(shared_temporaries, folder) &&
        !tc_file_is_within(path, tc_private_copy_original(guard->copy)))
        g_hash_table_add(guard->made, g_strdup(path));
    else if (access(folder, W_OK) == 0)
        stray(guard, path);
}

static void judge_removal(TcGuard *guard, const char *path)
{
    if (path && !is_own(guard, path) && exists(path))
        stray(guard, path);
}

static void judge_change(TcGuard *guard, const char *path)
{
    struct stat status;
    if (!path || stat(path, &status) != 0)
        return;
    if (is_own(guard, path))
        judge_write(guard, path);
    else if (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode))
        stray(guard, path);
}

static void judge_opening(TcGuard *guard, const char *path, guint64 flags)
{
    if (!path || !(flags & WRITING_FLAGS) || g_file_test(path, G_FILE_TEST_IS_DIR))
        return;
    if (!exists(path)) {
        if (flags & O_CREAT)
            judge_making(guard, path);
    } else if (!(flags & O_EXCL) && access(path, W_OK) == 0) {
        if (flags & (O_TRUNC | O_WRONLY))
            judge_change(guard, path);
        else
            expose(guard, path);
    }
}

/* A read that runs into unmapped memory gives what came before that. */
static gboolean read_memory(GPid process, guint64 address, void *to, gsize bytes, GError **error)
{
    struct iovec here = {to, bytes}, there = {(void *)(guintptr)address, bytes};
    if (process_vm_readv(process, &here, 1, &there, 1, 0) > 0)
        return TRUE;
    if (errno != EFAULT && errno != ESRCH && !*error)
        tc_fail_with_errno(error, errno, "cannot watch what the program writes: process_vm_readv");
    return FALSE;
}

static char *path_of_descriptor(GPid process, int descriptor)
{
    return descriptor == AT_FDCWD ? g_strdup_printf("/proc/%d/cwd", process)
                                  : g_strdup_printf("/proc/%d/fd/%d", process, descriptor);
}

/* The canonical path that a call names, `later` arguments on from its first. */
static char *named_path(const struct seccomp_notif *heard, const Call *call, int later,
                        gboolean follows, GError **error)
{
    char name[PATH_MAX + 1] = "";
    if (!read_memory(heard->pid, heard->data.args[call->path + later], name, PATH_MAX, error))
        return NULL;
    /* These would resolve to our own descriptors, and the program's were judged when opened. */
    if (g_str_has_prefix(name, "/dev/std") || g_str_has_prefix(name, "/dev/fd/") ||
        g_str_has_prefix(name, "/proc/self/fd/"))
        return NULL;
    int folder =
        call->descriptor == NONE ? AT_FDCWD : (int)heard->data.args[call->descriptor + later];
    g_autofree char *start = path_of_descriptor(heard->pid, folder);
    g_autofree char *path =
        g_str_has_prefix(name, "/proc/self/")
            ? g_strdup_printf("/proc/%u/%s", heard->pid, name + strlen("/proc/self/"))
            : g_build_filename(*name == '/' ? "/" : start, name, NULL);
    return follows ? tc_path_resolve(path) : tc_path_resolve_folder(path);
}

static void judge(TcGuard *guard, const struct seccomp_notif *heard, const Call *call,
                  GError **error)
{
    Action action = call->action;
    if (action == WRITES || action == MAPS) {
        g_autofree char *path = path_of_descriptor(heard->pid, heard->data.args[call->descriptor]);
        if (action == WRITES || heard->data.args[2] & PROT_WRITE)
            judge_write(guard, path);
        return;
    }
    gboolean follows = action != MAKES && action != REMOVES && action != RENAMES;
    g_autofree char *path = named_path(heard, call, 0, follows, error);
    g_autofree char *new_path =
        action == RENAMES || action == LINKS
            ? named_path(heard, call, call->descriptor == NONE ? 1 : 2, FALSE, error)
            : NULL;
    guint64 flags = heard->data.args[call->path + 1];
    switch (action) {
    case OPENS_BY_STRUCT:
        if (read_memory(heard->pid, flags, &flags, sizeof flags, error))
            judge_opening(guard, path, flags);
        break;
    case OPENS:
    case OVERWRITES:
        judge_opening(guard, path, action == OPENS ? flags : O_CREAT | O_TRUNC);
        break;
    case CHANGES:
        judge_change(guard, path);
        break;
    case MAKES:
        judge_making(guard, path);
        break;
    case LINKS:
        expose(guard, path);
        judge_making(guard, new_path);
        break;
    default:
        judge_removal(guard, path);
        if (path && exists(path)) {
            judge_removal(guard, new_path);
            judge_making(guard, new_path);
        }
    }
}

gboolean tc_guard_hear(TcGuard *guard, int listener, GError **error)
{
    /* ENOENT means that a signal has taken the call back. */
    struct seccomp_notif heard = {0};
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &heard) != 0)
        return errno == ENOENT || errno == EINTR ||
               tc_fail_with_errno(error, errno, "cannot watch what the program writes");
    if (heard.data.arch != OWN_ARCHITECTURE) {
        g_set_error(error, TC_ERROR, TC_ERROR_FAILED, "cannot watch what a 32-bit program writes");
        return FALSE;
    }
    GError *failure = NULL;
    for (const Call *call = calls; call < calls + G_N_ELEMENTS(calls); call++)
        if (call->number == heard.data.nr)
            judge(guard, &heard, call, &failure);
    if (failure) {
        g_propagate_error(error, failure);
        return FALSE;
    }
    struct seccomp_notif_resp answer = {.id = heard.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    return guard->stray_file || ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer) == 0 ||
           errno == ENOENT ||
           tc_fail_with_errno(error, errno, "watching what the program writes needs Linux 5.5");
}

gboolean tc_guard_has_found(const TcGuard *guard)
{
    return guard->stray_file != NULL;
}

char *tc_guard_stray_file(const TcGuard *guard)
{
    GHashTableIter all;
    g_hash_table_iter_init(&all, guard->made);
    for (gpointer path; !guard->stray_file && g_hash_table_iter_next(&all, &path, NULL);)
        if (exists(path))
            return g_strdup(path);
    return g_strdup(guard->stray_file);
}
