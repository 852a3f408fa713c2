#include "lib/source/fortran/parse.h"

#include "lib/source/fortran/parser.h"

enum { FIRST_GFORTRAN_WITH_OPENMP_50 = 11 };

static void declare_all(Program *program, Scope *scope)
{
    tcf_declare(program, scope);
    for (guint i = 0; i < scope->children->len; i++)
        declare_all(program, scope->children->pdata[i]);
}

/* A host comes first, since its use of an undeclared name makes that its own variable. */
static void lower_all(Program *program, Scope *scope)
{
    tcf_lower(program, scope);
    for (guint i = 0; i < scope->children->len; i++)
        lower_all(program, scope->children->pdata[i]);
}

static void register_module(Program *program, Scope *scope)
{
    g_autofree char *name = scope->ancestor ? g_strjoin(":", scope->ancestor, scope->name, NULL)
                                            : g_strdup(scope->name);
    if (g_hash_table_contains(program->modules, name))
        tcf_input_error(scope->input, scope->header->extent, TRUE, "module '%s' is defined twice",
                        name);
    else
        g_hash_table_insert(program->modules, (gpointer)g_intern_string(name), scope);
}

static void parse_units(Program *program, const GPtrArray *units)
{
    for (guint i = 0; i < units->len; i++)
        if (((Scope *)units->pdata[i])->kind == SCOPE_MODULE)
            register_module(program, units->pdata[i]);
    for (guint i = 0; i < units->len; i++)
        declare_all(program, units->pdata[i]);
    for (guint i = 0; i < units->len; i++)
        lower_all(program, units->pdata[i]);
    for (guint i = 0; i < program->scopes->len; i++) {
        Scope *scope = program->scopes->pdata[i];
        if (scope->kind != SCOPE_TYPE && (scope->routine || scope->kind == SCOPE_MODULE))
            tcf_complete_symbols(program, scope);
    }
    for (guint i = 0; i < program->scopes->len; i++) {
        Scope *scope = program->scopes->pdata[i];
        if (scope->routine && scope->kind != SCOPE_CONSTRUCT)
            tcf_publish_names(scope);
        if (scope->kind == SCOPE_TYPE)
            tcf_mark_bound(scope);
    }
}

GPtrArray *tc_fortran_parse(const GPtrArray *compilations, TcSourceTexts *texts)
{
    g_autoptr(GPtrArray) blocks = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) scopes = g_ptr_array_new_with_free_func(tcf_scope_free);
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(tcf_input_free);
    g_autoptr(GHashTable) modules = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) procedures = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) interfaces = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) records = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) misread = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) intrinsics = tcf_intrinsics_new();
    g_autoptr(TcUnit) scratch = tc_unit_new("");
    Program program = {.scopes = scopes,
                       .blocks = blocks,
                       .arrays = arrays,
                       .modules = modules,
                       .procedures = procedures,
                       .interfaces = interfaces,
                       .records = records,
                       .intrinsics = intrinsics,
                       .misread = misread,
                       .scratch = scratch};

    GPtrArray *units = g_ptr_array_new_with_free_func((GDestroyNotify)tc_unit_free);
    GPtrArray *program_units = tcf_array(&program);
    for (guint i = 0; i < compilations->len; i++) {
        const TcCompilation *compilation = compilations->pdata[i];
        TcUnit *unit = tc_unit_new(compilation->path);
        Input *input = tcf_input_read(compilation, texts, unit);
        unit->openmp = input->compiler_version >= FIRST_GFORTRAN_WITH_OPENMP_50 ? 50 : 45;
        g_ptr_array_add(units, unit);
        g_ptr_array_add(inputs, input);
        tcf_outline(&program, input, program_units);
    }
    parse_units(&program, program_units);
    return units;
}
