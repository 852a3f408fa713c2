/* Reads the part of a scope that comes before its executable statements. */
#include "lib/source/fortran/parser.h"

typedef struct {
    Program *program;
    Scope *scope;
    Scope *record;   /* the type that is being defined */
    Entity *generic; /* of the interface block */
    gboolean is_in_interface;
    gint64 enumerator; /* the next one's value */
    gboolean is_enumerator_known;
} Specification;

static void start_type(Specification *part, Parser *p)
{
    Entity model = {0};
    tcf_attributes(p, &model);
    guint start = p->at;
    const Entity *generic = g_hash_table_lookup(p->scope->names, tcf_name(p));
    tcf_seek(p, start);
    Entity *entity = tcf_local(p);
    entity->members = generic ? generic->members : NULL;
    tcf_skip(p);
    if (!(entity->attributes & IS_TYPE) || entity->definition->is_declared)
        entity->definition = tcf_scope_new(p->program, SCOPE_TYPE, p->scope->input, p->scope);
    entity->attributes |= IS_TYPE;
    if (model.attributes & (IS_PUBLIC | IS_PRIVATE))
        g_hash_table_insert(p->scope->access, (gpointer)entity->name,
                            GUINT_TO_POINTER(model.attributes & (IS_PUBLIC | IS_PRIVATE)));
    Scope *record = part->record = entity->definition, *base = model.spec.record;
    record->name = entity->name;
    if (base && base->is_declared) {
        record->base = base;
        tcf_entity_in(p->program, record, base->name, entity->name_at)->spec = model.spec;
    }
    record->is_declared = TRUE;
}

static void read_specifics(Parser *p, Entity *generic)
{
    do {
        const char *name = tcf_name(p);
        if (generic)
            tcf_add_specific(p, generic, name);
    } while (tcf_accept(p, ","));
}

/* It extends any generic of that name that is already in sight. */
static Entity *declare_generic(Parser *p)
{
    guint start = p->at;
    const char *name = tcf_generic_name(p);
    const Entity *earlier =
        p->scope->kind == SCOPE_TYPE ? tcf_component(p->scope, name) : tcf_lookup(p->scope, name);
    Entity *generic = tcf_entity_in(p->program, p->scope, name, tcf_extent(p, start));
    generic->attributes |= IS_PROCEDURE;
    if (!generic->members)
        generic->members = tcf_array(p->program);
    if (earlier && earlier != generic && earlier->members)
        g_ptr_array_extend(generic->members, earlier->members, NULL, NULL);
    if (earlier && earlier->attributes & IS_TYPE) {
        generic->attributes |= IS_TYPE;
        generic->definition = earlier->definition;
    }
    return generic;
}

static void read_in_type(Specification *part, Parser *p)
{
    p->scope = part->record;
    if (tcf_accept(p, "endtype")) {
        tcf_accept_name(p);
        tcf_lay_out_type(p->program, g_steal_pointer(&part->record));
    } else if (tcf_accept(p, "generic")) {
        Entity model = {0};
        tcf_attributes(p, &model);
        Entity *generic = declare_generic(p);
        tcf_expect(p, "=>");
        read_specifics(p, generic);
    } else if (tcf_accept(p, "final")) {
        part->record->symbol_flags |= TC_SYMBOL_NONTRIVIAL;
        tcf_seek(p, p->statement->length);
    } else if (!tcf_accept(p, "sequence") && !tcf_accept(p, "contains")) {
        tcf_declaration(p);
    }
}

static void declare_procedure(Program *program, Scope *scope, Scope *procedure)
{
    if (procedure->result && procedure->result->scope == scope &&
        tcf_is(procedure->result->name, procedure->name))
        return;
    Entity *entity = tcf_entity_in(program, scope, procedure->name, procedure->header->extent);
    entity->attributes |= IS_PROCEDURE;
    if (!(entity->attributes & IS_TYPE))
        entity->definition = procedure;
}

