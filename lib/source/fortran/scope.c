/* Scopes, and what the names in them stand for. */
#include "lib/source/fortran/parser.h"

gpointer tcf_allocate(Program *program, gsize size)
{
    gpointer block = g_malloc0(size);
    g_ptr_array_add(program->blocks, block);
    return block;
}

GPtrArray *tcf_array(Program *program)
{
    GPtrArray *array = g_ptr_array_new();
    g_ptr_array_add(program->arrays, array);
    return array;
}

/* Where a scope has no host, or is an interface, the rule of I to N starts afresh. */
static TypeSpec *default_implicit(Program *program, const Input *input)
{
    TypeSpec *specs = tcf_allocate(program, LETTERS * sizeof *specs);
    for (guint i = 0; i < LETTERS; i++) {
        gboolean is_integer = i >= 'i' - 'a' && i <= 'n' - 'a';
        specs[i].type = tcf_default_type(input, is_integer ? TC_KIND_INTEGER : TC_KIND_REAL);
        specs[i].spelling = g_intern_static_string(is_integer ? "integer" : "real");
    }
    return specs;
}

Scope *tcf_scope_new(Program *program, ScopeKind kind, Input *input, Scope *host)
{
    Scope *scope = g_new(Scope, 1);
    *scope = (Scope){.kind = kind,
                     .name = "",
                     .input = input,
                     .host = host,
                     .names = g_hash_table_new(g_str_hash, g_str_equal),
                     .access = g_hash_table_new(g_str_hash, g_str_equal),
                     .commons = g_hash_table_new(g_str_hash, g_str_equal),
                     .entities = tcf_array(program),
                     .statements = tcf_array(program),
                     .children = tcf_array(program),
                     .dummies = tcf_array(program),
                     .implicit = host ? NULL : default_implicit(program, input),
                     .has_foreign_names = input->lacks_file,
                     .has_library_names = input->includes_openmp};
    g_ptr_array_add(program->scopes, scope);
    return scope;
}

void tcf_scope_free(gpointer data)
{
    Scope *scope = data;
    for (guint i = 0; i < scope->entities->len; i++)
        g_clear_pointer(&((Entity *)scope->entities->pdata[i])->declarations, g_array_unref);
    g_hash_table_unref(scope->names);
    g_hash_table_unref(scope->access);
    g_hash_table_unref(scope->commons);
    g_free(scope);
}

Scope *tcf_procedure_of(Scope *scope)
{
    while (scope->kind >= SCOPE_STATEMENT_FUNCTION)
        scope = scope->host;
    return scope;
}

Entity *tcf_lookup(const Scope *scope, const char *name)
{
    Entity *entity = NULL;
    for (; scope && !entity; scope = scope->host)
        if (scope->kind != SCOPE_TYPE)
            entity = g_hash_table_lookup(scope->names, name);
    return entity;
}

Entity *tcf_component(const Scope *record, const char *name)
{
    Entity *entity = NULL;
    for (; record && !entity; record = record->base)
        entity = g_hash_table_lookup(record->names, name);
    return entity;
}

Entity *tcf_entity_in(Program *program, Scope *scope, const char *name, TcExtent at)
{
    Entity *entity = g_hash_table_lookup(scope->names, name);
    if (entity && entity->scope == scope)
        return entity;
    entity = tcf_allocate(program, sizeof *entity);
    *entity = (Entity){.name = name, .scope = scope, .name_at = at};
    g_hash_table_insert(scope->names, (gpointer)name, entity);
    g_ptr_array_add(scope->entities, entity);
    return entity;
}

Entity *tcf_local(Parser *p)
{
    guint start = p->at;
    const char *name = tcf_name(p);
    return tcf_entity_in(p->program, p->scope, name, tcf_extent(p, start));
}

Entity *tcf_resolve(Parser *p, const char *name, TcExtent at)
{
    Entity *entity = tcf_lookup(p->scope, name);
    if (entity)
        return entity;
    entity = tcf_entity_in(p->program, tcf_procedure_of(p->scope), name, at);
    for (const Scope *scope = p->scope; scope; scope = scope->host) {
        if (scope->has_library_names && tcf_is_library_name(name)) {
            entity->attributes = IS_INTRINSIC | IS_CONSTANT;
            break;
        }
        if (scope->has_foreign_names)
            entity->attributes = IS_FOREIGN;
    }
    return entity;
}

void tcf_enter_construct(Parser *p, TcNode *node)
{
    Scope *scope = tcf_scope_new(p->program, SCOPE_CONSTRUCT, p->scope->input, p->scope);
    g_autofree char *key =
        g_strdup_printf("%s.%u", tcf_procedure_of(p->scope)->key, ++p->program->constructs);
    scope->key = g_intern_string(key);
    scope->node = node;
    scope->routine = p->unit == p->program->scratch ? NULL : p->scope->routine;
    p->scope = scope;
}

/* Enters a construct, and declares there the name at the cursor, which stays. */
Entity *tcf_enter_index(Parser *p, TcNode *loop, const TypeSpec *spec)
{
    guint start = p->at;
    const Entity *outer = tcf_lookup(p->scope, tcf_name(p));
    tcf_seek(p, start);
    tcf_enter_construct(p, loop);
    Entity *index = tcf_local(p);
    tcf_seek(p, start);
    index->attributes = IS_INDEX;
    if (spec && spec->spelling)
        index->spec = *spec;
    else if (outer)
        index->spec = outer->spec;
    return index;
}

const TypeSpec *tcf_spec_of(const Entity *entity)
{
    static const TypeSpec unknown;
    if (entity->spec.spelling)
        return &entity->spec;
    guint letter = entity->name[0] - 'a';
    if (entity->attributes & (IS_FOREIGN | IS_BINDING | IS_INTRINSIC) || letter >= LETTERS)
        return &unknown;
    const Scope *scope = entity->scope;
    while (!scope->implicit)
        scope = scope->host;
    return &scope->implicit[letter];
}

gboolean tcf_is_variable(const Entity *entity)
{
    if (entity->attributes & IS_PROCEDURE)
        return (entity->attributes & (IS_DUMMY | IS_POINTER)) != 0;
    return !(entity->attributes & (IS_CONSTANT | IS_INTRINSIC | IS_TYPE | IS_GROUP));
}

const char *tcf_external_key(const Input *input, const char *name)
{
    const char *suffix = input->doubles_underscore && strchr(name, '_') ? "__" : "_";
    g_autofree char *key = g_strconcat(name, input->omits_underscore ? "" : suffix, NULL);
    return g_intern_string(key);
}
