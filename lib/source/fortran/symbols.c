/* Turns variables into TcSymbols: their sizes, their storage and their flags. */
#include "lib/source/fortran/parser.h"

TcSymbol *tcf_symbol(Entity *entity)
{
    if (!entity->symbol)
        entity->symbol = tc_symbol_new(entity->scope->input->unit, entity->name);
    return entity->symbol;
}

typedef struct {
    guint64 bytes, alignment; /* 0 if they are not known */
    gboolean is_assumed, varies;
} Size;

static gboolean read_bound(Parser *p, gint64 *value, Size *size)
{
    if (!tcf_peek(p) || strchr("*:,).", tcf_peek(p)))
        return FALSE;
    TcNode *bound = tcf_expression(p);
    if (!p->failure && tcf_fold(bound, value))
        return TRUE;
    TC_NODE_EACH (node, bound)
        size->varies |= node->kind == TC_NAME;
    return FALSE;
}

static void multiply(Size *size, gboolean is_known, guint64 factor)
{
    if (!is_known || !g_uint64_checked_mul(&size->bytes, size->bytes, factor) ||
        size->bytes > G_MAXINT64 / 2)
        size->bytes = 0;
}

static Size element_size(Program *program, const Entity *entity)
{
    const TypeSpec *spec = tcf_spec_of(entity);
    if (spec->record && !spec->is_polymorphic)
        return (Size){.bytes = spec->record->bytes, .alignment = spec->record->alignment};
    if (spec->type.kind != TC_KIND_CHARACTER)
        return (Size){.bytes = spec->type.bytes, .alignment = tcf_kind_value(spec->type)};
    Size size = {.bytes = 1, .alignment = 1};
    if (spec->length.statement) {
        Parser p = tcf_parser(program, entity->scope, spec->length);
        gint64 length = 0;
        gboolean is_bare = p.statement->text[p.at - 1] == '*' && !tcf_accept(&p, "(");
        if (is_bare)
            length = tcf_accept_label(&p);
        gboolean is_known = is_bare || read_bound(&p, &length, &size);
        multiply(&size, is_known, MAX(length, 0));
    }
    return size;
}

static Size size_of(Program *program, const Entity *entity)
{
    if (entity->attributes & (IS_POINTER | IS_ALLOCATABLE | IS_PROCEDURE))
        return (Size){0};
    Size size = element_size(program, entity);
    if (!entity->bounds.statement) {
        multiply(&size, !entity->rank, 1);
        return size;
    }
    Parser p = tcf_parser(program, entity->scope, entity->bounds);
    do {
        gint64 low = 1, high = 0;
        gboolean is_known = read_bound(&p, &high, &size);
        if (tcf_accept(&p, ":")) {
            low = high;
            is_known &= read_bound(&p, &high, &size);
        }
        size.is_assumed = tcf_accept(&p, "*") ||
                          (entity->attributes & IS_DUMMY && is_known && low == 1 && high == 1);
        multiply(&size, is_known && !size.is_assumed, high < low ? 0 : (guint64)high - low + 1);
    } while (tcf_accept(&p, ","));
    return size;
}

/* Gives where a member starts and moves `end` past it; each is -1 once it is not known. */
static gint64 place_member(gint64 *end, Size size, gboolean is_packed)
{
    gint64 start = *end;
    if (start > 0 && !is_packed)
        start = size.alignment ? start + (gint64)(-(guint64)start % size.alignment) : -1;
    *end = start >= 0 && start < G_MAXINT64 / 4 && size.bytes ? start + (gint64)size.bytes : -1;
    return start;
}

void tcf_lay_out_type(Program *program, Scope *record)
{
    gint64 end = 0;
    gboolean is_copyable = !record->symbol_flags;
    for (guint i = 0; i < record->entities->len; i++) {
        const Entity *component = record->entities->pdata[i];
        if (!tcf_is_variable(component))
            continue;
        const Scope *inner = component->attributes & IS_POINTER ? NULL : component->spec.record;
        guint inherited = inner ? inner->symbol_flags : 0;
        if (component->attributes & (IS_ALLOCATABLE | IS_SAVED) || inherited)
            record->symbol_flags |= TC_SYMBOL_NONTRIVIAL;
        if (component->attributes & IS_ALLOCATABLE || inherited == TC_SYMBOL_NONTRIVIAL)
            is_copyable = FALSE;
        Size size = size_of(program, component);
        place_member(&end, size, record->input->packs_types);
        record->alignment = MAX(record->alignment, size.alignment);
    }
    if (record->symbol_flags && is_copyable)
        record->symbol_flags |= TC_SYMBOL_COPYABLE;
    end = place_member(&end, (Size){.alignment = record->alignment}, record->input->packs_types);
    record->bytes = MAX(end, 0);
}