static const char *module_key(const Scope *module, const Scope *procedure)
{
    g_autofree char *key =
        !module->ancestor ? g_strdup_printf("__%s_MOD_%s", module->name, procedure->name)
        : procedure->is_separate
            ? g_strdup_printf("__%s_MOD_%s", module->ancestor, procedure->name)
            : g_strdup_printf("__%s.%s_MOD_%s", module->ancestor, module->name, procedure->name);
    return g_intern_string(key);
}

static const char *key_of(const Scope *scope)
{
    const Scope *host = scope->is_entry ? scope->host->host : scope->host;
    if (scope->kind == SCOPE_PROGRAM)
        return g_intern_static_string("MAIN__");
    if (scope->kind == SCOPE_MODULE) {
        g_autofree char *key = g_strconcat("__", scope->ancestor ? scope->ancestor : "",
                                           scope->ancestor ? "." : "", scope->name, "_MOD", NULL);
        return g_intern_string(key);
    }
    if (scope->binding_label)
        return scope->binding_label;
    if (!host || (scope->is_interface && !scope->is_separate))
        return tcf_external_key(scope->input, scope->name);
    if (host->kind == SCOPE_MODULE)
        return module_key(host, scope);
    g_autofree char *key = g_strconcat(host->key, ".", scope->name, NULL);
    return g_intern_string(key);
}

static void read_in_interface(Specification *part, Parser *p)
{
    Scope *body = g_hash_table_lookup(p->program->interfaces, p->statement);
    if (body) {
        declare_procedure(p->program, p->scope, body);
        tcf_declare(p->program, body);
        if (part->generic)
            tcf_add_specific(p, part->generic, body->name);
    } else if (tcf_accept(p, "endinterface")) {
        part->is_in_interface = FALSE;
    } else {
        tcf_accept(p, "module");
        tcf_expect(p, "procedure");
        tcf_accept(p, "::");
        read_specifics(p, part->generic);
        return;
    }
    tcf_seek(p, p->statement->length);
}

static void read_enumerators(Specification *part, Parser *p)
{
    tcf_accept(p, "::");
    do {
        Entity *entity = tcf_local(p);
        if (tcf_accept(p, "="))
            part->is_enumerator_known = tcf_constant_expression(p, &part->enumerator);
        entity->spec = (TypeSpec){.type = {.kind = TC_KIND_INTEGER, .bytes = sizeof(int)},
                                  .spelling = g_intern_static_string("integer")};
        entity->attributes = IS_CONSTANT | (part->is_enumerator_known ? IS_EVALUATED : 0);
        entity->value = part->enumerator;
        part->enumerator += part->enumerator < G_MAXINT64;
    } while (tcf_accept(p, ","));
}

/* It is told from an assignment by the name's not being an array's. */
static gboolean accept_statement_function(Parser *p)
{
    const char *name = tcf_name(p);
    TcExtent name_at = tcf_extent(p, 0);
    Parser ahead = *p;
    if (p->scope->kind == SCOPE_CONSTRUCT || !tcf_accept(&ahead, "("))
        return FALSE;
    while (tcf_accept_name(&ahead) && tcf_accept(&ahead, ","))
        continue;
    if (!tcf_accept(&ahead, ")=") || tcf_peek(&ahead) == '>')
        return FALSE;
    const Entity *known = tcf_resolve(p, name, name_at);
    if (known->rank || known->attributes & (IS_FOREIGN | IS_PROCEDURE | IS_DUMMY | IS_RESULT))
        return FALSE;

    Scope *function =
        tcf_scope_new(p->program, SCOPE_STATEMENT_FUNCTION, p->scope->input, p->scope);
    function->name = name;
    function->header = function->end = p->statement;
    function->formula = tcf_position(&ahead);
    function->flags = TC_ROUTINE_RETURNS_VALUE;
    function->result = tcf_entity_in(p->program, function, name, name_at);
    function->result->attributes = IS_RESULT;
    function->result->spec = known->spec;
    ahead = tcf_parser(p->program, function, tcf_position(p));
    for (ahead.at++; g_ascii_isalpha(tcf_peek(&ahead)); tcf_accept(&ahead, ",")) {
        Entity *dummy = tcf_local(&ahead);
        const Entity *outer = tcf_lookup(p->scope, dummy->name);
        dummy->attributes = IS_DUMMY | IS_IN;
        if (outer)
            dummy->spec = outer->spec;
        g_ptr_array_add(function->dummies, dummy);
    }
    Entity *entity = tcf_entity_in(p->program, p->scope, name, name_at);
    entity->attributes |= IS_PROCEDURE;
    entity->definition = function;
    g_ptr_array_add(p->scope->children, function);
    return TRUE;
}

