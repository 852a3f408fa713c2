#include "lib/run/launch.h"

#include "lib/binary/binary.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SCRIPT_BYTES = 1 << 16, MOST_EXECUTABLES = 64 };

static void fail(TcManifest *manifest, TcStartFailure failure, const char *detail)
{
    manifest->ending = TC_ENDING_NOT_STARTED;
    manifest->start_failure = failure;
    manifest->start_detail = g_strdup(detail);
}

/* The start of a script, or NULL if it is not one. */
static char *read_script(const char *path)
{
    g_autofree char *text = g_malloc0(SCRIPT_BYTES + 1);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    gboolean is_script =
        descriptor >= 0 && read(descriptor, text, SCRIPT_BYTES) > 2 && g_str_has_prefix(text, "#!");
    if (descriptor >= 0)
        close(descriptor);
    return is_script ? g_steal_pointer(&text) : NULL;
}

static char *interpreter_of(const char *path)
{
    g_autofree char *script = read_script(path);
    if (script) {
        const char *start = script + 2 + strspn(script + 2, " \t");
        return g_strndup(start, strcspn(start, " \t\n"));
    }
    g_autoptr(TcBinary) binary = tc_binary_open(path, NULL, NULL);
    return binary ? g_strdup(tc_binary_interpreter(binary)) : NULL;
}

