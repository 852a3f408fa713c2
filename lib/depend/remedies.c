#include "lib/depend/remedies.h"

#include "lib/depend/subscripts.h"
#include "lib/depend/update.h"

/* A lock around more is hard to place, and holds much of a task. */
enum { MOST_LOCKED_STATEMENTS = 4 };

static gboolean matches(const char *pattern, const char *text)
{
    return text && g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static gboolean is_generator(const TcVariableVerdict *verdict, const TcSubject *subject)
{
    static const char words[] = "rand(?!_access|om_access)|seed|rng|lcg|mersenne|_engine|^_?ran\\d";
    gboolean is = matches(words, verdict->name);
    for (guint i = 0; subject && !is && i < subject->uses->len; i++) {
        const TcUse *use = subject->uses->pdata[i];
        is = use->writes &&
             (matches(words, use->at.node->parent->name) ||
              (use->at.frame->caller && matches(words, use->at.frame->routine->name)));
    }
    return is;
}

/* The line of the first, if a few statements have all its uses; otherwise 0. */
static guint line_to_lock(const TcSubject *subject)
{
    g_autoptr(GHashTable) statements = g_hash_table_new(NULL, NULL);
    TC_EACH (const TcUse, use, subject->uses)
        g_hash_table_add(statements, (gpointer)tc_node_statement(tc_term_origin(use->at)));
    return subject->uses->len && g_hash_table_size(statements) <= MOST_LOCKED_STATEMENTS
               ? tc_extent_first_line(
                     tc_term_origin(((const TcUse *)subject->uses->pdata[0])->at)->extent)
               : 0;
}

static gboolean picks_element(const TcNode *node)
{
    while (node->parent->kind == TC_ASSIGN || node->parent->kind == TC_BINARY)
        node = node->parent;
    return node->parent->kind == TC_ELEMENT && node->position && tc_place_may_change(node->parent);
}

/* Adding to a container, a list or the end of an array: another order gives the same items. */
static gboolean collects(const TcSubject *subject)
{
    gboolean does = FALSE;
    TC_EACH (const TcUse, use, subject->uses) {
        const TcNode *user = use->at.node->parent;
        does |= use->writes
                    ? (user->kind == TC_CALL &&
                       matches("^(push|emplace|insert|operator\\[\\])", user->text)) ||
                          (use->at.node->type.kind == TC_KIND_POINTER && user->kind == TC_ASSIGN &&
                           !user->operation && tc_place_root(user->children[1]) != use->path.symbol)
                    : tc_subject_is_scalar(subject) && use->at.node->type.kind == TC_KIND_INTEGER &&
                          picks_element(use->at.node) &&
                          tc_node_statement(use->at.node)->parent->parent->kind == TC_IF;
    }
    return does;
}

static gboolean share_index(const TcPath *first, const TcPath *second, const TcSymbol *index)
{
    for (guint i = 0; first->rank == second->rank && i < first->rank; i++)
        if (tc_expression_mentions(first->subscripts[i].node, index) &&
            tc_expressions_equal(first->subscripts[i].node, second->subscripts[i].node))
            return TRUE;
    return FALSE;
}

/* As a[i - 1][j + 1] is beside a[i][j], for one i. */
static gboolean are_other_rows(const TcSiteContext *context, const TcPath *first,
                               const TcPath *second)
{
    return first->rank > 1 && tc_paths_distance(context, first, second);
}

/* Whether the iterations of that loop seem not to meet in it. */
static gboolean is_free_in(const TcSiteContext *context, const TcSubject *subject,
                           const TcNode *loop)
{
    TcLoopForm form = tc_loop_form(loop);
    gboolean writes = FALSE;
    TC_EACH (const TcUse, write, subject->uses) {
        if (!write->writes || !tc_node_holds(loop, tc_term_origin(write->at)))
            continue;
        writes = TRUE;
        TC_EACH (const TcUse, use, subject->uses)
            if (!use->is_inquiry && tc_node_holds(loop, tc_term_origin(use->at)) &&
                !share_index(&write->path, &use->path, form.index) &&
                !are_other_rows(context, &write->path, &use->path))
                return FALSE;
    }
    return writes && form.index;
}

static guint inner_loop_line(const TcSiteContext *context, const TcSubject *subject)
{
    TC_STATEMENTS_EACH (node, context->construct->whole)
        if (node->kind == TC_LOOP && node->loop->style != TC_LOOP_IMPLIED &&
            tc_context_body_of(context, (TcTerm){node, context->uses->home}) &&
            is_free_in(context, subject, node))
            return tc_extent_first_line(node->extent);
    return 0;
}

static gboolean has_fixed_amounts(const TcSiteContext *context, const TcSubject *subject)
{
    TC_EACH (const TcUse, use, subject->uses) {
        const TcNode *assignment = use->at.node->parent,
                     *value = assignment->children[assignment->count - 1];
        if (use->writes &&
            (!tc_context_body_of(context, use->at) ||
             assignment->parent != tc_context_body_of(context, use->at)->first ||
             tc_variance_of(context, (TcTerm){assignment->operation || value->kind != TC_BINARY
                                                  ? value
                                                  : value->children[1],
                                              use->at.frame})))
            return FALSE;
    }
    return TRUE;
}

/* As in `sum[i] = sum[i - 1] + x[i]`. */
static gboolean accumulates(const TcSiteContext *context, const TcSubject *subject)
{
    TC_EACH (const TcUse, write, subject->uses)
        TC_EACH (const TcUse, read, subject->uses)
            if (write->writes && !read->writes && subject->uses->len <= 3 &&
                tc_paths_distance(context, &write->path, &read->path) == 1 &&
                (read->at.node->parent->operation == TC_OP_ADD &&
                 (read->at.node->parent == write->at.node->parent ||
                  read->at.node->parent->parent == write->at.node->parent)))
                return TRUE;
    return FALSE;
}

static TcRemedy remedy_for_flow(const TcSiteContext *context, const TcSubject *subject, guint *line)
{
    TcOperator operation = tc_reduction_operator(context, subject, TRUE);
    if (collects(subject) && (*line = line_to_lock(subject)))
        return TC_REMEDY_LOCK;
    if (tc_subject_is_scalar(subject))
        return !operation ? TC_REMEDY_NONE
               : operation == TC_OP_ADD && has_fixed_amounts(context, subject)
                   ? TC_REMEDY_FROM_INDEX
                   : TC_REMEDY_SCAN;
    if ((*line = inner_loop_line(context, subject)))
        return TC_REMEDY_INNER_LOOP;
    if (subject->verdict->carry == TC_CARRY_OVERWRITE)
        return TC_REMEDY_SECOND_BUFFER;
    if (accumulates(context, subject))
        return TC_REMEDY_SCAN;
    TC_EACH (const TcFinding, finding, subject->verdict->findings)
        if (finding->order == CHECK_WRITE_AFTER_READ &&
            !tc_path_scatters(context, &((const TcUse *)subject->uses->pdata[0])->path) &&
            ((const TcUse *)subject->uses->pdata[0])->path.rank)
            return TC_REMEDY_SECOND_BUFFER;
    return TC_REMEDY_NONE;
}

static TcRemedy remedy_for(const TcSiteContext *context, TcVariableVerdict *verdict,
                           const TcSubject *subject)
{
    static const TcRemedy plain[TC_CARRIES] = {
        [TC_CARRY_OUTPUT] = TC_REMEDY_WRITE_LATER, [TC_CARRY_INPUT] = TC_REMEDY_READ_FIRST,
        [TC_CARRY_EARLY_EXIT] = TC_REMEDY_SKIP,    [TC_CARRY_STEP] = TC_REMEDY_FROM_INDEX,
        [TC_CARRY_SUM] = TC_REMEDY_OWN_SUM,        [TC_CARRY_BEST] = TC_REMEDY_OWN_SUM,
        [TC_CARRY_SCRATCH] = TC_REMEDY_OWN_SCRATCH};
    gboolean flows = verdict->carry == TC_CARRY_FLOW || verdict->carry == TC_CARRY_OVERWRITE;
    if ((flows || verdict->carry == TC_CARRY_LIBRARY) && is_generator(verdict, subject))
        return TC_REMEDY_SEED;
    if (verdict->carry == TC_CARRY_SUM && verdict->bar != TC_BAR_ALIASED &&
        verdict->bar != TC_BAR_TWO_NAMES && subject && !tc_subject_is_thread_local(subject) &&
        (verdict->remedy_line = line_to_lock(subject)))
        return TC_REMEDY_LOCK;
    if (verdict->bar == TC_BAR_ALIASED || verdict->bar == TC_BAR_BLOCK_MEMBER ||
        verdict->bar == TC_BAR_READ_AFTER)
        return TC_REMEDY_NONE;
    return flows && subject ? remedy_for_flow(context, subject, &verdict->remedy_line)
                            : plain[verdict->carry];
}

void tc_suggest_remedies(const TcSiteContext *context)
{
    TC_EACH (TcVariableVerdict, verdict, context->verdict->variables) {
        if (verdict->class != TC_CLASS_CARRIED || verdict->loop != context->loop)
            continue;
        const TcSubject *own = NULL;
        TC_EACH (const TcSubject, subject, context->subjects)
            own = subject->verdict == verdict ? subject : own;
        verdict->remedy = remedy_for(context, verdict, own);
    }
}