static gboolean accept_declaration(Specification *part, Parser *p)
{
    const char *colon = p->statement->text + tcf_find(p, ":(,=");
    if (part->record) {
        read_in_type(part, p);
    } else if (part->is_in_interface) {
        read_in_interface(part, p);
    } else if (colon[0] == ':' && colon[1] != ':') {
        return FALSE; /* the name of a construct */
    } else if (tcf_accept(p, "interface") || tcf_accept(p, "abstractinterface")) {
        part->is_in_interface = TRUE;
        part->generic = tcf_peek(p) ? declare_generic(p) : NULL;
    } else if (tcf_starts_type(p->statement)) {
        tcf_expect(p, "type");
        start_type(part, p);
    } else if (tcf_accept(p, "enum,bind(c)")) {
        part->enumerator = 0;
        part->is_enumerator_known = TRUE;
    } else if (tcf_accept(p, "enumerator")) {
        read_enumerators(part, p);
    } else {
        return tcf_accept(p, "endenum") || tcf_declaration(p);
    }
    return TRUE;
}

static void allow_declaration_after(Scope *scope, const Statement *statement)
{
    TcRoutine *routine = scope->kind == SCOPE_CONSTRUCT ? NULL : scope->routine;
    if (routine && statement->extent.text == routine->extent.text &&
        statement->branch == (scope->header ? scope->header->branch : 0))
        routine->last_declaration = statement->extent;
}

guint tcf_specification_part(Program *program, Scope *scope, const GPtrArray *statements,
                             guint index)
{
    Specification part = {.program = program, .scope = scope};
    gboolean follows_declaration = TRUE;
    for (; index < statements->len; index++) {
        const Statement *statement = statements->pdata[index];
        Parser p = tcf_parser(program, scope, (Position){statement, 0});
        if (statement->kind == TC_FORTRAN_DIRECTIVE) {
            if (!tcf_threadprivate(&p) && !tcf_accept(&p, "declare") && !tcf_accept(&p, "requires"))
                break;
            continue;
        }
        if (tc_fortran_statement_assigns(statement, 0)) {
            if (!accept_statement_function(&p))
                break;
            follows_declaration = FALSE;
            continue;
        }
        if (statement->kind == TC_FORTRAN_CODE) {
            /* Jumps to an ENTRY here would only reach the first executable statement. */
            if (tcf_looks_at(&p, "format(") || tcf_looks_at(&p, "entry"))
                continue;
            if (!accept_declaration(&part, &p))
                break;
            tcf_expect_end(&p);
            tcf_report(&p, TRUE);
            if (p.failure)
                g_hash_table_add(program->misread, (gpointer)statement);
            follows_declaration = TRUE;
        }
        if (follows_declaration && !part.record && !part.is_in_interface)
            allow_declaration_after(scope, statement);
    }
    return index;
}

