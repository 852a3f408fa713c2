/* The members of a union overlap, so every place within one is lowered to an unknown element of one
 * member. It then meets any other, and no write of it covers a read. */
#include "lib/source/c/helper/lowering.h"

#define UNION_MEMBER "(union)"

const char *member_name(CXCursor field)
{
    CXCursor record = clang_getCursorSemanticParent(field);
    while (record.kind != CXCursor_UnionDecl && clang_Cursor_isAnonymousRecordDecl(record))
        record = clang_getCursorSemanticParent(record);
    return record.kind == CXCursor_UnionDecl ? g_intern_static_string(UNION_MEMBER)
                                             : cursor_name(field);
}

static gboolean is_part(const TcNode *node)
{
    return node->kind == TC_MEMBER || node->kind == TC_ELEMENT;
}

/* The member of the largest union that holds `place`, or NULL. */
static TcNode *union_member(TcNode *place)
{
    TcNode *found = NULL;
    for (; is_part(place); place = place->children[0])
        if (place->kind == TC_MEMBER && g_strcmp0(place->text, UNION_MEMBER) == 0)
            found = place;
    return found;
}

static void merge_place(Lowering *lowering, TcNode *place, const TcNode *member)
{
    TcNode *subscripts = node_like(lowering, TC_COMPOUND, place),
           *whole = node_with(node_like(lowering, TC_MEMBER, member), member->children[0], NULL);
    for (const TcNode *part = place; part != member; part = part->children[0])
        for (guint i = 1; i < part->count; i++)
            tc_node_append(subscripts, part->children[i]);
    subscripts->type = (TcType){.kind = TC_KIND_INTEGER};
    whole->type = (TcType){.rank = 1};
    whole->text = member->text;
    place->kind = TC_ELEMENT;
    place->text = NULL;
    place->count = 0;
    node_with(place, whole, subscripts);
}

void merge_union_members(Lowering *lowering, TcRoutine *routine)
{
    g_autoptr(GHashTable) merged = g_hash_table_new(NULL, NULL);
    TC_NODE_EACH (node, routine->body) {
        TcNode *place = (TcNode *)node;
        const TcNode *member = g_hash_table_contains(merged, node) ? NULL : union_member(place);
        if (member) {
            merge_place(lowering, place, member);
            g_hash_table_add(merged, place->children[0]);
        }
    }
    if (g_hash_table_size(merged))
        tc_routine_number(routine);
}
