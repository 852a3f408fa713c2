#include "tests/unit/fortran_dump.h"

static const char *const kinds[] = {
    [TC_EMPTY] = "_",         [TC_DECLARE] = "declare",     [TC_IF] = "if",
    [TC_SWITCH] = "switch",   [TC_CASE] = "case",           [TC_LABEL] = "label",
    [TC_GOTO] = "goto",       [TC_BREAK] = "break",         [TC_CONTINUE] = "continue",
    [TC_RETURN] = "return",   [TC_ANNOTATION] = "annotate", [TC_DIRECTIVE] = "omp",
    [TC_OPAQUE] = "opaque",   [TC_ELEMENT] = "at",          [TC_MEMBER] = "member",
    [TC_POINTEE] = "pointee", [TC_SECTION] = ":",           [TC_CONVERT] = "convert",
    [TC_ASSIGN] = "=",        [TC_CALL] = "call",           [TC_CLOSURE] = "closure",
    [TC_INQUIRY] = "ask",     [TC_COMPOUND] = "list"};
static const char *const operators[] = {"",     "+",   "-",  "*",   "/",    "mod", "iand", "ior",
                                        "ieor", "and", "or", "eqv", "neqv", "max", "min",  "<",
                                        "<=",   ">",   ">=", "==",  "/=",   ",",   "neg",  "not"};

static void append_words(GString *out, guint flags, const char *const *words, guint count)
{
    for (guint i = 0; i < count; i++)
        if (words[i] && flags & 1U << i)
            g_string_append_printf(out, ",%s", words[i]);
}

static void append_head(GString *out, const TcNode *node)
{
    static const char *const flags[] = {[2] = "default", [7] = "indirect", [9] = "stateless",
                                        [10] = "input",  [11] = "output",  [12] = "stops"};
    if (node->kind == TC_NAME || node->kind == TC_CONSTANT || node->operation == TC_OP_OTHER) {
        g_string_append(out, node->text);
        return;
    }
    g_string_append(out, node->operation                      ? operators[node->operation]
                         : !node->loop                        ? kinds[node->kind]
                         : node->loop->style == TC_LOOP_DO    ? "do"
                         : node->loop->style == TC_LOOP_WHILE ? "while"
                                                              : "implied");
    const char *text = node->callee                            ? node->callee->key
                       : node->kind == TC_DECLARE              ? node->symbol->name
                       : node->kind == TC_GOTO && node->target ? node->target->text
                                                               : node->text;
    if (text && !node->operation)
        g_string_append_printf(out, ":%s", text);
    if (node->kind == TC_ANNOTATION && node->name)
        g_string_append_printf(out, ":%s", node->name);
    append_words(out, node->flags, flags, G_N_ELEMENTS(flags));
}

static void append_node(GString *out, const TcNode *node)
{
    if (node->kind == TC_ADDRESS) {
        g_string_append(out, node->flags & TC_NODE_READ_ONLY    ? "&<"
                             : node->flags & TC_NODE_WRITE_ONLY ? "&>"
                                                                : "&");
        append_node(out, node->children[0]);
        return;
    }
    gboolean is_block = node->kind == TC_BLOCK;
    g_string_append(out, is_block ? "{" : node->count ? "(" : "");
    if (!is_block)
        append_head(out, node);
    for (guint i = 0; i < node->count; i++) {
        g_string_append(out, !is_block ? " " : i ? "; " : "");
        append_node(out, node->children[i]);
    }
    g_string_append(out, is_block ? "}" : node->count ? ")" : "");
}

char *dump_fortran_node(const TcNode *node)
{
    GString *out = g_string_new(NULL);
    append_node(out, node);
    return g_string_free(out, FALSE);
}

char *dump_symbol(const TcSymbol *symbol)
{
    static const char *const flags[] = {
        "parameter", "reference", "result",  "const",    [8] = "nontrivial", [12] = "allocatable",
        "target",    "optional",  "assumed", "namelist", "equivalenced",     "saved"};
    GString *out = g_string_new(NULL);
    g_string_printf(out, "%s %" G_GUINT64_FORMAT, symbol->spelling ? symbol->spelling : "?",
                    symbol->bytes);
    if (symbol->duration)
        g_string_append_printf(out, " %s %s",
                               symbol->duration == TC_STATIC_DURATION ? "static" : "thread",
                               symbol->key);
    if (symbol->common)
        g_string_append_printf(out, "%+" G_GINT64_FORMAT, symbol->offset);
    append_words(out, symbol->flags, flags, G_N_ELEMENTS(flags));
    return g_string_free(out, FALSE);
}
