/* Statements that give names their types and attributes. */
#include "lib/source/fortran/parser.h"

static const struct {
    const char *keyword;
    guint attributes;
} attributes[] = {{"parameter", IS_CONSTANT},
                  {"dimension", 0},
                  {"codimension", 0},
                  {"allocatable", IS_ALLOCATABLE},
                  {"pointer", IS_POINTER},
                  {"target", IS_TARGET},
                  {"optional", IS_OPTIONAL},
                  {"value", IS_VALUE},
                  {"volatile", IS_VOLATILE},
                  {"asynchronous", IS_VOLATILE},
                  {"protected", IS_PROTECTED},
                  {"intent(in)", IS_IN},
                  {"intent(out)", IS_OUT},
                  {"intent(inout)", 0},
                  {"save", IS_SAVED},
                  {"static", IS_SAVED},
                  {"automatic", IS_AUTOMATIC},
                  {"external", IS_PROCEDURE},
                  {"intrinsic", IS_INTRINSIC},
                  {"public", IS_PUBLIC},
                  {"private", IS_PRIVATE},
                  {"contiguous", 0},
                  {"bind", 0},
                  {"nopass", IS_NOPASS},
                  {"non_overridable", IS_NON_OVERRIDABLE},
                  {"deferred", 0},
                  {"abstract", 0},
                  {"kind", 0},
                  {"len", 0}};

void tcf_accept_bounds(Parser *p, Entity *entity)
{
    guint start = p->at;
    if (tcf_accept(p, "(")) {
        entity->bounds = tcf_position(p);
        entity->rank = 0;
        do {
            entity->rank++;
            tcf_seek(p, tcf_find(p, ","));
        } while (tcf_accept(p, ","));
        tcf_expect(p, ")");
        entity->bounds_at = tcf_extent(p, start);
    }
    if (tcf_peek(p) == '[')
        tcf_skip(p);
}

void tcf_note_declaration(Parser *p, Entity *entity)
{
    if (!entity->declarations)
        entity->declarations = g_array_new(FALSE, FALSE, sizeof(TcExtent));
    g_array_append_val(entity->declarations, p->statement->extent);
}

static gboolean accept_attribute(Parser *p, Entity *model)
{
    for (guint i = 0; i < G_N_ELEMENTS(attributes); i++) {
        if (!tcf_accept(p, attributes[i].keyword))
            continue;
        model->attributes |= attributes[i].attributes;
        if (tcf_is(attributes[i].keyword, "bind"))
            tcf_skip(p);
        else if (g_str_has_suffix(attributes[i].keyword, "dimension"))
            tcf_accept_bounds(p, model);
        return TRUE;
    }
    return FALSE;
}

void tcf_attributes(Parser *p, Entity *model)
{
    gboolean has_colons = p->statement->text[tcf_find(p, ":")] == ':';
    while (tcf_accept(p, ",") && has_colons) {
        if (tcf_accept(p, "pass(")) {
            model->passed = tcf_name(p);
            tcf_expect(p, ")");
        } else if (tcf_accept(p, "extends(")) {
            tcf_type_or_name(p, &model->spec);
            tcf_expect(p, ")");
        } else if (!tcf_accept(p, "pass") && !accept_attribute(p, model)) {
            tcf_fail(p, "an attribute is not known");
        }
    }
    tcf_accept(p, "::");
}

static void set_access(Parser *p, const char *name, guint given)
{
    guint access = given & (IS_PUBLIC | IS_PRIVATE);
    if (access)
        g_hash_table_insert(p->scope->access, (gpointer)name, GUINT_TO_POINTER(access));
}

static void read_constant_value(Parser *p, Entity *entity)
{
    guint start = p->at;
    if (tcf_constant_expression(p, &entity->value) && !entity->rank)
        entity->attributes |= IS_EVALUATED;
    else if (tcf_spec_of(entity)->type.kind == TC_KIND_CHARACTER)
        entity->literal = tcf_text(p, start);
    entity->attributes |= IS_CONSTANT;
}

static void read_initial_value(Parser *p, Entity *entity)
{
    if (tcf_accept(p, "=>")) {
        const char *name = tcf_name(p);
        Entity *target = tcf_lookup(p->scope, name);
        if (entity->attributes & IS_PROCEDURE && !(entity->attributes & IS_POINTER))
            entity->interface = name;
        else
            entity->attributes |= IS_SAVED;
        if (target)
            target->attributes |= IS_IN_INITIALIZER;
        tcf_seek(p, tcf_find(p, ","));
    } else if (tcf_accept(p, "=")) {
        if (entity->attributes & IS_CONSTANT) {
            read_constant_value(p, entity);
            return;
        }
        entity->attributes |= IS_SAVED;
        tcf_seek(p, tcf_find(p, ","));
    } else if (tcf_accept(p, "/")) {
        entity->attributes |= IS_SAVED;
        tcf_seek(p, tcf_find(p, "/"));
        tcf_expect(p, "/");
    }
}

