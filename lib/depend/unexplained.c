#include "lib/depend/unexplained.h"

#include "lib/depend/attribution.h"
#include "lib/depend/classes.h"
#include "lib/depend/findings.h"
#include "lib/depend/large_arrays.h"
#include "lib/depend/liveness.h"
#include "lib/depend/paths.h"
#include "lib/depend/update.h"

static gboolean is_harmless(const TcObserved *observed)
{
    return !observed->conflict_use || observed->kind == TC_OBSERVED_TEMPORARY ||
           observed->kind == TC_OBSERVED_HARMLESS;
}

/* A local that each iteration has its own of, or that only code around the construct uses. */
static gboolean is_no_concern(const TcSiteContext *context, const TcObserved *observed)
{
    const TcVariable *variable = observed->match.variable;
    gboolean is_in_frame =
        observed->region->kind == CHECK_HOME_FRAME || observed->region->kind == CHECK_INNER_FRAME;
    if (!variable || (variable != observed->match.underlying && !is_in_frame) ||
        (!is_in_frame && variable->base != TC_IN_MODULE))
        return FALSE;
    const TcSymbol *symbol = NULL;
    TC_EACH (const TcSymbol, own, context->routine->symbols) {
        if (!tc_variable_is_symbol(variable, own) || own->duration != TC_AUTOMATIC)
            continue;
        if (tc_is_local(context->uses, own, context->uses->home))
            return TRUE;
        symbol = own;
    }
    if (!symbol) /* the compiler's own, such as those of a range-based for */
        return is_in_frame &&
               (variable->name[0] == '_' || variable->name[0] == '.' || variable->is_fortran);
    TC_EACH (const TcNode, mention,
             tc_analysis_mentions(context->analysis, context->routine, symbol))
        if (tc_statements_hold(context->construct->whole, mention) &&
            tc_context_body_of(context, (TcTerm){mention, context->uses->home}) &&
            (tc_context_has_tasks(context) || tc_place_may_change(mention)))
            return FALSE;
    return is_in_frame && !symbol->type.rank && symbol->type.kind != TC_KIND_RECORD &&
           !(symbol->flags & TC_SYMBOL_REFERENCE) &&
           !tc_context_writes(context, &(TcPath){.symbol = symbol, .path = ""}) &&
           !tc_escape_of(context, symbol);
}

static void explain(const TcSiteContext *context, const TcObserved *observed)
{
    TC_EACH (TcRun, piece, observed->pieces)
        if (piece->use & CHECK_CONFLICT)
            g_hash_table_add(context->explained, piece);
}

void tc_explain_conflicts(const TcSiteContext *context)
{
    TC_EACH (const TcSubject, subject, context->subjects)
        for (guint i = 0; subject->verdict && subject->verdict->class != TC_CLASS_SHARED &&
                          i < subject->observed->len;
             i++)
            explain(context, subject->observed->pdata[i]);
}

void tc_explain_locals(const TcSiteContext *context)
{
    TC_EACH (const TcObserved, one, context->observed)
        if (!is_harmless(one) && (is_no_concern(context, one) || tc_is_own_array(context, one)))
            explain(context, one);
}

static TcVariableVerdict *carried(TcVerdict *verdict, const TcObserved *observed,
                                  TcSourceTexts *quotable)
{
    TcVariableVerdict *variable = NULL;
    TC_EACH (TcVariableVerdict, known, verdict->variables)
        variable = g_str_equal(known->name, observed->name) &&
                           (!variable || known->class > variable->class)
                       ? known
                       : variable;
    if (!variable) {
        g_ptr_array_add(verdict->variables, variable = tc_record_new(&tc_variable_verdict_type));
        variable->name = g_strdup(observed->name);
    }
    if (variable->class != TC_CLASS_CARRIED) {
        variable->class = TC_CLASS_CARRIED;
        variable->carry = tc_carry_seen(observed);
        variable->bar = variable->carry != TC_CARRY_SCRATCH ? TC_BAR_NONE
                        : observed->match.variable && !observed->match.pointer &&
                                !observed->match.variable->has_descriptor
                            ? TC_BAR_UNNAMED
                            : TC_BAR_POINTER;
    }
    tc_findings_add(variable->findings, observed, quotable);
    return variable;
}

/* A name from the source says more than that of a block, or of some caller's variable. */
static const TcSubject *subject_for(const TcSiteContext *contexts, guint count,
                                    const TcObserved *observed, const TcRun *piece)
{
    const TcSubject *subject = NULL;
    gboolean is_users =
        observed->kind == TC_OBSERVED_UNNAMED || observed->kind == TC_OBSERVED_VARIABLE;
    for (guint i = 0; i < count; i++)
        TC_EACH (const TcSubject, named, contexts[i].subjects)
            is_users &= !g_ptr_array_find(named->observed, observed, NULL) ||
                        named->symbol->type.kind == TC_KIND_RECORD;
    for (guint i = 0; is_users && !subject && i < count; i++)
        subject = tc_likely_subject(&contexts[i], piece);
    return subject;
}

