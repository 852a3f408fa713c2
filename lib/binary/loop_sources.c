#include "lib/binary/loop_sources.h"

#include "lib/binary/compilations.h"
#include "lib/binary/function.h"
#include "lib/source/compile_flags.h"

#include <sys/stat.h>

struct TcLoopSources {
    GHashTable *by_path;     /* TcLoopLines, or NULL */
    GHashTable *users_files; /* this and the program are made on first use */
    TcProgram *program;
};

void tc_binary_use_loop_sources(TcBinary *binary)
{
    TcMachineFunctions *routines = tc_machine_functions(binary);
    if (routines->loop_sources)
        return;
    routines->loop_sources = g_new0(TcLoopSources, 1);
    routines->loop_sources->by_path =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)tc_loop_lines_free);
    GHashTableIter each;
    g_hash_table_iter_init(&each, routines->by_entry);
    for (gpointer routine; g_hash_table_iter_next(&each, NULL, &routine);)
        g_clear_pointer(&((TcMachineFunction *)routine)->places, g_free);
}

void tc_loop_sources_free(TcLoopSources *sources)
{
    g_hash_table_unref(sources->by_path);
    g_clear_pointer(&sources->users_files, g_hash_table_unref);
    g_clear_pointer(&sources->program, tc_program_free);
    g_free(sources);
}

static gboolean is_edited_since_build(const TcBinary *binary, const char *path)
{
    struct stat source, built;
    return stat(path, &source) != 0 || fstat(binary->file->descriptor, &built) != 0 ||
           source.st_mtime > built.st_mtime;
}

static TcLoopSources *sources_of(TcBinary *binary)
{
    tc_binary_use_loop_sources(binary);
    return binary->routines->loop_sources;
}

gboolean tc_binary_is_users_file(TcBinary *binary, const char *file)
{
    TcLoopSources *sources = sources_of(binary);
    if (!sources->users_files) {
        g_autoptr(GPtrArray) files = tc_binary_source_files(binary);
        sources->users_files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        for (guint i = 0; i < files->len; i++)
            g_hash_table_add(sources->users_files, g_strdup(files->pdata[i]));
    }
    return g_hash_table_contains(sources->users_files, file);
}

static const char *find_definition(const char *symbol, gpointer binary)
{
    return tc_binary_defining_file(binary, symbol);
}

TcProgram *tc_binary_program(TcBinary *binary)
{
    TcLoopSources *sources = sources_of(binary);
    if (!sources->program) {
        GPtrArray *compilations = tc_binary_compilations(binary);
        tc_compilations_apply_flags(compilations, NULL, NULL, NULL);
        sources->program = tc_program_new(compilations, find_definition, binary);
    }
    return sources->program;
}

static TcLoopLines *parse(TcBinary *binary, TcDwarfUnit *unit, const char *path)
{
    const char *compiled = tc_unit_compiled_file(unit);
    if (!compiled || !tc_binary_is_users_file(binary, path) || is_edited_since_build(binary, path))
        return NULL;
    TcProgram *program = tc_binary_program(binary);
    const TcSourceText *text = tc_source_texts_get(tc_program_texts(program), path);
    const TcUnit *parsed = text ? tc_program_unit(program, compiled) : NULL;
    return parsed ? tc_loop_lines_new(parsed, text) : NULL;
}

const TcLoopLines *tc_loop_sources_read(TcBinary *binary, TcDwarfUnit *unit, const char *path)
{
    TcLoopSources *sources = binary->routines->loop_sources;
    if (sources && !g_hash_table_contains(sources->by_path, path))
        g_hash_table_insert(sources->by_path, g_strdup(path), parse(binary, unit, path));
    return tc_binary_loop_lines(binary, path);
}

const TcLoopLines *tc_binary_loop_lines(TcBinary *binary, const char *file)
{
    const TcLoopSources *sources = tc_machine_functions(binary)->loop_sources;
    return sources ? g_hash_table_lookup(sources->by_path, file) : NULL;
}
