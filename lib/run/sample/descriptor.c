#include "lib/run/sample/descriptor.h"

#ifdef __x86_64__

#include "lib/run/sample/census.h"

#include <asm/ioctls.h>
#include <asm/termbits.h>
#include <fcntl.h>
#include <linux/major.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>

/* From the kernel's list of devices. */
enum { KMSG_MINOR = 11, HWRNG_MINOR = 183 };

static TcFileKind kind_of(const struct stat *status)
{
    if (!S_ISCHR(status->st_mode))
        return S_ISFIFO(status->st_mode)   ? TC_FILE_PIPE
               : S_ISSOCK(status->st_mode) ? TC_FILE_SOCKET
                                           : TC_FILE_STORED;
    return (major(status->st_rdev) == MEM_MAJOR && minor(status->st_rdev) != KMSG_MINOR) ||
                   status->st_rdev == makedev(MISC_MAJOR, HWRNG_MINOR)
               ? TC_FILE_ENDLESS
               : TC_FILE_DEVICE;
}

TcDescriptor tc_descriptor_examine(const TcTracee *tracee, guint32 number)
{
    char details[128];
    tc_read_proc(details, sizeof details, "/proc/%d/fdinfo/%u", tracee->thread, number);
    guint64 flags = tc_number_after(details, "flags:", 8);
    g_autofree char *path = g_strdup_printf("/proc/%d/fd/%u", tracee->thread, number);
    struct stat status;
    return (TcDescriptor){number, stat(path, &status) == 0 ? kind_of(&status) : TC_FILE_STORED,
                          !(flags & O_NONBLOCK), (flags & O_ACCMODE) == O_RDONLY};
}

int tc_descriptor_option(TcTracee *tracee, TcDescriptor socket, int name)
{
    int value_and_size[] = {0, sizeof(int)};
    guint64 at = tc_tracee_push(tracee, 0, value_and_size, sizeof value_and_size);
    return TC_SYSTEM_CALL(tracee, SYS_getsockopt, socket.number, SOL_SOCKET, name, at,
                          at + sizeof(int)) == 0 &&
                   tc_tracee_read(tracee, at, value_and_size, sizeof(int))
               ? value_and_size[0]
               : -1;
}

int tc_descriptor_poll(TcTracee *tracee, TcDescriptor file, int milliseconds)
{
    struct pollfd watch = {.fd = (int)file.number, .events = POLLIN};
    guint64 at = tc_tracee_push(tracee, 0, &watch, sizeof watch);
    return TC_SYSTEM_CALL(tracee, SYS_poll, at, 1, milliseconds) > 0 &&
                   tc_tracee_read(tracee, at, &watch, sizeof watch)
               ? watch.revents
               : 0;
}

/* Another driver might take the terminal's request for one of its own. */
static gboolean is_terminal(const TcTracee *tracee, TcDescriptor device)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/fd/%u", tracee->thread, device.number);
    g_autofree char *name = g_file_read_link(path, NULL);
    return name &&
           (g_str_has_prefix(name, "/dev/tty") || g_str_has_prefix(name, "/dev/pts/") ||
            g_str_equal(name, "/dev/console")) &&
           !g_str_has_suffix(name, "/ptmx");
}

guint tc_descriptor_terminal_minimum(TcTracee *tracee, TcDescriptor device, int *milliseconds)
{
    struct termios modes = {0};
    guint64 at = tc_tracee_push(tracee, 0, &modes, sizeof modes);
    if (!is_terminal(tracee, device) ||
        TC_SYSTEM_CALL(tracee, SYS_ioctl, device.number, TCGETS, at) != 0 ||
        !tc_tracee_read(tracee, at, &modes, sizeof modes) || modes.c_lflag & ICANON)
        return 0;
    *milliseconds = modes.c_cc[VTIME] ? 100 * modes.c_cc[VTIME] : -1;
    return modes.c_cc[VMIN];
}

#endif
