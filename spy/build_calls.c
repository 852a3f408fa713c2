/* Stands in for the functions with which compilers and linkers open files. */
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS

#include "spy/build.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

/* The function that this one hides. Another library may call before the constructor has run. */
#define NEXT(name)                                                                                 \
    static __typeof__(name) *_Atomic next;                                                         \
    if (!next)                                                                                     \
    next = (__typeof__(name) *)dlsym(RTLD_NEXT, #name)

int spy_open(const char *path, int flags)
{
    return (int)syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, 0600);
}

static void note(const char *path, bool reads, bool writes)
{
    if (!spy_is_logging())
        return;
    const int saved = errno;
    if (reads)
        spy_log_read(path);
    if (writes)
        spy_log_opened(path);
    errno = saved;
}

static int note_descriptor(int descriptor, const char *path, int flags)
{
    if (descriptor >= 0)
        note(path, (flags & O_ACCMODE) != O_WRONLY && !(flags & O_CREAT),
             (flags & O_ACCMODE) != O_RDONLY);
    return descriptor;
}

static FILE *note_stream(FILE *stream, const char *path, const char *mode)
{
    if (stream)
        note(path, mode[0] == 'r', mode[0] != 'r' || strchr(mode, '+'));
    return stream;
}

static mode_t mode_of(int flags, va_list rest)
{
    return flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved */
EXPORTED int open(const char *path, int flags, ...)
{
    NEXT(open);
    va_list rest;
    va_start(rest, flags);
    const mode_t mode = mode_of(flags, rest);
    va_end(rest);
    return note_descriptor(next(path, flags, mode), path, flags);
}

EXPORTED int open64(const char *path, int flags, ...)
{
    NEXT(open64);
    va_list rest;
    va_start(rest, flags);
    const mode_t mode = mode_of(flags, rest);
    va_end(rest);
    return note_descriptor(next(path, flags, mode), path, flags);
}

/* What a fortified program calls for `open` with no mode. */
EXPORTED int fortified_open(const char *path, int flags) __asm__("__open_2");
EXPORTED int fortified_open64(const char *path, int flags) __asm__("__open64_2");

int fortified_open(const char *path, int flags)
{
    return open(path, flags, 0);
}

int fortified_open64(const char *path, int flags)
{
    return open64(path, flags, 0);
}

EXPORTED FILE *fopen(const char *path, const char *mode)
{
    NEXT(fopen);
    return note_stream(next(path, mode), path, mode);
}

EXPORTED FILE *fopen64(const char *path, const char *mode)
{
    NEXT(fopen64);
    return note_stream(next(path, mode), path, mode);
}

EXPORTED int rename(const char *from, const char *to)
{
    NEXT(rename);
    const int result = next(from, to);
    if (!result)
        note(to, false, true);
    return result;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
