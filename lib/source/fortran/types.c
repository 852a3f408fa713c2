/* Types as they are written, and the IMPLICIT statement. */
#include "lib/source/fortran/parser.h"

enum { WIDEST_KIND = 16, EXTENDED_KIND = 10 };

static const struct {
    const char *keyword, *spelling;
    TcTypeKind kind;
} keywords[] = {{"integer", "integer", TC_KIND_INTEGER},
                {"real", "real", TC_KIND_REAL},
                {"doubleprecision", "double precision", TC_KIND_REAL},
                {"doublecomplex", "double complex", TC_KIND_COMPLEX},
                {"complex", "complex", TC_KIND_COMPLEX},
                {"logical", "logical", TC_KIND_LOGICAL},
                {"character", "character", TC_KIND_CHARACTER},
                {"byte", "byte", TC_KIND_INTEGER}};

/* A kind that is not known leaves `bytes` 0. */
TcType tcf_type(const Input *input, TcTypeKind kind, gint64 kind_value)
{
    gboolean is_real = kind == TC_KIND_REAL || kind == TC_KIND_COMPLEX;
    if (kind_value == 4 && kind == TC_KIND_INTEGER)
        kind_value = input->promoted_integer4;
    else if (is_real && (kind_value == 4 || kind_value == 8))
        kind_value = kind_value == 4 ? input->promoted_real4 : input->promoted_real8;
    if (kind_value == EXTENDED_KIND)
        kind_value = WIDEST_KIND;
    if (kind_value < 0 || kind_value > WIDEST_KIND || kind > TC_KIND_LOGICAL)
        kind_value = 0;
    return (TcType){.kind = kind, .bytes = kind == TC_KIND_COMPLEX ? 2 * kind_value : kind_value};
}

TcType tcf_default_type(const Input *input, TcTypeKind kind)
{
    gboolean is_real = kind == TC_KIND_REAL || kind == TC_KIND_COMPLEX;
    return tcf_type(input, kind, is_real ? input->real_bytes : input->integer_bytes);
}

gint64 tcf_kind_value(TcType type)
{
    if (type.kind == TC_KIND_CHARACTER)
        return 1;
    return type.kind == TC_KIND_COMPLEX ? type.bytes / 2 : type.bytes;
}

static int accept_keyword(Parser *p)
{
    for (guint i = 0; i < G_N_ELEMENTS(keywords); i++)
        if (tcf_accept(p, keywords[i].keyword))
            return i;
    return -1;
}

void tcf_accept_length(Parser *p, TypeSpec *spec)
{
    if (!tcf_accept(p, "*"))
        return;
    guint start = p->at;
    spec->length = tcf_position(p);
    if (tcf_peek(p) == '(')
        tcf_skip(p);
    else
        tcf_accept_label(p);
    g_autofree char *spelling = g_strconcat("character*", tcf_text(p, start), NULL);
    if (spec->type.kind == TC_KIND_CHARACTER)
        spec->spelling = g_intern_string(spelling);
}

gboolean tcf_skip_type(Parser *p)
{
    if (tcf_looks_at(p, "type(") || tcf_looks_at(p, "class("))
        tcf_name(p);
    else if (accept_keyword(p) < 0)
        return FALSE;
    TypeSpec ignored = {0};
    if (tcf_peek(p) == '(')
        tcf_skip(p);
    else
        tcf_accept_length(p, &ignored);
    return TRUE;
}

static void read_selector(Parser *p, TypeSpec *spec)
{
    gboolean is_length = spec->type.kind == TC_KIND_CHARACTER;
    do {
        const char *keyword = tcf_accept_keyword(p);
        gint64 kind;
        if (keyword ? tcf_is(keyword, "len") : is_length) {
            spec->length = tcf_position(p);
            tcf_seek(p, tcf_find(p, ","));
        } else {
            spec->type = tcf_type(p->scope->input, spec->type.kind,
                                  tcf_constant_expression(p, &kind) ? kind : 0);
        }
        is_length = FALSE;
    } while (tcf_accept(p, ","));
    tcf_expect(p, ")");
}

