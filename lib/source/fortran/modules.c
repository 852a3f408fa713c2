/* USE, and the modules that are known without their source. */
#include "lib/source/fortran/parser.h"

enum { DEEPEST_USE = 1000 };

/* With gfortran's values on x86-64. Their other names are told by tcf_is_library_name. */
static const struct {
    const char *name, *constants;
} known_modules[] = {
    {"iso_fortran_env",
     "int8=1 int16=2 int32=4 int64=8 real32=4 real64=8 real128=16 input_unit=5 output_unit=6 "
     "error_unit=0 iostat_end=-1 iostat_eor=-2 character_storage_size=8 file_storage_size=8 "
     "numeric_storage_size atomic_int_kind=4 atomic_logical_kind=4 integer_kinds real_kinds "
     "logical_kinds character_kinds iostat_inquire_internal_unit stat_locked stat_unlocked "
     "stat_locked_other_image stat_stopped_image stat_failed_image"},
    {"iso_c_binding",
     "c_int=4 c_short=2 c_long=8 c_long_long=8 c_signed_char=1 c_size_t=8 c_int8_t=1 c_int16_t=2 "
     "c_int32_t=4 c_int64_t=8 c_int128_t=16 c_intmax_t=8 c_intptr_t=8 c_ptrdiff_t=8 c_float=4 "
     "c_double=8 c_long_double=10 c_float128=16 c_float_complex=4 c_double_complex=8 "
     "c_long_double_complex=10 c_bool=1 c_char=1"},
    {"omp_lib", "omp_lock_kind=4 omp_nest_lock_kind=8 omp_sched_kind=4 openmp_version"},
    {"omp_lib_kinds", "omp_lock_kind=4 omp_nest_lock_kind=8 omp_sched_kind=4"},
    {"ieee_arithmetic", ""},
    {"ieee_exceptions", ""},
    {"ieee_features", ""},
    {"advisor_annotate", ""}};

static Scope *known_module(Parser *p, const char *name)
{
    for (guint i = 0; i < G_N_ELEMENTS(known_modules); i++) {
        if (!tcf_is(name, known_modules[i].name))
            continue;
        Scope *module = tcf_scope_new(p->program, SCOPE_MODULE, p->scope->input, NULL);
        module->is_declared = module->has_library_names = TRUE;
        module->has_foreign_names = FALSE;
        g_auto(GStrv) constants = g_strsplit(known_modules[i].constants, " ", -1);
        for (GStrv constant = constants; *constant; constant++) {
            char *value = strchr(*constant, '=');
            if (value)
                *value++ = 0;
            Entity *entity =
                tcf_entity_in(p->program, module, g_intern_string(*constant), (TcExtent){0});
            entity->attributes = IS_CONSTANT | (value ? IS_EVALUATED : 0);
            entity->value = value ? g_ascii_strtoll(value, NULL, 10) : 0;
            entity->spec = module->implicit['i' - 'a'];
        }
        return module;
    }
    return NULL;
}

Scope *tcf_module(Program *program, const char *name)
{
    Scope *module = g_hash_table_lookup(program->modules, name);
    if (!module || program->module_depth > DEEPEST_USE)
        return NULL;
    program->module_depth++;
    tcf_declare(program, module);
    program->module_depth--;
    return module;
}

static Scope *used_module(Parser *p, const char *name)
{
    Scope *module = tcf_module(p->program, name);
    if (module)
        return module;
    module = known_module(p, name);
    if (!module) {
        tcf_input_error(p->scope->input, p->statement->extent, FALSE,
                        "the source of module '%s' is not known", name);
        module = tcf_scope_new(p->program, SCOPE_MODULE, p->scope->input, NULL);
        module->has_foreign_names = TRUE;
    }
    module->name = name;
    return module;
}

/* The stand-in is looked up at each call, as the procedure may be declared after the generic. */
void tcf_add_specific(Parser *p, Entity *generic, const char *name)
{
    Entity *specific = tcf_allocate(p->program, sizeof *specific);
    *specific = (Entity){.name = name, .scope = p->scope};
    if (!generic->members)
        generic->members = tcf_array(p->program);
    g_ptr_array_add(generic->members, specific);
}

/* Generics of one name add up. */
static void import(Parser *p, const char *name, Entity *entity)
{
    Entity *earlier = g_hash_table_lookup(p->scope->names, name);
    if (earlier == entity)
        return;
    if (!earlier || !earlier->members || !entity->members) {
        if (!earlier || earlier->scope != p->scope)
            g_hash_table_insert(p->scope->names, (gpointer)name, entity);
        return;
    }
    Entity *merged = tcf_entity_in(p->program, p->scope, name, earlier->name_at);
    if (merged != earlier) {
        merged->attributes = earlier->attributes;
        merged->definition = earlier->definition;
        merged->members = tcf_array(p->program);
        g_ptr_array_extend(merged->members, earlier->members, NULL, NULL);
    }
    for (guint i = 0; i < entity->members->len; i++)
        if (!g_ptr_array_find(merged->members, entity->members->pdata[i], NULL))
            g_ptr_array_add(merged->members, entity->members->pdata[i]);
}

static gboolean is_public(const Scope *module, const char *name)
{
    guint access = GPOINTER_TO_UINT(g_hash_table_lookup(module->access, name));
    return access ? access == IS_PUBLIC : !module->is_private;
}

/* A module does not pass on an intrinsic procedure just by calling it. */
static gboolean is_only_referenced(const Entity *entity)
{
    return (entity->attributes & (IS_INTRINSIC | IS_CONSTANT)) == IS_INTRINSIC &&
           !entity->declarations;
}

static Entity *exported(Parser *p, Scope *module, const char *name, guint start)
{
    Entity *entity = g_hash_table_lookup(module->names, name);
    if (entity)
        return entity;
    entity = tcf_entity_in(p->program, module, name, tcf_extent(p, start));
    gboolean is_library =
        module->has_library_names && (!module->header || tcf_is_library_name(name));
    entity->attributes = is_library ? IS_INTRINSIC | IS_CONSTANT : IS_FOREIGN;
    return entity;
}

void tcf_use(Parser *p)
{
    if (!tcf_accept(p, ",intrinsic"))
        tcf_accept(p, ",non_intrinsic");
    tcf_accept(p, "::");
    const char *name = tcf_name(p);
    if (p->failure)
        return;
    Scope *module = used_module(p, name);
    if (module == p->scope) {
        tcf_fail(p, "a module uses itself");
        return;
    }
    gboolean is_only = tcf_accept(p, ",only:");
    g_autoptr(GHashTable) renamed = g_hash_table_new(g_str_hash, g_str_equal);
    for (gboolean more = is_only ? tcf_peek(p) != 0 : tcf_accept(p, ","); more;
         more = tcf_accept(p, ",")) {
        guint start = p->at;
        const char *local = tcf_generic_name(p);
        const char *original = tcf_accept(p, "=>") ? tcf_generic_name(p) : local;
        import(p, local, exported(p, module, original, start));
        g_hash_table_add(renamed, (gpointer)original);
    }
    if (is_only)
        return;
    p->scope->has_foreign_names |= module->has_foreign_names && !module->is_private;
    p->scope->has_library_names |= module->has_library_names;
    GHashTableIter iterator;
    gpointer key, entity;
    g_hash_table_iter_init(&iterator, module->names);
    while (g_hash_table_iter_next(&iterator, &key, &entity))
        if (is_public(module, key) && !is_only_referenced(entity) &&
            !g_hash_table_contains(renamed, key))
            import(p, key, entity);
}
