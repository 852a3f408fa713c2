#include "lib/survey/waits.h"

#include <string.h>

/* Both kinds are a futex to the kernel. */
static enum trace_wait named_kind(const char *routine)
{
    if (strstr(routine, "cond") || strstr(routine, "barrier") || strstr(routine, "join"))
        return TRACE_WAIT_CONDITION;
    return strstr(routine, "lock") || strstr(routine, "critical") ? TRACE_WAIT_LOCK : TRACE_WAITS;
}

static gboolean is_system_header(const char *file)
{
    return file && g_str_has_prefix(file, "/usr/include/");
}

TcWait tc_wait_descend(TcWait wait, const TcCodeAt *frame)
{
    for (guint i = 0; i < frame->chain->len; i++) {
        const TcSampledCode *code = frame->chain->pdata[i];
        if (code->is_loop)
            continue;
        if (!tc_code_module_is_system(code->module) && !is_system_header(code->file)) {
            gboolean on_own_line = frame->file && !is_system_header(frame->file);
            wait = (TcWait){code,
                            on_own_line ? frame->file : code->file,
                            on_own_line ? frame->line : code->line,
                            NULL,
                            TRACE_WAITS,
                            0};
            continue;
        }
        if (!wait.called || !wait.caller)
            wait.called = code;
        if (wait.kind == TRACE_WAITS && code->function)
            wait.kind = named_kind(code->function);
    }
    return wait;
}

void tc_waits_add(GArray *waits, TcWait place, enum trace_wait kind, double seconds)
{
    if (kind > TRACE_WAIT_CONDITION || place.kind == TRACE_WAITS)
        place.kind = kind;
    if (!place.caller)
        place.caller = g_steal_pointer(&place.called);
    place.seconds = seconds;
    if (place.caller)
        g_array_append_val(waits, place);
}

static int by_place(gconstpointer first, gconstpointer second)
{
    const TcWait *a = first, *b = second;
    guintptr left[] = {(guintptr)a->caller, a->line, (guintptr)a->called, a->kind},
             right[] = {(guintptr)b->caller, b->line, (guintptr)b->called, b->kind};
    return memcmp(left, right, sizeof left);
}

static int longest_first(gconstpointer first, gconstpointer second)
{
    const TcWait *a = first, *b = second;
    if (a->seconds != b->seconds)
        return (a->seconds < b->seconds) - (a->seconds > b->seconds);
    return a->line != b->line ? (int)a->line - (int)b->line
                              : g_strcmp0(a->caller->function, b->caller->function);
}

GArray *tc_waits_ranked(const GArray *stored)
{
    GArray *waits = g_array_copy((GArray *)stored);
    g_array_sort(waits, by_place);
    TcWait *all = (TcWait *)waits->data;
    guint kept = 0;
    for (guint i = 0; i < waits->len; i++) {
        if (kept && by_place(&all[kept - 1], &all[i]) == 0)
            all[kept - 1].seconds += all[i].seconds;
        else
            all[kept++] = all[i];
    }
    g_array_sort(g_array_set_size(waits, kept), longest_first);
    return waits;
}