static void carry_rest_of(const TcSiteContext *contexts, guint count, const TcObserved *observed,
                          TcSourceTexts *quotable)
{
    g_autoptr(GPtrArray) rests = g_ptr_array_new_with_free_func((GDestroyNotify)tc_observed_free),
                         subjects = g_ptr_array_new();
    g_autoptr(GHashTable) by_history = g_hash_table_new(NULL, NULL);
    TC_EACH (TcRun, piece, observed->pieces) {
        if (!(piece->use & CHECK_CONFLICT) || g_hash_table_contains(contexts->explained, piece))
            continue;
        gpointer subject;
        if (!g_hash_table_lookup_extended(by_history, piece->history, NULL, &subject))
            g_hash_table_insert(by_history, (gpointer)piece->history,
                                subject = (gpointer)subject_for(contexts, count, observed, piece));
        guint index;
        if (!g_ptr_array_find(subjects, subject, &index)) {
            index = subjects->len;
            g_ptr_array_add(subjects, subject);
            g_ptr_array_add(
                rests,
                tc_observed_new(observed, subject ? ((const TcSubject *)subject)->verdict->name
                                                  : observed->name));
        }
        tc_observed_add(rests->pdata[index], contexts->site, piece);
    }
    for (guint i = 0; i < rests->len; i++) {
        TcSubject *subject = subjects->pdata[i];
        gboolean is_sum = subject && subject->verdict->class != TC_CLASS_CARRIED &&
                          tc_reduction_operator(&contexts[subject->verdict->loop], subject, FALSE);
        TcVariableVerdict *variable = carried(contexts->verdict, rests->pdata[i], quotable);
        variable->carry = is_sum ? TC_CARRY_SUM : variable->carry;
        variable->bar =
            is_sum || (subject && variable->bar == TC_BAR_POINTER && !subject->seen_in_conflict)
                ? TC_BAR_ALIASED
                : variable->bar;
    }
}

void tc_carry_unexplained(const TcSiteContext *contexts, guint count, TcSourceTexts *quotable)
{
    TC_EACH (const TcObserved, one, contexts->observed)
        if (!is_harmless(one))
            carry_rest_of(contexts, count, one, quotable);
}

/* Sums and scratch are overwritten by later tasks, so what none overwrites is neither. */
static gboolean only_flows(const TcObserved *observed)
{
    TC_EACH (const TcConflict, conflict, observed->conflicts)
        if (conflict->order == CHECK_WRITE_AFTER_WRITE)
            return FALSE;
    return observed->conflicts->len > 0 && !(observed->conflict_use & CHECK_OWN_WROTE);
}

/* Whether the routine that has the tasks stores in it a value that owes nothing to its old one. */
static gboolean is_plainly_assigned(TcAnalysis *analysis, const TcHome *home,
                                    const TcVariable *variable)
{
    const TcRoutine *routine = tc_routine_of(analysis, home->function);
    gboolean is_assigned = FALSE;
    for (guint i = 0; routine && i < routine->symbols->len; i++) {
        const TcSymbol *symbol = routine->symbols->pdata[i];
        if (!tc_variable_is_symbol(variable, symbol) || symbol->type.rank)
            continue;
        TC_EACH (const TcNode, mention, tc_analysis_mentions(analysis, routine, symbol)) {
            const TcNode *user = mention->parent;
            if (mention->kind == TC_NAME && tc_place_may_change(mention) &&
                (user->kind != TC_ASSIGN || user->operation || user->parent->kind != TC_BLOCK ||
                 user->parent->parent == NULL || user->parent->parent->kind == TC_IF ||
                 tc_expression_mentions(user->children[1], symbol)))
                return FALSE;
            is_assigned |= mention->kind == TC_NAME && tc_place_may_change(mention);
        }
    }
    return is_assigned;
}

void tc_carry_without_source(TcVerdict *verdict, const TcHome *home, TcAnalysis *analysis,
                             gboolean only_exact, TcSourceTexts *quotable)
{
    g_autoptr(GPtrArray) observed = tc_observed_in(home, only_exact);
    TC_EACH (const TcObserved, one, observed) {
        const TcVariable *variable = one->match.variable;
        gboolean is_hidden = one->kind >= TC_OBSERVED_LIBRARY && one->kind <= TC_OBSERVED_FILE,
                 is_in_frame = one->region->kind >= CHECK_HOME_FRAME &&
                               one->region->kind <= CHECK_INNER_FRAME;
        /* An optimiser gives one slot of a frame to several variables. */
        if (!is_harmless(one) && !one->hint &&
            (is_hidden || (only_flows(one) && (!is_in_frame || (variable && variable->is_array))) ||
             (analysis && one->conflict_use & CHECK_UPDATED &&
              is_plainly_assigned(analysis, home, variable))))
            carried(verdict, one, quotable);
    }
}
