#include "lib/depend/selection.h"

#include "lib/depend/paths.h"
#include "lib/depend/spelling.h"
#include "lib/depend/subscripts.h"
#include "lib/source/declarations.h"
#include "lib/source/statement_edits.h"

/* As in `if (x < best) { best = x; at = i; }`, or `if (a[i] < a[at]) at = i;`. */
typedef struct {
    TcStatements block;
    const TcNode
        *assignment;      /* of the holder, which is `best` in the first and `at` in the second */
    const TcNode *key;    /* the operand that has the holder */
    TcOperator operation; /* TC_OP_MINIMUM or TC_OP_MAXIMUM */
    gboolean last_wins;
} Choice;

static gboolean is_plain_assignment(const TcNode *statement)
{
    return statement->kind == TC_ASSIGN && !statement->operation;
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
    if (condition->operation < TC_OP_LESS || condition->operation > TC_OP_GREATER_EQUAL)
        return FALSE;
    for (const TcNode *statement = choice->block.first;
         statement && tc_statements_hold(choice->block, statement);
         statement = tc_node_following(statement))
        for (guint side = 0, count = 0; side < 2 && is_plain_assignment(statement);
             side++, count = 0) {
            if (!substitutes(condition->children[side], condition->children[!side], statement,
                             &count) ||
                !count || !keeps_value(statement, condition->children[side]))
                continue;
            gboolean left_is_greater = (condition->operation >= TC_OP_GREATER) == holds;
            choice->assignment = statement;
            choice->key = condition->children[side];
            choice->operation = left_is_greater == (side == 1) ? TC_OP_MAXIMUM : TC_OP_MINIMUM;
            choice->last_wins = (condition->operation == TC_OP_LESS_EQUAL ||
                                 condition->operation == TC_OP_GREATER_EQUAL) == holds;
            return TRUE;
        }
    return FALSE;
}

/* Whether it is `if (...) goto` or `continue`, and skips just the statements up to `last`. */
static gboolean skips_to(const TcNode *statement, const TcNode *last)
{
    const TcNode *jump = statement && statement->kind == TC_IF && statement->count == 2
                             ? tc_node_unwrap(statement->children[1])
                             : NULL,
                 *next = tc_node_following(last);
    return jump && (jump->kind == TC_GOTO ? next && jump->target == next
                                          : jump->kind == TC_CONTINUE && !next &&
                                                jump->target == last->parent->parent);
}

/* Its `assignment` is NULL unless the statement is one of a choice. */
static Choice choice_of(const TcSiteContext *context, const TcNode *statement)
{
    Choice choice = {.block = {statement, statement}};
    if (statement->parent->kind != TC_BLOCK || !is_plain_assignment(statement))
        return choice;
    const TcNode *before, *after;
    while ((before = tc_node_preceding(choice.block.first)) && is_plain_assignment(before))
        choice.block.first = before;
    while ((after = tc_node_following(choice.block.last)) && is_plain_assignment(after))
        choice.block.last = after;
    if (skips_to(before, choice.block.last)) {
        find_comparison(context, &choice, before->children[0], FALSE);
        return choice;
    }
    for (const TcNode *branch = statement->parent;
         !before && !after && branch->parent->kind == TC_IF && branch->parent->count == 2 &&
         !find_comparison(context, &choice, branch->parent->children[0], TRUE);
         branch = branch->parent->parent) {
        before = tc_node_preceding(branch->parent);
        after = tc_node_following(branch->parent);
    }
    return choice;
}

static const TcNode *assignment_for(Choice choice, const TcNode *target)
{
    TC_STATEMENTS_EACH (node, choice.block)
        if (node->parent == choice.block.first->parent &&
            tc_expressions_equal(node->children[0], target))
            return node;
    return NULL;
}

static gboolean are_alike(Choice first, Choice second)
{
    if (!second.assignment || first.operation != second.operation ||
        first.last_wins != second.last_wins || !tc_expressions_equal(first.key, second.key) ||
        first.block.last->position - first.block.first->position !=
            second.block.last->position - second.block.first->position)
        return FALSE;
    TC_STATEMENTS_EACH (node, first.block)
        if (node->parent == first.block.first->parent && !assignment_for(second, node->children[0]))
            return FALSE;
    return TRUE;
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

static gboolean is_in_key(const GArray *choices, const TcUse *use)
{
    for (guint i = 0; i < choices->len; i++)
        if (tc_node_holds(g_array_index(choices, Choice, i).key, tc_term_origin(use->at)))
            return TRUE;
    return FALSE;
}

/* Nothing but the comparisons may read what the choices set, and they nothing else that changes. */
static gboolean is_sealed(const TcSiteContext *context, Choice model, const GArray *choices)
{
    TcFrame *home = context->uses->home;
    TcPath holder = tc_path_of(context->uses, (TcTerm){model.assignment->children[0], home});
    TC_EACH (const TcUse, use, context->uses->uses)
        if (is_in_key(choices, use) && !reaches(use, &holder) &&
            tc_context_writes(context, &use->path))
            return FALSE;
    TC_NODE_EACH (node, model.key)
        if (node->kind == TC_NAME && tc_is_local(context->uses, node->symbol, home))
            return FALSE;
    TC_STATEMENTS_EACH (node, model.block) {
        if (node->parent != model.block.first->parent)
            continue;
        TcPath path = tc_path_of(context->uses, (TcTerm){node->children[0], home});
        TC_EACH (const TcUse, use, context->uses->uses)
            if (!use->writes && reaches(use, &path) &&
                !(node == model.assignment && is_in_key(choices, use)))
                return FALSE;
    }
    return TRUE;
}

/* The choices that set it, which all set the same variables; or NULL. The caller owns the array. */
static GArray *choices_of(const TcSiteContext *context, const TcSubject *subject)
{
    Choice model = {0};
    TC_EACH (const TcUse, use, subject->uses)
        if (use->writes && !model.block.first && !use->at.frame->caller &&
            tc_context_body_of(context, use->at))
            model = choice_of(context, use->at.node->parent);
    if (!model.assignment || tc_context_has_tasks(context))
        return NULL;
    g_autoptr(GArray) choices = g_array_new(FALSE, FALSE, sizeof(Choice));
    TC_STATEMENTS_EACH (node, model.block)
        if (node->parent == model.block.first->parent &&
            !gather(context, model, node->children[0], choices))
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
    return is_holder(subject, choices);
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
        if (!stamp_after(context, verdict, g_array_index(choices, Choice, i).assignment))
            return FALSE;
    return verdict->compared != NULL;
}

static gboolean select_last(const TcSiteContext *context, TcSubject *subject, const char *name)
{
    subject->verdict->stamp = g_strconcat(name, "_at", NULL);
    TC_EACH (const TcUse, use, subject->uses)
        if (use->writes && (use->at.frame->caller || !use->path.is_whole ||
                            use->at.node->parent->kind != TC_ASSIGN ||
                            !stamp_after(context, subject->verdict, use->at.node->parent)))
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
