#include "lib/depend/bars.h"

#include "lib/depend/liveness.h"
#include "lib/source/declarations.h"

/* Thread-local storage is cut from a thread's stack, of which 2 MB is the least in common use. */
enum { LARGEST_THREADPRIVATE_BYTES = 1 << 20 };

gboolean tc_needs_heap(const TcSymbol *symbol)
{
    return !(symbol->flags & TC_SYMBOL_ALLOCATABLE) &&
           (symbol->bytes ? symbol->bytes >= TC_LARGE_ON_STACK_BYTES : symbol->type.rank > 0);
}

static const char *fortran_name(const TcRoutine *routine, const TcSymbol *symbol)
{
    for (const TcRoutine *scope = routine; scope; scope = scope->host) {
        GHashTableIter names;
        g_hash_table_iter_init(&names, scope->names);
        for (gpointer name, meant; g_hash_table_iter_next(&names, &name, &meant);) {
            const TcRoutine *inner = routine;
            while (meant == symbol && inner != scope && !g_hash_table_contains(inner->names, name))
                inner = inner->host;
            if (meant == symbol && inner == scope)
                return name;
        }
    }
    return NULL;
}

static const char *c_name(const TcSiteContext *context, const TcSymbol *symbol)
{
    TcExtent site = context->construct->whole.first->extent;
    TC_EACH (const TcSymbol, own, context->routine->symbols)
        if (own->name == symbol->name && own->key != symbol->key)
            return NULL;
    TC_EACH (const TcSymbol, global, context->routine->unit->globals)
        for (guint i = 0; global->key == symbol->key && i < global->declarations->len; i++) {
            TcExtent declared = g_array_index(global->declarations, TcExtent, i);
            if (!(global->flags & TC_SYMBOL_QUALIFIED) &&
                (declared.text != site.text || declared.start < site.start))
                return global->name;
        }
    return NULL;
}

const char *tc_name_at_site(const TcSiteContext *context, const TcSymbol *symbol)
{
    TcStatements whole = context->construct->whole;
    const GPtrArray *mentions = tc_analysis_mentions(context->analysis, context->routine, symbol);
    const TcNode *first = mentions->len ? mentions->pdata[0] : NULL;
    if (first && first->kind == TC_DECLARE && tc_statements_hold(whole, first))
        return tc_context_loop_of(context, symbol) || tc_context_has_tasks(context) ||
                       tc_node_holds(whole.first->children[0], first)
                   ? symbol->name
                   : NULL;
    TC_EACH (const TcNode, mention, mentions)
        if (mention->kind == TC_NAME && tc_statements_hold(whole, mention))
            return mention->text;
    if (tc_dialect_is_fortran(context->routine->dialect))
        return fortran_name(context->routine, symbol);
    return symbol->key && !symbol->owner ? c_name(context, symbol) : NULL;
}

gboolean tc_is_do_index(const TcSiteContext *context, const TcSubject *subject)
{
    TC_EACH (const TcUse, use, subject->uses) {
        const TcNode *start = use->at.node->parent;
        if (use->writes && !use->at.frame->caller && start->parent->kind == TC_LOOP &&
            !start->position && tc_dialect_is_fortran(context->routine->dialect))
            return TRUE;
    }
    return FALSE;
}

static TcBar blame(TcSubject *subject, TcBar bar, const char *name, TcExtent extent)
{
    tc_mention_set_at(&subject->verdict->culprit, name, extent);
    return bar;
}

/* A lambda that is written in the construct takes the thread's copy. */
static gboolean is_named_inside(const TcSiteContext *context, TcTerm named)
{
    TcExtent first = context->construct->whole.first->extent, own = named.frame->routine->extent;
    return !named.frame->caller || (own.text == first.text && own.start > first.start &&
                                    own.end <= context->construct->whole.last->extent.end);
}

static gboolean mentions_line(const TcSubject *subject, guint line)
{
    TC_EACH (const TcUse, use, subject->uses) {
        const TcNode *statement = tc_node_statement(tc_term_origin(use->at));
        TcExtent extent =
            statement->parent->kind == TC_LOOP ? statement->parent->extent : statement->extent;
        if (line >= tc_extent_first_line(extent) && line <= tc_extent_last_line(extent))
            return TRUE;
    }
    return FALSE;
}

/* Whether the run saw it touched by a statement of the construct that has no name for it. */
static gboolean was_reached_unnamed(const TcSiteContext *context, const TcSubject *subject)
{
    guint first = tc_extent_first_line(context->construct->whole.first->extent),
          last = tc_extent_last_line(context->construct->whole.last->extent), line;
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    TC_EACH (const TcObserved, observed, subject->observed)
        TC_EACH (const TcCallChain, chain, observed->chains) {
            const TcCallChain *link = chain;
            while (link && tc_code_function(link->code) != context->home->function)
                link = link->caller;
            if (link && !observed->match.is_handle && tc_code_line(link->code, &line) &&
                line > first && line < last && g_hash_table_add(lines, GUINT_TO_POINTER(line)) &&
                !mentions_line(subject, line))
                return TRUE;
        }
    return FALSE;
}

/* The run cannot tell a pointer from the name on one line, nor speak for a line that it missed. */
static gboolean may_be_reached_unnamed(const TcSiteContext *context, const TcSubject *subject)
{
    TC_EACH (const TcUse, use, context->uses->uses)
        if (tc_path_is_indirect(&use->path) &&
            (mentions_line(subject, tc_extent_first_line(tc_term_origin(use->at)->extent)) ||
             !tc_coverage_has(context->coverage, use->at)))
            return TRUE;
    return FALSE;
}

