#include "valgrind/tool/kernel.h"

#include "valgrind/tool/access.h"
#include "valgrind/tool/kernel_state.h"
#include "valgrind/tool/mappings.h"
#include "valgrind/tool/paths.h"
#include "valgrind/tool/repeat.h"
#include "valgrind/tool/shortcut.h"

#include <pub_tool_machine.h>
#include <pub_tool_tooliface.h>
#include <pub_tool_vki.h>
#include <pub_tool_vkiscnums.h>

/* The kernel's values, which Valgrind's headers lack. */
enum { DONT_NEED = 4, FREE = 8, REMOVE = 9, DONT_NEED_LOCKED = 24, UNNAMED_FILE = 020000000 };

enum {
    NONE = -1,
    MAKES = PATH_CREATES | PATH_NO_FOLLOW,
    UNLINKS = PATH_REMOVES | PATH_NO_FOLLOW,
};

/* Which arguments of a call name a file. A call with two names has two rows. */
static const struct {
    UInt number;
    Int directory, path;
    UInt effects;
} path_calls[] = {
    {__NR_stat, NONE, 0, 0},
    {__NR_lstat, NONE, 0, PATH_NO_FOLLOW},
    {__NR_fstat, 0, NONE, 0},
    {__NR_newfstatat, 0, 1, 0},
    {__NR_statx, 0, 1, 0},
    {__NR_statfs, NONE, 0, 0},
    {__NR_access, NONE, 0, 0},
    {__NR_faccessat, 0, 1, 0},
    {__NR_faccessat2, 0, 1, 0},
    {__NR_readlink, NONE, 0, PATH_NO_FOLLOW},
    {__NR_readlinkat, 0, 1, PATH_NO_FOLLOW},
    {__NR_chdir, NONE, 0, 0},
    {__NR_getxattr, NONE, 0, 0},
    {__NR_listxattr, NONE, 0, 0},
    {__NR_getdents, 0, NONE, PATH_LISTS},
    {__NR_getdents64, 0, NONE, PATH_LISTS},
    {__NR_creat, NONE, 0, PATH_CREATES | PATH_CHANGES},
    {__NR_mkdir, NONE, 0, MAKES},
    {__NR_mkdirat, 0, 1, MAKES},
    {__NR_mknod, NONE, 0, MAKES},
    {__NR_mknodat, 0, 1, MAKES},
    {__NR_symlink, NONE, 1, MAKES},
    {__NR_symlinkat, 1, 2, MAKES},
    {__NR_link, NONE, 0, 0},
    {__NR_link, NONE, 1, MAKES},
    {__NR_linkat, 0, 1, 0},
    {__NR_linkat, 2, 3, MAKES},
    {__NR_unlink, NONE, 0, UNLINKS},
    {__NR_unlinkat, 0, 1, UNLINKS},
    {__NR_rmdir, NONE, 0, UNLINKS},
    {__NR_rename, NONE, 0, UNLINKS},
    {__NR_rename, NONE, 1, MAKES | UNLINKS},
    {__NR_renameat, 0, 1, UNLINKS},
    {__NR_renameat, 2, 3, MAKES | UNLINKS},
    {__NR_renameat2, 0, 1, UNLINKS},
    {__NR_renameat2, 2, 3, MAKES | UNLINKS},
    {__NR_truncate, NONE, 0, PATH_CHANGES},
    {__NR_ftruncate, 0, NONE, PATH_CHANGES},
    {__NR_fallocate, 0, NONE, PATH_CHANGES},
    {__NR_chmod, NONE, 0, PATH_CHANGES},
    {__NR_fchmod, 0, NONE, PATH_CHANGES},
    {__NR_fchmodat, 0, 1, PATH_CHANGES},
    {__NR_chown, NONE, 0, PATH_CHANGES},
    {__NR_lchown, NONE, 0, PATH_CHANGES | PATH_NO_FOLLOW},
    {__NR_fchown, 0, NONE, PATH_CHANGES},
    {__NR_fchownat, 0, 1, PATH_CHANGES},
    {__NR_utime, NONE, 0, PATH_CHANGES},
    {__NR_utimes, NONE, 0, PATH_CHANGES},
    {__NR_utimensat, 0, 1, PATH_CHANGES},
    {__NR_setxattr, NONE, 0, PATH_CHANGES},
    {__NR_removexattr, NONE, 0, PATH_CHANGES},
};

Bool kernel_saw_exit;

static void (*on_exec)(void);

static void read_by_kernel(CorePart part, ThreadId thread, const HChar *what, Addr address,
                           SizeT size)
{
    (void)what;
    if (part == Vg_CoreSysCall)
        access_range(VG_(get_IP)(thread), (Span){address, address + size}, False);
}

static void string_read_by_kernel(CorePart part, ThreadId thread, const HChar *what, Addr address)
{
    read_by_kernel(part, thread, what, address, paths_string_size(address));
}

static void written_by_kernel(CorePart part, ThreadId thread, Addr address, SizeT size)
{
    if (part == Vg_CoreSysCall)
        access_range(VG_(get_IP)(thread), (Span){address, address + size}, True);
}

static void unmapped(Addr address, SizeT size)
{
    Span span = {address, address + size};
    instance_release(span);
    shortcut_forget(span);
}

/* Two tasks that open files in turn get the same descriptor, but may also have the same file. */
static void use_contents(Int descriptor, Bool changes)
{
    kernel_state_use(kernel_state(STATE_DESCRIPTOR, descriptor), False);
    kernel_state_use(kernel_state(STATE_CONTENTS, descriptor), changes);
}

