#include "lib/binary/elf_file.h"

#include "lib/binary/ranges.h"
#include "lib/source/path.h"

#include <elfutils/libdwelf.h>
#include <unistd.h>

static char *read_build_id(Elf *elf)
{
    const void *bytes = NULL;
    ssize_t length = dwelf_elf_gnu_build_id(elf, &bytes);
    GString *hex = g_string_new(NULL);
    for (ssize_t i = 0; i < length; i++)
        g_string_append_printf(hex, "%02x", ((const guint8 *)bytes)[i]);
    return g_string_free(hex, FALSE);
}

/* libelf reads a file whose section table is missing as one that has no sections. */
static gboolean is_cut_short(const TcElfFile *file)
{
    size_t sections = 0;
    return file->header.e_shoff && (elf_getshdrnum(file->elf, &sections) != 0 || sections == 0);
}

TcElfFile *tc_elf_file_open(const char *path, GError **error)
{
    int descriptor = tc_path_open_regular(path, error);
    if (descriptor < 0)
        return NULL;
    g_autoptr(TcElfFile) file = g_new0(TcElfFile, 1);
    file->descriptor = descriptor;
    elf_version(EV_CURRENT);
    file->elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);

    const char *problem = NULL;
    if (elf_kind(file->elf) != ELF_K_ELF || !gelf_getehdr(file->elf, &file->header))
        problem = "is not an ELF executable, shared library or object file";
    else if (is_cut_short(file))
        problem = "is an incomplete ELF file";
    if (problem) {
        g_autofree char *shown = g_filename_display_name(path);
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s %s", shown, problem);
        return NULL;
    }
    file->build_id = read_build_id(file->elf);
    return g_steal_pointer(&file);
}

void tc_elf_file_free(TcElfFile *file)
{
    if (!file)
        return;
    elf_end(file->elf);
    close(file->descriptor);
    g_free(file->build_id);
    g_free(file);
}

Elf_Scn *tc_elf_file_next_section(const TcElfFile *file, Elf_Scn *previous, const char *name)
{
    size_t names;
    if (elf_getshdrstrndx(file->elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = previous; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && header.sh_type != SHT_NOBITS &&
            g_strcmp0(elf_strptr(file->elf, names, header.sh_name), name) == 0)
            return section;
    }
    return NULL;
}

gboolean tc_elf_file_has_dwarf(const TcElfFile *file)
{
    return tc_elf_file_next_section(file, NULL, ".debug_info") ||
           tc_elf_file_next_section(file, NULL, ".zdebug_info");
}

gboolean tc_elf_file_has_zstd(const TcElfFile *file)
{
    enum { ZSTD = 2 }; /* ELFCOMPRESS_ZSTD, which <elf.h> has only since glibc 2.37 */
    GElf_Chdr compression;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));)
        if (gelf_getchdr(section, &compression) && compression.ch_type == ZSTD)
            return TRUE;
    return FALSE;
}

gboolean tc_elf_file_expand(const TcElfFile *file)
{
    GElf_Chdr compression;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));)
        if (gelf_getchdr(section, &compression) && elf_compress(section, 0, 0) < 0)
            return FALSE;
    return TRUE;
}

char *tc_elf_file_interpreter(const TcElfFile *file)
{
    size_t size = 0;
    const char *image = elf_rawfile(file->elf, &size);
    GElf_Phdr segment;
    for (int i = 0; image && gelf_getphdr(file->elf, i, &segment); i++)
        if (segment.p_type == PT_INTERP && segment.p_filesz && segment.p_offset < size)
            return g_strndup(image + segment.p_offset,
                             MIN(segment.p_filesz, size - segment.p_offset));
    return NULL;
}

const guint8 *tc_elf_file_constant_bytes(const TcElfFile *file, guint64 address, guint64 size)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_PROGBITS ||
            (header.sh_flags & (SHF_ALLOC | SHF_WRITE)) != SHF_ALLOC || address < header.sh_addr)
            continue;
        const Elf_Data *data = elf_rawdata(section, NULL);
        guint64 offset = address - header.sh_addr;
        if (data && data->d_buf && offset <= data->d_size && size <= data->d_size - offset)
            return (const guint8 *)data->d_buf + offset;
    }
    return NULL;
}

/* Of the names for one address the last is found, and that should be `exp` and not `__exp`. */
static int plainest_last(gconstpointer first, gconstpointer second)
{
    const char *a = ((const TcRange *)first)->value, *b = ((const TcRange *)second)->value;
    int underscores = (int)strspn(b, "_") - (int)strspn(a, "_");
    return underscores ? underscores : (int)strcspn(b, "@") - (int)strcspn(a, "@");
}

static GArray *symbols_of(const TcElfFile *file, GElf_Word table_type, guint symbol_type)
{
    GArray *symbols = tc_ranges_new();
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != table_type)
            continue;
        Elf_Data *table = elf_getdata(section, NULL);
        GElf_Sym symbol;
        for (int i = 0; table && gelf_getsym(table, i, &symbol); i++) {
            if (GELF_ST_TYPE(symbol.st_info) != symbol_type || symbol.st_shndx == SHN_UNDEF)
                continue;
            char *name = elf_strptr(file->elf, header.sh_link, symbol.st_name);
            if (name && *name)
                tc_ranges_add(symbols, symbol.st_value, symbol.st_value + symbol.st_size, name);
        }
    }
    g_array_sort(symbols, plainest_last);
    tc_ranges_seal(symbols);
    return symbols;
}

GArray *tc_elf_file_functions(const TcElfFile *file, GElf_Word table_type)
{
    return symbols_of(file, table_type, STT_FUNC);
}

GArray *tc_elf_file_objects(const TcElfFile *file)
{
    return symbols_of(file, SHT_SYMTAB, STT_OBJECT);
}
