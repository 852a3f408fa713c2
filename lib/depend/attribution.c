#include "lib/depend/attribution.h"

#include "lib/depend/subscripts.h"

typedef enum { READS = 1, WRITES = 2 } Role;

static TcExtent lines_of(const TcNode *node)
{
    const TcNode *statement = tc_node_statement(node), *parent = statement->parent;
    if (parent && parent->kind == TC_LOOP && statement->position != 3 &&
        parent->loop->header.text && parent->loop->style != TC_LOOP_DO_WHILE)
        return parent->loop->header;
    TcExtent extent = statement->extent;
    const TcNode *before = tc_node_preceding(statement);
    if (before && before->kind == TC_DIRECTIVE && before->extent.text == extent.text)
        extent.start = before->extent.start; /* GCC puts an atomic update on that line */
    /* gfortran may give the action of an IF the line on which that starts. */
    if (parent && parent->flags & TC_NODE_IMPLICIT && parent->parent &&
        parent->parent->kind == TC_IF && parent->parent->extent.text == extent.text)
        extent.start = parent->parent->extent.start;
    return extent;
}

/* Only C's columns tell apart the statements of one line. */
static gboolean is_beside(TcCodePlace code, TcTerm term)
{
    const TcNode *statement = tc_node_statement(term.node), *list = statement->parent;
    guint line, column;
    const char *file = tc_binary_position(code.module->binary, code.address, &line, &column);
    if (tc_dialect_is_fortran(term.frame->routine->dialect) || !column || !list ||
        list->kind != TC_BLOCK || statement->flags & TC_NODE_FROM_MACRO ||
        g_strcmp0(file, statement->extent.text->path) != 0 ||
        line < tc_extent_first_line(statement->extent) || statement->kind == TC_DECLARE ||
        statement->kind == TC_CALL)
        return FALSE;
    guint offset = tc_source_text_line_start(statement->extent.text, line) + column - 1;
    return offset < statement->extent.start || offset >= statement->extent.end;
}

gboolean tc_chain_comes_by(const TcSiteContext *context, const TcCallChain *link, TcTerm term)
{
    if (!link || !tc_code_is_on_lines(link->code, lines_of(term.node)) ||
        is_beside(link->code, term))
        return FALSE;
    if (!term.frame->caller)
        return tc_code_function(link->code) == context->home->function;
    const TcCallChain *caller = tc_chain_in_user_source(link->caller);
    TC_EACH (const TcCall, call, term.frame->callers)
        if (tc_chain_comes_by(context, caller, call->at))
            return TRUE;
    return FALSE;
}

static void add_role(GHashTable *roles, const TcCallChain *chain, guint role)
{
    gpointer link = (gpointer)tc_chain_in_user_source(chain);
    g_hash_table_insert(
        roles, link, GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(roles, link)) | role));
}

/* From each of the user's instructions that touched the bytes to what is known of its Role. */
static GHashTable *roles_in(const TcHistory *history)
{
    GHashTable *roles = g_hash_table_new(NULL, NULL);
    for (; history; history = history->rest) {
        const TcConflict *conflict = history->conflict;
        if (history->chain)
            add_role(roles, history->chain, 0);
        for (int i = 0; conflict && i < 2; i++)
            add_role(roles, conflict->chains[i],
                     conflict->order == (i ? CHECK_READ_AFTER_WRITE : CHECK_WRITE_AFTER_READ)
                         ? READS
                         : WRITES);
    }
    return roles;
}

/* Without optimisation, a plain number takes one instruction to read and one to write. */
static gboolean takes_one_instruction(const TcSubject *subject, const TcUse *use)
{
    const TcNode *node = use->at.node, *before = tc_node_preceding(tc_node_statement(node));
    return !subject->is_container && tc_node_is_place(node) && !node->type.rank && !use->is_lent &&
           node->type.kind != TC_KIND_RECORD && node->type.kind != TC_KIND_CHARACTER &&
           !(node->parent->flags & TC_NODE_ATOMIC) && !(before && before->kind == TC_DIRECTIVE);
}

