#include "lib/depend/host.h"

#include "lib/source/declarations.h"

static gboolean hides(const TcFunction *function, const TcVariable *variable)
{
    for (guint i = 0; i < function->variables->len; i++) {
        const TcVariable *own = function->variables->pdata[i];
        if (own->line != variable->line && g_str_equal(own->name, variable->name) &&
            tc_variable_is_in_scope(own, function->entry))
            return TRUE;
    }
    return FALSE;
}

gboolean tc_inner_names(const TcOutline *outline, const TcFunction *function,
                        const TcVariable *variable)
{
    if (!variable || !function || function->binary != outline->home->binary ||
        !tc_variable_is_of_host(variable, function->entry) || hides(function, variable))
        return FALSE;
    if (!outline->statements || !function->count || !outline->task)
        return TRUE;
    g_auto(TcLocation) site = tc_binary_locate(function->binary, outline->task->address),
                       start = tc_binary_locate(function->binary, function->entry);
    guint last = start.line;
    for (guint i = 0; i < function->count; i++)
        last = MAX(last, tc_function_line(function, &function->operations[i]));
    return g_strcmp0(site.file, start.file) != 0 ||
           tc_source_mentions(outline->statements, start.line, last, variable->name);
}

/* All that they share is one record, whose address they get in r10. */
gboolean tc_is_shared_with_inner(const TcOutline *outline, const TcVariable *variable)
{
    const TcFunction *home = outline->home;
    for (guint i = 1; home->has_inner_functions && i < home->count; i++) {
        const TcOperation *at = &home->operations[i];
        if (at->writes & TC_BIT(TC_R10) && tc_operation_is(at - 1, "lea") &&
            at[-1].memory->base == TC_RBP && at[-1].memory->value == variable->group_offset)
            return TRUE;
    }
    return FALSE;
}

gboolean tc_host_only_counts(const TcOutline *outline, const TcVariable *variable)
{
    if (!outline->statements || !outline->task || variable->base == TC_IN_MODULE ||
        variable->is_indirect || variable->is_array ||
        !(tc_variable_is_of_host(variable, outline->home->entry) ||
          tc_is_shared_with_inner(outline, variable)))
        return FALSE;
    g_auto(TcLocation) site = tc_binary_locate(outline->home->binary, outline->task->address);
    return g_strcmp0(site.file, variable->file) == 0 &&
           tc_source_only_counts(outline->statements, variable->line, variable->name);
}
