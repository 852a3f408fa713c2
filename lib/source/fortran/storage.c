/* COMMON, EQUIVALENCE, DATA, NAMELIST and THREADPRIVATE. */
#include "lib/source/fortran/parser.h"

static Common *common_named(Parser *p, const char *name)
{
    Common *common = g_hash_table_lookup(p->scope->commons, name);
    if (!common) {
        common = tcf_allocate(p->program, sizeof *common);
        *common = (Common){.name = g_intern_string(name), .members = tcf_array(p->program)};
        g_hash_table_insert(p->scope->commons, (gpointer)common->name, common);
    }
    return common;
}

Common *tcf_common_name(Parser *p)
{
    const char *name = tcf_accept_name(p);
    tcf_expect(p, "/");
    return common_named(p, name ? name : "");
}

static void read_common(Parser *p)
{
    Common *common = NULL;
    do {
        if (tcf_accept(p, "/"))
            common = tcf_common_name(p);
        else if (!common)
            common = common_named(p, "");
        Entity *entity = tcf_local(p);
        tcf_accept_bounds(p, entity);
        entity->common = common;
        common->last_statement = p->statement->extent;
        g_ptr_array_add(common->members, entity);
    } while (tcf_accept(p, ",") || tcf_peek(p) == '/');
}

static Entity *representative(Entity *entity)
{
    while (entity->equivalent) {
        if (entity->equivalent->equivalent)
            entity->equivalent = entity->equivalent->equivalent;
        entity = entity->equivalent;
    }
    return entity;
}

static void read_equivalence(Parser *p)
{
    do {
        Entity *first = NULL;
        tcf_expect(p, "(");
        do {
            Entity *entity = tcf_local(p), *set = representative(entity);
            entity->attributes |= IS_EQUIVALENCED;
            first = first ? first : set;
            if (set != first)
                set->equivalent = first;
            tcf_seek(p, tcf_find(p, ","));
        } while (tcf_accept(p, ","));
        tcf_expect(p, ")");
    } while (tcf_accept(p, ","));
}

/* Only which variables get a value matters, so implied DOs are entered but not followed. */
static void read_data_objects(Parser *p)
{
    guint depth = 0;
    do {
        while (tcf_accept(p, "("))
            depth++;
        if (depth && tcf_accept_keyword(p)) {
            tcf_seek(p, tcf_find(p, ""));
            tcf_expect(p, ")");
            depth--;
            continue;
        }
        tcf_local(p)->attributes |= IS_SAVED;
        tcf_seek(p, tcf_find(p, ",/"));
    } while (tcf_accept(p, ","));
}

static void read_data(Parser *p)
{
    do {
        read_data_objects(p);
        tcf_expect(p, "/");
        tcf_seek(p, tcf_find(p, "/"));
        tcf_expect(p, "/");
        tcf_accept(p, ",");
    } while (tcf_peek(p));
}

static void read_namelist(Parser *p)
{
    while (tcf_accept(p, "/")) {
        Entity *group = tcf_local(p);
        group->attributes |= IS_GROUP;
        if (!group->members)
            group->members = tcf_array(p->program);
        tcf_expect(p, "/");
        do {
            guint start = p->at;
            const char *name = tcf_name(p);
            Entity *member = tcf_resolve(p, name, tcf_extent(p, start));
            member->attributes |= IS_IN_NAMELIST;
            g_ptr_array_add(group->members, member);
        } while (tcf_accept(p, ",") && tcf_peek(p) != '/');
    }
}

gboolean tcf_storage_statement(Parser *p)
{
    if (tcf_accept(p, "common"))
        read_common(p);
    else if (tcf_accept(p, "equivalence"))
        read_equivalence(p);
    else if (tcf_accept(p, "data"))
        read_data(p);
    else if (tcf_accept(p, "namelist"))
        read_namelist(p);
    else
        return FALSE;
    return TRUE;
}

gboolean tcf_threadprivate(Parser *p)
{
    if (!tcf_accept(p, "threadprivate"))
        return FALSE;
    gboolean is_block = FALSE;
    while (tcf_peek(p)) {
        guint start = p->at;
        const char *name = tcf_accept_name(p);
        if (!name) {
            is_block ^= tcf_peek(p) == '/';
            p->at++;
        } else if (is_block) {
            common_named(p, name)->attributes |= IS_THREADPRIVATE;
        } else {
            tcf_resolve(p, name, tcf_extent(p, start))->attributes |= IS_THREADPRIVATE;
        }
    }
    return TRUE;
}
