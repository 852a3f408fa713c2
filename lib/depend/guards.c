#include "lib/depend/guards.h"

#include "lib/depend/bars.h"
#include "lib/depend/paths.h"
#include "lib/depend/subscripts.h"

static const char *const spellings[TC_OP_OTHER + 1][2] = {
    [TC_OP_AND] = {"&&", ".and."},   [TC_OP_OR] = {"||", ".or."},
    [TC_OP_LESS] = {"<", ".lt."},    [TC_OP_LESS_EQUAL] = {"<=", ".le."},
    [TC_OP_GREATER] = {">", ".gt."}, [TC_OP_GREATER_EQUAL] = {">=", ".ge."},
    [TC_OP_EQUAL] = {"==", ".eq."},  [TC_OP_NOT_EQUAL] = {"!=", ".ne."},
    [TC_OP_BIT_AND] = {"&", NULL},   [TC_OP_NOT] = {"!", ".not. "},
    [TC_OP_NEGATE] = {"-", "-"}};

static gboolean spell(const TcSiteContext *context, TcTerm term, GString *text);

static gboolean spell_child(const TcSiteContext *context, TcTerm term, guint index, GString *text)
{
    TcTerm child = {term.node->children[index], term.frame};
    gboolean is_compound =
        child.node->kind == TC_BINARY || child.node->kind == TC_UNARY ||
        (child.node->kind == TC_NAME && tc_argument_for(child.node->symbol, term.frame).node);
    g_string_append(text, is_compound ? "(" : "");
    gboolean spelt = spell(context, child, text);
    g_string_append(text, is_compound ? ")" : "");
    return spelt;
}

static gboolean spell_name(const TcSiteContext *context, TcTerm term, GString *text)
{
    const TcSymbol *symbol = term.node->symbol;
    TcTerm value = tc_argument_for(symbol, term.frame);
    if (!value.node && tc_is_local(context->uses, symbol, term.frame))
        value = tc_sole_value(context->uses, term);
    if (value.node)
        return spell(context, value, text);
    for (guint i = 0; symbol->common && i < context->routine->symbols->len; i++) {
        const TcSymbol *own = context->routine->symbols->pdata[i];
        if (own->key == symbol->key && own->offset == symbol->offset && own->offset >= 0 &&
            own->bytes == symbol->bytes && own->type.kind == symbol->type.kind)
            symbol = own;
    }
    const char *name = tc_name_at_site(context, symbol);
    g_string_append(text, name ? name : "");
    return name && !symbol->type.rank &&
           !(symbol->flags & (TC_SYMBOL_OPTIONAL | TC_SYMBOL_VOLATILE));
}

/* Only what is safe to evaluate before the loop, where a pointer may be null. */
static gboolean spell(const TcSiteContext *context, TcTerm term, GString *text)
{
    const TcNode *node = term.node;
    gboolean is_fortran = tc_dialect_is_fortran(context->routine->dialect);
    const char *sign = spellings[node->operation][is_fortran];
    switch (node->kind) {
    case TC_CONSTANT:
        if (node->type.kind == TC_KIND_INTEGER && node->flags & TC_NODE_EVALUATED)
            g_string_append_printf(text, "%" G_GINT64_FORMAT, node->value);
        else if (node->text &&
                 (!term.frame->caller || !g_ascii_isalpha(node->text[0]) || !is_fortran))
            g_string_append(text, node->text);
        else
            return FALSE;
        return node->type.kind != TC_KIND_CHARACTER;
    case TC_NAME:
        return spell_name(context, term, text);
    case TC_ADDRESS:
        return (is_fortran || node->parent->kind == TC_CALL) &&
               spell(context, (TcTerm){node->children[0], term.frame}, text);
    case TC_MEMBER: {
        const TcNode *record = node->children[0];
        gboolean is_own = record->kind == TC_POINTEE && record->children[0]->symbol &&
                          g_str_equal(record->children[0]->symbol->name, "this") &&
                          !term.frame->caller;
        return (is_own ? g_string_append(text, "this->") != NULL
                       : spell(context, (TcTerm){record, term.frame}, text) &&
                             g_string_append(text, is_fortran ? "%" : ".")) &&
               g_string_append(text, node->text);
    }
    case TC_INQUIRY:
        return g_strcmp0(node->text, "present") == 0 && !term.frame->caller &&
               (g_string_append_printf(text, "present(%s)", node->children[0]->text), TRUE);
    case TC_UNARY:
        return sign && g_string_append(text, sign) && spell_child(context, term, 0, text);
    case TC_BINARY:
        return sign && spell_child(context, term, 0, text) &&
               (g_string_append_printf(text, " %s ", sign), TRUE) &&
               spell_child(context, term, 1, text);
    default:
        return FALSE;
    }
}

