#include "lib/depend/atomics.h"

#include "lib/depend/attribution.h"
#include "lib/depend/update.h"
#include "lib/source/statement_edits.h"

/* The annotated locks have the one with no name. */
#define CRITICAL "critical (tc_update)"

/* Wider numbers need libatomic, which the user's build does not link. */
enum { WIDEST_ATOMIC_BYTES = 8 };

/* The words of the atomic or critical directive that governs the statement, or NULL. */
static const char *directive_over(const TcNode *statement)
{
    for (; statement->parent; statement = statement->parent) {
        const TcNode *before = tc_node_preceding(statement);
        if (before && before->kind == TC_DIRECTIVE &&
            g_regex_match_simple("^\\s*(atomic|critical)", before->text,
                                 G_REGEX_CASELESS | G_REGEX_RAW, 0))
            return before->text;
        if (statement->parent->kind != TC_BLOCK)
            break;
    }
    return NULL;
}

/* NULL if it is not safe already. All that are atomic give "". */
static const char *protection_of(const TcNode *statement)
{
    const char *words = statement ? directive_over(statement) : NULL;
    if (statement && statement->flags & TC_NODE_ATOMIC)
        return "";
    return words && g_regex_match_simple("^\\s*atomic", words, G_REGEX_CASELESS | G_REGEX_RAW, 0)
               ? ""
               : words;
}

static const TcNode *statement_of(const TcSiteContext *context, const TcUse *write,
                                  gboolean is_flag)
{
    return is_flag ? write->at.node->parent : tc_update_by(context, write).statement;
}

gboolean tc_is_flag(const TcSiteContext *context, const TcSubject *subject)
{
    const TcNode *constant = NULL;
    TC_EACH (const TcUse, use, subject->uses) {
        const TcNode *store = use->at.node->parent;
        if (!use->writes || store->kind != TC_ASSIGN || store->operation ||
            use->at.node->type.rank || store->children[1]->kind != TC_CONSTANT ||
            !tc_context_body_of(context, use->at) ||
            (constant && !tc_expressions_equal(constant, store->children[1])))
            return FALSE;
        constant = store->children[1];
    }
    return constant != NULL;
}

gboolean tc_is_atomic(const TcSiteContext *context, const TcSubject *subject)
{
    const char *first = NULL;
    gboolean is_flag = tc_is_flag(context, subject);
    TC_EACH (const TcUse, use, subject->uses) {
        const char *protection =
            use->writes ? protection_of(statement_of(context, use, is_flag)) : first;
        if (use->writes && (!protection || (first && !g_str_equal(first, protection))))
            return FALSE;
        first = protection;
    }
    return !subject->is_aliased && tc_has_sole_access(context, subject);
}

static gboolean has_only_between(TcExtent first, TcExtent second, const char *characters)
{
    return first.end + strspn(first.text->bytes + first.end, characters) >= second.start;
}

/* The `x + a` of `x = x + a - b`, if the rest can be added up first; otherwise NULL. */
static const TcNode *start_of_chain(const TcNode *assignment)
{
    const TcNode *target = assignment->children[0], *link = assignment->children[1];
    for (; link->kind == TC_BINARY &&
           (link->operation == TC_OP_ADD || link->operation == TC_OP_SUBTRACT) &&
           link->children[1]->type.kind == target->type.kind &&
           link->children[1]->type.bytes == target->type.bytes;
         link = link->children[0])
        if (tc_expressions_equal(link->children[0], target))
            return link->operation == TC_OP_ADD &&
                           !(link->children[0]->flags & TC_NODE_FROM_MACRO) &&
                           has_only_between(target->extent, link->children[0]->extent, "= \t\r\n")
                       ? link
                       : NULL;
    return NULL;
}

static gboolean has_target_as_operand(const TcNode *assignment, gboolean is_fortran)
{
    const TcNode *target = assignment->children[0], *value = assignment->children[1];
    TcOperator last = is_fortran ? TC_OP_MINIMUM : TC_OP_BIT_XOR;
    if (value->kind != TC_BINARY || value->operation > last || value->flags & TC_NODE_FROM_MACRO ||
        !has_only_between(target->extent, value->extent, is_fortran ? "= \t\r\n&" : "= \t\r\n"))
        return FALSE;
    return tc_expressions_equal(value->children[0], target) ||
           tc_expressions_equal(value->children[1], target);
}

