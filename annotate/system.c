#include "annotate/system.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

void *tcr_pages_new(size_t bytes)
{
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void *tcr_pages_resize(void *pages, size_t bytes, size_t new_bytes)
{
    void *moved = mremap(pages, bytes, new_bytes, MREMAP_MAYMOVE);
    return moved == MAP_FAILED ? NULL : moved;
}

void tcr_pages_free(void *pages, size_t bytes)
{
    if (pages)
        munmap(pages, bytes);
}

void *tcr_arena_take(struct tcr_arena *arena, size_t bytes)
{
    enum { CHUNK = 64 << 10, ALIGNMENT = 16 };
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (bytes > arena->left) {
        size_t size = bytes > CHUNK ? bytes : CHUNK;
        char *chunk = tcr_pages_new(size);
        if (!chunk)
            return NULL;
        *arena = (struct tcr_arena){chunk, size};
    }
    void *taken = arena->next;
    arena->next += bytes;
    arena->left -= bytes;
    return taken;
}

char *tcr_arena_copy(struct tcr_arena *arena, const char *text, size_t length)
{
    char *copy = tcr_arena_take(arena, length + 1);
    if (copy)
        memcpy(copy, text, length);
    return copy;
}

int tcr_open(const char *path, int flags)
{
    return (int)syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, 0600);
}

void tcr_close(int descriptor)
{
    syscall(SYS_close, descriptor);
}

ssize_t tcr_read(int descriptor, void *buffer, size_t bytes)
{
    return syscall(SYS_read, descriptor, buffer, bytes);
}