/* Unlike g_find_program_in_path, it also finds a file that cannot be executed. */
static char *find_on_path(const char *program)
{
    char *found = g_find_program_in_path(program);
    g_auto(GStrv) directories = g_strsplit(g_getenv("PATH") ? g_getenv("PATH") : "", ":", -1);
    for (char **directory = directories; !found && *directory; directory++) {
        g_autofree char *path = g_build_filename(*directory, program, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            found = g_steal_pointer(&path);
    }
    return found;
}

static void explain_failure(const char *program, int number, TcManifest *manifest)
{
    g_autofree char *path = strchr(program, '/') ? g_strdup(program) : find_on_path(program);
    gboolean exists = path && g_file_test(path, G_FILE_TEST_EXISTS);
    g_autofree char *interpreter = exists && number == ENOENT ? interpreter_of(path) : NULL;
    if (interpreter)
        fail(manifest, TC_START_NO_INTERPRETER, interpreter);
    else if (!path && g_file_test(program, G_FILE_TEST_IS_REGULAR))
        fail(manifest, TC_START_NOT_ON_PATH, NULL);
    else if (number == ENOENT || number == ENOTDIR)
        fail(manifest, TC_START_NO_FILE, NULL);
    else if (exists && g_file_test(path, G_FILE_TEST_IS_DIR))
        fail(manifest, TC_START_DIRECTORY, NULL);
    else if (number == EACCES && exists && !g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
        fail(manifest, TC_START_NOT_EXECUTABLE, path);
    else
        fail(manifest, number == ENOEXEC ? TC_START_WRONG_FORMAT : TC_START_OTHER,
             g_strerror(number));
}

/* execvp would hand the shell a binary that is damaged or for another machine. Like a shell, take
 * a NUL in the first line to mean that it is no script. */
static gboolean is_binary(const char *path)
{
    char start[80];
    int descriptor = path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (descriptor < 0)
        return FALSE;
    ssize_t length = read(descriptor, start, sizeof start);
    close(descriptor);
    const char *nul = length > 0 ? memchr(start, 0, length) : NULL;
    return nul && !strchr(start, '\n');
}

gboolean tc_launch_can_start(const char *program)
{
    g_autofree char *path = g_find_program_in_path(program);
    g_autofree char *interpreter = path ? interpreter_of(path) : NULL;
    g_autoptr(TcBinary) binary = is_binary(path) ? tc_binary_open(path, NULL, NULL) : NULL;
    return path && (binary || !is_binary(path)) &&
           (!interpreter || g_file_test(interpreter, G_FILE_TEST_IS_EXECUTABLE));
}

GPid tc_launch(char **arguments, char **environment, const TcSignals *signals, TcManifest *manifest)
{
    g_autofree char *path = g_find_program_in_path(arguments[0]);
    gboolean direct = is_binary(path);
    int ends[2], number = 0;
    if (pipe2(ends, O_CLOEXEC) != 0) {
        fail(manifest, TC_START_OTHER, g_strerror(errno));
        return 0;
    }
    sigset_t early;
    sigpending(&early);
    GPid child = fork();
    if (child == 0) {
        tc_signals_restore(signals);
        if (sigismember(&early, SIGINT)) /* a Ctrl-C from before there was a program to get it */
            raise(SIGINT);
        /* On a busy machine the program may be well on its way before the parent runs again. */
        guint64 start = 1000 * (guint64)g_get_monotonic_time();
        if (write(ends[1], &start, sizeof start) < 0)
            _exit(1);
        if (direct)
            execve(path, arguments, environment);
        else
            execvpe(arguments[0], arguments, environment);
        number = errno;
        _exit(write(ends[1], &number, sizeof number) < 0);
    }
    number = child < 0 ? errno : 0;
    close(ends[1]);
    if (child > 0 && read(ends[0], &manifest->start, sizeof manifest->start) > 0 &&
        read(ends[0], &number, sizeof number) > 0)
        waitpid(child, NULL, 0);
    close(ends[0]);
    if (number)
        explain_failure(arguments[0], number, manifest);
    return number ? 0 : child;
}

static void check_libraries(const char *program, gboolean only_if_annotated, TcManifest *manifest)
{
    g_autofree char *path = g_find_program_in_path(program);
    g_autoptr(TcBinary) binary = path ? tc_binary_open(path, NULL, NULL) : NULL;
    if (!binary || !tc_binary_interpreter(binary))
        return;
    TcMarks marks = tc_binary_marks(binary);
    gboolean annotated = marks.annotations->len || marks.fortran_stub || marks.class_calls;
    tc_marks_clear(&marks);
    if (only_if_annotated && !annotated)
        return;
    /* This is what ldd does: the loader lists the libraries and runs nothing. */
    const char *command[] = {tc_binary_interpreter(binary), path, NULL};
    g_auto(GStrv) environment =
        g_environ_setenv(g_get_environ(), "LD_TRACE_LOADED_OBJECTS", "1", TRUE);
    g_autofree char *listing = NULL;
    g_spawn_sync(NULL, (char **)command, environment, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                 &listing, NULL, NULL, NULL);
    char *end = listing ? strstr(listing, " => not found") : NULL;
    if (!end)
        return;
    *end = 0;
    const char *tab = strrchr(listing, '\t');
    fail(manifest, TC_START_NO_LIBRARY, tab ? tab + 1 : listing);
    manifest->start_program = g_strdup(program);
}

void tc_launch_check_libraries(char **arguments, TcManifest *manifest)
{
    for (guint i = 0; arguments[i] && manifest->ending != TC_ENDING_NOT_STARTED; i++)
        check_libraries(arguments[i], i > 0, manifest);
}

char *tc_launch_resolve(const char *word)
{
    g_autofree char *path = word[0] ? g_find_program_in_path(word) : NULL;
    return path ? realpath(path, NULL) : NULL;
}

static void add_executable(GPtrArray *found, const char *word)
{
    g_autofree char *real = tc_launch_resolve(word);
    if (real && found->len < MOST_EXECUTABLES &&
        !g_ptr_array_find_with_equal_func(found, real, g_str_equal, NULL))
        g_ptr_array_add(found, g_steal_pointer(&real));
}

static void add_words(GPtrArray *found, const char *text)
{
    g_auto(GStrv) words = g_strsplit_set(text, " \t\r\n;&|()<>\"'`=", -1);
    for (char **word = words; *word; word++)
        add_executable(found, *word);
}

GPtrArray *tc_launch_executables(char **arguments)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    for (char **argument = arguments; *argument; argument++) {
        add_executable(found, *argument);
        add_words(found, *argument);
    }
    for (char **argument = arguments; *argument; argument++) {
        g_autofree char *on_path = g_find_program_in_path(*argument);
        const char *path = on_path ? on_path : *argument;
        g_autofree char *script =
            g_file_test(path, G_FILE_TEST_IS_REGULAR) ? read_script(path) : NULL;
        if (script)
            add_words(found, script);
    }
    return found;
}