static void read_entities(Parser *p, const Entity *model)
{
    do {
        if (tcf_accept(p, "/")) {
            tcf_common_name(p)->attributes |= model->attributes;
            continue;
        }
        guint start = p->at;
        Entity *entity = tcf_lookup(p->scope, tcf_name(p));
        /* VOLATILE and ASYNCHRONOUS can be said of a variable from elsewhere. */
        if (!entity || model->attributes != IS_VOLATILE || model->spec.spelling) {
            tcf_seek(p, start);
            entity = tcf_local(p);
        }
        if (model->spec.spelling) {
            entity->spec = model->spec;
            entity->name_at = tcf_extent(p, start);
        }
        if (model->rank) {
            entity->rank = model->rank;
            entity->bounds = model->bounds;
        }
        entity->attributes |= model->attributes;
        entity->interface = model->interface ? model->interface : entity->interface;
        entity->passed = model->passed;
        set_access(p, entity->name, model->attributes);
        tcf_note_declaration(p, entity);
        tcf_accept_bounds(p, entity);
        if (tcf_peek(p) == '*' && entity->spec.type.kind != TC_KIND_CHARACTER) {
            tcf_skip(p);
            guint start_of_size = p->at, parts = entity->spec.type.kind == TC_KIND_COMPLEX ? 2 : 1;
            TcTypeKind kind = entity->spec.type.kind;
            entity->spec.type = tcf_type(p->scope->input, kind, tcf_accept_label(p) / parts);
            g_autofree char *spelling = g_strdup_printf("%s*%s",
                                                        parts == 2                ? "complex"
                                                        : kind == TC_KIND_REAL    ? "real"
                                                        : kind == TC_KIND_LOGICAL ? "logical"
                                                                                  : "integer",
                                                        tcf_text(p, start_of_size));
            entity->spec.spelling = g_intern_string(spelling);
        }
        tcf_accept_length(p, &entity->spec);
        tcf_accept_bounds(p, entity);
        read_initial_value(p, entity);
    } while (tcf_accept(p, ","));
}

static void read_parameters(Parser *p)
{
    do {
        Entity *entity = tcf_local(p);
        tcf_expect(p, "=");
        read_constant_value(p, entity);
    } while (tcf_accept(p, ","));
    tcf_expect(p, ")");
}

static void read_cray_pointers(Parser *p)
{
    do {
        tcf_expect(p, "(");
        Entity *pointer = tcf_local(p);
        pointer->spec = (TypeSpec){.type = {.kind = TC_KIND_INTEGER, .bytes = sizeof(void *)},
                                   .spelling = g_intern_static_string("integer(8)")};
        tcf_expect(p, ",");
        Entity *pointee = tcf_local(p);
        pointee->attributes |= IS_EQUIVALENCED;
        tcf_accept_bounds(p, pointee);
        tcf_expect(p, ")");
    } while (tcf_accept(p, ","));
}

static void read_procedures(Parser *p)
{
    Entity model = {.attributes = IS_PROCEDURE};
    if (tcf_accept(p, "(") && !tcf_accept(p, ")")) {
        Parser ahead = *p;
        if (tcf_skip_type(&ahead) && tcf_peek(&ahead) == ')')
            tcf_accept_type(p, &model.spec, TRUE);
        else
            model.interface = tcf_name(p);
        tcf_expect(p, ")");
    }
    tcf_attributes(p, &model);
    read_entities(p, &model);
}

static void read_attribute_statement(Parser *p, const Entity *model)
{
    gboolean is_access = model->attributes & (IS_PUBLIC | IS_PRIVATE);
    tcf_accept(p, "::");
    if (!tcf_peek(p) && is_access) {
        p->scope->is_private = (model->attributes & IS_PRIVATE) != 0;
    } else if (!tcf_peek(p) && model->attributes == IS_SAVED) {
        p->scope->saves_all = TRUE;
    } else if (is_access) {
        do
            set_access(p, tcf_generic_name(p), model->attributes);
        while (tcf_accept(p, ","));
    } else if (model->attributes == IS_POINTER && tcf_peek(p) == '(') {
        read_cray_pointers(p);
    } else {
        read_entities(p, model);
    }
}

gboolean tcf_declaration(Parser *p)
{
    Entity model = {0};
    if (tcf_accept(p, "implicit")) {
        tcf_implicit(p);
    } else if (tcf_accept(p, "parameter(")) {
        read_parameters(p);
    } else if (tcf_accept(p, "procedure")) {
        read_procedures(p);
    } else if (tcf_accept(p, "use")) {
        tcf_use(p);
    } else if (tcf_accept(p, "import")) {
        tcf_seek(p, p->statement->length);
    } else if (tcf_accept_type(p, &model.spec, TRUE)) {
        tcf_attributes(p, &model);
        read_entities(p, &model);
    } else if (accept_attribute(p, &model)) {
        read_attribute_statement(p, &model);
    } else {
        return tcf_storage_statement(p);
    }
    return TRUE;
}
