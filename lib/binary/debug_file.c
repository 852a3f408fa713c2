/* libdwfl has such a search too, but it falls back on debuginfod servers. */
#include "lib/binary/debug_file.h"

#include <elfutils/libdwelf.h>
#include <stdlib.h>
#include <string.h>

#define SYSTEM_DEBUG_DIR "/usr/lib/debug"
#define CRC32_POLYNOMIAL 0xedb88320U

/* The checksum that .gnu_debuglink holds. */
static guint32 crc32_of(const TcElfFile *file)
{
    guint32 table[256];
    for (guint32 byte = 0; byte < G_N_ELEMENTS(table); byte++) {
        table[byte] = byte;
        for (int bit = 0; bit < 8; bit++)
            table[byte] = (table[byte] >> 1) ^ (table[byte] & 1 ? CRC32_POLYNOMIAL : 0);
    }
    size_t size = 0;
    const char *image = elf_rawfile(file->elf, &size);
    guint32 crc = G_MAXUINT32;
    for (size_t i = 0; image && i < size; i++)
        crc = table[(crc ^ (guint8)image[i]) & 0xff] ^ (crc >> 8);
    return ~crc;
}

static void add_by_build_id(GPtrArray *paths, const char *root, const char *build_id)
{
    if (strlen(build_id) > 2)
        g_ptr_array_add(
            paths, g_strdup_printf("%s/.build-id/%.2s/%s.debug", root, build_id, build_id + 2));
}

static void add_beside(GPtrArray *paths, const char *binary_path, const char *link)
{
    g_autofree char *directory = g_path_get_dirname(binary_path);
    g_ptr_array_add(paths, g_build_filename(directory, link, NULL));
    g_ptr_array_add(paths, g_build_filename(directory, ".debug", link, NULL));
    g_ptr_array_add(paths, g_build_filename(SYSTEM_DEBUG_DIR, directory, link, NULL));
}

static GPtrArray *candidate_paths(const char *path, const char *build_id, const char *link,
                                  const char *const *search_dirs)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *const *directory = search_dirs; directory && *directory; directory++) {
        add_by_build_id(paths, *directory, build_id);
        if (link)
            g_ptr_array_add(paths, g_build_filename(*directory, link, NULL));
    }
    add_by_build_id(paths, SYSTEM_DEBUG_DIR, build_id);
    if (link) {
        g_autofree char *absolute = g_canonicalize_filename(path, NULL);
        char *resolved = realpath(path, NULL);
        add_beside(paths, absolute, link);
        if (resolved && !g_str_equal(resolved, absolute))
            add_beside(paths, resolved, link);
        free(resolved);
    }
    return paths;
}

/* A debug file may share the binary's name, which makes the binary itself a candidate. */
static gboolean adds_to(const TcElfFile *file, const TcElfFile *binary)
{
    return tc_elf_file_has_dwarf(file) || (tc_elf_file_next_section(file, NULL, ".symtab") &&
                                           !tc_elf_file_next_section(binary, NULL, ".symtab"));
}

TcElfFile *tc_debug_file_find(const TcElfFile *binary, const char *path,
                              const char *const *search_dirs)
{
    GElf_Word crc = 0;
    const char *link = dwelf_elf_gnu_debuglink(binary->elf, &crc);
    g_autoptr(GPtrArray) paths = candidate_paths(path, binary->build_id, link, search_dirs);

    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(TcElfFile) file = tc_elf_file_open(paths->pdata[i], NULL);
        if (!file || !adds_to(file, binary))
            continue;
        if (*binary->build_id && *file->build_id ? g_str_equal(binary->build_id, file->build_id)
                                                 : link && crc32_of(file) == crc)
            return g_steal_pointer(&file);
    }
    return NULL;
}
