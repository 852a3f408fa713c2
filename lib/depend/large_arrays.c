#include "lib/depend/large_arrays.h"

#include "lib/source/declarations.h"

/* The name tells apart the routines that take it from one INCLUDE file. */
static void identify(TcMention *mention, const TcSymbol *symbol)
{
    tc_mention_set_at(mention, symbol->name, symbol->owner->extent);
}

void tc_find_large_arrays(TcCheck *check, TcProgram *program)
{
    TC_EACH (const TcUnit, unit, tc_program_units(program))
        TC_EACH (const TcSymbol, symbol, unit->all_symbols) {
            if (!tc_moves_to_stack(symbol))
                continue;
            TcLargeArray *array = tc_record_new(&tc_large_array_type);
            identify(&array->declared, symbol);
            tc_declare_saved(array->to_keep_static, symbol);
            if (symbol->bytes >= TC_LARGE_ON_STACK_BYTES)
                tc_declare_allocatable(array->to_heap, symbol);
            g_ptr_array_add(check->large_arrays, array);
        }
}

static gboolean is_of(const TcObserved *observed, const TcSymbol *symbol)
{
    const TcVariable *variable = observed->match.underlying;
    return tc_variable_is_symbol(variable, symbol) && variable->base == TC_IN_MODULE &&
           variable->owner &&
           (!variable->line || variable->line == tc_extent_first_line(symbol->name_at));
}

static gboolean can_be_own(const TcSymbol *symbol)
{
    g_autoptr(GPtrArray) edits = tc_records_new();
    if (symbol->bytes >= TC_LARGE_ON_STACK_BYTES)
        tc_declare_allocatable(edits, symbol);
    return symbol->bytes < TC_LARGE_ON_STACK_BYTES || edits->len;
}

gboolean tc_is_own_array(const TcSiteContext *context, const TcObserved *observed)
{
    TC_EACH (const TcFrame, frame, context->uses->frames)
        for (guint i = 0; frame->caller && i < frame->routine->symbols->len; i++) {
            const TcSymbol *symbol = frame->routine->symbols->pdata[i];
            if (tc_moves_to_stack(symbol) && is_of(observed, symbol))
                return !(observed->use & CHECK_UPDATED) && can_be_own(symbol);
        }
    return FALSE;
}

/* One that the tasks only read holds a table from an earlier call, by an unstated SAVE. */
static gboolean is_only_read(const GPtrArray *observed, const TcSymbol *symbol)
{
    guint use = 0;
    TC_EACH (const TcObserved, one, observed)
        use |= is_of(one, symbol) ? one->use : 0;
    return use & CHECK_EXPOSED && (!(use & CHECK_CONFLICT) || use & CHECK_UPDATED);
}

void tc_note_own_arrays(const TcSiteContext *context, const GPtrArray *observed)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    TC_EACH (const TcFrame, frame, context->uses->frames) {
        if (!frame->caller || !g_hash_table_add(seen, (gpointer)frame->routine))
            continue;
        TC_EACH (const TcSymbol, symbol, frame->routine->symbols) {
            if (!tc_moves_to_stack(symbol) || is_only_read(observed, symbol))
                continue;
            /* EQUIVALENCE or ENTRY keeps it from being made allocatable. */
            if (!can_be_own(symbol))
                tc_context_add_carried(context, symbol->name, TC_CARRY_SCRATCH)->bar =
                    TC_BAR_TOO_LARGE;
            TcMention *mention = tc_mention_new(NULL, NULL, 0);
            identify(mention, symbol);
            g_ptr_array_add(context->verdict->own_arrays, mention);
        }
    }
}
