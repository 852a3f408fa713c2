#include "lib/run/sample/refusal.h"

#include "lib/run/sample/census.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

static int setting(const char *name)
{
    char text[32];
    return tc_read_proc(text, sizeof text, "/proc/sys/kernel/%s", name)
               ? (int)g_ascii_strtoll(text, NULL, 10)
               : 0;
}

gboolean tc_refusal_explain_limit(int number, char **cause, char **remedy)
{
    struct rlimit limit;
    if (number == ENOBUFS && getrlimit(RLIMIT_MEMLOCK, &limit) == 0) {
        *cause = g_strdup_printf("the locked-memory limit of %" G_GUINT64_FORMAT
                                 " KB leaves no room for the buffers of perf events",
                                 (guint64)limit.rlim_cur / 1024);
        *remedy = g_strdup("raise it with ulimit -l, or use --sampler auto");
    } else if (number == EMFILE) {
        *cause = g_strdup("the limit on open files leaves no room for more perf events");
        *remedy = g_strdup("raise it with ulimit -n");
    } else {
        return FALSE;
    }
    return TRUE;
}

/* LeakSanitizer attaches with ptrace as the program exits, and fails it if a sample is under way.
 * Nothing warns of that moment in time. */
static gboolean may_check_leaks(GPid thread)
{
    /* Only a sanitizer reserves this much address space. */
    const guint64 two_terabytes = G_GUINT64_CONSTANT(2) << 40;
    char sizes[128];
    if (!tc_read_proc(sizes, sizeof sizes, "/proc/%d/statm", thread) ||
        g_ascii_strtoull(sizes, NULL, 10) < two_terabytes / (guint64)getpagesize())
        return FALSE;
    g_autofree char *path = g_strdup_printf("/proc/%d/environ", thread), *environment = NULL;
    gsize length = 0;
    const char off[] = "detect_leaks=0";
    return !g_file_get_contents(path, &environment, &length, NULL) ||
           !memmem(environment, length, off, strlen(off));
}

const char *tc_refusal_to_stop(GPid thread)
{
    /* The auxiliary vector opens with a small number, and then in a 32-bit process an address. */
    guint32 words[3] = {0};
    tc_read_proc((char *)words, sizeof words, "/proc/%d/auxv", thread);
    if (words[1])
        return "is a 32-bit program";
    if (may_check_leaks(thread))
        return "has a sanitizer and no ASAN_OPTIONS=detect_leaks=0";
    /* Finishing a call takes others, for which the filter might kill it. */
    guint64 filters = tc_status_field(thread, "Seccomp_filters", 10);
    return filters && filters > tc_status_field(getpid(), "Seccomp_filters", 10)
               ? "has a seccomp filter of its own"
               : NULL;
}

void tc_refusal_explain(GPid thread, char **cause, char **remedy)
{
    int process = (int)tc_status_field(thread, "Tgid", 10),
        tracer = (int)tc_status_field(thread, "TracerPid", 10);
    const char *obstacle = tc_refusal_to_stop(thread);
    int paranoid = setting("perf_event_paranoid"), scope = setting("yama/ptrace_scope");
    g_autofree char *path = g_strdup_printf("/proc/%d/status", process);
    GStatBuf owner;
    if (geteuid() && g_stat(path, &owner) == 0 && owner.st_uid != geteuid()) {
        *cause = g_strdup_printf("process %d belongs to another user, or is set-uid", process);
        *remedy = g_strdup("run threadcast as that user, or survey a copy that is not set-uid");
    } else if (obstacle) {
        *cause = g_strdup_printf("process %d %s, so ptrace could disturb it", process, obstacle);
        *remedy = g_strdup("allow perf events, and use --sampler auto");
    } else if (paranoid > 2 && (tracer || scope)) {
        *cause = tracer ? g_strdup_printf("kernel.perf_event_paranoid is %d, and process %d is "
                                          "already tracing the program",
                                          paranoid, tracer)
                        : g_strdup_printf(
                              "kernel.perf_event_paranoid is %d and kernel.yama.ptrace_scope is %d",
                              paranoid, scope);
        *remedy = g_strdup("allow perf events with: sysctl kernel.perf_event_paranoid=2");
    } else if (tracer) {
        *cause = g_strdup_printf(
            "perf events are not available, and process %d is already tracing the program", tracer);
        *remedy = g_strdup("run it outside the debugger");
    } else if (prctl(PR_GET_SECCOMP) > 0) {
        *cause = g_strdup("a seccomp filter forbids both perf_event_open and ptrace");
        *remedy =
            g_strdup("allow either call; for a container, start it with --cap-add SYS_PTRACE");
    } else {
        *cause =
            g_strdup_printf("the kernel refused both perf_event_open and ptrace "
                            "(kernel.perf_event_paranoid is %d, kernel.yama.ptrace_scope is %d)",
                            paranoid, scope);
        *remedy = g_strdup("allow perf events with: sysctl kernel.perf_event_paranoid=2");
    }
}