static void follow_descriptors(UInt number, const UWord *arguments)
{
    switch (number) {
    case __NR_read:
    case __NR_readv:
    case __NR_preadv2:
    case __NR_write:
    case __NR_writev:
    case __NR_pwrite64:
    case __NR_pwritev:
    case __NR_pwritev2:
    case __NR_lseek:
    case __NR_sendto:
    case __NR_sendmsg:
    case __NR_sendmmsg:
    case __NR_recvfrom:
    case __NR_recvmsg:
    case __NR_recvmmsg:
    case __NR_vmsplice:
    case __NR_ftruncate:
    case __NR_fallocate:
        use_contents((Int)arguments[0], True);
        break;
    case __NR_pread64:
    case __NR_preadv:
        use_contents((Int)arguments[0], False);
        break;
    case __NR_sendfile:
        use_contents((Int)arguments[0], True);
        use_contents((Int)arguments[1], !arguments[2]);
        break;
    case __NR_splice:
    case __NR_copy_file_range:
        use_contents((Int)arguments[0], !arguments[1]);
        use_contents((Int)arguments[2], True);
        break;
    case __NR_close:
        instance_release(kernel_state(STATE_DESCRIPTOR, (Int)arguments[0]));
        break;
    case __NR_dup2:
    case __NR_dup3:
        kernel_state_use(kernel_state(STATE_DESCRIPTOR, (Int)arguments[1]), True);
        break;
    case __NR_wait4: /* for a command, which may have done anything */
    case __NR_waitid:
        use_contents(1, True);
        break;
    default:
        break;
    }
}

/* With O_TMPFILE the path is that of a directory, which stays as it is. */
static UInt effects_of_open(UWord flags)
{
    if (flags & UNNAMED_FILE)
        return 0;
    return (flags & VKI_O_CREAT ? PATH_CREATES : 0) |
           (flags & (VKI_O_WRONLY | VKI_O_RDWR | VKI_O_TRUNC) ? PATH_CHANGES : 0);
}

static void follow_paths(UInt number, const UWord *arguments)
{
    if (number == __NR_open)
        paths_use(VKI_AT_FDCWD, arguments[0], effects_of_open(arguments[1]));
    if (number == __NR_openat)
        paths_use((Int)arguments[0], arguments[1], effects_of_open(arguments[2]));
    for (UInt i = 0; i < COUNT_OF(path_calls); i++) {
        Int directory = path_calls[i].directory, path = path_calls[i].path;
        if (path_calls[i].number == number)
            paths_use(directory == NONE ? VKI_AT_FDCWD : (Int)arguments[directory],
                      path == NONE ? 0 : arguments[path], path_calls[i].effects);
    }
}

static void follow_process(UInt number, const UWord *arguments)
{
    switch (number) {
    case __NR_getcwd:
    case __NR_chdir:
    case __NR_fchdir:
        kernel_state_use(kernel_state(STATE_WORKING_DIRECTORY, 0), number != __NR_getcwd);
        break;
    case __NR_umask:
        kernel_state_use(kernel_state(STATE_UMASK, 0), True);
        break;
    case __NR_rt_sigaction:
        kernel_state_use(kernel_state(STATE_SIGNAL_ACTION, (Int)arguments[0]), arguments[1] != 0);
        break;
    case __NR_alarm:
    case __NR_setitimer:
        kernel_state_use(kernel_state(STATE_TIMER, 0), True);
        break;
    default:
        break;
    }
}

static void follow_mappings(UInt number, const UWord *arguments)
{
    Int advice = number == __NR_madvise ? (Int)arguments[2] : 0;
    UWord flags = number == __NR_mmap ? arguments[3] : VKI_MAP_ANONYMOUS;
    if (number == __NR_mprotect || flags & VKI_MAP_FIXED || advice == DONT_NEED || advice == FREE ||
        advice == REMOVE || advice == DONT_NEED_LOCKED)
        mappings_change(arguments[0], arguments[1]);
    if (!(flags & VKI_MAP_ANONYMOUS))
        paths_use((Int)arguments[4], 0,
                  flags & VKI_MAP_SHARED && arguments[2] & VKI_PROT_WRITE ? PATH_CHANGES : 0);
    if (number == __NR_munmap) /* it will be gone when the instance is summed up */
        mappings_check_alias(arguments[0]);
}

static Bool tasks_are_observed(void)
{
    if (access_is_blind())
        return False;
    for (UInt i = 0; i < checked_count; i++)
        if (checked[i]->tasks)
            return True;
    return False;
}

static void before_call(ThreadId thread, UInt number, UWord *arguments, UInt count)
{
    (void)thread, (void)count;
    kernel_saw_exit |= number == __NR_exit_group;
    if (number == __NR_execve || number == __NR_execveat)
        on_exec();
    if (!tasks_are_observed())
        return;
    follow_descriptors(number, arguments);
    follow_paths(number, arguments);
    follow_process(number, arguments);
    follow_mappings(number, arguments);
}

static void after_call(ThreadId thread, UInt number, UWord *arguments, UInt count, SysRes result)
{
    (void)thread, (void)count;
    if (number == __NR_mmap && !sr_isError(result) && !(arguments[3] & VKI_MAP_ANONYMOUS)) {
        mappings_add_file(sr_Res(result), (arguments[3] & VKI_MAP_SHARED) != 0);
        repeat_forget_all();
    }
}

void kernel_follow(void (*before_exec)(void))
{
    on_exec = before_exec;
    VG_(track_pre_mem_read)(read_by_kernel);
    VG_(track_pre_mem_read_asciiz)(string_read_by_kernel);
    VG_(track_post_mem_write)(written_by_kernel);
    VG_(track_die_mem_munmap)(unmapped);
    VG_(needs_syscall_wrapper)(before_call, after_call);
}
