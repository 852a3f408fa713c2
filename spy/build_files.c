/* Logs a file by its content, so that it is known again wherever the build puts it. */
#include "spy/build.h"

#include <ar.h>
#include <elf.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define THIN_MAGIC "!<thin>\n"

SpyFile spy_map(const char *path)
{
    struct stat status;
    if (stat(path, &status) || !S_ISREG(status.st_mode))
        return (SpyFile){0};
    if (!status.st_size)
        return (SpyFile){"", 0};
    const int descriptor = spy_open(path, O_RDONLY);
    if (descriptor < 0)
        return (SpyFile){0};
    const char *bytes = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    return bytes == MAP_FAILED ? (SpyFile){0} : (SpyFile){bytes, status.st_size};
}

void spy_unmap(SpyFile file)
{
    if (file.size)
        munmap((void *)file.bytes, file.size);
}

static bool begins(SpyFile file, const char *magic)
{
    return file.size >= strlen(magic) && !memcmp(file.bytes, magic, strlen(magic));
}

static bool ends(const char *path, const char *suffix)
{
    const char *dot = strrchr(path, '.');
    return dot && !strcmp(dot, suffix);
}

static TcSpyContent content_of(const char *path, SpyFile file)
{
    if (begins(file, ELFMAG) && file.size >= sizeof(Elf32_Ehdr))
        return ((const Elf32_Ehdr *)file.bytes)->e_type == ET_REL ? TC_SPY_OBJECT : TC_SPY_LINKED;
    if (begins(file, "BC\xc0\xde"))
        return TC_SPY_OBJECT;
    if (begins(file, ARMAG) || begins(file, THIN_MAGIC))
        return TC_SPY_ARCHIVE;
    if (begins(file, "gpch") || begins(file, "CPCH"))
        return TC_SPY_PRECOMPILED;
    return ends(path, ".mod") || ends(path, ".smod") ? TC_SPY_MODULE : TC_SPY_TEXT;
}

static bool is_newer_than_build(const char *path)
{
    char start_path[PATH_MAX + sizeof TC_SPY_START];
    snprintf(start_path, sizeof start_path, "%s/" TC_SPY_START, spy_folder());
    struct stat start, status;
    if (stat(start_path, &start) || stat(path, &status))
        return false;
    /* A time in the future is the mark of a skewed clock, and the status change is never that. */
    const struct timespec *times[] = {&status.st_mtim, &status.st_ctim}, *begun = &start.st_mtim;
    for (size_t i = 0; i < sizeof times / sizeof *times; i++)
        if (times[i]->tv_sec < begun->tv_sec ||
            (times[i]->tv_sec == begun->tv_sec && times[i]->tv_nsec <= begun->tv_nsec))
            return false;
    return true;
}

#define TOUCHED_SUFFIX ".touched"

enum { TEXT_PATH_SIZE = PATH_MAX + 64 };

static const char *text_path(char path[TEXT_PATH_SIZE], const char *digest, const char *suffix)
{
    snprintf(path, TEXT_PATH_SIZE, "%s/" TC_SPY_TEXTS "/%s%s", spy_folder(), digest, suffix);
    return path;
}

/* The build may remove or overwrite a source that it generated. */
static void keep(SpyFile file, const char *digest, const char *suffix)
{
    char path[TEXT_PATH_SIZE];
    text_path(path, digest, suffix);
    const int descriptor = spy_open(path, O_WRONLY | O_CREAT);
    if (descriptor < 0)
        return;
    if (write(descriptor, file.bytes, file.size) != (ssize_t)file.size)
        unlink(path);
    close(descriptor);
}

void spy_note_touched(const char *path)
{
    const SpyFile file = is_newer_than_build(path) ? (SpyFile){0} : spy_map(path);
    if (!file.bytes)
        return;
    char digest[TC_SPY_DIGEST_SIZE];
    tc_spy_digest(file.bytes, file.size, digest);
    keep((SpyFile){"", 0}, digest, TOUCHED_SUFFIX);
    spy_unmap(file);
}

static bool holds(SpyFile file, const char *word)
{
    return memmem(file.bytes, file.size, word, strlen(word));
}

