#include "lib/depend/outline.h"

#include "lib/source/declarations.h"

#define THREADCAST_TYPES_ONLY
#include "annotate/advisor-annotate.h"

static guint add_loop(TcOutline *outline, TcSiteLoop loop)
{
    for (guint i = 0; i < outline->loops->len; i++)
        if (g_array_index(outline->loops, TcSiteLoop, i).first == loop.first)
            return i;
    g_array_ref(loop.control);
    return g_array_append_val(outline->loops, loop)->len - 1;
}

static void add_task(TcOutline *outline, const TcMark *mark)
{
    const TcOperation *task = tc_code_operation(mark->anchor);
    outline->has_explicit_tasks |= mark->kind == threadcast_task_begin;
    outline->has_tasks_in_callees |= tc_code_function(mark->code) != outline->home;
    if (!task || tc_code_function(mark->anchor) != outline->home)
        return;
    outline->task = outline->task ? outline->task : task;
    g_autoptr(GArray) loops =
        tc_site_loops(outline->home, task, outline->begin, tc_outline_is_fortran(outline));
    for (guint i = 0; i < loops->len; i++) {
        guint known = outline->loops->len,
              index = add_loop(outline, g_array_index(loops, TcSiteLoop, i));
        if (i || index < known)
            continue;
        g_array_append_val(outline->innermost, index);
        if (!outline->prelude)
            outline->prelude = tc_site_loop_prelude(outline->home, (TcSiteLoop *)loops->data, task);
    }
}

gboolean tc_mark_is_task(const TcMark *mark)
{
    return mark->kind == threadcast_task_begin || mark->kind == threadcast_iteration_task;
}

TcOutline tc_outline(const TcCheckedSite *site)
{
    TcOutline outline = {.site = site,
                         .loops = g_array_new(FALSE, FALSE, sizeof(TcSiteLoop)),
                         .innermost = g_array_new(FALSE, FALSE, sizeof(guint))};
    TcCodePlace home = site->begin;
    for (guint i = site->marks->len; i-- > 0;) {
        const TcMark *mark = &g_array_index(site->marks, TcMark, i);
        home = tc_mark_is_task(mark) && mark->anchor.module ? mark->anchor : home;
        outline.has_locks |= !tc_mark_is_task(mark);
    }
    outline.home = tc_code_function(home);
    outline.module = home.module;
    if (!outline.home)
        return outline;
    g_auto(TcLocation) location = tc_binary_locate(outline.home->binary, home.address);
    outline.language = location.language;
    outline.begin =
        tc_code_function(site->begin) == outline.home ? tc_code_operation(site->begin) : NULL;
    for (guint i = 0; i < site->marks->len; i++)
        if (tc_mark_is_task(&g_array_index(site->marks, TcMark, i)))
            add_task(&outline, &g_array_index(site->marks, TcMark, i));
    outline.is_collapsed = outline.innermost->len == 1 && !outline.has_explicit_tasks &&
                           tc_site_loops_collapse(outline.home, outline.loops);
    if (outline.is_collapsed)
        g_array_index(outline.innermost, guint, 0) = outline.loops->len - 1;
    if (tc_outline_is_fortran(&outline))
        outline.statements = tc_source_statements(location.file);
    return outline;
}

void tc_outline_clear(TcOutline *outline)
{
    for (guint i = 0; i < outline->loops->len; i++)
        g_array_unref(g_array_index(outline->loops, TcSiteLoop, i).control);
    g_array_unref(outline->loops);
    g_array_unref(outline->innermost);
    g_clear_pointer(&outline->statements, g_array_unref);
}

const TcOperation *tc_outline_origin(const TcOutline *outline, const TcCallChain *chain)
{
    for (; chain && outline->home; chain = chain->caller)
        if (tc_code_function(chain->code) == outline->home)
            return tc_code_operation(chain->code);
    return NULL;
}

gboolean tc_outline_holds(const TcOutline *outline, const TcOperation *operation)
{
    for (guint i = 0; i < outline->innermost->len; i++)
        if (tc_site_loop_holds(tc_outline_loop(outline, i), operation))
            return TRUE;
    return !outline->innermost->len;
}

const TcCallChain *tc_chain_in_user_code(const TcCallChain *chain)
{
    for (; chain; chain = chain->caller) {
        const TcFunction *function = tc_code_function(chain->code);
        if (function && function->has_debug_info)
            return chain;
    }
    return NULL;
}

gboolean tc_outline_body_declares(const TcOutline *outline, const TcVariable *variable)
{
    return !tc_variable_is_in_scope(variable, tc_outline_loop(outline, 0)->first->address - 1);
}