static gboolean is_flag(const TcNode *node)
{
    return tc_node_is_place(node) || (node->operation == TC_OP_NOT && is_flag(node->children[0]));
}

/* Of several conditions that must all hold, the run does not show which was off: only a flag is
 * taken. */
static char *invariant_part(const TcSiteContext *context, TcTerm condition, gboolean holds,
                            gboolean is_whole)
{
    const TcNode *node = condition.node;
    g_autoptr(GString) text = g_string_new(
        holds ? "" : spellings[TC_OP_NOT][tc_dialect_is_fortran(context->routine->dialect)]);
    g_string_append(text, holds ? "" : "(");
    if ((is_whole || is_flag(node)) && !tc_variance_of(context, condition) &&
        spell(context, condition, text))
        return g_strconcat(text->str, holds ? "" : ")", NULL);
    char *part = NULL;
    for (guint i = 0; !part && node->kind == TC_BINARY &&
                      node->operation == (holds ? TC_OP_AND : TC_OP_OR) && i < 2;
         i++)
        part = invariant_part(context, (TcTerm){node->children[i], condition.frame}, holds, FALSE);
    return part;
}

static gboolean was_taken(const TcSiteContext *context, TcTerm branch)
{
    const TcNode *first = branch.node;
    while (first->kind == TC_BLOCK && first->count)
        first = first->children[0];
    return tc_coverage_has(
        context->coverage,
        (TcTerm){first->kind == TC_IF || first->kind == TC_LOOP ? first->children[0] : first,
                 branch.frame});
}

/* As in `if (!verbose) return;`. */
static gboolean only_leaves(const TcNode *statement)
{
    const TcNode *action = statement->kind == TC_IF && statement->count == 2
                               ? tc_node_unwrap(statement->children[1])
                               : NULL;
    return action && (action->kind == TC_RETURN || action->kind == TC_CONTINUE);
}

/* A test that the run never came to may always hold, and the loop would then never have threads. */
static char *guard_from(const TcSiteContext *context, TcTerm test, gboolean holds,
                        gboolean must_have_run)
{
    if (must_have_run ? !tc_coverage_has(context->coverage, test) : test.frame->caller != NULL)
        return NULL;
    return invariant_part(context, test, holds, must_have_run);
}

static char *guard_around(const TcSiteContext *context, TcTerm term, gboolean must_have_run)
{
    const TcNode *node = term.node;
    const TcFrame *frame = term.frame;
    const TcNode *parent = node->parent;
    if (parent->kind == TC_IF && node->position && !was_taken(context, (TcTerm){node, frame}))
        return guard_from(context, (TcTerm){parent->children[0], frame}, node->position == 1,
                          must_have_run);
    for (const TcNode *next = node, *before;
         (before = tc_node_preceding(next)) && before->kind != TC_LABEL && before->kind != TC_CASE;
         next = before) {
        char *guard =
            only_leaves(before) && !was_taken(context, (TcTerm){next, frame})
                ? guard_from(context, (TcTerm){before->children[0], frame}, FALSE, must_have_run)
                : NULL;
        if (guard)
            return guard;
    }
    return NULL;
}

/* A frame that stands for several calls may be reached under other conditions. */
static char *innermost_guard(const TcSiteContext *context, TcTerm term, gboolean must_have_run)
{
    const TcStatements *body = tc_context_body_of(context, term);
    for (; body && term.frame && term.frame->callers->len <= 1;
         term = (TcTerm){term.frame->call, term.frame->caller}) {
        for (const TcNode *node = term.node;
             node->parent && (term.frame->caller || node->number > body->first->number);
             node = node->parent) {
            char *guard = guard_around(context, (TcTerm){node, term.frame}, must_have_run);
            if (guard)
                return guard;
        }
    }
    return NULL;
}

char *tc_guard_of(const TcSiteContext *context, TcTerm term)
{
    char *guard = innermost_guard(context, term, TRUE);
    return guard ? guard : innermost_guard(context, term, FALSE);
}
