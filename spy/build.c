/* Tells a compiler from other processes, and keeps the log of its command. */
#include "spy/build.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#define PREFIX_VARIABLE "THREADCAST_BUILD_COMPILER_PREFIX"

static char folder[PATH_MAX], log_path[PATH_MAX], compiler_prefix[PATH_MAX];
static pid_t driver;

bool spy_is_logging(void)
{
    return log_path[0];
}

const char *spy_folder(void)
{
    return folder;
}

/* One write for each entry, so that those of several processes do not mix. */
static void append(TcSpyEntry entry, struct iovec first, const char *second, const char *third)
{
    char head[32];
    const int length = snprintf(head, sizeof head, "%c%c%d", entry, 0, getpid());
    const struct iovec parts[] = {{head, length + 1},
                                  first,
                                  {"", 1},
                                  {(char *)second, strlen(second) + 1},
                                  {(char *)third, strlen(third) + 1}};
    const int descriptor = spy_open(log_path, O_WRONLY | O_APPEND | O_CREAT);
    if (descriptor < 0)
        return;
    /* A command with a gap in its log must count as not seen. */
    if (writev(descriptor, parts, sizeof parts / sizeof *parts) < 0)
        unlink(log_path);
    close(descriptor);
}

void spy_log(TcSpyEntry entry, const char *first, const char *second, const char *third)
{
    append(entry, (struct iovec){(char *)first, strlen(first)}, second, third);
}

bool spy_is_compilers_file(const char *path)
{
    if (!compiler_prefix[0] || !tc_spy_is_below(path, compiler_prefix))
        return false;
    const char *rest = path + strlen(compiler_prefix);
    return strstr(rest, "/include/c++/") || strstr(rest, "/sysroot/") ||
           strstr(rest, "/lib/gcc/") || strstr(rest, "/lib64/gcc/") ||
           strstr(rest, "/libexec/gcc/") || strstr(rest, "/lib/clang/");
}

/* Whether it is one of `names`, perhaps after a target and before a version. */
static bool is_named(const char *path, const char *const *names)
{
    const char *name = basename(path);
    size_t end = strlen(name);
    while (end && strchr("0123456789.", name[end - 1]))
        end--;
    end = end && name[end - 1] == '-' ? end - 1 : strlen(name);
    for (; *names; names++) {
        const size_t length = strlen(*names);
        if (length <= end && !strncmp(name + end - length, *names, length) &&
            (length == end || name[end - length - 1] == '-'))
            return true;
    }
    return false;
}

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A wrapper may be called gcc, but its executable is ccache or a shell. */
static TcSpyTool tool_of(const char *executable, const char *called)
{
    const char *const *others =
        NAMES("ifort", "ifx", "icc", "icpc", "icx", "icpx", "nvfortran", "nvc", "nvc++", "nvcc",
              "pgfortran", "pgf77", "pgf90", "pgf95", "pgcc", "pgc++", "flang", "flang-new",
              "amdflang", "armflang", "xlf", "xlf90", "xlc", "nagfor", "lfortran", "g95", "tcc");
    if (is_named(called, others) || is_named(executable, others))
        return TC_SPY_OTHER_COMPILER;
    if (is_named(executable, NAMES("clang", "clang++")))
        return TC_SPY_CLANG;
    if (is_named(executable, NAMES("gcc", "g++", "gfortran", "cc", "c++", "f77", "f95")))
        return TC_SPY_GCC;
    if (is_named(executable, NAMES("ld", "ld.bfd", "ld.gold", "lld", "ld.lld", "mold")))
        return TC_SPY_LINKER;
    if (is_named(executable, NAMES("strip", "objcopy", "patchelf", "chrpath")))
        return TC_SPY_EDITOR;
    return TC_SPY_NO_TOOL;
}

/* A build may remove a response file as soon as it has been used. */
static void log_argument(const char *word)
{
    const SpyFile file = word[0] == '@' ? spy_map(word + 1) : (SpyFile){0};
    if (file.bytes)
        append(TC_SPY_RESPONSE, (struct iovec){(char *)file.bytes, strnlen(file.bytes, file.size)},
               "", "");
    else
        spy_log(TC_SPY_ARGUMENT, word, "", "");
    spy_unmap(file);
}

