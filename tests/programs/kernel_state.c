/* Loops whose tasks share no memory that they write, but may share something in the kernel. */
#include <advisor-annotate.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { N = 4, PAGE = 4096 };

static long seen[N];
static const char *const names[] = {"a", "b", "c", "d", "e"}, *const inner[] = {"a/x", "b/x", "c/x",
                                                                                "d/x"};
static char *pages, name[] = "a";
static int top, file;

static char *map(void *address, int flags)
{
    return mmap(address, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
}

static int create(const char *path)
{
    return close(creat(path, 0600));
}

static long list(void)
{
    char entries[PAGE];
    int directory = open(".", O_RDONLY);
    long size = syscall(SYS_getdents64, directory, entries, sizeof entries);
    return size + close(directory);
}

static long shift_mapped(int i)
{
    char *bytes = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    bytes[i + 1] = bytes[i];
    return munmap(bytes, PAGE);
}

static long use_own_paths(int i)
{
    return mkdir(names[i], 0700) + create(inner[i]) + create("/dev/null") + unlink(inner[i]) +
           rmdir(names[i]);
}

static long use_own_pages(void)
{
    char *own = map(NULL, 0);
    own[0] = 1;
    return mprotect(own, PAGE, PROT_READ) + madvise(own, PAGE, MADV_DONTNEED) + munmap(own, PAGE);
}

static long look_up(void)
{
    char byte;
    return list() + access("data", R_OK) + pread(file, &byte, 1, 0);
}

/* Each site gets a folder and a page of its own. */
static void prepare(const char *site)
{
    pages = map(NULL, 0);
    if (fchdir(top) || mkdir(site, 0700) || chdir(site) ||
        (file = open("data", O_RDWR | O_CREAT, 0600)) < 0 || ftruncate(file, PAGE) ||
        symlink("data", "link"))
        _exit(1);
}

#define SITE(site, step)                                                                           \
    prepare(#site);                                                                                \
    ANNOTATE_SITE_BEGIN(site);                                                                     \
    for (int i = 0; i < N; i++) {                                                                  \
        ANNOTATE_ITERATION_TASK(site);                                                             \
        seen[i] = (step);                                                                          \
    }                                                                                              \
    ANNOTATE_SITE_END()

int main(void)
{
    top = open(".", O_RDONLY);
    SITE(renamed, rename(i ? names[i] : "data", names[i + 1]));
    SITE(made, i ? access("a/x", F_OK) : mkdir("./a", 0700));
    SITE(linked, i ? access("link", F_OK) : unlink("data"));
    SITE(listed, i ? list() : create("a"));
    SITE(unlisted, i ? create(names[i]) : list());
    SITE(rewritten, i ? close(open("data", O_RDONLY)) : truncate("data", 0));
    SITE(closed, i < N - 1 ? look_up() : close(file));
    SITE(moved, i ? access("data", F_OK) : chdir("."));
    SITE(masked, i ? create(names[i]) : (long)umask(077));
    SITE(named, i ? access(name, F_OK) : (name[0] = 'b'));
    SITE(discarded, i ? pages[0] : madvise(pages, PAGE, MADV_DONTNEED));
    SITE(protected, i < N - 1 ? pages[0] : mprotect(pages, PAGE, PROT_NONE));
    SITE(unmapped, i < N - 1 ? pages[0] : munmap(pages, PAGE));
    SITE(replaced, i ? pages[0] : !map(pages, MAP_FIXED));
    SITE(remapped, shift_mapped(i));
    SITE(own_paths, use_own_paths(i));
    SITE(own_pages, use_own_pages());
    SITE(lookups, look_up());
    return 0;
}
