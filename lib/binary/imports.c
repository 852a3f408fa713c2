#include "lib/binary/imports.h"

#include "lib/binary/instructions.h"
#include "lib/binary/ranges.h"

enum { SLOT_SIZE = 8, SHORT_STUB_SIZE = 8, STUB_SIZE = 16 };

static void add_slots(GArray *slots, Elf *elf, Elf_Scn *section, const GElf_Shdr *header)
{
    Elf_Scn *symbol_section = elf_getscn(elf, header->sh_link);
    Elf_Data *relocations = elf_getdata(section, NULL);
    Elf_Data *symbols = elf_getdata(symbol_section, NULL);
    GElf_Shdr symbol_header;
    if (!relocations || !symbols || !gelf_getshdr(symbol_section, &symbol_header))
        return;
    GElf_Rela relocation;
    for (int i = 0; gelf_getrela(relocations, i, &relocation); i++) {
        GElf_Sym symbol;
        if (!gelf_getsym(symbols, (int)GELF_R_SYM(relocation.r_info), &symbol) ||
            GELF_ST_TYPE(symbol.st_info) == STT_OBJECT)
            continue;
        char *name = elf_strptr(elf, symbol_header.sh_link, symbol.st_name);
        if (name && *name)
            tc_ranges_add(slots, relocation.r_offset, relocation.r_offset + SLOT_SIZE, name);
    }
}

GArray *tc_import_slots(const TcElfFile *file)
{
    GArray *slots = tc_ranges_new();
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_RELA &&
            (header.sh_flags & SHF_ALLOC))
            add_slots(slots, file->elf, section, &header);
    tc_ranges_seal(slots);
    return slots;
}

static void add_stubs(GArray *stubs, const TcElfFile *file, const GArray *slots, const char *name)
{
    GElf_Shdr header;
    if (!gelf_getshdr(tc_elf_file_next_section(file, NULL, name), &header))
        return;
    const guint8 *code = tc_elf_file_constant_bytes(file, header.sh_addr, header.sh_size);
    if (!code)
        return;
    const guint64 size = header.sh_entsize == SHORT_STUB_SIZE ? SHORT_STUB_SIZE : STUB_SIZE;
    g_autoptr(GArray) instructions = g_array_new(FALSE, FALSE, sizeof(TcInstruction));
    tc_instructions_decode(instructions, file->header.e_machine, code, header.sh_size,
                           header.sh_addr);
    for (guint i = 0; i < instructions->len; i++) {
        const TcInstruction *jump = &g_array_index(instructions, TcInstruction, i);
        const TcRange *slot = jump->slot ? tc_ranges_find(slots, jump->slot) : NULL;
        const guint64 low = jump->address - (jump->address - header.sh_addr) % size;
        if (slot)
            tc_ranges_add(stubs, low, low + size, slot->value);
    }
}

GArray *tc_import_stubs(const TcElfFile *file, const GArray *slots)
{
    GArray *stubs = tc_ranges_new();
    add_stubs(stubs, file, slots, ".plt");
    add_stubs(stubs, file, slots, ".plt.sec");
    add_stubs(stubs, file, slots, ".plt.got");
    tc_ranges_seal(stubs);
    return stubs;
}