static gboolean fits_atomic(const TcUse *write, const TcNode *statement, gboolean is_flag)
{
    const TcNode *target = write->at.node;
    gboolean is_fortran = tc_dialect_is_fortran(write->at.frame->routine->dialect);
    TcTypeKind kind = target->type.kind;
    if (statement->kind != TC_ASSIGN || target->type.rank ||
        target->flags & (TC_NODE_FROM_MACRO | TC_NODE_BIT_FIELD) ||
        !(kind == TC_KIND_INTEGER || kind == TC_KIND_REAL ||
          (kind == TC_KIND_LOGICAL && (is_fortran || is_flag)) ||
          (kind == TC_KIND_COMPLEX && is_fortran)) ||
        (!is_fortran && target->type.bytes > WIDEST_ATOMIC_BYTES))
        return FALSE;
    return is_flag || statement->operation || has_target_as_operand(statement, is_fortran) ||
           start_of_chain(statement);
}

/* C wants `x += a - b` for `x = x + a - b`. */
static void shorten_chain(GPtrArray *edits, const TcRoutine *routine, const TcNode *assignment)
{
    const TcNode *start = assignment->operation || tc_dialect_is_fortran(routine->dialect) ||
                                  has_target_as_operand(assignment, FALSE)
                              ? NULL
                              : start_of_chain(assignment);
    if (!start)
        return;
    TcExtent old = {assignment->extent.text, assignment->children[0]->extent.end,
                    start->children[0]->extent.end};
    old.end += (guint)strcspn(old.text->bytes + old.end, "+") + 1;
    tc_respell(edits, routine, old, " +=");
}

/* A critical section would hold all that its statement calls. */
static gboolean calls_anything(const TcSiteContext *context, TcTerm statement)
{
    TC_EACH (const TcCall, call, context->uses->calls)
        if (call->at.frame == statement.frame && tc_node_holds(statement.node, call->at.node) &&
            call->callee && call->callee->has_effects)
            return TRUE;
    return FALSE;
}

void tc_count_updates(const TcSiteContext *context, const TcSubject *subject)
{
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    double stores = 0;
    TC_EACH (const TcObserved, observed, subject->observed)
        TC_EACH (const TcCallChain, chain, observed->chains)
            if (g_hash_table_add(counted, GSIZE_TO_POINTER(chain->code.address)))
                stores += (double)tc_code_stores(chain->code);
    TcVariableVerdict *verdict = subject->verdict;
    gboolean ran = FALSE;
    TC_EACH (const TcUse, use, subject->uses)
        ran |= use->writes && tc_coverage_has(context->coverage, use->at);
    verdict->updates = stores > 0 ? stores / (double)MAX(context->site->tasks, 1) : ran;
}

TcBar tc_make_atomic(const TcSiteContext *context, TcSubject *subject)
{
    TcVariableVerdict *verdict = subject->verdict;
    gboolean is_flag = tc_is_flag(context, subject), is_partly_atomic = FALSE;
    tc_count_updates(context, subject);
    if (subject->is_aliased || !tc_has_sole_access(context, subject))
        return TC_BAR_ALIASED;
    verdict->is_critical = FALSE;
    TC_EACH (const TcUse, use, subject->uses) {
        const TcNode *statement = use->writes ? statement_of(context, use, is_flag) : NULL;
        const char *protection = protection_of(statement);
        /* Every use of such an operator, anywhere in the program, would pay. */
        if (use->writes && (!statement || (protection && protection[0]) ||
                            g_str_has_prefix(use->at.frame->routine->name, "operator") ||
                            tc_subject_is_thread_local(subject)))
            return TC_BAR_NO_EDIT;
        is_partly_atomic |= protection != NULL;
        verdict->is_critical |= use->writes && !protection && !fits_atomic(use, statement, is_flag);
    }
    g_autoptr(GPtrArray) edits = tc_records_new();
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    TC_EACH (const TcUse, use, subject->uses) {
        const TcNode *statement = use->writes ? statement_of(context, use, is_flag) : NULL;
        const TcRoutine *routine = use->at.frame->routine;
        if (!statement || protection_of(statement) || !g_hash_table_add(done, (gpointer)statement))
            continue;
        if ((verdict->is_critical &&
             (is_partly_atomic || calls_anything(context, (TcTerm){statement, use->at.frame}))) ||
            !tc_enclose_statements(edits, routine, (TcStatements){statement, statement},
                                   verdict->is_critical ? CRITICAL
                                   : is_flag            ? "atomic write"
                                                        : "atomic"))
            return TC_BAR_NO_EDIT;
        if (!verdict->is_critical && !is_flag)
            shorten_chain(edits, routine, statement);
    }
    tc_records_add_copies(verdict->atomics, edits);
    return TC_BAR_NONE;
}
