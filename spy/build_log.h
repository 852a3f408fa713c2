/* What the build's spy writes, and threadcast reads. Both come from one release.
 *
 * Each command of a compiler has a log of its own, to which the processes below it add. An entry is
 * TC_SPY_FIELDS strings, each ended by a zero: a TcSpyEntry, a process id, and three values. */
#pragma once

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* Holds the logs, the kept texts under their digests, and a file as old as the build. */
#define TC_SPY_FOLDER_VARIABLE "THREADCAST_BUILD_FOLDER"
#define TC_SPY_LOGS "logs"
#define TC_SPY_TEXTS "texts"
#define TC_SPY_START "start"

/* The log of the command that a process is part of. */
#define TC_SPY_LOG_VARIABLE "THREADCAST_BUILD_LOG"

/* It fixes __DATE__ and __TIME__. */
#define TC_SPY_DATE_VARIABLE "SOURCE_DATE_EPOCH"

/* Those that change what a compiler does. */
#define TC_SPY_KEPT_VARIABLES                                                                      \
    "PATH", "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "LD_LIBRARY_PATH",    \
        "LD_RUN_PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX", TC_SPY_DATE_VARIABLE

enum { TC_SPY_FIELDS = 5, TC_SPY_DIGEST_SIZE = 17 };

typedef enum {
    TC_SPY_COMMAND = 'C',   /* TcSpyTool, its path, directory */
    TC_SPY_ARGUMENT = 'A',  /* word */
    TC_SPY_RESPONSE = '@',  /* the text of the response file that an argument names */
    TC_SPY_VARIABLE = 'V',  /* name, value */
    TC_SPY_READ = 'R',      /* absolute spelling, canonical path, TcSpyContent and digest */
    TC_SPY_MEMBER = 'M',    /* digest, of a member of the archive that the process last read */
    TC_SPY_OPENED = 'O',    /* canonical path, of a file opened for writing */
    TC_SPY_WROTE = 'W',     /* as for a read, of such a file when the command ended */
    TC_SPY_SUCCEEDED = 'S', /* nothing */
} TcSpyEntry;

typedef enum {
    TC_SPY_NO_TOOL,
    TC_SPY_GCC = 'g',
    TC_SPY_CLANG = 'c',
    TC_SPY_LINKER = 'l',
    TC_SPY_EDITOR = 'e', /* changes a binary, as strip does */
    TC_SPY_OTHER_COMPILER = 'o',
} TcSpyTool;

typedef enum {
    TC_SPY_TEXT = 't',
    TC_SPY_NEW_TEXT = 'n', /* written since the build began, and so kept */
    TC_SPY_MODULE = 'm',
    TC_SPY_PRECOMPILED = 'p',
    TC_SPY_OBJECT = 'o',
    TC_SPY_ARCHIVE = 'a',
    TC_SPY_LINKED = 'l',
} TcSpyContent;

/* It tells a build's files apart, and is no defence against forgery. The constants are
 * SplitMix64's. */
static inline void tc_spy_digest(const char *bytes, size_t size, char digest[TC_SPY_DIGEST_SIZE])
{
    uint64_t state = size * UINT64_C(0x9e3779b97f4a7c15);
    for (size_t at = 0; at < size; at += sizeof state) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, size - at < sizeof word ? size - at : sizeof word);
        state ^= word;
        state = (state ^ state >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
        state = (state ^ state >> 27) * UINT64_C(0x94d049bb133111eb);
        state ^= state >> 31;
    }
    snprintf(digest, TC_SPY_DIGEST_SIZE, "%016" PRIx64, state);
}

static inline bool tc_spy_is_below(const char *path, const char *folder)
{
    const size_t length = strlen(folder);
    return !strncmp(path, folder, length) && (!path[length] || path[length] == '/' || length == 1);
}

/* Not all of /usr, since projects are built in /usr/src and installed in /usr/local. */
static inline bool tc_spy_is_system_path(const char *path)
{
    static const char *const folders[] = {
        "/usr/include", "/usr/lib", "/usr/lib64", "/usr/lib32", "/usr/libexec",
        "/usr/share",   "/usr/bin", "/bin",       "/lib",       "/lib64",
        "/etc",         "/proc",    "/sys",       "/nix/store",
    };
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
        if (tc_spy_is_below(path, folders[i]))
            return true;
    return false;
}
