#include "lib/run/check_command.h"

#include "lib/machine/cgroup.h"
#include "valgrind/log-format.h"

#include <sys/resource.h>

/* Left to itself, Valgrind gives a program 16 MB of stack at most. */
static guint64 stack_bytes(void)
{
    const guint64 most = (guint64)16 << 30;
    struct rlimit limit;
    return getrlimit(RLIMIT_STACK, &limit) == 0 ? MIN(limit.rlim_cur, most) : most;
}

static guint64 memory_bytes(void)
{
    g_autoptr(TcCgroup) cgroup = tc_cgroup_new("/");
    return MIN(tc_cgroup_memory_limit(cgroup), G_MAXINT64);
}

GStrv tc_check_command(const TcChecking *checking, const char *result, char **arguments)
{
    g_autofree char *stack = g_strdup_printf("--main-stacksize=%" G_GUINT64_FORMAT, stack_bytes()),
                    *threads = g_strdup_printf("--max-threads=%d", CHECK_MOST_THREADS),
                    *memory = g_strdup_printf("--most-memory=%" G_GUINT64_FORMAT, memory_bytes()),
                    *log = g_strconcat("--result=", result, NULL);
    g_autoptr(GString) messages = g_string_new(result);
    g_string_replace(messages, "%", "%%", 0);
    g_string_append(g_string_prepend(messages, "--log-file="), "/%p" CHECK_MESSAGES_SUFFIX);
    const char *words[] = {checking->launcher,
                           "--tool=threadcast",
                           "--quiet",
                           "--command-line-only=yes",
                           "--trace-children=yes",
                           "--vgdb=no",
                           "--sigill-diagnostics=yes",
                           "--read-inline-info=no",
                           stack,
                           threads,
                           memory,
                           log,
                           messages->str,
                           checking->samples_instances ? "--sample-instances=yes"
                                                       : "--sample-instances=no",
                           "--"};
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
        g_strv_builder_add(command, words[i]);
    for (; *arguments; arguments++)
        g_strv_builder_add(command, *arguments);
    return g_strv_builder_end(command);
}

/* Valgrind works out each fused multiply-add in software, so libm is told to use none. Before glibc
 * 2.33 the names end in _Usable. */
static const char without_fma[] = "glibc.cpu.hwcaps=-FMA,-FMA4,-FMA_Usable,-FMA4_Usable";

GStrv tc_check_environment(const TcChecking *checking, GStrv environment)
{
    g_autofree char *directory = g_path_get_dirname(checking->tool);
    const char *own = g_environ_getenv(environment, "GLIBC_TUNABLES");
    g_autofree char *tunables = g_strjoin(":", without_fma, own, NULL);
    environment = g_environ_setenv(environment, "GLIBC_TUNABLES", tunables, TRUE);
    return g_environ_setenv(environment, "VALGRIND_LIB", directory, TRUE);
}