/* By how many chains of calls the site's routine comes to it. */
static guint ways_to(const TcFrame *frame)
{
    enum { MANY = 1000 };
    guint ways = !frame->caller;
    for (guint i = 0; frame->caller && i < frame->callers->len && ways < MANY; i++) {
        const TcFrame *from = ((const TcCall *)frame->callers->pdata[i])->at.frame;
        ways += from == frame->caller ? ways_to(from) : MANY;
    }
    return ways;
}

static const TcCallChain *above_home(const TcSiteContext *context, const TcCallChain *link)
{
    while (link && tc_code_function(link->code) != context->home->function)
        link = link->caller;
    return link ? link->caller : NULL;
}

/* Lines cannot tell two calls in one statement apart, but a use has no more callers than calls. */
static gboolean is_free(const TcSiteContext *context, const TcUse *use, const TcCallChain *link,
                        const GPtrArray *taken)
{
    guint callers = 0;
    for (guint i = 0; i < taken->len; i += 2) {
        const TcCallChain *other = taken->pdata[i + 1];
        if (taken->pdata[i] == use && other->caller == link->caller)
            return FALSE;
        callers +=
            taken->pdata[i] == use && above_home(context, other) == above_home(context, link);
    }
    return !callers || callers < ways_to(use->at.frame);
}

/* Pairs the instruction with a use that no other has from the same caller. `taken` has the uses and
 * their instructions so far, in turn. */
static gboolean pair(const TcSiteContext *context, const TcSubject *subject,
                     const TcCallChain *link, guint role, GPtrArray *taken)
{
    TC_EACH (TcUse, use, subject->uses) {
        gboolean is_counted = takes_one_instruction(subject, use);
        if ((role == WRITES && !use->writes) || (role == READS && use->writes && is_counted) ||
            (use->is_inquiry && is_counted) || !tc_chain_comes_by(context, link, use->at))
            continue;
        if (!is_counted || is_free(context, use, link, taken)) {
            g_ptr_array_add(taken, use);
            g_ptr_array_add(taken, (gpointer)link);
            return TRUE;
        }
    }
    for (guint i = 0; i < context->uses->statics->len; i++) {
        TcTerm declaration = g_array_index(context->uses->statics, TcTerm, i);
        if (declaration.node->symbol == subject->symbol &&
            tc_chain_comes_by(context, link, declaration))
            return TRUE;
    }
    return FALSE;
}

/* How many accesses of the history no use accounts for, counting no further than `most`. So in
 * `y[j] += x[j]` a third one shows that x overlaps y. */
static guint count_strangers(const TcSiteContext *context, const TcSubject *subject,
                             const TcHistory *history, guint most)
{
    static const guint order[] = {WRITES, READS, 0};
    g_autoptr(GHashTable) roles = roles_in(history);
    g_autoptr(GPtrArray) taken = g_ptr_array_new();
    guint strangers = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(order); i++) {
        GHashTableIter links;
        g_hash_table_iter_init(&links, roles);
        for (gpointer link, role; strangers < most && g_hash_table_iter_next(&links, &link, &role);)
            if (order[i] ? GPOINTER_TO_UINT(role) & order[i] : !role)
                strangers += !pair(context, subject, link, order[i], taken);
    }
    return strangers;
}

/* `known` has the answers so far, by history. */
static gboolean covers(const TcSiteContext *context, const TcSubject *subject, const TcRun *piece,
                       GHashTable *known)
{
    gpointer answer;
    if (!g_hash_table_lookup_extended(known, piece->history, NULL, &answer))
        g_hash_table_insert(
            known, (gpointer)piece->history,
            answer = GINT_TO_POINTER(!count_strangers(context, subject, piece->history, 1)));
    return answer && !(piece->use & CHECK_INCOMPLETE);
}

