#include "lib/depend/selection.h"

#include "lib/depend/paths.h"
#include "lib/depend/spelling.h"
#include "lib/depend/subscripts.h"
#include "lib/source/declarations.h"
#include "lib/source/statement_edits.h"

enum { MOST_ASSIGNMENTS = 16 };

/* As in `if (x < best) { best = x; at = i; }`, or `if (a[i] < a[at]) at = i;`. */
typedef struct {
    const TcNode *assignments[MOST_ASSIGNMENTS];
    guint count;
    const TcNode *assignment; /* of the holder: `best` in the first, and `at` in the second */
    const TcNode *key;        /* the operand that has the holder */
    const TcNode *sentinel;   /* a test that lets the first candidate in, as `at < 0 ||`; or NULL */
    TcOperator operation;     /* TC_OP_MINIMUM or TC_OP_MAXIMUM */
    gboolean last_wins;
} Choice;

static gboolean is_plain_assignment(const TcNode *statement)
{
    return statement->operation == TC_OP_COMMA
               ? is_plain_assignment(statement->children[0]) &&
                     is_plain_assignment(statement->children[1])
               : statement->kind == TC_ASSIGN && !statement->operation;
}

static const TcNode *assignment_for(const Choice *choice, const TcNode *target)
{
    for (guint i = 0; i < choice->count; i++)
        if (tc_expressions_equal(choice->assignments[i]->children[0], target))
            return choice->assignments[i];
    return NULL;
}

/* Whether `candidate` is `key` with the new value for the holder. Counts the places of that. */
static gboolean substitutes(const TcNode *key, const TcNode *candidate, const TcNode *assignment,
                            guint *count)
{
    if (tc_expressions_equal(key, assignment->children[0])) {
        ++*count;
        return tc_expressions_equal(candidate, assignment->children[1]);
    }
    gboolean is_alike =
        key->count ? key->kind == candidate->kind && key->operation == candidate->operation &&
                         key->text == candidate->text && key->count == candidate->count &&
                         key->type.kind == candidate->type.kind
                   : tc_expressions_equal(key, candidate);
    for (guint i = 0; is_alike && i < key->count; i++)
        is_alike = substitutes(key->children[i], candidate->children[i], assignment, count);
    return is_alike;
}

/* A position is taken to fit in an int, since it is a subscript there too. */
static gboolean keeps_value(const TcNode *assignment, const TcNode *key)
{
    if (assignment->children[0]->flags & TC_NODE_BIT_FIELD)
        return FALSE;
    TcType target = assignment->children[0]->type, value = assignment->children[1]->type;
    if (target.kind == TC_KIND_INTEGER && value.kind == TC_KIND_INTEGER)
        return tc_expressions_equal(key, assignment->children[0])
                   ? value.bytes + (value.is_unsigned != target.is_unsigned) <= target.bytes &&
                         value.is_unsigned >= target.is_unsigned
                   : target.bytes >= sizeof(int);
    return target.kind == TC_KIND_REAL
               ? value.kind == TC_KIND_REAL && value.bytes <= target.bytes
               : target.kind == TC_KIND_POINTER || target.kind == TC_KIND_ITERATOR;
}

/* The least that a constant or the index of a loop around it can be. */
static gboolean least_value(const TcNode *value, gint64 *least)
{
    for (const TcNode *loop = value; value->kind == TC_NAME && loop; loop = loop->parent) {
        TcLoopForm form = loop->kind == TC_LOOP ? tc_loop_form(loop) : (TcLoopForm){0};
        if (form.index == value->symbol)
            return form.first && form.step > 0 && tc_expression_value(form.first, least);
    }
    return tc_expression_value(value, least);
}

/* Whether the assignments make it false for good. */
static gboolean is_sentinel(const Choice *choice, const TcNode *test)
{
    gboolean is_flag = tc_node_is_place(test), is_negated = test->operation == TC_OP_NOT;
    const TcNode *assignment = is_flag       ? assignment_for(choice, test)
                               : test->count ? assignment_for(choice, test->children[0])
                                             : NULL;
    gint64 least, unset;
    if (!assignment || !least_value(assignment->children[1], &least))
        return FALSE;
    if (is_flag || is_negated)
        return is_negated ? least > 0 : !least && assignment->children[1]->kind == TC_CONSTANT;
    return test->kind == TC_BINARY && tc_expression_value(test->children[1], &unset) &&
           (test->operation == TC_OP_LESS
                ? unset <= least
                : (test->operation == TC_OP_EQUAL || test->operation == TC_OP_LESS_EQUAL) &&
                      unset < least);
}