static gboolean accept_intrinsic_type(Parser *p, TypeSpec *spec, gboolean has_selector)
{
    const Input *input = p->scope->input;
    int index = accept_keyword(p);
    if (index < 0)
        return FALSE;
    TcTypeKind kind = keywords[index].kind;
    char initial = keywords[index].keyword[0];
    *spec = (TypeSpec){.type = initial == 'd'   ? tcf_type(input, kind, input->double_bytes)
                               : initial == 'b' ? tcf_type(input, kind, 1)
                                                : tcf_default_type(input, kind)};
    guint start = p->at;
    if (kind == TC_KIND_CHARACTER && tcf_peek(p) == '*')
        tcf_accept_length(p, spec);
    else if (tcf_accept(p, "*"))
        spec->type = tcf_type(input, kind, tcf_accept_label(p) / (kind == TC_KIND_COMPLEX ? 2 : 1));
    else if (has_selector && tcf_accept(p, "("))
        read_selector(p, spec);
    g_autofree char *spelling = g_strconcat(keywords[index].spelling, tcf_text(p, start), NULL);
    spec->spelling = g_intern_string(spelling);
    return TRUE;
}

void tcf_type_or_name(Parser *p, TypeSpec *spec)
{
    guint start = p->at;
    const char *name = tcf_name(p);
    Entity *entity = tcf_lookup(p->scope, name);
    for (guint i = 0; i < G_N_ELEMENTS(keywords); i++) {
        if (tcf_is(name, keywords[i].keyword)) {
            tcf_seek(p, start);
            accept_intrinsic_type(p, spec, TRUE);
            return;
        }
    }
    /* A component can point to a type that is defined later. */
    if (!entity) {
        entity = tcf_entity_in(p->program, tcf_procedure_of(p->scope), name, tcf_extent(p, start));
        entity->attributes |= IS_TYPE;
        entity->definition = tcf_scope_new(p->program, SCOPE_TYPE, p->scope->input, entity->scope);
    }
    if (tcf_peek(p) == '(')
        tcf_skip(p);
    g_autofree char *spelling = g_strdup_printf("type(%s)", tcf_text(p, start));
    *spec = (TypeSpec){.type.kind = TC_KIND_RECORD,
                       .record = entity->attributes & IS_TYPE ? entity->definition : NULL,
                       .spelling = g_intern_string(spelling)};
}

gboolean tcf_accept_type(Parser *p, TypeSpec *spec, gboolean has_selector)
{
    guint start = p->at;
    gboolean is_class = tcf_accept(p, "class(");
    if (!is_class && !tcf_accept(p, "type("))
        return accept_intrinsic_type(p, spec, has_selector);
    if (tcf_accept(p, "*"))
        *spec = (TypeSpec){0};
    else
        tcf_type_or_name(p, spec);
    tcf_expect(p, ")");
    spec->is_polymorphic = is_class;
    if (is_class || !spec->spelling)
        spec->spelling = tcf_text(p, start);
    return TRUE;
}

gboolean tcf_accept_type_prefix(Parser *p, TypeSpec *spec)
{
    const char *colon = p->statement->text + tcf_find(p, ":,=");
    if (colon[0] != ':' || colon[1] != ':')
        return FALSE;
    tcf_type_or_name(p, spec);
    tcf_expect(p, "::");
    return TRUE;
}

static void read_letters(Parser *p, const TypeSpec *spec)
{
    tcf_expect(p, "(");
    do {
        char first = tcf_name(p)[0], last = tcf_accept(p, "-") ? tcf_name(p)[0] : first;
        for (char letter = first; letter >= 'a' && letter <= last; letter++)
            p->scope->implicit[letter - 'a'] = *spec;
    } while (tcf_accept(p, ","));
    tcf_expect(p, ")");
}

void tcf_implicit(Parser *p)
{
    const Scope *source = p->scope;
    while (!source->implicit)
        source = source->host;
    gsize size = LETTERS * sizeof(TypeSpec);
    if (source != p->scope)
        p->scope->implicit = memcpy(tcf_allocate(p->program, size), source->implicit, size);
    if (tcf_accept(p, "none")) {
        if (!tcf_accept(p, "(external)"))
            memset(p->scope->implicit, 0, size);
        tcf_skip(p);
        return;
    }
    do {
        const Statement *statement = p->statement;
        gboolean has_two_brackets = statement->text[statement->after[tcf_find(p, "(")]] == '(';
        TypeSpec spec = {0};
        if (tcf_accept_type(p, &spec, has_two_brackets))
            read_letters(p, &spec);
        else
            tcf_fail(p, "a type is missing");
    } while (tcf_accept(p, ","));
}

const TypeSpec *tcf_record_of(const Parser *p, const TcNode *node)
{
    return g_hash_table_lookup(p->program->records, node);
}

void tcf_set_type(Parser *p, TcNode *node, const TypeSpec *spec, guint rank)
{
    node->type = spec->type;
    node->type.rank = rank;
    if (spec->record)
        g_hash_table_insert(p->program->records, node, (gpointer)spec);
}