/* Notes what a replay needs to know of it. */
static TcSpyContent examine_text(const char *path, SpyFile file, const char *digest)
{
    const char *date = getenv(TC_SPY_DATE_VARIABLE);
    if (date && (holds(file, "__DATE__") || holds(file, "__TIME__")))
        spy_log(TC_SPY_VARIABLE, TC_SPY_DATE_VARIABLE, date, "");
    char mark[TEXT_PATH_SIZE];
    if (!is_newer_than_build(path) || !access(text_path(mark, digest, TOUCHED_SUFFIX), F_OK))
        return TC_SPY_TEXT;
    keep(file, digest, "");
    return TC_SPY_NEW_TEXT;
}

static void log_member(SpyFile member)
{
    char digest[TC_SPY_DIGEST_SIZE];
    tc_spy_digest(member.bytes, member.size, digest);
    spy_log(TC_SPY_MEMBER, digest, "", "");
}

static void log_thin_member(const char *archive, SpyFile names, size_t offset)
{
    const char *end =
        offset < names.size ? memmem(names.bytes + offset, names.size - offset, "/\n", 2) : NULL;
    if (!end)
        return;
    const char *name = names.bytes + offset;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%.*s", *name == '/' ? 0 : (int)(basename(archive) - archive),
             archive, (int)(end - name), name);
    const SpyFile member = spy_map(path);
    log_member(member);
    spy_unmap(member);
}

/* With these there is no need to follow the commands that put an archive together. */
static void log_members(const char *path, SpyFile archive)
{
    SpyFile names = {0};
    for (size_t at = SARMAG; at + sizeof(struct ar_hdr) <= archive.size;) {
        const struct ar_hdr *header = (const struct ar_hdr *)(archive.bytes + at);
        if (memcmp(header->ar_fmag, ARFMAG, sizeof header->ar_fmag) != 0)
            return;
        at += sizeof *header;
        const SpyFile member = {archive.bytes + at, strtoul(header->ar_size, NULL, 10)};
        const bool is_table = header->ar_name[0] == '/' && strchr(" /S", header->ar_name[1]);
        if (!is_table && begins(archive, THIN_MAGIC)) {
            log_thin_member(path, names, strtoul(header->ar_name + 1, NULL, 10));
            continue;
        }
        if (member.size > archive.size - at)
            return;
        if (!is_table)
            log_member(member);
        else if (header->ar_name[1] == '/')
            names = member;
        at += member.size + member.size % 2;
    }
}

static void log_file(TcSpyEntry entry, const char *spelling, const char *path)
{
    const SpyFile file = spy_map(path);
    if (!file.bytes)
        return;
    char content[1 + TC_SPY_DIGEST_SIZE] = {(char)content_of(path, file)};
    tc_spy_digest(file.bytes, file.size, content + 1);
    if (entry == TC_SPY_READ && content[0] == TC_SPY_TEXT)
        content[0] = (char)examine_text(path, file, content + 1);
    spy_log(entry, spelling, path, content);
    if (entry == TC_SPY_READ && content[0] == TC_SPY_ARCHIVE)
        log_members(path, file);
    spy_unmap(file);
}

void spy_log_read(const char *path)
{
    char real[PATH_MAX], directory[PATH_MAX] = "", spelling[2 * PATH_MAX];
    if (!realpath(path, real) || tc_spy_is_system_path(real) || spy_is_compilers_file(real) ||
        (path[0] != '/' && !getcwd(directory, sizeof directory)))
        return;
    /* The assembler's input, which is large and of no use. */
    if (!strncmp(basename(real), "cc", 2) && ends(real, ".s") &&
        strlen(basename(real)) == strlen("ccXXXXXX.s"))
        return;
    snprintf(spelling, sizeof spelling, "%s%s%s", directory, directory[0] ? "/" : "", path);
    log_file(TC_SPY_READ, spelling, real);
}

void spy_log_opened(const char *path)
{
    char real[PATH_MAX];
    if (!realpath(path, real))
        return;
    /* gfortran writes x.mod0, and leaves x.mod alone if that is the same. */
    if (ends(real, ".mod0") || ends(real, ".smod0"))
        real[strlen(real) - 1] = '\0';
    spy_log(TC_SPY_OPENED, real, "", "");
}

void spy_log_written(const char *path)
{
    log_file(TC_SPY_WROTE, path, path);
}