static void make_routine(Program *program, Scope *scope)
{
    const Input *input = scope->input;
    const char *name = *scope->name || scope->kind != SCOPE_PROGRAM ? scope->name : "main";
    TcRoutine *routine = scope->routine = tc_routine_new(
        input->unit, name, input->form.is_fixed ? TC_DIALECT_FIXED : TC_DIALECT_FREE);
    const Statement *first = scope->header            ? scope->header
                             : scope->statements->len ? scope->statements->pdata[0]
                                                      : scope->end;
    routine->key = scope->key;
    routine->line_width = input->line_width;
    routine->extent = first ? first->extent : (TcExtent){0};
    if (scope->end && scope->end->extent.text == routine->extent.text)
        routine->extent.end = MAX(routine->extent.end, scope->end->extent.end);
    if (scope->header)
        routine->last_declaration = scope->header->extent;
    const Scope *host = scope->is_entry ? scope->host->host : scope->host;
    routine->host = host ? host->routine : NULL;
    if (scope->kind == SCOPE_PROGRAM)
        scope->flags |= TC_ROUTINE_MAIN;
    else if (scope->kind <= SCOPE_BLOCK_DATA)
        scope->flags |= TC_ROUTINE_DATA_ONLY;
    else
        g_hash_table_insert(program->procedures, (gpointer)scope->key, scope);
}

static void find_parent_module(Program *program, Scope *scope)
{
    g_autofree char *name = g_strjoin(":", scope->ancestor, scope->parent, NULL);
    Scope *parent = tcf_module(program, name);
    for (const Scope *above = parent; above; above = above->host)
        if (above == scope)
            parent = NULL;
    scope->host = parent;
    if (!parent) {
        scope->has_foreign_names = TRUE;
        tcf_input_error(scope->input, scope->header->extent, FALSE,
                        "the source of module '%s' is not known", name);
    }
}

static Entity *copy_entity(Program *program, Scope *scope, const Entity *original)
{
    Entity *copy = tcf_entity_in(program, scope, original->name, original->name_at);
    copy->attributes = original->attributes;
    copy->spec = *tcf_spec_of(original);
    copy->rank = original->rank;
    copy->bounds = original->bounds;
    copy->definition = original->definition;
    copy->interface = original->interface;
    return copy;
}

static void copy_signature(Program *program, Scope *scope, const Scope *original)
{
    g_autoptr(GPtrArray) dummies = g_ptr_array_copy(original->dummies, NULL, NULL);
    g_ptr_array_set_size(scope->dummies, 0);
    for (guint i = 0; i < dummies->len; i++)
        g_ptr_array_add(scope->dummies, copy_entity(program, scope, dummies->pdata[i]));
    if (original->result)
        scope->result = copy_entity(program, scope, original->result);
    scope->kind = original->kind;
    scope->flags = original->flags;
}

/* MODULE PROCEDURE takes its arguments from the interface. */
static void repeat_interface(Program *program, Scope *scope)
{
    for (const Scope *host = scope->host; host; host = host->host) {
        const Entity *entity = g_hash_table_lookup(host->names, scope->name);
        if (entity && entity->definition && entity->definition->is_interface) {
            copy_signature(program, scope, entity->definition);
            return;
        }
    }
    tcf_input_error(scope->input, scope->header->extent, TRUE, "the interface of '%s' is not known",
                    scope->name);
}

static void declare_contained(Program *program, Scope *scope)
{
    for (guint i = 0; i < scope->children->len; i++) {
        Scope *child = scope->children->pdata[i];
        declare_procedure(program, scope, child);
        for (guint j = 0; scope->kind == SCOPE_MODULE && j < child->children->len; j++)
            if (((Scope *)child->children->pdata[j])->is_entry)
                declare_procedure(program, scope, child->children->pdata[j]);
    }
}

void tcf_declare(Program *program, Scope *scope)
{
    if (scope->is_declared)
        return;
    scope->is_declared = TRUE;
    if (scope->ancestor)
        find_parent_module(program, scope);
    if (scope->repeats_interface)
        repeat_interface(program, scope);
    if (scope->is_entry)
        copy_signature(program, scope, scope);
    scope->key = key_of(scope);
    if (!scope->is_interface && (!scope->host || scope->host->routine))
        make_routine(program, scope);
    declare_contained(program, scope);
    scope->first_executable = tcf_specification_part(program, scope, scope->statements, 0);
    if (scope->result_type.statement && scope->result) {
        Parser p = tcf_parser(program, scope, scope->result_type);
        tcf_accept_type(&p, &scope->result->spec, TRUE);
        tcf_report(&p, TRUE);
    }
}
