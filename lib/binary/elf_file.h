/* One open ELF file. Private to lib/binary. */
#pragma once

#include <gelf.h>
#include <glib.h>

typedef struct {
    int descriptor;
    Elf *elf;
    GElf_Ehdr header;
    char *build_id; /* in lower-case hex; "" if it has none */
} TcElfFile;

TcElfFile *tc_elf_file_open(const char *path, GError **error);
void tc_elf_file_free(TcElfFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcElfFile, tc_elf_file_free)

/* The next section called `name` after `previous`, which is NULL at first. */
Elf_Scn *tc_elf_file_next_section(const TcElfFile *file, Elf_Scn *previous, const char *name);

gboolean tc_elf_file_has_dwarf(const TcElfFile *file);

/* Ask before the sections are expanded. */
gboolean tc_elf_file_has_zstd(const TcElfFile *file);

/* Expands its compressed sections in memory. Returns whether libelf could. */
gboolean tc_elf_file_expand(const TcElfFile *file);

/* The dynamic loader that it asks for, or NULL. The caller frees it. */
char *tc_elf_file_interpreter(const TcElfFile *file);

/* The `size` bytes at `address`, or NULL unless all lie in one read-only section. */
const guint8 *tc_elf_file_constant_bytes(const TcElfFile *file, guint64 address, guint64 size);

/* The functions in its SHT_SYMTAB or SHT_DYNSYM table, as sealed ranges whose values are their
 * names. The caller owns the array, and `file` the names. */
GArray *tc_elf_file_functions(const TcElfFile *file, GElf_Word table_type);

/* The same for the data in its SHT_SYMTAB table. */
GArray *tc_elf_file_objects(const TcElfFile *file);
