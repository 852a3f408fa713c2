#include "lib/binary/instances.h"

#include "lib/binary/names.h"
#include "lib/binary/ranges.h"

#include <dwarf.h>

enum { DEEPEST_NESTING = 256 };

static void free_instance(gpointer data)
{
    TcInstance *instance = data;
    g_array_unref(instance->children);
    g_free(instance->name);
    g_free(instance);
}

static TcInstance *add_instance(GPtrArray *all, TcInstance *parent, Dwarf_Die *die)
{
    TcInstance *instance = g_new(TcInstance, 1);
    *instance = (TcInstance){.parent = parent,
                             .depth = parent ? parent->depth + 1 : 0,
                             .die = *die,
                             .low = G_MAXUINT64,
                             .children = tc_ranges_new()};
    g_ptr_array_add(all, instance);
    if (!parent)
        return instance;
    guint i = parent->children->len;
    for (tc_die_add_ranges(parent->children, die, instance); i < parent->children->len; i++) {
        const TcRange *range = &g_array_index(parent->children, TcRange, i);
        instance->low = MIN(instance->low, range->low);
        instance->high = MAX(instance->high, range->high);
    }
    return instance;
}

static void add_inlined(GPtrArray *all, TcInstance *parent, Dwarf_Die *scope, int depth)
{
    Dwarf_Die child;
    if (depth > DEEPEST_NESTING || dwarf_child(scope, &child) != 0)
        return;
    do {
        if (dwarf_tag(&child) == DW_TAG_inlined_subroutine)
            add_inlined(all, add_instance(all, parent, &child), &child, depth + 1);
        else if (dwarf_tag(&child) == DW_TAG_lexical_block)
            add_inlined(all, parent, &child, depth + 1);
    } while (dwarf_siblingof(&child, &child) == 0);
}

GPtrArray *tc_instances_read(Dwarf_Die *function)
{
    GPtrArray *all = g_ptr_array_new_with_free_func(free_instance);
    add_inlined(all, add_instance(all, NULL, function), function, 0);
    for (guint i = 0; i < all->len; i++)
        tc_ranges_seal(((TcInstance *)all->pdata[i])->children);
    return all;
}

TcInstance *tc_instance_at(TcInstance *root, guint64 address)
{
    for (const TcRange *child; (child = tc_ranges_find(root->children, address));)
        root = child->value;
    return root;
}

TcInstance *tc_instance_common(TcInstance *left, TcInstance *right)
{
    while (left && left != right) {
        if (left->depth >= right->depth)
            left = left->parent;
        else
            right = right->parent;
    }
    return right;
}

const char *tc_instance_name(TcInstance *instance)
{
    if (!instance->name)
        instance->name = tc_name_from_die(&instance->die, NULL);
    return instance->name;
}

static TcPosition read_position(Dwarf_Die *die, unsigned file_attribute, unsigned line_attribute)
{
    Dwarf_Attribute attribute;
    Dwarf_Word line = 0;
    dwarf_formudata(dwarf_attr_integrate(die, line_attribute, &attribute), &line);
    return (TcPosition){tc_die_file(die, file_attribute), (guint)line};
}

TcPosition tc_instance_declaration(TcInstance *instance)
{
    return read_position(&instance->die, DW_AT_decl_file, DW_AT_decl_line);
}

TcPosition tc_instance_call(TcInstance *instance)
{
    return read_position(&instance->die, DW_AT_call_file, DW_AT_call_line);
}

TcPosition tc_instance_position(TcInstance *instance, TcDwarfUnit *unit, guint64 address)
{
    const TcRange *child = tc_ranges_find(instance->children, address);
    if (child)
        return tc_instance_call(child->value);
    Dwarf_Line *row = dwarf_getsrc_die(&unit->root, address);
    int line;
    if (!row || dwarf_lineno(row, &line) != 0 || line <= 0)
        return (TcPosition){0};
    return (TcPosition){dwarf_linesrc(row, NULL, NULL), (guint)line};
}