static gboolean match_comparison(Choice *choice, const TcNode *comparison, gboolean holds)
{
    TcOperator operation = comparison->operation;
    for (guint i = 0;
         operation >= TC_OP_LESS && operation <= TC_OP_GREATER_EQUAL && i < 2 * choice->count;
         i++) {
        const TcNode *assignment = choice->assignments[i / 2], *key = comparison->children[i % 2];
        guint count = 0;
        if (!substitutes(key, comparison->children[!(i % 2)], assignment, &count) || !count ||
            !keeps_value(assignment, key))
            continue;
        gboolean left_is_greater = (operation >= TC_OP_GREATER) == holds;
        choice->assignment = assignment;
        choice->key = key;
        choice->operation = left_is_greater == (i % 2 == 1) ? TC_OP_MAXIMUM : TC_OP_MINIMUM;
        choice->last_wins =
            (operation == TC_OP_LESS_EQUAL || operation == TC_OP_GREATER_EQUAL) == holds;
        return TRUE;
    }
    return FALSE;
}

static gboolean find_comparison(const TcSiteContext *context, Choice *choice,
                                const TcNode *condition, gboolean holds)
{
    if (condition->operation == TC_OP_NOT)
        return find_comparison(context, choice, condition->children[0], !holds);
    if (condition->kind != TC_BINARY ||
        tc_context_has_effects(context, (TcTerm){condition, context->uses->home}))
        return FALSE;
    if (condition->operation == (holds ? TC_OP_AND : TC_OP_OR))
        return find_comparison(context, choice, condition->children[1], holds) ||
               find_comparison(context, choice, condition->children[0], holds);
    for (guint side = 0; holds && condition->operation == TC_OP_OR && side < 2; side++)
        if (is_sentinel(choice, condition->children[side]) &&
            match_comparison(choice, condition->children[!side], TRUE)) {
            choice->sentinel = condition->children[side];
            return TRUE;
        }
    return match_comparison(choice, condition, holds);
}

/* Whether it is `if (...) goto` or `continue`, and skips just the statements up to `last`. */
static gboolean skips_to(const TcNode *statement, const TcNode *last)
{
    const TcNode *jump = statement->kind == TC_IF && statement->count == 2
                             ? tc_node_unwrap(statement->children[1])
                             : NULL,
                 *next = tc_node_following(last);
    return jump && (jump->kind == TC_GOTO ? next && jump->target == next
                                          : jump->kind == TC_CONTINUE && !next &&
                                                jump->target == last->parent->parent);
}

static gboolean add_assignments(Choice *choice, const TcNode *statement)
{
    if (statement->operation == TC_OP_COMMA)
        return add_assignments(choice, statement->children[0]) &&
               add_assignments(choice, statement->children[1]);
    if (choice->count == MOST_ASSIGNMENTS || assignment_for(choice, statement->children[0]))
        return FALSE;
    choice->assignments[choice->count++] = statement;
    return TRUE;
}

/* Its `assignment` is NULL unless the store is part of a choice. */
static Choice choice_of(const TcSiteContext *context, const TcNode *store)
{
    Choice choice = {0};
    const TcNode *first = tc_node_statement(store), *last = first, *before, *after;
    if (store->kind != TC_ASSIGN || first->parent->kind != TC_BLOCK || !is_plain_assignment(first))
        return choice;
    while ((before = tc_node_preceding(first)) && is_plain_assignment(before))
        first = before;
    while ((after = tc_node_following(last)) && is_plain_assignment(after))
        last = after;
    for (; first != after; first = tc_node_following(first))
        if (!add_assignments(&choice, first))
            return choice;
    if (before && skips_to(before, last)) {
        find_comparison(context, &choice, before->children[0], FALSE);
        return choice;
    }
    for (const TcNode *branch = last->parent->parent;
         !before && !after && branch && branch->kind == TC_IF && branch->count == 2 &&
         !find_comparison(context, &choice, branch->children[0], TRUE);
         branch = branch->parent->parent) {
        before = tc_node_preceding(branch);
        after = tc_node_following(branch);
    }
    return choice;
}

static gboolean are_alike(Choice first, Choice second)
{
    gboolean are =
        second.assignment && first.operation == second.operation &&
        first.last_wins == second.last_wins && first.count == second.count &&
        tc_expressions_equal(first.key, second.key) &&
        (first.sentinel && second.sentinel ? tc_expressions_equal(first.sentinel, second.sentinel)
                                           : first.sentinel == second.sentinel);
    for (guint i = 0; are && i < first.count; i++)
        are = assignment_for(&second, first.assignments[i]->children[0]) != NULL;
    return are;
}