static gboolean may_be_users(const TcObserved *observed)
{
    return observed->kind == TC_OBSERVED_VARIABLE || observed->kind == TC_OBSERVED_UNNAMED ||
           (observed->kind == TC_OBSERVED_LIBRARY && observed->region->kind != CHECK_STATIC);
}

static gboolean has_any(const TcHistory *history, GHashTable *chains)
{
    for (; history; history = history->rest)
        if (history->chain && g_hash_table_contains(chains, history->chain))
            return TRUE;
    return FALSE;
}

/* What has a name belongs to that variable's own subject, if there is one and this is no part of
 * it. */
static gboolean is_open_to(const TcSiteContext *context, const TcSubject *subject,
                           const TcObserved *observed)
{
    TC_EACH (const TcSubject, other, context->subjects)
        if (other->symbol != subject->symbol && tc_subject_is_scalar(other) &&
            g_ptr_array_find(other->observed, observed, NULL))
            return FALSE;
    return (subject->whole || subject->is_container || subject->path[0] ||
            !observed->match.variable || subject->symbol->flags & TC_SYMBOL_ASSUMED_SIZE);
}

/* One call of a library touches all its arguments, so that alone does not make them one. */
static GHashTable *own_instructions(const TcObserved *observed)
{
    GHashTable *own = g_hash_table_new(NULL, NULL);
    TC_EACH (const TcCallChain, chain, observed->chains)
        if (tc_chain_in_user_source(chain) == chain)
            g_hash_table_add(own, (gpointer)chain);
    return own;
}

static void add_the_rest(const TcSiteContext *context, TcSubject *subject, GHashTable *known)
{
    g_autoptr(GHashTable) own = own_instructions(subject->attributed);
    TC_EACH (const TcObserved, observed, context->observed)
        TC_EACH (TcRun, piece, observed->pieces) {
            if (!has_any(piece->history, own))
                continue;
            if (!covers(context, subject, piece, known))
                subject->is_aliased |= (piece->use & CHECK_WRITTEN) != 0;
            else if (!(piece->use & CHECK_CONFLICT))
                tc_observed_add(subject->attributed, context->site, piece);
        }
}

static gboolean has_writer(const TcSiteContext *context, const TcSubject *subject,
                           const TcHistory *history)
{
    for (; history; history = history->rest) {
        const TcConflict *conflict = history->conflict;
        const TcCallChain *link =
            conflict ? tc_chain_in_user_source(
                           conflict->chains[conflict->order != CHECK_READ_AFTER_WRITE])
                     : NULL;
        TC_EACH (const TcUse, use, subject->uses)
            if (use->writes && tc_chain_comes_by(context, link, use->at))
                return TRUE;
    }
    return FALSE;
}

/* If each iteration has its own elements, a conflict is another subject's, or shows an overlap. */
static gboolean keeps_apart(const TcSiteContext *context, const TcSubject *subject)
{
    const TcUse *first = NULL;
    TC_EACH (const TcUse, use, subject->uses) {
        if (subject->is_container && use->path.is_whole && !use->writes)
            continue;
        first = first ? first : use;
        if (use->is_lent || !tc_paths_keep_apart(context, &first->path, &use->path) ||
            tc_path_fingerprint(context, &first->path) != tc_path_fingerprint(context, &use->path))
            return FALSE;
    }
    return TRUE;
}

static void add_conflict(const TcSiteContext *context, TcSubject *subject, TcRun *piece)
{
    if (!subject->attributed)
        subject->attributed = tc_observed_new(
            &(TcObserved){.kind = TC_OBSERVED_UNNAMED, .region = piece->region}, "");
    tc_observed_add(subject->attributed, context->site, piece);
}