TcBar tc_alias_bar(const TcSiteContext *context, TcSubject *subject)
{
    const TcSymbol *symbol = subject->symbol;
    gboolean is_ambiguous = symbol->flags & (TC_SYMBOL_EQUIVALENCED | TC_SYMBOL_BINDING),
             is_pointed_to = FALSE;
    TC_EACH (const TcObserved, observed, subject->observed) {
        is_ambiguous |= observed->match.is_ambiguous;
        is_pointed_to |= observed->match.pointer != NULL;
    }
    if (is_ambiguous)
        return TC_BAR_TWO_NAMES;
    const TcNode *escape = tc_escape_of(context, symbol);
    gboolean is_confined =
        !escape && symbol->duration == TC_AUTOMATIC && !(symbol->flags & TC_SYMBOL_REFERENCE);
    if (!is_confined &&
        (was_reached_unnamed(context, subject) ||
         ((escape || (is_pointed_to && symbol->key)) && may_be_reached_unnamed(context, subject))))
        return TC_BAR_POINTER;
    return TC_BAR_NONE;
}

static TcBar type_bar(const TcSiteContext *context, const TcSubject *subject)
{
    const TcSymbol *symbol = subject->symbol;
    gboolean is_fortran = tc_dialect_is_fortran(context->routine->dialect), is_measured = FALSE;
    TC_EACH (const TcUse, use, subject->uses)
        is_measured |= use->is_inquiry;
    /* Another routine says how long COMMON /WORK/ W(1) really is. */
    if (symbol->common && symbol->type.rank && symbol->bytes == symbol->type.bytes)
        return TC_BAR_NO_SIZE;
    /* In C the copy on the heap is known by a pointer, whose size is not the array's. */
    if (tc_needs_heap(symbol) &&
        (!symbol->type.rank || !symbol->spelling ||
         (symbol->type.kind == TC_KIND_CHARACTER && !symbol->bytes) ||
         (!is_fortran && (is_measured || symbol->flags & TC_SYMBOL_NONTRIVIAL)) ||
         tc_context_has_tasks(context)))
        return symbol->flags & TC_SYMBOL_ASSUMED_SIZE ? TC_BAR_NO_SIZE : TC_BAR_TOO_LARGE;
    return symbol->flags & TC_SYMBOL_OPTIONAL       ? TC_BAR_OPTIONAL
           : symbol->flags & TC_SYMBOL_NAMELIST     ? TC_BAR_NAMELIST
           : symbol->flags & TC_SYMBOL_ASSUMED_SIZE ? TC_BAR_NO_SIZE
           : symbol->flags & TC_SYMBOL_QUALIFIED    ? TC_BAR_QUALIFIED
           : !is_fortran && symbol->flags & TC_SYMBOL_NONTRIVIAL &&
                   !(symbol->flags & TC_SYMBOL_COPYABLE)
               ? TC_BAR_CONSTRUCTORS
               : TC_BAR_NONE;
}

TcBar tc_callee_bar(const TcSiteContext *context, TcSubject *subject)
{
    TC_EACH (const TcUse, use, subject->uses)
        if (use->path.named.frame && !is_named_inside(context, use->path.named))
            return blame(subject, TC_BAR_CALLEE, use->path.named.frame->routine->name,
                         use->path.named.node->extent);
    return TC_BAR_NONE;
}

TcBar tc_clause_bar(const TcSiteContext *context, TcSubject *subject)
{
    if (!tc_subject_is_named(subject))
        return TC_BAR_POINTER;
    if (tc_callee_bar(context, subject))
        return TC_BAR_CALLEE;
    if (!subject->verdict->spelling || subject->symbol->duration == TC_THREAD_DURATION)
        return TC_BAR_NOT_VISIBLE;
    TcBar bar = type_bar(context, subject);
    return bar ? bar : tc_alias_bar(context, subject);
}

TcBar tc_threadprivate_bar(const TcSiteContext *context, TcSubject *subject)
{
    const TcSymbol *symbol = subject->symbol;
    if (symbol->flags & TC_SYMBOL_EXTERNAL)
        tc_program_parse_mentioning(tc_analysis_program(context->analysis), symbol->name);
    if (symbol->common && !symbol->common[0])
        return TC_BAR_BLANK_COMMON;
    TC_EACH (const TcSymbol, declared, tc_analysis_declarations(context->analysis, symbol->key)) {
        TcBar bar =
            declared->flags & TC_SYMBOL_EQUIVALENCED     ? TC_BAR_EQUIVALENCE
            : declared->flags & TC_SYMBOL_IN_INITIALIZER ? TC_BAR_INITIALIZER
            : declared->flags & TC_SYMBOL_QUALIFIED      ? TC_BAR_QUALIFIED
            : declared->type.rank && !declared->bytes &&
                    !tc_dialect_is_fortran(context->routine->dialect)
                ? TC_BAR_NO_SIZE
            : declared->flags & TC_SYMBOL_NONTRIVIAL &&
                    !tc_dialect_is_fortran(context->routine->dialect)
                ? TC_BAR_CONSTRUCTORS
            : (guint64)MAX(declared->offset, 0) + declared->bytes > LARGEST_THREADPRIVATE_BYTES
                ? TC_BAR_TOO_LARGE
                : TC_BAR_NONE;
        if (bar)
            return blame(subject, bar, declared->owner ? declared->owner->name : NULL,
                         declared->name_at);
    }
    return tc_is_do_index(context, subject) ? TC_BAR_DO_INDEX : tc_alias_bar(context, subject);
}
