#include "lib/run/build/elf_files.h"

#include "spy/build_log.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

typedef struct {
    int descriptor;
    Elf *elf; /* libelf takes NULL for a file of no kind */
    Elf *member;
} File;

static File open_file(const char *path)
{
    elf_version(EV_CURRENT);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    return (File){descriptor, descriptor < 0 ? NULL : elf_begin(descriptor, ELF_C_READ_MMAP, NULL),
                  NULL};
}

static void close_file(File *file)
{
    elf_end(file->member);
    elf_end(file->elf);
    if (file->descriptor >= 0)
        close(file->descriptor);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(File, close_file)

/* Moves to an archive's next member, and returns its name; NULL after the last. */
static const char *next_member(File *file)
{
    if (elf_kind(file->elf) != ELF_K_AR)
        return NULL;
    const Elf_Cmd command = file->member ? elf_next(file->member) : ELF_C_READ_MMAP;
    elf_end(file->member);
    file->member = elf_begin(file->descriptor, command, file->elf);
    const Elf_Arhdr *header = elf_getarhdr(file->member);
    return header ? header->ar_name : NULL;
}

gboolean tc_file_is_elf(const char *path)
{
    char magic[SELFMAG];
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return FALSE;
    const gboolean is_elf =
        read(descriptor, magic, SELFMAG) == SELFMAG && !memcmp(magic, ELFMAG, SELFMAG);
    close(descriptor);
    return is_elf;
}

char *tc_file_build_id(const char *path)
{
    g_auto(File) file = open_file(path);
    const void *bytes = NULL;
    const ssize_t size =
        elf_kind(file.elf) == ELF_K_ELF ? dwelf_elf_gnu_build_id(file.elf, &bytes) : 0;
    GString *id = g_string_new(NULL);
    for (ssize_t i = 0; i < size; i++)
        g_string_append_printf(id, "%02x", ((const guchar *)bytes)[i]);
    return g_string_free(id, size <= 0);
}

static void add_file_symbols(GPtrArray *names, Elf *elf)
{
    GElf_Shdr header;
    GElf_Sym symbol;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_SYMTAB)
            continue;
        Elf_Data *symbols = elf_getdata(section, NULL);
        for (int i = 0; symbols && gelf_getsym(symbols, i, &symbol); i++) {
            const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
            if (name && GELF_ST_TYPE(symbol.st_info) == STT_FILE)
                g_ptr_array_add(names, g_strdup(name));
        }
    }
}

GPtrArray *tc_file_source_names(const char *path)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_auto(File) file = open_file(path);
    if (elf_kind(file.elf) == ELF_K_ELF)
        add_file_symbols(names, file.elf);
    for (const char *name; (name = next_member(&file));) {
        g_ptr_array_add(names, g_strdup(name));
        if (elf_kind(file.member) == ELF_K_ELF)
            add_file_symbols(names, file.member);
    }
    return names;
}

char *tc_file_extract_member(const char *archive, const char *digest, const char *folder)
{
    g_auto(File) file = open_file(archive);
    for (const char *name; (name = next_member(&file));) {
        size_t size = 0;
        const char *bytes = elf_rawfile(file.member, &size);
        char found[TC_SPY_DIGEST_SIZE];
        tc_spy_digest(bytes, size, found);
        if (!g_str_equal(found, digest))
            continue;
        g_autofree char *home = g_build_filename(folder, digest, NULL);
        g_autofree char *path = g_build_filename(home, basename(name), NULL);
        const gboolean is_there = g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
                                  (!g_mkdir_with_parents(home, 0777) &&
                                   g_file_set_contents(path, bytes, (gssize)size, NULL));
        return is_there ? g_steal_pointer(&path) : NULL;
    }
    return NULL;
}