void tc_attribute(const TcSiteContext *context, TcSubject *subject)
{
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL),
                          others = g_hash_table_new(NULL, NULL);
    gboolean may_write_others = FALSE;
    if (keeps_apart(context, subject))
        return;
    TC_EACH (const TcObserved, observed, context->observed) {
        if (!observed->conflict_use || !may_be_users(observed))
            continue;
        gboolean is_open = is_open_to(context, subject, observed);
        TC_EACH (TcRun, piece, observed->pieces) {
            if (!(piece->use & CHECK_CONFLICT) ||
                (piece->region->kind == CHECK_HOME_FRAME &&
                 g_hash_table_contains(context->explained, piece)))
                continue;
            if (is_open && covers(context, subject, piece, known))
                add_conflict(context, subject, piece);
            else if (!may_write_others && g_hash_table_add(others, (gpointer)piece->history))
                may_write_others = has_writer(context, subject, piece->history);
        }
    }
    subject->is_aliased |= may_write_others && !subject->attributed && !subject->seen_in_conflict;
    if (!subject->attributed)
        return;
    add_the_rest(context, subject, known);
    tc_subject_observe(subject, subject->attributed);
}

gboolean tc_has_sole_access(const TcSiteContext *context, const TcSubject *subject)
{
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    TC_EACH (const TcObserved, observed, subject->observed)
        TC_EACH (const TcRun, piece, observed->pieces)
            if (piece->use & CHECK_CONFLICT && !covers(context, subject, piece, known))
                return FALSE;
    return TRUE;
}

gboolean tc_has_neighbours(const TcSiteContext *context, const TcSubject *subject,
                           gboolean in_block)
{
    g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL), known = g_hash_table_new(NULL, NULL),
                          spans = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    TC_EACH (const TcObserved, observed, subject->observed)
        TC_EACH (const TcRun, piece, observed->pieces) {
            TcRun *span = g_hash_table_lookup(spans, piece->region);
            if (!span)
                g_hash_table_insert(spans, (gpointer)piece->region,
                                    span = g_memdup2(piece, sizeof *piece));
            span->low = MIN(span->low, piece->low);
            span->high = MAX(span->high, piece->high);
            g_hash_table_add(own, (gpointer)piece);
        }
    TC_EACH (const TcObserved, observed, context->observed)
        TC_EACH (const TcRun, piece, observed->pieces) {
            const TcRun *span = g_hash_table_lookup(spans, piece->region);
            if (span && piece->use & CHECK_WRITTEN && !g_hash_table_contains(own, piece) &&
                (in_block || (piece->low < span->high && piece->high > span->low)) &&
                !covers(context, subject, piece, known))
                return TRUE;
        }
    return FALSE;
}

gboolean tc_may_overlap_another(const TcSiteContext *context)
{
    TC_EACH (const TcObserved, observed, context->observed)
        if (observed->match.is_ambiguous && observed->use & CHECK_WRITTEN)
            return TRUE;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    TC_EACH (const TcObserved, observed, context->observed)
        TC_EACH (const TcRun, piece, observed->pieces) {
            gboolean has_one =
                !(piece->use & CHECK_WRITTEN) || piece->region->kind == CHECK_HOME_FRAME ||
                piece->use & CHECK_CONFLICT || !g_hash_table_add(seen, (gpointer)piece->history);
            TC_EACH (const TcSubject, subject, context->subjects)
                has_one = has_one || (subject->is_written && !tc_subject_is_scalar(subject) &&
                                      !count_strangers(context, subject, piece->history, 1));
            if (!has_one)
                return TRUE;
        }
    return FALSE;
}

const TcSubject *tc_likely_subject(const TcSiteContext *context, const TcRun *piece)
{
    const TcSubject *best = NULL;
    guint fewest = G_MAXUINT;
    TC_EACH (const TcSubject, subject, context->subjects) {
        gboolean is_plain = tc_subject_is_named(subject) && subject->observed->len &&
                            subject->symbol->type.kind != TC_KIND_RECORD;
        guint strangers =
            subject->verdict && !is_plain && has_writer(context, subject, piece->history)
                ? count_strangers(context, subject, piece->history, fewest)
                : fewest;
        best = strangers < fewest ? subject : best;
        fewest = strangers;
    }
    return best;
}
