#include "lib/sample/refusal.h"

#include "lib/sample/census.h"

#include <glib/gstdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

static int setting(const char *name)
{
    char text[32];
    return tc_read_proc(text, sizeof text, "/proc/sys/kernel/%s", name)
               ? (int)g_ascii_strtoll(text, NULL, 10)
               : 0;
}

void tc_refusal_explain(GPid process, char **cause, char **remedy)
{
    char status[512];
    tc_read_proc(status, sizeof status, "/proc/%d/status", process);
    const char *field = strstr(status, "TracerPid:");
    int tracer = field ? (int)g_ascii_strtoll(field + strlen("TracerPid:"), NULL, 10) : 0;
    int paranoid = setting("perf_event_paranoid"), scope = setting("yama/ptrace_scope");
    g_autofree char *path = g_strdup_printf("/proc/%d/status", process);
    GStatBuf owner;
    if (geteuid() && g_stat(path, &owner) == 0 && owner.st_uid != geteuid()) {
        *cause = g_strdup_printf("process %d belongs to another user, or is set-uid", process);
        *remedy = g_strdup("run threadcast as that user, or survey a copy that is not set-uid");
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
