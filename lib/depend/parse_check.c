#include "lib/depend/parse_check.h"

#include "lib/binary/compilations.h"

static void doubt(TcVerdict *verdict, TcDoubt kind, const char *message, const char *file,
                  guint line)
{
    if (verdict->doubt >= TC_DOUBT_NOT_STORED)
        return;
    verdict->doubt = kind;
    verdict->has_analysis = FALSE;
    tc_mention_set(&verdict->doubted, message, file, line);
}

/* An error that is not fatal matters only on lines that the routine has. */
static gboolean check_errors(const TcUnit *unit, TcExtent extent, TcVerdict *verdict)
{
    for (guint i = 0; i < unit->errors->len; i++) {
        const TcParseError *error = &g_array_index(unit->errors, TcParseError, i);
        if (error->is_fatal || (extent.text && g_strcmp0(error->file, extent.text->path) == 0 &&
                                error->line >= tc_extent_first_line(extent) &&
                                error->line <= tc_extent_last_line(extent))) {
            doubt(verdict, TC_DOUBT_PARSE_ERROR, error->message, error->file, error->line);
            return FALSE;
        }
    }
    return TRUE;
}

/* Of a template's copies, the one that ran. */
static TcOccurrence best_of(const GArray *annotations, const TcHome *home)
{
    TcOccurrence best = {0};
    for (guint i = 0; i < annotations->len; i++) {
        TcOccurrence one = g_array_index(annotations, TcOccurrence, i);
        if (tc_node_is_annotation(one.node, "site_begin") &&
            (!best.node ||
             (g_strcmp0(best.routine->key, home->function->symbol) != 0 &&
              (g_strcmp0(one.routine->key, home->function->symbol) == 0 ||
               (one.routine->flags & ~best.routine->flags & TC_ROUTINE_INSTANCE))) ||
             (one.routine == best.routine && g_strcmp0(one.node->name, home->site->name) == 0)))
            best = one;
    }
    return best;
}

TcOccurrence tc_find_site(TcAnalysis *analysis, const TcHome *home, TcVerdict *verdict)
{
    TcProgram *program = tc_analysis_program(analysis);
    const TcFunction *opener = tc_code_function(home->site->begin);
    const char *compiled = opener ? tc_binary_compilation_at(opener->binary, opener->entry) : NULL;
    const TcUnit *unit = compiled ? tc_program_unit(program, compiled) : NULL;
    const TcSourceText *text =
        home->site->file ? tc_source_texts_get(tc_program_texts(program), home->site->file) : NULL;
    TcOccurrence begin =
        text ? best_of(tc_analysis_annotations(analysis, text, home->site->line), home)
             : (TcOccurrence){0};
    if (begin.node ||
        (unit && text && !check_errors(unit, (TcExtent){text, 0, text->length}, verdict)))
        return begin;
    for (guint i = 0; unit && i < unit->skipped->len; i++) {
        TcExtent skipped = g_array_index(unit->skipped, TcExtent, i);
        if (skipped.text == text && tc_extent_first_line(skipped) <= home->site->line &&
            home->site->line <= tc_extent_last_line(skipped))
            doubt(verdict, TC_DOUBT_SKIPPED_LINE, NULL, home->site->file, home->site->line);
    }
    doubt(verdict, TC_DOUBT_NOT_IN_SOURCE, NULL, home->site->file, text ? home->site->line : 0);
    return begin;
}

/* The first line of those that has code in the binary, or 0. */
static guint compiled_line(const TcSiteContext *context, TcExtent skipped)
{
    for (guint line = tc_extent_first_line(skipped); line <= tc_extent_last_line(skipped); line++)
        if (tc_binary_has_code_on(context->home->function->binary, skipped.text->path, line))
            return line;
    return 0;
}

static void check_routine(const TcSiteContext *context, const TcRoutine *routine)
{
    check_errors(routine->unit, routine->extent, context->verdict);
    for (guint i = 0; i < routine->unit->skipped->len; i++) {
        TcExtent skipped = g_array_index(routine->unit->skipped, TcExtent, i);
        gboolean is_inside = skipped.text == routine->extent.text &&
                             skipped.start >= routine->extent.start &&
                             skipped.start < routine->extent.end;
        guint line = is_inside ? compiled_line(context, skipped) : 0;
        if (line)
            doubt(context->verdict, TC_DOUBT_SKIPPED_LINE, NULL, skipped.text->path, line);
    }
}

/* A routine that ran and has debug information must not pass for a library's. */
static void check_callees(const TcSiteContext *context)
{
    TcProgram *program = tc_analysis_program(context->analysis);
    TC_EACH (const TcCall, call, context->uses->calls) {
        const TcNode *node = call->at.node;
        const char *file =
            call->callee || !node->name || node->flags & TC_NODE_LIBRARY
                ? NULL
                : tc_binary_defining_file(context->home->function->binary, node->name);
        const TcUnit *unit = file && tc_source_texts_get(tc_program_texts(program), file)
                                 ? tc_program_unit(program, file)
                                 : NULL;
        if (unit)
            check_errors(unit, (TcExtent){0}, context->verdict);
    }
}

void tc_check_parse(const TcSiteContext *context)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    TC_EACH (const TcFrame, frame, context->uses->frames)
        if (g_hash_table_add(seen, (gpointer)frame->routine))
            check_routine(context, frame->routine);
    check_callees(context);
}
