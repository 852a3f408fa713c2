#include "lib/binary/internal.h"

#include "lib/binary/debug_file.h"
#include "lib/binary/notes.h"

/* Its addresses and DWARF mean nothing until it is linked. */
static gboolean is_object_file(const TcBinary *binary)
{
    return binary->file->header.e_type == ET_REL;
}

static gboolean has_users_unit(const TcUnits *units)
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

static void use_debug_file(TcBinary *binary)
{
    if (!binary->has_symbols)
        replace_functions(binary, binary->debug_file, SHT_SYMTAB);
    if (!binary->units->all->len) {
        tc_units_free(binary->units);
        binary->units = tc_units_read(binary->debug_file->elf);
    }
}

TcBinary *tc_binary_open(const char *path, const char *const *search_dirs, GError **error)
{
    TcElfFile *file = tc_elf_file_open(path, error);
    if (!file)
        return NULL;
    TcBinary *binary = g_new0(TcBinary, 1);
    binary->file = file;
    binary->interpreter = tc_elf_file_interpreter(file);
    binary->units = tc_units_read(is_object_file(binary) ? NULL : file->elf);
    replace_functions(binary, file, SHT_SYMTAB);

    if (!is_object_file(binary) && (!binary->has_symbols || !binary->units->all->len))
        binary->debug_file = tc_debug_file_find(file, path, search_dirs);
    if (binary->debug_file)
        use_debug_file(binary);
    if (!binary->has_symbols)
        replace_functions(binary, file, SHT_DYNSYM);
    if (is_object_file(binary))
        g_array_set_size(binary->functions, 0);
    return binary;
}

void tc_binary_free(TcBinary *binary)
{
    if (!binary)
        return;
    g_clear_pointer(&binary->decoded, g_hash_table_unref);
    g_clear_pointer(&binary->statics, g_ptr_array_unref);
    g_clear_pointer(&binary->static_ranges, g_array_unref);
    g_clear_pointer(&binary->data_symbols, g_array_unref);
    tc_routines_free(binary->routines);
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
