#include "valgrind/tool/kernel.h"

#include "valgrind/tool/access.h"
#include "valgrind/tool/region.h"

#include <pub_tool_machine.h>
#include <pub_tool_tooliface.h>
#include <pub_tool_vkiscnums.h>

Bool kernel_saw_exit;

static void (*on_exec)(void);

static void read_by_kernel(CorePart part, ThreadId thread, const HChar *what, Addr address,
                           SizeT size)
{
    (void)what;
    if (part == Vg_CoreSysCall)
        access_range(VG_(get_IP)(thread), (Span){address, address + size}, False);
}

static void written_by_kernel(CorePart part, ThreadId thread, Addr address, SizeT size)
{
    if (part == Vg_CoreSysCall)
        access_range(VG_(get_IP)(thread), (Span){address, address + size}, True);
}

static void unmapped(Addr address, SizeT size)
{
    instance_renew((Span){address, address + size});
}

static Span file_state(UWord descriptor)
{
    Addr address = descriptor % (FILE_ADDRESSES - 1) + 1;
    return (Span){address, address + 1};
}

static void use_file(ThreadId thread, UWord descriptor)
{
    access_range(VG_(get_IP)(thread), file_state(descriptor), False);
    access_range(VG_(get_IP)(thread), file_state(descriptor), True);
}

/* Two tasks that open files in turn get the same descriptor, but may also have the same file. */
static void before_call(ThreadId thread, UInt number, UWord *arguments, UInt count)
{
    (void)count;
    switch (number) {
    case __NR_read:
    case __NR_readv:
    case __NR_write:
    case __NR_writev:
    case __NR_pwrite64:
    case __NR_lseek:
    case __NR_sendto:
    case __NR_sendmsg:
    case __NR_recvfrom:
    case __NR_recvmsg:
        use_file(thread, arguments[0]);
        break;
    case __NR_wait4: /* for a command, which may have done anything */
        use_file(thread, 1);
        break;
    case __NR_exit_group:
        kernel_saw_exit = True;
        break;
    case __NR_execve:
    case __NR_execveat:
        on_exec();
        break;
    default:
        break;
    }
}

static void after_call(ThreadId thread, UInt number, UWord *arguments, UInt count, SysRes result)
{
    (void)thread, (void)number, (void)arguments, (void)count, (void)result;
}

void kernel_follow(void (*before_exec)(void))
{
    on_exec = before_exec;
    VG_(track_pre_mem_read)(read_by_kernel);
    VG_(track_post_mem_write)(written_by_kernel);
    VG_(track_die_mem_munmap)(unmapped);
    VG_(needs_syscall_wrapper)(before_call, after_call);
}
