#include "lib/binary/internal.h"

#include "lib/binary/debug_file.h"
#include "lib/binary/instances.h"
#include "lib/binary/notes.h"
#include "lib/binary/source_paths.h"

#include <string.h>

/* Its addresses and DWARF mean nothing until it is linked. */
static gboolean is_object_file(const TcBinary *binary)
{
    return binary->file->header.e_type == ET_REL;
}

static gboolean has_users_unit(const TcDwarfUnits *units)
{
    for (guint i = 0; i < units->all->len; i++)
        if (tc_unit_is_users(units->all->pdata[i]))
            return TRUE;
    return FALSE;
}

static void replace_functions(TcBinary *binary, const TcElfFile *file, GElf_Word table_type)
{
    g_clear_pointer(&binary->functions, g_array_unref);
    binary->functions = tc_elf_file_functions(file, table_type);
    binary->has_symbols = table_type == SHT_SYMTAB && binary->functions->len > 0;
}

static void read_units(TcBinary *binary, const TcElfFile *file)
{
    const gboolean has_dwarf = !is_object_file(binary) && tc_elf_file_has_dwarf(file);
    binary->has_zstd |= tc_elf_file_has_zstd(file);
    tc_units_free(binary->units);
    binary->units = tc_units_read(has_dwarf && tc_elf_file_expand(file) ? file->elf : NULL);
    if (binary->units->all->len)
        binary->debug_fault = TC_DEBUG_SOUND;
    else if (has_dwarf)
        binary->debug_fault = binary->has_zstd ? TC_DEBUG_ZSTD : TC_DEBUG_DAMAGED;
}

static void use_debug_file(TcBinary *binary)
{
    if (!binary->has_symbols)
        replace_functions(binary, binary->debug_file, SHT_SYMTAB);
    if (!binary->units->all->len)
        read_units(binary, binary->debug_file);
}

void tc_binary_seek_sources_around(TcBinary *binary, const char *directory)
{
    g_autofree char *root = g_canonicalize_filename(directory, NULL);
    for (char *end = strchr(root, '\0'); end && end > root; end = strrchr(root, '/')) {
        *end = '\0';
        tc_source_paths_add_root(binary->units->source_paths, root);
    }
}

TcBinary *tc_binary_open(const char *path, const char *const *search_dirs, GError **error)
{
    TcElfFile *file = tc_elf_file_open(path, error);
    if (!file)
        return NULL;
    TcBinary *binary = g_new0(TcBinary, 1);
    binary->file = file;
    binary->instances = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    binary->builds = g_hash_table_new(NULL, NULL);
    binary->interpreter = tc_elf_file_interpreter(file);
    read_units(binary, file);
    replace_functions(binary, file, SHT_SYMTAB);

    if (!is_object_file(binary) && (!binary->has_symbols || !binary->units->all->len))
        binary->debug_file = tc_debug_file_find(file, path, search_dirs);
    if (binary->debug_file)
        use_debug_file(binary);
    if (!binary->has_symbols)
        replace_functions(binary, file, SHT_DYNSYM);
    if (is_object_file(binary))
        g_array_set_size(binary->functions, 0);

    for (const char *const *directory = search_dirs; directory && *directory; directory++)
        tc_source_paths_add_root(binary->units->source_paths, *directory);
    g_autofree char *home = g_path_get_dirname(path);
    tc_binary_seek_sources_around(binary, home);
    return binary;
}

void tc_binary_free(TcBinary *binary)
{
    if (!binary)
        return;
    g_clear_pointer(&binary->lines_with_code, g_hash_table_unref);
    g_clear_pointer(&binary->decoded, g_hash_table_unref);
    g_clear_pointer(&binary->definitions, g_hash_table_unref);
    g_clear_pointer(&binary->statics, g_ptr_array_unref);
    g_clear_pointer(&binary->static_ranges, g_array_unref);
    g_clear_pointer(&binary->data_symbols, g_array_unref);
    tc_routines_free(binary->routines);
    g_hash_table_unref(binary->instances);
    g_hash_table_unref(binary->builds);
    tc_units_free(binary->units);
    g_array_unref(binary->functions);
    g_free(binary->interpreter);
    tc_elf_file_free(binary->debug_file);
    tc_elf_file_free(binary->file);
    g_free(binary);
}

const char *tc_binary_build_id(const TcBinary *binary)
{
    return binary->file->build_id;
}

const char *tc_binary_interpreter(const TcBinary *binary)
{
    return binary->interpreter;
}

gboolean tc_binary_has_symbols(const TcBinary *binary)
{
    return binary->has_symbols;
}

gboolean tc_binary_has_debug_info(const TcBinary *binary)
{
    return is_object_file(binary) ? tc_elf_file_has_dwarf(binary->file)
                                  : has_users_unit(binary->units);
}

TcDebugFault tc_binary_debug_fault(const TcBinary *binary)
{
    for (guint i = 0; i < binary->units->all->len; i++)
        if (tc_unit_lacks_dwo(binary->units->all->pdata[i]))
            return TC_DEBUG_DWO_LOST;
    return binary->debug_fault;
}

GPtrArray *tc_binary_instances(TcBinary *binary, Dwarf_Die *function)
{
    GPtrArray *instances = g_hash_table_lookup(binary->instances, function);
    if (!instances)
        g_hash_table_insert(binary->instances, function, instances = tc_instances_read(function));
    return instances;
}

TcMarks tc_binary_marks(TcBinary *binary)
{
    TcMarks marks = {.annotations = tc_annotation_list_new()};
    Elf_Scn *section = NULL;
    while ((section = tc_elf_file_next_section(binary->file, section, TC_NOTES_SECTION))) {
        const Elf_Data *data = elf_rawdata(section, NULL);
        if (data && data->d_buf)
            tc_notes_parse(data->d_buf, data->d_size, &marks);
    }
    /* The header looks this symbol up, and libittnotify.a does not. */
    marks.intel_header = tc_binary_has_text(binary, "__itt_model_is_collection_disabled");
    /* Inlining and templates repeat a note. */
    tc_annotation_list_tidy(marks.annotations);
    /* Without the stub, routines of those names are a project's own, and record nothing. */
    if (marks.fortran_stub && binary->has_symbols)
        tc_fortran_calls_add(binary, marks.annotations);
    return marks;
}

void tc_marks_clear(TcMarks *marks)
{
    g_clear_pointer(&marks->annotations, g_ptr_array_unref);
}
