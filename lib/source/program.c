#include "lib/source/program.h"

#include "lib/source/c/parse.h"
#include "lib/source/fortran/parse.h"
#include "lib/source/includes.h"

#include <stdlib.h>
#include <string.h>

struct TcProgram {
    GPtrArray *compilations, *units;
    GHashTable *by_path;  /* TcCompilation: the first of each file */
    GHashTable *parsed;   /* TcUnit, by the path of its compilation */
    GHashTable *routines; /* TcRoutine, by key */
    TcSourceTexts *texts;
    TcDefinitionFinder *find;
    gpointer data;
};

/* It takes `units`. A file that is included in several gives its routines from the first. */
static void add_units(TcProgram *program, GPtrArray *units)
{
    for (guint i = 0; i < units->len; i++) {
        TcUnit *unit = units->pdata[i];
        g_ptr_array_add(program->units, unit);
        g_hash_table_insert(program->parsed, (gpointer)unit->path, unit);
        for (guint j = 0; j < unit->routines->len; j++) {
            TcRoutine *routine = unit->routines->pdata[j];
            if (routine->key && !g_hash_table_contains(program->routines, routine->key))
                g_hash_table_insert(program->routines, (gpointer)routine->key, routine);
        }
    }
    g_free(g_ptr_array_steal(units, NULL));
    g_ptr_array_unref(units);
}

TcProgram *tc_program_new(GPtrArray *compilations, TcDefinitionFinder *find, gpointer data)
{
    TcProgram *program = g_new(TcProgram, 1);
    *program = (TcProgram){.compilations = compilations,
                           .units = g_ptr_array_new_with_free_func((GDestroyNotify)tc_unit_free),
                           .by_path = g_hash_table_new(g_str_hash, g_str_equal),
                           .parsed = g_hash_table_new(g_str_hash, g_str_equal),
                           .routines = g_hash_table_new(g_str_hash, g_str_equal),
                           .texts = tc_source_texts_new(),
                           .find = find,
                           .data = data};
    g_autoptr(GPtrArray) fortran = g_ptr_array_new();
    for (guint i = 0; i < compilations->len; i++) {
        TcCompilation *compilation = compilations->pdata[i];
        if (g_hash_table_contains(program->by_path, compilation->path))
            continue;
        g_hash_table_insert(program->by_path, compilation->path, compilation);
        if (tc_dialect_is_fortran(compilation->dialect))
            g_ptr_array_add(fortran, compilation);
    }
    add_units(program, tc_fortran_parse(fortran, program->texts));
    return program;
}

void tc_program_free(TcProgram *program)
{
    g_hash_table_unref(program->routines);
    g_hash_table_unref(program->parsed);
    g_hash_table_unref(program->by_path);
    g_ptr_array_unref(program->units);
    g_ptr_array_unref(program->compilations);
    tc_source_texts_free(program->texts);
    g_free(program);
}

TcSourceTexts *tc_program_texts(TcProgram *program)
{
    return program->texts;
}

static gboolean is_waiting(const TcProgram *program, const TcCompilation *compilation)
{
    return !tc_dialect_is_fortran(compilation->dialect) &&
           !g_hash_table_contains(program->parsed, compilation->path) &&
           g_hash_table_lookup(program->by_path, compilation->path) == compilation;
}

const TcUnit *tc_program_unit(TcProgram *program, const char *path)
{
    TcCompilation *compilation = g_hash_table_lookup(program->by_path, path);
    g_autofree char *real = compilation ? NULL : realpath(path, NULL);
    if (real)
        compilation = g_hash_table_lookup(program->by_path, real);
    if (!compilation)
        return NULL;
    if (is_waiting(program, compilation)) {
        g_autoptr(GPtrArray) wanted = g_ptr_array_new();
        g_ptr_array_add(wanted, compilation);
        add_units(program, tc_c_parse(wanted, program->texts));
    }
    return g_hash_table_lookup(program->parsed, compilation->path);
}

const GPtrArray *tc_program_units(TcProgram *program)
{
    return program->units;
}

static gboolean mentions(TcProgram *program, const TcCompilation *compilation, const char *word)
{
    g_autoptr(GPtrArray) texts = tc_compilation_texts(compilation, program->texts, NULL, NULL);
    for (guint i = 0; i < texts->len; i++) {
        const TcSourceText *text = texts->pdata[i];
        if (memmem(text->bytes, text->length, word, strlen(word)))
            return TRUE;
    }
    return FALSE;
}

void tc_program_parse_mentioning(TcProgram *program, const char *word)
{
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    for (guint i = 0; i < program->compilations->len; i++) {
        TcCompilation *compilation = program->compilations->pdata[i];
        if (is_waiting(program, compilation) && mentions(program, compilation, word))
            g_ptr_array_add(wanted, compilation);
    }
    add_units(program, tc_c_parse(wanted, program->texts));
}

const TcRoutine *tc_program_routine(TcProgram *program, const char *key)
{
    const char *path = program->find && !g_hash_table_contains(program->routines, key)
                           ? program->find(key, program->data)
                           : NULL;
    if (path)
        tc_program_unit(program, path);
    return g_hash_table_lookup(program->routines, key);
}

const TcRoutine *tc_program_callee(TcProgram *program, const TcNode *call)
{
    if (call->callee || !call->name || call->flags & TC_NODE_LIBRARY)
        return call->callee;
    return tc_program_routine(program, call->name);
}