static gboolean reaches(const TcUse *use, const TcPath *path)
{
    return tc_symbols_overlap(use->path.symbol, path->symbol) &&
           tc_paths_may_meet(&use->path, path) && !tc_paths_are_other_elements(&use->path, path) &&
           !use->is_inquiry;
}

/* Adds to `choices` those that set the target. FALSE if anything else sets it. */
static gboolean gather(const TcSiteContext *context, Choice model, const TcNode *target,
                       GArray *choices)
{
    TcPath path = tc_path_of(context->uses, (TcTerm){target, context->uses->home});
    if (!path.symbol || path.is_local || tc_path_variance(context, &path) ||
        tc_context_has_effects(context, (TcTerm){target->parent->children[1], context->uses->home}))
        return FALSE;
    TC_EACH (const TcUse, use, context->uses->uses) {
        if (!use->writes || !reaches(use, &path))
            continue;
        Choice choice =
            use->at.frame->caller ? (Choice){0} : choice_of(context, use->at.node->parent);
        if (!are_alike(model, choice))
            return FALSE;
        if (target == model.assignment->children[0])
            g_array_append_val(choices, choice);
    }
    return TRUE;
}

static gboolean is_in_test(const GArray *choices, const TcUse *use, gboolean of_sentinel)
{
    for (guint i = 0; i < choices->len; i++) {
        const Choice *choice = &g_array_index(choices, Choice, i);
        const TcNode *test = of_sentinel ? choice->sentinel : choice->key;
        if (test && tc_node_holds(test, tc_term_origin(use->at)))
            return TRUE;
    }
    return FALSE;
}

/* Nothing but the comparisons may read what the choices set, and they nothing else that changes. */
static gboolean is_sealed(const TcSiteContext *context, Choice model, const GArray *choices)
{
    TcFrame *home = context->uses->home;
    TcPath holder = tc_path_of(context->uses, (TcTerm){model.assignment->children[0], home});
    TC_EACH (const TcUse, use, context->uses->uses)
        if (is_in_test(choices, use, FALSE) && !reaches(use, &holder) &&
            tc_context_writes(context, &use->path))
            return FALSE;
    TC_NODE_EACH (node, model.key)
        if (node->kind == TC_NAME && tc_is_local(context->uses, node->symbol, home))
            return FALSE;
    for (guint i = 0; i < model.count; i++) {
        const TcNode *node = model.assignments[i];
        TcPath path = tc_path_of(context->uses, (TcTerm){node->children[0], home});
        TC_EACH (const TcUse, use, context->uses->uses)
            if (!use->writes && reaches(use, &path) &&
                !(node == model.assignment && is_in_test(choices, use, FALSE)) &&
                !is_in_test(choices, use, TRUE))
                return FALSE;
    }
    return TRUE;
}

/* The choices that set it, which all set the same variables; or NULL. The caller owns the array. */
static GArray *choices_of(const TcSiteContext *context, const TcSubject *subject)
{
    Choice model = {0};
    TC_EACH (const TcUse, use, subject->uses)
        if (use->writes && !model.count && !use->at.frame->caller &&
            tc_context_body_of(context, use->at))
            model = choice_of(context, use->at.node->parent);
    if (!model.assignment || tc_context_has_tasks(context))
        return NULL;
    g_autoptr(GArray) choices = g_array_new(FALSE, FALSE, sizeof(Choice));
    for (guint i = 0; i < model.count; i++)
        if (!gather(context, model, model.assignments[i]->children[0], choices))
            return NULL;
    TC_EACH (const TcUse, use, subject->uses)
        if (use->writes &&
            (use->at.frame->caller || !are_alike(model, choice_of(context, use->at.node->parent))))
            return NULL;
    return is_sealed(context, model, choices) ? g_steal_pointer(&choices) : NULL;
}

static gboolean is_holder(const TcSubject *subject, const GArray *choices)
{
    TC_EACH (const TcUse, use, subject->uses)
        if (choices && use->at.node == g_array_index(choices, Choice, 0).assignment->children[0])
            return TRUE;
    return FALSE;
}

gboolean tc_holds_best(const TcSiteContext *context, const TcSubject *subject)
{
    g_autoptr(GArray) choices = tc_subject_is_scalar(subject) ? choices_of(context, subject) : NULL;
    TC_EACH (const TcUse, use, subject->uses)
        if (choices && !use->writes)
            return TRUE;
    return FALSE;
}

gboolean tc_is_chosen(const TcSiteContext *context, const TcSubject *subject)
{
    g_autoptr(GArray) choices = choices_of(context, subject);
    return choices != NULL;
}