/* Only now are the files complete, and the build has not yet moved them. */
static void finish_command(int status, void *unused)
{
    (void)unused;
    if (status || getpid() != driver)
        return;
    const SpyFile log = spy_map(log_path);
    const char *fields[TC_SPY_FIELDS];
    for (size_t at = 0, count = 0; at < log.size && !log.bytes[log.size - 1]; count++) {
        fields[count % TC_SPY_FIELDS] = log.bytes + at;
        at += strlen(log.bytes + at) + 1;
        if (count % TC_SPY_FIELDS == TC_SPY_FIELDS - 1 && fields[0][0] == TC_SPY_OPENED)
            spy_log_written(fields[2]);
    }
    spy_unmap(log);
    spy_log(TC_SPY_SUCCEEDED, "", "", "");
}

/* So that a replay can print the same date. The compiler shows it as UTC, and local time is due. */
static void fix_date(time_t now)
{
    struct tm local;
    char seconds[32];
    snprintf(seconds, sizeof seconds, "%lld",
             (long long)now + (localtime_r(&now, &local) ? local.tm_gmtoff : 0));
    setenv(TC_SPY_DATE_VARIABLE, seconds, 0);
}

static void begin_command(int count, char **words)
{
    char executable[PATH_MAX], directory[PATH_MAX];
    const char *called = (const char *)getauxval(AT_EXECFN);
    if (!called || !realpath("/proc/self/exe", executable))
        return;
    if (!strcmp(basename(called), "touch"))
        for (int i = 1; i < count; i++)
            spy_note_touched(words[i]);
    const char tool[] = {(char)tool_of(executable, called), '\0'};
    if (!tool[0] || !getcwd(directory, sizeof directory))
        return;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    driver = getpid();
    if (snprintf(log_path, sizeof log_path, "%s/" TC_SPY_LOGS "/%012lld.%09ld-%d-%s", folder,
                 (long long)now.tv_sec, now.tv_nsec, driver, tool) >= (int)sizeof log_path) {
        log_path[0] = '\0';
        return;
    }
    spy_log(TC_SPY_COMMAND, tool, called, directory);
    for (int i = 1; i < count; i++)
        log_argument(words[i]);
    for (const char *const *name = NAMES(TC_SPY_KEPT_VARIABLES); *name; name++) {
        const char *value = getenv(*name);
        if (value)
            spy_log(TC_SPY_VARIABLE, *name, value, "");
    }
    const char *bin = strstr(executable, "/bin/");
    snprintf(compiler_prefix, sizeof compiler_prefix, "%.*s", bin ? (int)(bin - executable) : 0,
             executable);
    setenv(TC_SPY_LOG_VARIABLE, log_path, 1);
    setenv(PREFIX_VARIABLE, compiler_prefix, 1);
    fix_date(now.tv_sec);
    on_exit(finish_command, NULL);
}

/* A driver that becomes another program, or a shell's script, never comes to its own handler. */
static void join_command(void)
{
    const char *id = strchr(basename(log_path), '-');
    char *tool = NULL;
    if (id &&
        (strtol(id + 1, &tool, 10) == getpid() || (*tool && tool[1] == TC_SPY_OTHER_COMPILER))) {
        driver = getpid();
        on_exit(finish_command, NULL);
    }
}

static bool copy_variable(char value[PATH_MAX], const char *name)
{
    const char *found = getenv(name);
    snprintf(value, PATH_MAX, "%s", found ? found : "");
    return value[0];
}

/* glibc gives a constructor the arguments of main. */
__attribute__((constructor)) static void start(int count, char **words)
{
    const int saved = errno;
    if (copy_variable(folder, TC_SPY_FOLDER_VARIABLE)) {
        copy_variable(compiler_prefix, PREFIX_VARIABLE);
        if (copy_variable(log_path, TC_SPY_LOG_VARIABLE))
            join_command();
        else
            begin_command(count, words);
    }
    errno = saved;
}