static guint flags_of(const Entity *entity)
{
    static const guint pairs[][2] = {{IS_DUMMY, TC_SYMBOL_PARAMETER},
                                     {IS_RESULT, TC_SYMBOL_RESULT},
                                     {IS_PROTECTED, TC_SYMBOL_CONST},
                                     {IS_IN, TC_SYMBOL_CONST},
                                     {IS_VOLATILE, TC_SYMBOL_VOLATILE},
                                     {IS_BINDING, TC_SYMBOL_BINDING | TC_SYMBOL_REFERENCE},
                                     {IS_IN_INITIALIZER, TC_SYMBOL_IN_INITIALIZER},
                                     {IS_ALLOCATABLE, TC_SYMBOL_ALLOCATABLE},
                                     {IS_TARGET, TC_SYMBOL_TARGET},
                                     {IS_OPTIONAL, TC_SYMBOL_OPTIONAL},
                                     {IS_IN_NAMELIST, TC_SYMBOL_NAMELIST},
                                     {IS_EQUIVALENCED, TC_SYMBOL_EQUIVALENCED},
                                     {IS_SAVED, TC_SYMBOL_STATED_SAVE}};
    guint flags = 0;
    for (guint i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (entity->attributes & pairs[i][0])
            flags |= pairs[i][1];
    if ((entity->attributes & (IS_DUMMY | IS_VALUE)) == IS_DUMMY)
        flags |= TC_SYMBOL_REFERENCE;
    const TypeSpec *spec = tcf_spec_of(entity);
    if (spec->record && !(entity->attributes & IS_POINTER))
        flags |= spec->record->symbol_flags;
    return flags;
}

static void set_storage(Entity *entity, Size size)
{
    TcSymbol *symbol = entity->symbol;
    const Scope *scope = entity->scope, *procedure = tcf_procedure_of(entity->scope);
    gboolean can_be_saved =
        !size.varies &&
        !(entity->attributes & (IS_DUMMY | IS_RESULT | IS_BINDING | IS_INDEX | IS_AUTOMATIC));
    if (can_be_saved && scope->saves_all && !entity->common)
        symbol->flags |= TC_SYMBOL_STATED_SAVE;
    gboolean is_saved_by_flag = can_be_saved && scope->input->saves_locals &&
                                !(procedure->flags & (TC_ROUTINE_RECURSIVE | TC_ROUTINE_MAIN));
    guint attributes = entity->attributes | (entity->common ? entity->common->attributes : 0);
    if (attributes & IS_THREADPRIVATE)
        symbol->duration = TC_THREAD_DURATION;
    else if (symbol->flags & TC_SYMBOL_STATED_SAVE || entity->common || is_saved_by_flag ||
             attributes & IS_FOREIGN || scope->kind == SCOPE_MODULE ||
             scope->kind == SCOPE_BLOCK_DATA)
        symbol->duration = TC_STATIC_DURATION;
    else
        return;
    g_autofree char *key =
        entity->common ? g_strdup_printf("/%s/", entity->common->name)
        : attributes & IS_FOREIGN
            ? g_strconcat("?", entity->name, NULL)
            : g_strconcat(scope->key ? scope->key : "", scope->kind == SCOPE_MODULE ? "_" : ".",
                          entity->name, NULL);
    symbol->key = g_intern_string(key);
}

static void describe(Program *program, Entity *entity)
{
    TcSymbol *symbol = tcf_symbol(entity);
    const TypeSpec *spec = tcf_spec_of(entity);
    Size size = size_of(program, entity);
    symbol->type = spec->type;
    symbol->type.rank = entity->rank;
    if (entity->attributes & (IS_POINTER | IS_PROCEDURE))
        symbol->type = (TcType){.kind = TC_KIND_POINTER};
    symbol->spelling = spec->spelling;
    symbol->bytes = size.bytes;
    symbol->flags = flags_of(entity) | (size.is_assumed ? TC_SYMBOL_ASSUMED_SIZE : 0);
    symbol->owner = entity->scope->routine;
    symbol->scope = entity->scope->node;
    symbol->name_at = entity->name_at;
    symbol->bounds_at = entity->bounds_at;
    set_storage(entity, size);
    if (entity->common) {
        symbol->common = entity->common->name;
        symbol->offset = -1;
        g_array_append_val(symbol->declarations, entity->common->last_statement);
    } else if (entity->declarations) {
        g_array_append_vals(symbol->declarations, entity->declarations->data,
                            entity->declarations->len);
    }
    if (symbol->owner)
        g_ptr_array_add(symbol->owner->symbols, symbol);
}

/* What shares storage with a saved variable or a COMMON block is saved, or is in that block. */
static void spread_over_equivalences(const Scope *scope)
{
    for (guint pass = 0; pass < 2; pass++) {
        for (guint i = 0; i < scope->entities->len; i++) {
            Entity *entity = scope->entities->pdata[i], *set = entity;
            while (set->equivalent)
                set = set->equivalent;
            Entity *from = pass ? set : entity, *to = pass ? entity : set;
            to->attributes |= from->attributes & (IS_SAVED | IS_THREADPRIVATE);
            to->common = to->common ? to->common : from->common;
        }
    }
}

static void lay_out_common(gpointer name G_GNUC_UNUSED, gpointer data, gpointer program)
{
    const Common *common = data;
    gint64 end = 0;
    for (guint i = 0; i < common->members->len; i++) {
        Entity *member = common->members->pdata[i];
        gint64 offset =
            place_member(&end, size_of(program, member), member->scope->input->packs_common);
        if (member->symbol)
            member->symbol->offset = offset;
    }
}

void tcf_complete_symbols(Program *program, Scope *scope)
{
    spread_over_equivalences(scope);
    for (guint i = 0; i < scope->entities->len; i++) {
        Entity *entity = scope->entities->pdata[i];
        if (entity->symbol || entity->attributes & IS_DUMMY ||
            (scope->routine && tcf_is_variable(entity) && !(entity->attributes & IS_FOREIGN)))
            describe(program, entity);
    }
    g_hash_table_foreach(scope->commons, lay_out_common, program);
}

void tcf_publish_names(Scope *scope)
{
    GHashTableIter iterator;
    gpointer name, entity;
    g_hash_table_iter_init(&iterator, scope->names);
    while (g_hash_table_iter_next(&iterator, &name, &entity))
        g_hash_table_insert(scope->routine->names, name, ((Entity *)entity)->symbol);
    scope->routine->flags = scope->flags | (scope->saves_all ? TC_ROUTINE_SAVES_ALL : 0);
}