/* With @ for the holder. NULL if a macro hides that. */
static char *key_text(const TcSiteContext *context, Choice choice)
{
    const TcNode *holder = choice.assignment->children[0];
    if (tc_expressions_equal(choice.key, holder))
        return g_strdup("@");
    g_autoptr(GString) text = g_string_new(NULL);
    TcExtent rest = choice.key->extent;
    TC_NODE_EACH (node, choice.key) {
        if (!tc_expressions_equal(node, holder))
            continue;
        if (node->flags & TC_NODE_FROM_MACRO || choice.key->flags & TC_NODE_FROM_MACRO)
            return NULL;
        g_autofree char *before =
            tc_expression_text(&(TcNode){.extent = {rest.text, rest.start, node->extent.start}},
                               context->routine->dialect);
        g_string_append_printf(text, "%s@", before);
        rest.start = node->extent.end;
    }
    g_autofree char *after =
        tc_expression_text(&(TcNode){.extent = rest}, context->routine->dialect);
    return g_strdup_printf(tc_node_is_place(choice.key) ? "%s%s" : "(%s%s)", text->str, after);
}

static gboolean stamp_after(const TcSiteContext *context, TcVariableVerdict *verdict,
                            const TcNode *statement)
{
    g_autofree char *code = g_strdup_printf("%s = task_tc%u", verdict->stamp,
                                            context->construct->whole.first->loop->ordinal);
    return tc_follow_statement(verdict->edits, context->routine, statement, code);
}

static gboolean declare_in_fortran(const TcSiteContext *context, const TcSubject *subject)
{
    TcVariableVerdict *verdict = subject->verdict;
    g_autoptr(GString) chosen = g_string_new(NULL);
    g_string_printf(chosen, "%s :: %s", verdict->type ? verdict->type : "", verdict->chosen);
    for (guint i = 0; i < verdict->rank; i++)
        g_string_append_printf(chosen, "%ssize(%s, %u)%s", i ? ", " : "(", verdict->spelling, i + 1,
                               i + 1 < verdict->rank ? "" : ")");
    g_autofree char *stamps =
                        g_strdup_printf("integer(8) :: %s, %s_all", verdict->stamp, verdict->stamp),
                    *task = g_strdup_printf("integer(8) :: task_tc%u",
                                            context->construct->whole.first->loop->ordinal);
    tc_declare(verdict->edits, context->routine, task, TRUE);
    tc_declare(verdict->edits, context->routine, stamps, TRUE);
    tc_declare(verdict->edits, context->routine, chosen->str, TRUE);
    return verdict->type && !subject->symbol->scope && (subject->whole || subject->symbol->bytes);
}

static gboolean select_best(const TcSiteContext *context, TcSubject *subject, const GArray *choices)
{
    TcVariableVerdict *verdict = subject->verdict;
    Choice first = g_array_index(choices, Choice, 0);
    verdict->stamp = g_strdup_printf("found_tc%u", first.assignment->number);
    if (!is_holder(subject, choices))
        return TRUE;
    verdict->compared = key_text(context, first);
    verdict->operation = first.operation;
    verdict->last_wins = first.last_wins;
    for (guint i = 0; i < choices->len; i++)
        if (!stamp_after(context, verdict,
                         tc_node_statement(g_array_index(choices, Choice, i).assignment)))
            return FALSE;
    return verdict->compared != NULL;
}

static gboolean select_last(const TcSiteContext *context, TcSubject *subject, const char *name)
{
    subject->verdict->stamp = g_strconcat(name, "_at", NULL);
    TC_EACH (const TcUse, use, subject->uses)
        if (use->writes &&
            (use->at.frame->caller || !use->path.is_whole ||
             use->at.node->parent->kind != TC_ASSIGN ||
             !tc_node_is_statement(use->at.node->parent) ||
             !stamp_after(context, subject->verdict, tc_node_statement(use->at.node))))
            return FALSE;
    return TRUE;
}

gboolean tc_select(const TcSiteContext *context, TcSubject *subject)
{
    TcVariableVerdict *verdict = subject->verdict;
    if (tc_context_has_tasks(context) || verdict->copy != TC_COPY_BY_CLAUSE || verdict->length ||
        subject->is_container || verdict->is_do_index)
        return FALSE;
    g_autoptr(GArray) choices = choices_of(context, subject);
    g_autofree char *name =
        verdict->before_it ? g_strdup(verdict->spelling) : tc_fresh_name(context, verdict->name);
    verdict->chosen = g_strconcat(name, "_all", NULL);
    return (choices ? select_best(context, subject, choices)
                    : select_last(context, subject, name)) &&
           (!tc_context_is_fortran(context) || declare_in_fortran(context, subject));
}
