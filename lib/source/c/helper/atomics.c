/* Lowers the atomic updates of C, of C++ and of GCC's builtins to the assignments that they are. */
#include "lib/source/c/helper/lowering.h"

#include "lib/source/expression.h"

/* As in `+=`, for a function whose name has the word. NULL if it is no update that commutes. */
static const char *operator_named(const char *name)
{
    static const char *const words[][2] = {
        {"add", "+="}, {"sub", "-="}, {"and", "&="}, {"or", "|="}, {"xor", "^="}};
    g_autoptr(GRegex) update = g_regex_new(
        "^(?:__c11_|__)?(?:atomic_|sync_)?(?|fetch_(?:and_)?([a-z]+)|([a-z]+)_(?:and_)?fetch)"
        "(?:_explicit|_\\d+)?(?:\\s*\\(|$)",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *word =
        g_regex_match(update, name, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    for (gsize i = 0; word && i < G_N_ELEMENTS(words); i++)
        if (g_str_equal(word, words[i][0]))
            return words[i][1];
    return NULL;
}

static TcNode *atomic_update(Lowering *lowering, const Syntax *syntax, const char *spelling,
                             TcNode *target, TcNode *amount)
{
    TcNode *update = lower_operator(lowering, syntax, spelling, target, amount);
    update->children[0]->type = update->type;
    update->flags |= TC_NODE_ATOMIC;
    return update;
}

TcNode *lower_atomic_call(Lowering *lowering, const Call *call)
{
    const char *name = call->name, *spelling = NULL;
    const char *class =
        call->has_object ? cursor_name(clang_getCursorSemanticParent(call->callee)) : NULL;
    if (class && !is_one_of(class, "atomic __atomic_base __atomic_float"))
        return NULL;
    if (class &&
        is_one_of(name,
                  "operator++ operator-- operator+= operator-= operator&= operator|= operator^="))
        spelling = name + strlen("operator");
    else if (strstr(name, "fetch"))
        spelling = operator_named(name);
    const gboolean steps = spelling && is_one_of(spelling, "++ --");
    if (!spelling || (!steps && call->arguments->len + call->has_object < 2))
        return NULL;
    TcNode *target = class ? call_object(lowering, call)
                           : pointee_of(lowering, lower_value(lowering, call->arguments->pdata[0]));
    return atomic_update(lowering, call->syntax, spelling, target,
                         steps ? NULL : lower_value(lowering, call->arguments->pdata[!class]));
}

/* Its children are the pointer, the memory order and the amount. */
TcNode *lower_atomic_expression(Lowering *lowering, const Syntax *syntax)
{
    g_autofree char *text = syntax->count == 3 ? tc_extent_copy_text(syntax->extent) : NULL;
    const char *spelling = text && strstr(text, "fetch") ? operator_named(text) : NULL;
    return spelling
               ? atomic_update(lowering, syntax, spelling,
                               pointee_of(lowering, lower_value(lowering, syntax->children[0])),
                               lower_value(lowering, syntax->children[2]))
               : NULL;
}

void note_atomic_target(TcNode *node, const Syntax *target)
{
    const CXType type = clang_getCanonicalType(clang_getCursorType(target->cursor));
    if (node->kind != TC_ASSIGN || !node->operation || type.kind != CXType_Atomic)
        return;
    node->flags |= TC_NODE_ATOMIC;
    node->children[0]->type = type_of(clang_Type_getValueType(type));
}
