#include "lib/depend/spelling.h"

#include "lib/depend/bars.h"
#include "lib/depend/guards.h"
#include "lib/depend/paths.h"
#include "lib/depend/subscripts.h"

static const char *const spellings[TC_OP_OTHER + 1][2] = {
    [TC_OP_AND] = {"&&", ".and."},   [TC_OP_OR] = {"||", ".or."},
    [TC_OP_LESS] = {"<", ".lt."},    [TC_OP_LESS_EQUAL] = {"<=", ".le."},
    [TC_OP_GREATER] = {">", ".gt."}, [TC_OP_GREATER_EQUAL] = {">=", ".ge."},
    [TC_OP_EQUAL] = {"==", ".eq."},  [TC_OP_NOT_EQUAL] = {"!=", ".ne."},
    [TC_OP_BIT_AND] = {"&", NULL},   [TC_OP_NOT] = {"!", ".not. "},
    [TC_OP_NEGATE] = {"-", "-"},     [TC_OP_ADD] = {"+", "+"},
    [TC_OP_SUBTRACT] = {"-", "-"},   [TC_OP_MULTIPLY] = {"*", "*"}};

static gboolean spell(const TcSiteContext *context, TcTerm term, GString *text);

static gboolean spell_child(const TcSiteContext *context, TcTerm term, guint index, GString *text)
{
    TcTerm child = {term.node->children[index], term.frame};
    gboolean is_compound =
        child.node->kind == TC_BINARY || child.node->kind == TC_UNARY ||
        (child.node->kind == TC_NAME && tc_term_resolve(context, child).node->kind == TC_BINARY) ||
        child.node->value < 0 ||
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
    TcPath path = tc_path_of(context->uses, term);
    gboolean is_set = path.is_local || (path.is_whole && tc_context_writes(context, &path));
    if (!value.node && is_set)
        value = tc_sole_value(context->uses, term);
    if (value.node || is_set)
        return value.node && !tc_expression_mentions(value.node, symbol) &&
               spell(context, value, text);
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

char *tc_spell_safely(const TcSiteContext *context, TcTerm term)
{
    GString *text = g_string_new(NULL);
    return g_string_free(text, !spell(context, term, text));
}

static gboolean is_read(const TcNode *place)
{
    const TcNode *user = place->parent;
    return user->kind != TC_INQUIRY && user->kind != TC_ADDRESS &&
           (place->position || (user->kind != TC_MEMBER && user->kind != TC_ELEMENT));
}

/* Whether all that lies below it means the same before the construct. */
static gboolean has_stable_parts(const TcSiteContext *context, const TcNode *top)
{
    const TcFrame *home = context->uses->home;
    TC_NODE_EACH (node, top) {
        if (node->kind == TC_NAME &&
            (tc_is_local(context->uses, node->symbol, home) ||
             tc_context_loop_of(context, node->symbol) ||
             node->symbol->flags & (TC_SYMBOL_OPTIONAL | TC_SYMBOL_VOLATILE)))
            return FALSE;
        if (node == top || !tc_node_is_place(node) || !is_read(node))
            continue;
        TcPath path = tc_path_of(context->uses, (TcTerm){node, home});
        if (tc_context_writes(context, &path))
            return FALSE;
    }
    return !(top->flags & TC_NODE_FROM_MACRO) && top->extent.text &&
           !tc_context_has_effects(context, (TcTerm){top, home});
}

char *tc_spell_place(const TcSiteContext *context, const TcNode *place)
{
    return has_stable_parts(context, place) ? tc_expression_text(place, context->routine->dialect)
                                            : NULL;
}

char *tc_spell_value(const TcSiteContext *context, TcTerm term)
{
    if (tc_variance_of(context, term))
        return NULL;
    TcPath path =
        tc_node_is_place(term.node) ? tc_path_of(context->uses, term) : (TcPath){.path = ""};
    if (term.frame == context->uses->home && !(path.symbol && tc_context_writes(context, &path)) &&
        !tc_is_switched(context, term) && has_stable_parts(context, term.node))
        return tc_expression_text(term.node, context->routine->dialect);
    return tc_spell_safely(context, term);
}

static gboolean is_taken(const TcSiteContext *context, const char *name)
{
    TC_EACH (const TcVariableVerdict, variable, context->verdict->variables)
        if (g_strcmp0(variable->spelling, name) == 0 ||
            (variable->chosen && g_str_has_prefix(variable->chosen, name)))
            return TRUE;
    return FALSE;
}

/* A Fortran routine declares them for all its loops, so each has the loop's number. */
char *tc_fresh_name(const TcSiteContext *context, const char *name)
{
    const char *word = name + strlen(name);
    while (word > name && (g_ascii_isalnum(word[-1]) || word[-1] == '_'))
        word--;
    GString *fresh = g_string_new(*word ? word : "value");
    g_string_append_printf(fresh, "_tc%u", context->construct->whole.first->loop->ordinal);
    while (is_taken(context, fresh->str))
        g_string_append_c(fresh, 'x');
    return g_string_free(fresh, FALSE);
}
